"""What the model replied in a run, for a reproducer to reply again."""

import difflib
import hashlib
import threading
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from verify_claims._models.chat import Reply, Request
from verify_claims._own.observing import Run

_SHOWN = 200


@dataclass(frozen=True)
class Replied:
    to: str
    """The start of the request's last message."""
    replies: list[Reply | None]
    """One for each time that it was asked, and then the last again. The stand-in makes up a None."""
    messages: int
    digest: str
    """Of the whole request."""


def _unanswered(request: Request) -> Replied:
    digest = hashlib.sha256(request.key(loose=True).encode()).hexdigest()[:12]
    return Replied(request.prompt[:_SHOWN], [], len(request.messages), digest)


def replies_in(runs: Iterable[Run]) -> list[Replied]:
    """Where several runs made one request, the first run's replies count."""
    merged: dict[str, Replied] = {}
    for run in runs:
        own: dict[str, Replied] = {}
        for event in run.events("model"):
            if "reply" in event:
                asked = _unanswered(Request(**event["request"]))
                reply = None if "made_up" in event else Reply(**event["reply"])
                own.setdefault(asked.digest, asked).replies.append(reply)
        merged |= {digest: asked for digest, asked in own.items() if digest not in merged}
    for asked in merged.values():
        while asked.replies[-2:-1] == asked.replies[-1:]:
            asked.replies.pop()
    return list(merged.values())


class Replier:
    """For one run. A mended app may word a request otherwise, and gets the reply to the nearest one."""

    def __init__(self, replied: list[Replied]) -> None:
        self._replied = replied
        self._asked = Counter[str]()
        self._lock = threading.Lock()

    def __call__(self, request: Request) -> Reply | None:
        asked = _unanswered(request)

        def likeness(known: Replied) -> tuple[bool, float]:
            return known.digest == asked.digest, difflib.SequenceMatcher(None, known.to, asked.to).ratio()

        alike = [known for known in self._replied if known.messages == asked.messages]
        nearest = max(alike, key=likeness, default=None)
        if nearest is None or nearest.digest != asked.digest:
            which = "that to the nearest request" if nearest else "made up"
            print("note: the model is asked what it was not asked in the run. Its reply is", which)
        if nearest is None:
            return None
        with self._lock:
            self._asked[nearest.digest] += 1
            return nearest.replies[min(self._asked[nearest.digest], len(nearest.replies)) - 1]
