"""Scripted replies. A reply is chosen by the request, not by call order, since clients retry silently."""

from typing import Literal, Self

from pydantic import Field, model_validator

from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Json, Text, validate, validate_as
from verify_claims._models.chat import Reply, Request, ToolCall, Unanswered
from verify_claims._results.values import brief


class ScriptedCall(FileModel):
    name: Text
    arguments: dict[str, Json] = Field(default_factory=dict)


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

    text: Text | None = None
    tool_calls: list[ScriptedCall] = Field(default_factory=list)
    status: int = Field(200, ge=200, le=599)
    stall: bool = False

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
        elif answered and self.tool_calls:
            return False  # the rule would call its tools again on their own results, forever
        users = [message.text for message in request.messages if message.role == "user"]
        systems = [message.text for message in request.messages if message.role in ("system", "developer")]
        conditions = (
            (self.when, request.prompt),
            (self.user, "".join(users[-1:])),
            (self.system, "\n".join(systems)),
        )
        return all(wanted is None or wanted in text for wanted, text in conditions)


class Script(FileModel):
    format: Literal[1] = 1
    replies: list[Rule] = Field(min_length=1)

    def answer(self, request: Request) -> Reply:
        """Return the reply of the first rule that applies."""
        for rule in self.replies:
            if rule.applies(request):
                calls = [ToolCall(name=call.name, arguments=call.arguments) for call in rule.tool_calls]
                return Reply(text=rule.text or "", tool_calls=calls, status=rule.status, stall=rule.stall)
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
