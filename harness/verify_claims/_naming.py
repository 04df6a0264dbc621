"""Ids and file names. Baselines and users' scripts keep them, so what these return must not change."""

import hashlib
import re


def digest(value: object, length: int = 12) -> str:
    """`value` is plain data, whose `repr` is the same in every run."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:length]


def slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", text).strip("-")
