"""A request to a chat model and its reply, whatever the provider's wire format."""

import json
import re
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from verify_claims._models.sent import Sent

IDS_AND_TIMES = re.compile(
    r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
    r"|\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
# The parameters that constrain a reply's content. The others only choose a model or tune its sampling.
_CONSTRAINING = ("tool_choice", "response_format", "functions", "function_call", "stop", "stop_sequences")
_SHAPING_VECTORS = ("dimensions", "encoding_format")
NO_WAIT = {"retry-after-ms": "1", "x-amz-retry-after": "1"}
"""Headers by which clients retry at once, for errors that no waiting would change."""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class ToolCall(_Part):
    name: str
    arguments: Any = Field(default_factory=dict)
    """Parsed JSON, or the raw text if the model wrote invalid JSON."""
    id: str | None = None


class Message(_Part):
    role: str
    content: Any = ""
    """Text, or the list of parts if some parts are not text."""
    name: str | None = None
    tool_calls: list[ToolCall] = Field(default_factory=list)
    tool_call_id: str | None = None
    extra: dict[str, Any] = Field(default_factory=dict)
    """What else the message had, such as `cache_control`. It is compared, but chooses no recorded reply."""

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else json.dumps(self.content, ensure_ascii=False)


class Request(_Part):
    messages: list[Message]
    tools: list[Any] = Field(default_factory=list)
    parameters: dict[str, Any] = Field(default_factory=dict)
    """Everything else that was sent, such as `model` and `temperature`, under OpenAI's names."""
    stream: bool = False
    path: str = ""
    place: str = Field("", exclude=True)
    """The node of an app that sent the request."""
    embedding: bool = False
    """Whether vectors are asked for. Each message is then one text, with the role `input`."""
    sent: SkipValidation[Sent | None] = Field(None, exclude=True, repr=False)
    """The HTTP request, which is what a live provider is sent."""

    @property
    def prompt(self) -> str:
        return self.messages[-1].text if self.messages else ""

    def conversation(self, *, extras: bool = True) -> dict[str, Any]:
        """Return what a reply depends on. Tool calls are numbered, since their ids are generated."""
        numbers: dict[str | None, int] = {}

        def plain(message: Message) -> dict[str, Any]:
            entry: dict[str, Any] = {"role": message.role, "content": message.content}
            if message.name and message.role != "tool":  # a tool's result is identified by its call's id
                entry["name"] = message.name
            if message.tool_calls:
                entry["tool_calls"] = [
                    {"name": c.name, "arguments": c.arguments, "id": numbers.setdefault(c.id, len(numbers))}
                    for c in message.tool_calls
                ]
            if message.tool_call_id is not None:
                entry["tool_call_id"] = numbers.setdefault(message.tool_call_id, len(numbers))
            return message.extra | entry if extras else entry

        names = _SHAPING_VECTORS if self.embedding else _CONSTRAINING
        forms = {name: value for name in names if (value := self.parameters.get(name)) and value != "auto"}
        return {"messages": [plain(message) for message in self.messages], "tools": self.tools, **forms}

    def key(self, *, loose: bool = False) -> str:
        """Return a key that is equal for equivalent requests. `loose` ignores UUIDs and timestamps."""
        text = json.dumps(self.conversation(extras=False), sort_keys=True)
        return IDS_AND_TIMES.sub("…", text) if loose else text


class Response(_Part):
    """What a live provider sent. A request in the same form is answered with exactly this."""

    form: str
    """The wire format, and whether it was streamed."""
    model: str
    """The provider and the model that were asked, as `provider:model`."""
    headers: dict[str, str] = Field(default_factory=dict)
    body: str = ""


class Reply(_Part):
    text: str = ""
    refusal: str | None = None
    """Why the model declines. Each format says so in its own way."""
    tool_calls: list[ToolCall] = Field(default_factory=list)
    finish_reason: str | None = None
    usage: dict[str, Any] | None = None
    status: int = 200
    """With any status but 200, `text` is an error message."""
    stall: bool = False
    """Nothing is sent until the client gives up."""
    breaks: Literal["drop", "end"] | None = None
    """Only the first half is sent. Then the connection drops, or the body ends as if it were whole."""
    response: Response | None = None


class Unanswered(Exception):
    """The script or the recording has no reply to this request. The message names the nearest match."""

    def __init__(self, message: str, request: Request) -> None:
        super().__init__(message)
        self.request = request


Answerer = Callable[[Request], Reply]
"""Returns the reply to a request, or raises Unanswered."""


def offered_tools(request: Request) -> list[dict[str, Any]]:
    """Return the functions that a reply may call."""
    choice = request.parameters.get("tool_choice")
    tools = [tool["function"] for tool in request.tools if isinstance(tool, dict) and "function" in tool]
    if isinstance(choice, dict):
        return [tool for tool in tools if tool["name"] == choice.get("function", {}).get("name")]
    return [] if choice == "none" else tools


def asking(prompt: str) -> Request:
    """Return the request for a workflow's `context.ask(prompt)`."""
    return Request(messages=[Message(role="user", content=prompt)])
