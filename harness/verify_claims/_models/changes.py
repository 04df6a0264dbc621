"""Describing how a request differs from the recorded requests."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from verify_claims._files.json_paths import walk_pairs, written
from verify_claims._models.chat import Request, asking
from verify_claims._results import word_diff
from verify_claims._results.values import brief
from verify_claims._wording import trim_to_first_difference

_SHOWN, _WIDTH = 3, 120


def describe_request_change(recorded: list[Request], request: Request) -> str:
    """Describe how `request` differs from the recorded request that shares most of its words."""
    words = _words(request)

    def distance(other: Request) -> tuple[bool, int]:
        theirs = _words(other)
        return len(other.messages) != len(request.messages), ((words - theirs) + (theirs - words)).total()

    found = list(_describe_changes(min(recorded, key=distance).conversation(), request.conversation()))
    more = f"; and {len(found) - _SHOWN} more" if len(found) > _SHOWN else ""
    return "; ".join(found[:_SHOWN]) + more


def describe_missing_prompt(recorded: Collection[str], asked: Collection[str], prompt: str) -> str:
    """Return the message for a prompt that the recording lacks. `asked` are the run's earlier prompts."""
    if not (left := [text for text in recorded if text not in asked]):
        return f"the recording ends before the prompt {brief(prompt, _WIDTH)}"
    change = describe_request_change([asking(text) for text in left], asking(prompt))
    return f"the recording lacks a prompt. The nearest one{change.removeprefix('messages[0].content')}"


def _describe_changes(before: Any, after: Any) -> Iterator[str]:
    """Yield sentences such as `messages[0].content was "a" and is now "b"`."""
    absent = object()
    for path, old, new in walk_pairs((), before, after, absent):
        if new is absent:
            yield f"{written(path)} is gone: {brief(old, _WIDTH)}"
        elif old is absent:
            yield f"{written(path)} is new: {brief(new, _WIDTH)}"
        elif old != new and word_diff.is_long(old, new):
            yield f"{written(path)} has changed: {word_diff.marked(old, new)}"
        elif json.dumps(old) != json.dumps(new):
            if isinstance(old, str) and isinstance(new, str):
                old, new = trim_to_first_difference(old, new)
            yield f"{written(path)} was {brief(old, _WIDTH)} and is now {brief(new, _WIDTH)}"


def _words(request: Request) -> Counter[str]:
    return Counter(re.findall(r"\w+", request.key(loose=True)))
