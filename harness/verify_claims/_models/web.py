"""An HTTP request that is not for a model, and its reply."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class WebRequest(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    method: str
    url: str
    """The address that the app gave, without credentials."""
    body: Any = None
    """Parsed JSON or form fields, or else text. It holds no credentials."""
    place: str = Field("", exclude=True)
    """The node that sent the request."""


class WebReply(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    status: int = 200
    headers: dict[str, str] = Field(default_factory=dict)
    body: Any = None
    """Text is sent as it is, and any other value as JSON."""
    base64: bool = False
    """Whether the body is bytes, written in base64."""


class WebExchange(BaseModel):
    """A request and its reply, as a recording holds them."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    request: WebRequest
    reply: WebReply
    generated: bool = False
    """Whether the mock server generated the reply, which a replay must not pass off as real."""


WebAnswerer = Callable[[WebRequest], WebReply]
