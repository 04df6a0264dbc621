"""The words by which two texts differ."""

import difflib
import functools
import itertools
import json
import re
from typing import NamedTuple

from verify_claims._wording import counted

_TOKEN = re.compile(r"\d+\.\d+|\w+|\s+|[<>=!]=|.", re.DOTALL)
_CONTEXT, _LONGEST_EDIT, _SHOWN_EDITS = 30, 160, 5
_SHORT = 40
_EXACT_UP_TO = 2000
"""With more words than this, difflib skips the commonest ones, or it would take quadratic time."""


class Piece(NamedTuple):
    """A stretch of both texts. `old` and `new` are equal where it has not changed."""

    old: str
    new: str

    @property
    def changed(self) -> bool:
        return self.old != self.new


def is_long(old: object, new: object) -> bool:
    """Return whether both values are texts, and easier to read as a diff than whole."""
    if not (isinstance(old, str) and isinstance(new, str)) or max(len(old), len(new)) <= _SHORT:
        return False
    return any(piece.old.strip() for piece in pieces(old, new) if not piece.changed)


@functools.lru_cache(maxsize=256)
def pieces(old: str, new: str) -> tuple[Piece, ...]:
    one, two = _TOKEN.findall(old), _TOKEN.findall(new)
    start = _shared(one, two)
    end = _shared(one[start:][::-1], two[start:][::-1])
    a, b = one[start : len(one) - end], two[start : len(two) - end]
    opcodes = difflib.SequenceMatcher(None, a, b, autojunk=len(b) > _EXACT_UP_TO).get_opcodes()
    found: list[Piece] = []
    for _, i, j, k, m in opcodes:
        found.append(Piece("".join(a[i:j]), "".join(b[k:m])))
        # Changed words with only a space between them read best as one phrase.
        if len(found) > 2 and found[-1].changed and found[-2].old.isspace():
            found[-3:] = [Piece(*map("".join, zip(*found[-3:], strict=True)))]
    before, after = "".join(one[:start]), "".join(one[len(one) - end :])
    return tuple(piece for piece in (Piece(before, before), *found, Piece(after, after)) if any(piece))


def _shared(one: list[str], two: list[str]) -> int:
    """Return how many words at the start are the same."""
    return sum(itertools.takewhile(bool, map(str.__eq__, one, two)))


def with_context(old: str, new: str) -> list[Piece]:
    """Return the first edits, each with a few words around it."""
    whole = pieces(old, new)
    edits = [index for index, piece in enumerate(whole) if piece.changed]
    more = len(edits) - _SHOWN_EDITS
    kept = whole[: edits[_SHOWN_EDITS]] if more > 0 else whole
    shown = []
    for index, piece in enumerate(kept):
        if piece.changed:
            sides = (_cut(text, _LONGEST_EDIT, _CONTEXT) for text in piece)
            # Most outputs collapse spaces, so a change in spaces alone would not show.
            is_spacing = piece.old.split() == piece.new.split()
            shown.append(Piece(*(text.replace(" ", "␣") if is_spacing else text for text in sides)))
        else:
            text = _cut(piece.old, _CONTEXT * (index > 0), _CONTEXT * (index < len(kept) - 1))
            shown.append(Piece(text, text))
    rest = f" (and {counted(more, 'more edit')})"
    return [*shown, Piece(rest, rest)] if more > 0 else shown


def marked(old: str, new: str) -> str:
    """Return the diff on one line, as `git diff --word-diff` writes it: `the [-old-]{+new+} word`."""
    text = "".join(
        f"[-{one}-]" * bool(one) + f"{{+{two}+}}" * bool(two) if one != two else one
        for one, two in with_context(old, new)
    )
    return json.dumps(text, ensure_ascii=False)


def _cut(text: str, head: int, tail: int) -> str:
    """Return about `head` characters of the start and `tail` of the end, in whole words."""
    if len(text) <= head + tail + _CONTEXT // 2:
        return text
    start, end = text[:head], text[len(text) - tail :]
    return re.sub(r"(?<=\s)\S{1,12}\Z", "", start) + "…" + re.sub(r"\A\S{1,12}(?=\s)", "", end)
