"""Counts and long texts, as every message words them."""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count} times")


def shortened(text: str, limit: int) -> str:
    """At most `limit` characters, the mark of the cut among them."""
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
