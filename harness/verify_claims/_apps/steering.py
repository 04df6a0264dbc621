"""How a search steers one run of an app."""

from collections.abc import Callable
from dataclasses import dataclass, field

from verify_claims._models.chat import Reply, Request
from verify_claims._models.web import WebReply, WebRequest
from verify_claims_worker.protocol import Message


@dataclass(frozen=True)
class Steering:
    """Each function gets a request and the reply that it would have had, and returns the reply to send."""

    model: Callable[[Request, Reply], Reply]
    web: Callable[[WebRequest, WebReply | None], WebReply]
    """The reply is None unless a stub or a recording has one."""
    runs_tools: bool = True
    """Whether tools run for real on generated arguments."""
    probes: Message = field(default_factory=dict)
    """What the worker is to measure, and which tools it makes raise.

    `seconds` is a shorter time limit, from when the app is loaded. Runs share the app's import, with any id
    or time that it made, and skip the waits between retries. With `fresh`, a run does neither.
    """
