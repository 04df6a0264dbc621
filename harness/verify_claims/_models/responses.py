"""Text and function calls in OpenAI's Responses API, which ChatOpenAI uses for some models and options."""

import itertools
import json
from collections.abc import Iterator

from verify_claims._models import wire
from verify_claims._models.chat import Message, Reply, Request
from verify_claims._models.wire import Json


def read(path: str, body: Json) -> Request:
    """Return the equivalent chat request, so that one script or recording serves both APIs."""
    if body.get("previous_response_id") or body.get("conversation"):
        raise ValueError("the mock server stores no conversations. Send all the messages in each request")
    items = body["input"]
    if isinstance(items, str):
        items = [{"role": "user", "content": items}]
    if body.get("instructions"):
        items = [{"role": "system", "content": body["instructions"]}, *items]
    parameters = {k: v for k, v in body.items() if k not in ("input", "instructions", "tools", "stream")}
    if form := (body.get("text") or {}).get("format"):
        parameters["response_format"] = _nest(form)
    return Request(
        messages=_messages(items),
        tools=[_nest(tool) for tool in body.get("tools") or []],
        parameters=parameters,
        stream=bool(body.get("stream")),
        path=path,
        body=body,
    )


def whole(request: Request, reply: Reply, identifier: str) -> Json:
    counts = wire.usage(request, reply)
    return {
        "id": f"resp_{identifier}",
        "object": "response",
        "created_at": wire.CREATED,
        "model": request.parameters.get("model"),
        "status": "completed",
        "output": list(_output(reply, identifier)),
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "text": {"format": {"type": "text"}} | (request.parameters.get("text") or {}),
        "usage": {
            "input_tokens": counts.get("prompt_tokens", 0),
            "output_tokens": counts.get("completion_tokens", 0),
            "total_tokens": counts.get("total_tokens", 0),
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def events(request: Request, reply: Reply, identifier: str) -> Iterator[str]:
    response, numbers = whole(request, reply, identifier), itertools.count()

    def event(kind: str, **facts: object) -> str:
        return json.dumps({"type": f"response.{kind}", "sequence_number": next(numbers), **facts})

    yield event("created", response=response | {"status": "in_progress", "output": [], "usage": None})
    for index, item in enumerate(response["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        empty: Json = {"content": []} if item["type"] == "message" else {"arguments": ""}
        yield event("output_item.added", output_index=index, item=item | empty | {"status": "in_progress"})
        if item["type"] == "message":
            at["content_index"], part = 0, item["content"][0]
            yield event("content_part.added", **at, part=part | {"text": ""})
            yield from (
                event("output_text.delta", **at, delta=w, logprobs=[]) for w in wire.words(reply.text)
            )
            yield event("output_text.done", **at, text=reply.text, logprobs=[])
            yield event("content_part.done", **at, part=part)
        else:
            for word in wire.words(item["arguments"]):
                yield event("function_call_arguments.delta", **at, delta=word)
            yield event("function_call_arguments.done", **at, name=item["name"], arguments=item["arguments"])
        yield event("output_item.done", output_index=index, item=item)
    yield event("completed", response=response)


def forwarded(body: Json) -> Json:
    """Return the body to send to a live provider: without streaming, and without the mock server's ids."""
    items = body["input"]
    if isinstance(items, list):
        items = [{key: value for key, value in item.items() if key != "id"} for item in items]
    return {k: v for k, v in body.items() if k not in ("stream", "stream_options")} | {"input": items}


def read_reply(body: Json) -> Reply:
    messages, counts = _messages(body["output"]), body.get("usage") or {}
    names = {
        "prompt_tokens": "input_tokens",
        "completion_tokens": "output_tokens",
        "total_tokens": "total_tokens",
    }
    return Reply(
        text="".join(message.text for message in messages),
        tool_calls=[call for message in messages for call in message.tool_calls],
        usage={ours: counts[theirs] for ours, theirs in names.items() if theirs in counts} or None,
    )


def _messages(items: list[Json]) -> list[Message]:
    """Return the items as chat messages. Drop reasoning, and calls of the provider's own tools."""
    chat: list[Json] = []
    for item in items:
        match item.get("type", "message"):
            case "message":
                chat.append({"role": item["role"], "content": item["content"]})
            case "function_call":
                if not chat or chat[-1]["role"] != "assistant":
                    chat.append({"role": "assistant"})
                chat[-1].setdefault("tool_calls", []).append(item | {"id": item["call_id"]})
            case "function_call_output":
                chat.append({"role": "tool", "content": item["output"], "tool_call_id": item["call_id"]})
    return [wire.read_message(message) for message in chat]


def _nest(flat: Json) -> Json:
    """Nest a function or a schema under the name of its type, as chat completions do."""
    if flat["type"] not in ("function", "json_schema"):
        return flat
    # In chat completions, `strict` is false by default.
    inner = {k: v for k, v in flat.items() if k != "type" and (k != "strict" or v)}
    return {"type": flat["type"], flat["type"]: inner}


def _output(reply: Reply, identifier: str) -> Iterator[Json]:
    done = {"status": "completed"}
    if reply.text or not reply.tool_calls:
        part = {"type": "output_text", "text": reply.text, "annotations": []}
        yield {"type": "message", "id": f"msg_{identifier}", "role": "assistant", "content": [part], **done}
    for index, call in enumerate(reply.tool_calls):
        ids = {"id": f"fc_{identifier}{index:02}", "call_id": call.id}
        yield {"type": "function_call", **ids, "name": call.name, "arguments": wire.arguments(call), **done}
