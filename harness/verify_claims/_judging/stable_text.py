"""A finding's observed values as text that is the same from run to run, for the baseline to keep."""

import itertools
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from verify_claims._naming import digest
from verify_claims._results import Difference, Observation
from verify_claims._results.values import canonical

VARIES = "<varies>"
"""Stands for any text."""
DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")

_LONGEST = 300
_SITE_PACKAGES = re.compile(r"(?<![^\s'\"(])/[^\s'\"]*/site-packages(?=/)")
_GENERATED = {
    "<id>": r"\b[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b|\b[0-9a-f]{32}\b|\btmp[a-z0-9_]{8}\b",
    "<time>": r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?|\b\d\d?:\d\d:\d\d)([.,]\d+)?"
    r"|\b1[7-9]\d{8}(\d{3}|\.\d+)?\b",
    "<address>": r"\b0x[0-9a-f]{8,16}\b",
    "<duration>": r"(\b\d+\.\d+|(?:(?<=\bin )|(?<=\btook ))\d+) ?([mnµ]?s|secs?|seconds?)\b",
}
_PASSWORD = re.compile(r"(://[^/:@\s]*:)[^@\s/]+@")
_TOKEN = re.compile(r"[\w.+-]+|.")


def of_value(value: Any, *, unordered: bool = False) -> str:
    """Return data as JSON. With `unordered`, lists are sorted, as concurrent nodes fill them in any order."""
    return _bounded(_without_folders(canonical(_sorted(value) if unordered else value)))


def of_text(text: str) -> str:
    """Return what a program printed or raised, without ids, times, addresses and durations."""
    text = _without_folders(text.strip())
    for placeholder, pattern in _GENERATED.items():
        text = re.sub(pattern, placeholder, text)
    return _bounded(canonical(text)[1:-1])


def of_difference(difference: Difference, run: Observation | None, *, unordered: bool) -> str:
    """Return the observed side of a difference. A failed step of `run` has its exception's type too."""
    error = run and difference.aspect == "outcome" and run.steps[difference.step].error
    if error:
        return f"{difference.observed} with {error.type}"
    return of_value(difference.observed, unordered=unordered)


def of_comparison(difference: Difference, run: Observation | None, *, unordered: bool) -> str:
    """Return both sides of a difference, since the reference's is observed too."""
    reference = of_value(difference.expected, unordered=unordered)
    return f"{of_difference(difference, run, unordered=unordered)} (reference: {reference})"


def common(texts: Iterable[str]) -> str:
    """Return the start and the end that all the texts share, with VARIES for the rest."""
    words = [_TOKEN.findall(text) for text in dict.fromkeys(texts)]
    if len(words) == 1:
        return "".join(words[0])
    start = _shared(words)
    end = _shared([one[len(start) :][::-1] for one in words])
    return "".join([*start, VARIES, *end[::-1]])


def _shared(words: list[list[str]]) -> list[str]:
    columns = itertools.takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))
    return [column[0] for column in columns]


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(item) for key, item in value.items()}
    return sorted(map(_sorted, value), key=canonical) if isinstance(value, list) else value


def _without_folders(text: str) -> str:
    """Keep only the file's name of a path in a folder that differs between runs or machines."""
    text = _SITE_PACKAGES.sub("<folder>", text)
    folders = (tempfile.gettempdir(), Path.cwd(), Path.home())
    spellings = {spell(folder) for folder in folders for spell in (os.fspath, os.path.realpath)} - {os.sep}
    known = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.sub(rf"(?:{known})(?![\w.-])(?:/[^\s'\"\\]*(?=/))?", "<folder>", text)


def without_passwords(text: str) -> str:
    """Return the text without the passwords in URLs. The secrets that a run was given are blanked already."""
    return _PASSWORD.sub(r"\1***@", text)


def _bounded(text: str) -> str:
    text = without_passwords(text)
    if len(text) <= _LONGEST:
        return text
    return f"{text[:_LONGEST]}... (hash {digest(DATE.sub('', text))})"
