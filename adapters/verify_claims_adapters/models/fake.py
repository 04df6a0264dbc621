"""A fake model whose reply depends only on the prompt, so a client's hidden retry changes nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

_SCORES = (0.6, 0.7, 0.9)


def answer(prompt: str) -> str:
    """Return notes, a draft or a review for the research loop's prompts, and echo any other prompt."""
    found = re.search(r"^Round: (\d+)$", prompt, re.MULTILINE)
    round_ = max(int(found[1]), 1) if found else 1
    found = re.search(r"^Topic: (.*)$", prompt, re.MULTILINE)
    topic = found[1] if found else "the topic"
    if prompt.startswith("List two new facts"):
        return f"- Fact {2 * round_ - 1} about {topic}\n- Fact {2 * round_} about {topic}"
    if prompt.startswith("Write one paragraph"):
        notes = re.findall(r"^- (.*)$", prompt, re.MULTILINE)
        return (
            f"Draft {round_} on {topic} rests on {len(notes)} notes, the last being: {''.join(notes[-1:])}."
        )
    if prompt.startswith("Rate this draft"):
        return f"Score: {_SCORES[min(round_, len(_SCORES)) - 1]}"
    return f"You said: {prompt}"


def connect(settings: Mapping[str, Any]) -> Callable[[str], str]:
    return answer
