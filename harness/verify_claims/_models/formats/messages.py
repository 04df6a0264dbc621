"""Messages, tool calls and constraints in OpenAI's terms, which every format is read into."""

import json
from typing import Any

from verify_claims._models.chat import Message, ToolCall
from verify_claims._models.formats.base import Json, without

_TEXT_PARTS = ("text", "input_text", "output_text")
_OWN_FIELDS = ("role", "content", "name", "tool_calls", "tool_call_id")


def read_message(sent: Json) -> Message:
    content, extra = sent.get("content") or "", without(sent, *_OWN_FIELDS)
    if isinstance(content, list) and all(str(part["type"]).lower() in _TEXT_PARTS for part in content):
        for part in content:
            extra |= without(part, "type", "text")
        content = "".join(part.get("text") or "" for part in content)
    return Message(
        role=sent["role"].lower(),
        content=content,
        name=sent.get("name"),
        tool_calls=[
            read_call(call.get("id"), call.get("function", call)) for call in sent.get("tool_calls") or []
        ],
        tool_call_id=sent.get("tool_call_id"),
        extra={name: value for name, value in extra.items() if value},
    )


def read_call(identifier: str | None, function: Json) -> ToolCall:
    given = function.get("arguments") or {}
    try:
        parsed = json.loads(given) if isinstance(given, str) else given
    except ValueError:
        parsed = None
    return ToolCall(
        id=identifier, name=function["name"], arguments=parsed if isinstance(parsed, dict) else given
    )


def paired(messages: list[Message]) -> list[Message]:
    """Give ids to calls and results that have none. A result answers the first open call of its name."""
    done: list[Message] = []
    waiting: list[ToolCall] = []
    for number, message in enumerate(messages):
        update: Json = {}
        if message.tool_calls:
            waiting = [
                call.model_copy(update={"id": call.id or f"call_{number}_{index}"})
                for index, call in enumerate(message.tool_calls)
            ]
            update = {"tool_calls": list(waiting)}
        elif message.role == "tool":
            same = [call for call in waiting if call.id == message.tool_call_id]
            if found := same or [call for call in waiting if message.name in (None, call.name)]:
                waiting.remove(found[0])
                update = {"tool_call_id": found[0].id}
        done.append(message.model_copy(update=update))
    return done


def arguments(call: ToolCall) -> str:
    return call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)


def is_malformed(call: ToolCall) -> bool:
    return not isinstance(call.arguments, dict)


def function(definition: Json) -> Json:
    return {"type": "function", "function": definition}


def json_schema(schema: Any, **more: Any) -> Json:
    return {"type": "json_schema", "json_schema": {"schema": schema, **more}}
