"""Ids and file names. Baselines and users' scripts keep them, so what these return must not change."""

import hashlib
import re


def digest(value: object, length: int = 12) -> str:
    """`value` is plain data, whose `repr` is the same in every run."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:length]


def slug(text: str) -> str:
    """For the files of a report."""
    return _dashed(text, keep="A-Za-z0-9").strip("-")


def saved_name(text: str) -> str:
    """For a case that `explore` saves, whose claim has this id too."""
    return _dashed(text, keep="A-Za-z0-9-")


def project_name(text: str) -> str:
    """For the claim file that `init` writes, whose target has this name too."""
    return _dashed(text, keep=r"\w.-").strip("-.")


def _dashed(text: str, keep: str) -> str:
    return re.sub(f"[^{keep}]+", "-", text)
