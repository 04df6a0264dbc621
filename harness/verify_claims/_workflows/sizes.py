"""Expands a sized workflow: a key or list item that contains `$i` is repeated for i from 1 to `size`."""

import re
from collections.abc import Iterator
from typing import Any

from verify_claims._files.document import Document
from verify_claims._workflows.language import MAX_NODES

_VARIABLE = re.compile(r"\$\$|\$(i|size)(?![A-Za-z])|\$\( *(i|size) *(?:([-+]) *(\d{1,9}))? *\)")
_EVERY = re.compile(r"[^\s&>]*(?<!\$)\$\*(?:(?!->)[^\s&])*")


def size_of(workflow: Document, chosen: int | None) -> int | None:
    """Return the chosen size or the workflow's default, or None if the workflow has no `size`."""
    default = workflow.data.get("size") if isinstance(workflow.data, dict) else None
    if default is None:
        return None
    if type(default) is not int or not 1 <= default <= MAX_NODES:
        raise workflow.error(f'"size" must be a whole number from 1 to {MAX_NODES}.', "size")
    return chosen or default


def expanded(document: Document, size: int) -> Document:
    return _Expander(size).expand(document, None)


class _Expander:
    def __init__(self, size: int) -> None:
        self._size = size

    def expand(self, document: Document, number: int | None) -> Document:
        data = document.data
        if isinstance(data, dict):
            return document.holding(dict(self._entries(document, number)))
        if isinstance(data, list):
            items = (document.at(index) for index in range(len(data)))
            return document.holding(
                [self.expand(item, i) for item in items for i in self._numbers(item.data, number)]
            )
        if not isinstance(data, str) or "$" not in data:
            return document
        text = self._text(data, number, document)
        return document.saying(int(text) if data != "$$" and _VARIABLE.fullmatch(data) else text)

    def _entries(self, mapping: Document, number: int | None) -> Iterator[tuple[str, Document]]:
        seen: set[str] = set()
        for key in mapping.data:
            value = mapping.at(key)
            for i in self._numbers(key, number):
                if (name := self._text(key, i, value)) in seen:
                    raise value.error(f'at size {self._size}, "{name}" appears twice. Rename one.')
                seen.add(name)
                yield name, self.expand(value, i)

    def _numbers(self, text: Any, number: int | None) -> list[int | None]:
        """Return the values of `$i` for a text. An edge such as `n$i -> n$(i+1)` stops at the last node."""
        if number is not None or not isinstance(text, str):
            return [number]
        offsets = [
            offset for match in _VARIABLE.finditer(text) for name, offset in [_parts(match)] if name == "i"
        ]
        if not offsets:
            return [None]
        if "->" not in text:
            offsets = [0]
        return list(range(1 - min(0, *offsets), self._size + 1 - max(0, *offsets)))

    def _text(self, text: str, number: int | None, where: Document) -> str:
        def value(match: re.Match[str]) -> str:
            name, offset = _parts(match)
            if name == "i" and number is None:
                raise where.error(
                    "$i is used outside a repeated key or list item. Put $i in the parent key too."
                )
            return str((number or 0 if name == "i" else self._size) + offset) if name else "$"

        def joined(match: re.Match[str]) -> str:
            return " & ".join(match[0].replace("$*", str(i)) for i in range(1, self._size + 1))

        return _VARIABLE.sub(value, _EVERY.sub(joined, text) if "->" in text else text)


def _parts(match: re.Match[str]) -> tuple[str | None, int]:
    return match[1] or match[2], int(match[3] + match[4]) if match[3] else 0
