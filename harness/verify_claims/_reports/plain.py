"""Text from claims and frameworks, made fit to print."""

import re

# Beside the control characters and half pairs: the overrides and isolates, which reorder the rest of a line.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """With escapes for the characters that a terminal or a browser would obey."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
