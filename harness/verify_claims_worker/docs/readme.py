"""The `readme` operation: returns an installed distribution's metadata, which contains its README."""

import importlib.metadata

from verify_claims_worker.protocol import CannotObserve, Message


def observe(payload: Message) -> Message:
    name = payload["distribution"]
    try:
        found = importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        raise CannotObserve(f'the distribution "{name}" is not installed in the target') from None
    text = found.read_text("METADATA") or found.read_text("PKG-INFO") or ""
    return {"file": f"{name.replace('-', '_')}-{found.version}.dist-info/METADATA", "text": text}
