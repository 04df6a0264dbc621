"""The `import` operation: checks whether each name resolves."""

from verify_claims_worker.introspection import loading, missing
from verify_claims_worker.protocol import Message


def observe(payload: Message) -> Message:
    return {"names": [_look_up(reference) for reference in payload["names"]]}


def _look_up(reference: str) -> Message:
    try:
        _, deprecations = loading.resolve(reference)
    except loading.Absent as absent:
        return {"absent": missing.confirmed(absent), "deprecations": []}
    return {"absent": None, "deprecations": deprecations}
