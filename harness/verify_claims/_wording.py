"""Formatting of counts and long text in messages."""

from itertools import takewhile

_CONTEXT = 30
_FEW = 6


def plural(count: float, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count} {plural(count, noun)}"


def times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count} times")


def first_few(items: list[str], rest: str) -> str:
    """Return the first items and a count of the others. `rest` says where those are."""
    more = f", and {len(items) - _FEW} more in {rest}" if len(items) > _FEW else ""
    return ", ".join(items[:_FEW]) + more


def capitalised(text: str) -> str:
    """Return the text with its first letter in upper case. Unlike `str.capitalize`, keep the rest as is."""
    return text[:1].upper() + text[1:]


def shortened(text: str, limit: int) -> str:
    """Return the text cut to at most `limit` characters, including the ellipsis."""
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def trim_to_first_difference(one: str, two: str) -> tuple[str, str]:
    """Return both texts, starting shortly before their first difference."""
    start = len(list(takewhile(bool, map(str.__eq__, one, two)))) - _CONTEXT
    return (f"…{one[start:]}", f"…{two[start:]}") if start > 0 else (one, two)
