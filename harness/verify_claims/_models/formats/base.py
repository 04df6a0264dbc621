"""What a wire format does, and what most of them do alike."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from verify_claims._models.chat import Reply, Request
from verify_claims._models.sent import Sent

Json = dict[str, Any]
Verifier = Callable[[str, Mapping[str, str], bytes], str | None]
"""Takes a signed request's path, lower-case headers and body, and returns what is wrong, or None."""

# Fixed, so that two runs are given the same bytes.
CREATED, CREATED_TEXT = 1767225600, "2026-01-01T00:00:00.000Z"
SOURCE_URL, SOURCE_TITLE = "https://example.invalid/source", "example.invalid"
"""What a model that searches the web cites."""


class Format(ABC):
    name: str
    """Recordings store it."""
    provider: str
    """Whose format it is."""

    @abstractmethod
    def matches(self, sent: Sent) -> bool: ...

    @abstractmethod
    def read(self, sent: Sent) -> Request: ...

    @abstractmethod
    def whole(self, request: Request, reply: Reply, identifier: str) -> Json: ...

    @abstractmethod
    def error(self, status: int, message: str) -> tuple[Json, dict[str, str]]:
        """Return an error's body and headers."""

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        yield self.whole(request, reply, identifier)

    def frame(self, request: Request, events: Iterable[Json]) -> tuple[str, list[bytes]]:
        """Return a stream's content type and chunks."""
        return "text/event-stream", [f"data: {json.dumps(event)}\n\n".encode() for event in events]

    def aside(self, sent: Sent) -> Json | None:
        """Answer a request that asks no model, such as for a list of models, or return None."""
        return None

    def authenticate(self, sent: Sent, verify: Verifier | None) -> str | None:
        """Return what is wrong with the credentials of a client that was pointed at the mock server."""
        return None

    # The rest is for recording.

    def credentials(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"}

    def forwarded(self, sent: Sent, model: str | None) -> Json:
        """Return the body for a live provider. `model` replaces the model that the client names."""
        return sent.body | ({"model": model} if model else {})

    def read_reply(self, parts: list[Json]) -> Reply:
        """Read a provider's reply, given as its body alone or as the events of its stream."""
        return Reply()

    def unframe(self, stream: str) -> list[Json]:
        lines = (line[5:].strip() for line in stream.split("\n") if line.startswith("data:"))
        return [json.loads(line) for line in lines if line != "[DONE]"]

    def stream_as_text(self, data: bytes) -> str:
        """Return a stream as a recording stores it."""
        return data.decode(errors="replace")

    def stream_from_text(self, request: Request, stream: str) -> bytes:
        return stream.encode()

    def form(self, request: Request) -> str:
        return f"{self.name}, streamed" if request.stream else self.name


def usage(request: Request, reply: Reply) -> tuple[int, int]:
    """Return the tokens of the request and of the reply. Unless the reply says, each word is a token."""
    if reply.usage:
        return reply.usage.get("prompt_tokens", 0), reply.usage.get("completion_tokens", 0)
    return sum(len(message.text.split()) for message in request.messages), len(reply.text.split())


def counted(asked: int | None, answered: int | None) -> Json | None:
    if asked is None or answered is None:
        return None
    return {"prompt_tokens": asked, "completion_tokens": answered, "total_tokens": asked + answered}


def words(text: str) -> list[str]:
    return re.findall(r"\s*\S+|\s+", text)


def without(sent: Mapping[str, Any], *names: str) -> Json:
    return {name: value for name, value in sent.items() if name not in names}


def renamed(sent: Mapping[str, Any], **names: str) -> Json:
    return {names.get(name, name): value for name, value in sent.items()}


def snake(sent: Mapping[str, Any] | None) -> Json:
    """Return the object with its own keys in snake case. Nested keys may be the app's, so they stay."""
    return {re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", k): v for k, v in (sent or {}).items()}
