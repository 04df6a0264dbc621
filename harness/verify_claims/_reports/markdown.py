"""Escape text for Markdown, and build tables, lists and code fences."""

import re
from collections.abc import Iterable, Sequence

from verify_claims._reports.escapes import one_line, printable

# GitHub notifies the user "tool" for a bare `@tool`, so that becomes a code span too.
_CODE = re.compile(r"(`[^`]+`|(?<![^\s(\"'])@\w[\w/-]*+(?!`))")
_SPECIAL = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
# Text that would start a heading, a list or a rule inside a list item, or end a heading.
_BLOCK_MARK = re.compile(r"^(?=#+(?: |$)|[-+](?: |$)|--[- ]*$)|^\d+(?=[.)](?: |$))|(?<= )(?=#+$)")
_URL = re.compile(r"https?://[^\s<>`\\|]+")


def inline(text: str) -> str:
    """Return the text on one line, with `code spans` kept and all other markup escaped."""
    return _inline(text, bar_in_code="|")


def cell(text: str) -> str:
    """Return the text for a table cell, where a bar ends the cell even inside a code span."""
    return _inline(text, bar_in_code=r"\|")


def _inline(text: str, bar_in_code: str) -> str:
    parts = [
        f"`{part.strip('`').replace('|', bar_in_code)}`" if index % 2 else _SPECIAL.sub(r"\\\g<0>", part)
        for index, part in enumerate(_CODE.split(one_line(text)))
    ]
    return _BLOCK_MARK.sub(r"\g<0>\\", "".join(parts))


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table. The cells must already be Markdown."""
    return "\n".join(f"| {' | '.join(line)} |" for line in (head, ["---"] * len(head), *rows))


def is_url(text: str | None) -> bool:
    """Return whether the text is a web address, which is safe to link to."""
    return bool(text and _URL.fullmatch(text) and text.isprintable())


def link_or_text(text: str) -> str:
    return f"<{text}>" if is_url(text) else inline(text)


def link(text: str, address: str | None) -> str:
    """Return the text, which must already be Markdown, as a link if `address` is a web address."""
    return f"[{text}](<{address}>)" if is_url(address) else text


def numbered(lines: list[str]) -> str:
    return "\n".join(f"{number}. {inline(line)}" for number, line in enumerate(lines, 1))


def fence(text: str, language: str = "") -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{ticks}{language}\n{printable(text).rstrip()}\n{ticks}"
