"""The `import` operation: checks whether each name resolves."""

from verify_claims_worker.introspection import importer, missing
from verify_claims_worker.protocol import Message


def observe(payload: Message) -> Message:
    return {"names": [_look_up(reference) for reference in payload["names"]]}


def _look_up(reference: str) -> Message:
    try:
        _, deprecations = importer.resolve(reference)
    except importer.Absent as absent:
        return {"absent": missing.confirm_absence(absent), "deprecations": []}
    return {"absent": None, "deprecations": deprecations}
