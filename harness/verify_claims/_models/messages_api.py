"""Anthropic's wire format, which many apps use. Requests are read into OpenAI's terms."""

import json
from collections.abc import Iterator
from typing import Any

from verify_claims._models import wire
from verify_claims._models.chat import Message, Reply, Request, ToolCall
from verify_claims._models.wire import Json

_NOT_PARAMETERS = ("messages", "system", "tools", "tool_choice", "stream")


def read(path: str, body: Json) -> Request:
    system = [{"role": "system", "content": body["system"]}] if body.get("system") else []
    parameters = {name: value for name, value in body.items() if name not in _NOT_PARAMETERS}
    if choice := body.get("tool_choice"):
        named = {"type": "function", "function": {"name": choice.get("name")}}
        parameters["tool_choice"] = {"any": "required", "tool": named}.get(choice["type"], choice["type"])
    if form := (body.get("output_config") or {}).get("format") or body.get("output_format"):
        parameters["response_format"] = {"type": "json_schema", "json_schema": {"schema": form["schema"]}}
    return Request(
        messages=[message for sent in (*system, *body["messages"]) for message in _messages(sent)],
        tools=[_tool(tool) for tool in body.get("tools") or []],
        parameters=parameters,
        stream=bool(body.get("stream")),
        path=path,
    )


def _messages(sent: Json) -> Iterator[Message]:
    """Yield OpenAI-style messages. Anthropic nests tool results in a user message; OpenAI does not."""
    parts = (
        [{"type": "text", "text": sent["content"]}] if isinstance(sent["content"], str) else sent["content"]
    )
    for part in parts:
        if part["type"] == "tool_result":
            result = {"role": "tool", "content": part.get("content"), "tool_call_id": part["tool_use_id"]}
            yield wire.read_message(result)
    calls = [
        ToolCall(id=p["id"], name=p["name"], arguments=p["input"]) for p in parts if p["type"] == "tool_use"
    ]
    rest = [part for part in parts if part["type"] not in ("tool_result", "tool_use")]
    if rest or calls:
        yield wire.read_message({"role": sent["role"], "content": rest}).model_copy(
            update={"tool_calls": calls}
        )


def _tool(tool: Json) -> Json:
    if "input_schema" not in tool:  # a tool that the provider runs
        return tool
    function = {"parameters" if name == "input_schema" else name: value for name, value in tool.items()}
    return {"type": "function", "function": function}


def whole(request: Request, reply: Reply, identifier: str) -> Json:
    text = [{"type": "text", "text": reply.text}] if reply.text or not reply.tool_calls else []
    calls = [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in reply.tool_calls]
    usage = wire.usage(request, reply)
    return {
        "id": f"msg_{identifier}",
        "type": "message",
        "role": "assistant",
        "model": request.parameters.get("model"),
        "content": [*text, *calls],
        "stop_reason": "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": {
            "input_tokens": usage.get("prompt_tokens", 0),
            "output_tokens": usage.get("completion_tokens", 0),
        },
    }


def events(request: Request, reply: Reply, identifier: str) -> Iterator[str]:
    def event(kind: str, **facts: Any) -> str:
        return f"{json.dumps({'type': kind, **facts})}\nevent: {kind}"  # clients dispatch on the event name

    message = whole(request, reply, identifier)
    yield event("message_start", message=message | {"content": [], "stop_reason": None})
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, deltas = (
                {"text": ""},
                [{"type": "text_delta", "text": word} for word in wire.words(block["text"])],
            )
            yield event("content_block_start", index=index, content_block=block | empty)
        else:
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
            yield event("content_block_start", index=index, content_block=block | {"input": {}})
        yield from (event("content_block_delta", index=index, delta=delta) for delta in deltas)
        yield event("content_block_stop", index=index)
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield event("message_delta", delta=ending, usage=message["usage"])
    yield event("message_stop")
