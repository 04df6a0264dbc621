"""How a job tells the host which Redis keys it has named, without a copy of each value in the event log."""

import hashlib


def digest(word: bytes) -> str:
    return hashlib.sha256(word).hexdigest()[:16]
