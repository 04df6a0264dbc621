"""The providers' wire formats: OpenAI's chat completions, and OCI's generic chat."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from verify_claims._models.chat import Message, Reply, Request, ToolCall

Json = dict[str, Any]
# Fixed, so that two runs are given the same bytes.
CREATED, _CREATED_TEXT = 1767225600, "2026-01-01T00:00:00.000Z"
_TEXT_PARTS = ("text", "input_text", "output_text")


@dataclass(frozen=True)
class Format:
    read: Callable[[str, Json], Request]
    whole: Callable[[Request, Reply, str], Json]
    events: Callable[[Request, Reply, str], Iterator[str]]
    """The data of each server-sent event."""


def error(status: int, message: str) -> Json:
    """Return an error body. OpenAI's clients read `error`, and OCI's read `code` and `message`."""
    code = {401: "NotAuthenticated", 404: "NotFound", 429: "TooManyRequests"}.get(status)
    code = code or ("InternalServerError" if status >= 500 else "InvalidParameter")
    return {"error": {"message": message, "type": code, "code": code}, "code": code, "message": message}


def read_completion(body: Json) -> Reply:
    choice = body["choices"][0]
    message = read_message(choice["message"])
    return Reply(
        text=message.text,
        tool_calls=message.tool_calls,
        finish_reason=choice.get("finish_reason"),
        usage=body.get("usage"),
    )


def completion_request(request: Request) -> Json:
    """Return the body of a chat completion request, without streaming."""
    messages = [
        {"role": message.role, "content": message.content}
        | ({"name": message.name} if message.name else {})
        | ({"tool_calls": [_openai_call(call) for call in message.tool_calls]} if message.tool_calls else {})
        | ({"tool_call_id": message.tool_call_id} if message.tool_call_id else {})
        for message in request.messages
    ]
    parameters = {name: value for name, value in request.parameters.items() if name != "stream_options"}
    return {"messages": messages, **parameters, **({"tools": request.tools} if request.tools else {})}


def _read_openai(path: str, body: Json) -> Request:
    return Request(
        messages=[read_message(message) for message in body["messages"]],
        tools=body.get("tools") or [],
        parameters={k: v for k, v in body.items() if k not in ("messages", "tools", "stream")},
        stream=bool(body.get("stream")),
        path=path,
    )


def _read_oci(path: str, body: Json) -> Request:
    chat = {_snake(name): value for name, value in body["chatRequest"].items()}
    if chat["api_format"] != "GENERIC":
        raise ValueError(f"the mock server supports only the GENERIC format, not {chat['api_format']}")
    own = ("api_format", "messages", "tools", "is_stream")
    return Request(
        messages=[read_message({_snake(k): v for k, v in message.items()}) for message in chat["messages"]],
        tools=chat.get("tools") or [],
        parameters={"model": body["servingMode"].get("modelId")}
        | {name: value for name, value in chat.items() if name not in own},
        stream=bool(chat.get("is_stream")),
        path=path,
    )


def _snake(name: str) -> str:
    return re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def read_message(sent: Json) -> Message:
    content = sent.get("content") or ""
    if isinstance(content, list) and all(str(part["type"]).lower() in _TEXT_PARTS for part in content):
        content = "".join(part["text"] for part in content)
    return Message(
        role=sent["role"].lower(),
        content=content,
        name=sent.get("name"),
        tool_calls=[
            _call(call.get("id"), call.get("function", call)) for call in sent.get("tool_calls") or []
        ],
        tool_call_id=sent.get("tool_call_id"),
    )


def _call(identifier: str | None, function: Json) -> ToolCall:
    text = function.get("arguments") or "{}"
    try:
        parsed = json.loads(text)
    except ValueError:
        parsed = None
    return ToolCall(
        id=identifier, name=function["name"], arguments=parsed if isinstance(parsed, dict) else text
    )


def arguments(call: ToolCall) -> str:
    return call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)


def _openai_call(call: ToolCall) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments(call)}}


def _finish(reply: Reply) -> str:
    return reply.finish_reason or ("tool_calls" if reply.tool_calls else "stop")


def usage(request: Request, reply: Reply) -> Json:
    """Return the reply's token usage, or else count each word as a token."""
    asked, answered = sum(len(message.text.split()) for message in request.messages), len(reply.text.split())
    return reply.usage or {
        "prompt_tokens": asked,
        "completion_tokens": answered,
        "total_tokens": asked + answered,
    }


def words(text: str) -> list[str]:
    return re.findall(r"\s*\S+|\s+", text)


def _envelope(request: Request, identifier: str, kind: str) -> Json:
    model = request.parameters.get("model")
    return {"id": f"chatcmpl-{identifier}", "object": kind, "created": CREATED, "model": model}


def _openai_whole(request: Request, reply: Reply, identifier: str) -> Json:
    message: Json = {"role": "assistant", "content": reply.text}
    if reply.tool_calls:
        message |= {"content": reply.text or None, "tool_calls": [*map(_openai_call, reply.tool_calls)]}
    return _envelope(request, identifier, "chat.completion") | {
        "choices": [{"index": 0, "message": message, "finish_reason": _finish(reply)}],
        "usage": usage(request, reply),
    }


def _openai_events(request: Request, reply: Reply, identifier: str) -> Iterator[str]:
    envelope = _envelope(request, identifier, "chat.completion.chunk")

    def chunk(delta: Json, finish: str | None = None) -> str:
        return json.dumps(envelope | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

    yield chunk({"role": "assistant", "content": ""})
    yield from (chunk({"content": word}) for word in words(reply.text))
    for index, call in enumerate(reply.tool_calls):
        opening = _openai_call(call.model_copy(update={"arguments": ""}))
        yield chunk({"tool_calls": [{"index": index, **opening}]})
        for word in words(arguments(call)):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": word}}]})
    yield chunk({}, _finish(reply))
    if (request.parameters.get("stream_options") or {}).get("include_usage"):
        yield json.dumps(envelope | {"choices": [], "usage": usage(request, reply)})
    yield "[DONE]"


def _oci_message(text: str, calls: list[ToolCall]) -> Json:
    return {
        "role": "ASSISTANT",
        "content": [{"type": "TEXT", "text": text}],
        "toolCalls": [
            {"type": "FUNCTION", "id": c.id, "name": c.name, "arguments": arguments(c)} for c in calls
        ],
    }


def _oci_whole(request: Request, reply: Reply, identifier: str) -> Json:
    message = _oci_message(reply.text, reply.tool_calls)
    return {
        "modelId": request.parameters.get("model"),
        "modelVersion": "1.0",
        "chatResponse": {
            "apiFormat": "GENERIC",
            "timeCreated": _CREATED_TEXT,
            "choices": [{"index": 0, "message": message, "finishReason": _finish(reply)}],
        },
    }


def _oci_events(request: Request, reply: Reply, identifier: str) -> Iterator[str]:
    messages = [_oci_message(word, []) for word in words(reply.text)]
    messages += [_oci_message("", [call]) for call in reply.tool_calls]
    yield from (json.dumps({"index": 0, "message": message}) for message in messages)
    yield json.dumps({"index": 0, "finishReason": _finish(reply)})


COMPLETIONS = Format(_read_openai, _openai_whole, _openai_events)
OCI_CHAT = Format(_read_oci, _oci_whole, _oci_events)
