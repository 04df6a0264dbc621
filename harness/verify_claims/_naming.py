"""Ids and file names. Baselines and users' scripts keep them, so what these return must not change."""

import hashlib
import re


def digest(value: object, length: int = 12) -> str:
    """Return a short hash of `value`, which must be plain data with the same `repr` in every run."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:length]


def slug(text: str, keep: str = "A-Za-z0-9", strip: str = "-") -> str:
    """Replace each run of characters outside the class `keep` with a dash, and trim `strip` from the ends."""
    return re.sub(f"[^{keep}]+", "-", text).strip(strip)
