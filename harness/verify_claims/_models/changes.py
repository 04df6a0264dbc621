"""How one request differs from another, in words."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from verify_claims._judging.values import brief
from verify_claims._models.chat import Request, asking
from verify_claims._wording import from_where_they_part

_SHOWN, _WIDTH = 3, 120


def how_it_changed(recorded: list[Request], request: Request) -> str:
    """Against the one of `recorded` that shares most of its words."""
    words = _words(request)

    def distance(other: Request) -> tuple[bool, int]:
        theirs = _words(other)
        return len(other.messages) != len(request.messages), ((words - theirs) + (theirs - words)).total()

    found = list(changes(min(recorded, key=distance).conversation(), request.conversation()))
    more = f"; and {len(found) - _SHOWN} more" if len(found) > _SHOWN else ""
    return "; ".join(found[:_SHOWN]) + more


def unrecorded(recorded: Collection[str], asked: Collection[str], prompt: str) -> str:
    """What to say of a prompt that a recording lacks, after the run has `asked` others."""
    if not (left := [text for text in recorded if text not in asked]):
        return f"the recording ends before the prompt {brief(prompt, _WIDTH)}"
    change = how_it_changed([asking(text) for text in left], asking(prompt))
    return f"the recording lacks a prompt. The nearest one{change.removeprefix('messages[0].content')}"


def changes(old: Any, new: Any, path: str = "") -> Iterator[str]:
    """Such as `messages[0].content was "a" and is now "b"`."""
    if isinstance(old, list) and isinstance(new, list):
        yield from _of_members(
            *({f"{path}[{i}]": item for i, item in enumerate(side)} for side in (old, new))
        )
    elif isinstance(old, dict) and isinstance(new, dict):
        yield from _of_members(
            *({f"{path}.{k}".lstrip("."): v for k, v in side.items()} for side in (old, new))
        )
    elif json.dumps(old) != json.dumps(new):
        if isinstance(old, str) and isinstance(new, str):
            old, new = from_where_they_part(old, new)
        yield f"{path} was {brief(old, _WIDTH)} and is now {brief(new, _WIDTH)}"


def _of_members(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    for path in old | new:
        if path not in new:
            yield f"{path} is gone: {brief(old[path], _WIDTH)}"
        elif path not in old:
            yield f"{path} is new: {brief(new[path], _WIDTH)}"
        else:
            yield from changes(old[path], new[path], path)


def _words(request: Request) -> Counter[str]:
    return Counter(re.findall(r"\w+", request.key(loose=True)))
