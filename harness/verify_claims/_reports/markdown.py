"""Text as Markdown, so that it stays text."""

import re

_CODE_SPAN = re.compile(r"(`[^`]+`)")
_SPECIAL = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_URL = re.compile(r"https?://[^\s<>`\\|]+")


def inline(text: str) -> str:
    """One line. Our own `code spans` are kept, and all other markup is escaped."""
    parts = _CODE_SPAN.split(printable(" ".join(text.split())))
    return "".join(part if index % 2 else _SPECIAL.sub(r"\\\g<0>", part) for index, part in enumerate(parts))


def cell(text: str) -> str:
    """In a table, a bar ends the cell even inside a code span."""
    return re.sub(r"(?<!\\)\|", r"\\|", inline(text))


def link_or_text(text: str) -> str:
    return f"<{text}>" if _URL.fullmatch(text) else inline(text)


def numbered(lines: list[str]) -> str:
    return "\n".join(f"{number}. {inline(line)}" for number, line in enumerate(lines, 1))


def fence(text: str, language: str = "") -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{ticks}{language}\n{printable(text).rstrip()}\n{ticks}"


def printable(text: str) -> str:
    """Control characters as escapes, since a terminal would obey them."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)
