"""Counts and long texts, as every message words them."""

from itertools import takewhile

_CONTEXT = 30


def plural(count: float, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count} {plural(count, noun)}"


def times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count} times")


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def shortened(text: str, limit: int) -> str:
    """At most `limit` characters, the mark of the cut among them."""
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def from_where_they_part(one: str, two: str) -> tuple[str, str]:
    """Both texts, from a little before their first difference."""
    start = len(list(takewhile(bool, map(str.__eq__, one, two)))) - _CONTEXT
    return (f"…{one[start:]}", f"…{two[start:]}") if start > 0 else (one, two)
