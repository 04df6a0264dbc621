"""A scenario as a claim file has it: the steps, and each answer that the app gets from outside."""

import json
from typing import Any

from pydantic import Field, model_validator

from verify_claims._files.schema import FileModel, Json, Text
from verify_claims._models.chat import Reply, ToolCall
from verify_claims._models.web import WebReply


class WrittenCall(FileModel):
    name: Text
    arguments: Json
    """A mapping, or text that is sent as it is."""

    @model_validator(mode="before")
    @classmethod
    def _fill_arguments(cls, given: Any) -> Any:
        """A default would be left out when a scenario is written, and the search reads the key."""
        return {"arguments": {}} | given if isinstance(given, dict) else given


class WrittenReply(FileModel):
    """A model's reply. With any status but 200, `text` is the provider's error message."""

    text: Text = ""
    json_: Json = None
    """Sent as the text. If there is a `text` too, the JSON follows it in a code fence."""
    tool_calls: list[WrittenCall] = Field(default_factory=list)
    refusal: Text | None = None
    status: int = Field(200, ge=200, le=599)

    @property
    def reply(self) -> Reply:
        text = self.text
        if self.json_ is not None:
            text = f"{text}\n```json\n{json.dumps(self.json_)}\n```" if text else json.dumps(self.json_)
        calls = [ToolCall(name=call.name, arguments=call.arguments) for call in self.tool_calls]
        return Reply(text=text, tool_calls=calls, refusal=self.refusal, status=self.status)


class WrittenWebReply(FileModel):
    status: int = Field(200, ge=200, le=599)
    body: Json = None

    @property
    def reply(self) -> WebReply:
        return WebReply(status=self.status, body=self.body)


class WrittenRaise(FileModel):
    error: Text = Field(pattern=r"^[A-Z][A-Za-z]*(Error|Exception)$")
    """The name of a built-in exception."""
    times: int | None = Field(None, ge=1)
    """How many of the tool's first calls raise. With None, all do."""


class WrittenScenario(FileModel):
    """`replies` and `http` list the answers by the place that asks, in order. A null answer is generated."""

    steps: list[Json] = Field(min_length=1)
    replies: dict[str, list[WrittenReply | None]] = Field(default_factory=dict)
    http: dict[str, list[WrittenWebReply | None]] = Field(default_factory=dict)
    raises: dict[str, WrittenRaise] = Field(default_factory=dict)
    literal: bool = False
    """Whether the steps are sent as an `input` is: as plain data, and each with its own config alone."""
    deploy_after: int | None = Field(None, ge=1)
    """The reference takes this many steps for both sides. A new process of each side takes the rest."""


def written_reply(reply: Reply) -> dict[str, Any]:
    calls = [{"name": call.name, "arguments": call.arguments} for call in reply.tool_calls]
    parts = {"text": reply.text, "tool-calls": calls, "refusal": reply.refusal}
    status = {} if reply.status == 200 else {"status": reply.status}
    return {key: part for key, part in parts.items() if part} | status
