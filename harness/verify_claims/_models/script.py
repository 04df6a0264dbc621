"""Scripted replies. The request chooses the reply, since clients retry silently. Only `times` counts."""

from collections import Counter
from typing import Literal, Self

from pydantic import Field, model_validator

from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Json, Text, validate, validate_as
from verify_claims._models.chat import Reply, Request, ToolCall, Unanswered, offered_tools
from verify_claims._results.values import brief


class ScriptedCall(FileModel):
    name: Text
    arguments: dict[str, Json] | Text = Field(default_factory=dict)
    """Text is sent as it is, and need not be JSON."""
    id: Text | None = None


class Rule(FileModel):
    """A scripted reply, which applies when all of its conditions hold."""

    when: Text | None = None
    """The last message holds this text."""
    user: Text | None = None
    """The user's latest message holds this text."""
    system: Text | None = None
    """A system message holds this text."""
    after_tool: Text | None = None
    """The request ends with tool results, and one of the results is from this tool."""
    offers: Text | None = None
    """The request lets the model call a tool of this name."""
    times: int | None = Field(None, ge=1)
    """The rule has answered fewer requests than this in the process, where a client's retry counts too."""

    text: Text | None = None
    tool_calls: list[ScriptedCall] = Field(default_factory=list)
    status: int = Field(200, ge=200, le=599)
    stall: bool = False
    finish_reason: Literal["length", "content_filter"] | None = None
    breaks: Literal["drop", "end"] | None = None

    @model_validator(mode="after")
    def _require_reply(self) -> Self:
        if self.text is None and not (self.tool_calls or self.stall or self.status != 200):
            raise ValueError('this rule replies nothing. Give "text", "tool-calls", "status" or "stall".')
        return self

    def applies(self, request: Request) -> bool:
        answered = _tools_just_answered(request)
        if self.after_tool is not None:
            if self.after_tool not in answered:
                return False
        elif answered and self.tool_calls and not self.times:
            return False  # the rule would call its tools again on their own results, forever
        if self.offers and self.offers not in [tool["name"] for tool in offered_tools(request)]:
            return False
        users = [message.text for message in request.messages if message.role == "user"]
        systems = [message.text for message in request.messages if message.role in ("system", "developer")]
        conditions = (
            (self.when, request.prompt),
            (self.user, "".join(users[-1:])),
            (self.system, "\n".join(systems)),
        )
        return all(wanted is None or wanted in text for wanted, text in conditions)

    @property
    def reply(self) -> Reply:
        calls = [ToolCall(name=call.name, arguments=call.arguments, id=call.id) for call in self.tool_calls]
        manner = self.model_dump(include={"status", "stall", "finish_reason", "breaks"}, by_alias=False)
        return Reply(text=self.text or "", tool_calls=calls, **manner)


class Script(FileModel):
    format: Literal[1] = 1
    replies: list[Rule] = Field(min_length=1)

    def find(self, request: Request, used: Counter[int] | None = None) -> Reply | None:
        """Return the reply of the first rule that applies. A rule with `times` needs `used` to count in."""
        for index, rule in enumerate(self.replies):
            if rule.applies(request):
                if not rule.times:
                    return rule.reply
                if used is not None and used[index] < rule.times:
                    used[index] += 1
                    return rule.reply
        return None

    def answer(self, request: Request) -> Reply:
        if reply := self.find(request):
            return reply
        tools = _tools_just_answered(request)
        last = f"the result of {', '.join(tools)}" if tools else "the message"
        raise Unanswered(f"the script has no reply to {last} {brief(request.prompt, 200)}", request)


def read_script(document: Document) -> Script:
    """Read a whole script, or a bare list of its rules."""
    if isinstance(document.data, list) and document.data:
        return Script(replies=validate_as(list[Rule], document, '"replies"'))
    return validate(Script, document)


def _tools_just_answered(request: Request) -> list[str]:
    names = {call.id: call.name for message in request.messages for call in message.tool_calls}
    answered: list[str] = []
    for message in reversed(request.messages):
        if message.role != "tool":
            break
        answered.insert(0, names.get(message.tool_call_id, message.name or "a tool"))
    return answered
