"""A model that gives recorded replies."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from verify_claims_worker.model_client import Unrecorded


def connect(settings: Mapping[str, Any]) -> Callable[[str], str]:
    """Return an `ask` that gives each prompt's recorded replies in order, and then repeats the last."""
    replies: dict[str, list[str]] = settings["replies"]
    asked: Counter[str] = Counter()
    lock = threading.Lock()

    def ask(prompt: str) -> str:
        if prompt not in replies:
            raise Unrecorded("the recording lacks this prompt")
        with lock:
            asked[prompt] += 1
            return replies[prompt][min(asked[prompt], len(replies[prompt])) - 1]

    return ask
