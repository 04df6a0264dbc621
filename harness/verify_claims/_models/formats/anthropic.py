"""Anthropic's Messages API."""

import json
import re
from collections.abc import Iterable, Iterator

from verify_claims._models.chat import Message, Reply, Request
from verify_claims._models.formats.base import (
    CREATED_TEXT,
    Format,
    Json,
    counted,
    renamed,
    usage,
    without,
    words,
)
from verify_claims._models.formats.messages import (
    function,
    is_malformed,
    json_schema,
    read_call,
    read_message,
)
from verify_claims._models.sent import Sent

_ERRORS = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}
_STOPS = {"length": "max_tokens", "content_filter": "refusal"}


class Messages(Format):
    name = "anthropic-messages"
    provider = "anthropic"

    def matches(self, sent: Sent) -> bool:
        return sent.posts("/v1/messages", "model", "messages")

    def aside(self, sent: Sent) -> Json | None:
        if sent.posts("/v1/messages/count_tokens", "model", "messages"):
            return {"input_tokens": usage(self.read(sent), Reply())[0]}
        found = re.search(r"/v1/models(?:/([^/]+))?$", sent.path)
        if not found or "anthropic-version" not in sent.headers:
            return None
        name = found[1] or "claude-sonnet-4-5"
        model = {"type": "model", "id": name, "display_name": name, "created_at": CREATED_TEXT}
        return model if found[1] else {"data": [model], "has_more": False, "first_id": name, "last_id": name}

    def error(self, status: int, message: str) -> tuple[Json, dict[str, str]]:
        kind = _ERRORS.get(status) or ("api_error" if status >= 500 else "invalid_request_error")
        return {"type": "error", "error": {"type": kind, "message": message}}, {}

    def credentials(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    def read(self, sent: Sent) -> Request:
        body = sent.body
        system = [{"role": "system", "content": body["system"]}] if body.get("system") else []
        parameters = without(body, "messages", "system", "tools", "tool_choice", "stream")
        if choice := body.get("tool_choice"):
            named = function({"name": choice.get("name")})
            parameters["tool_choice"] = {"any": "required", "tool": named}.get(choice["type"], choice["type"])
            if choice.get("disable_parallel_tool_use"):
                parameters["parallel_tool_calls"] = False
        if form := (body.get("output_config") or {}).get("format") or body.get("output_format"):
            parameters["response_format"] = json_schema(form["schema"])
        if betas := sent.headers.get("anthropic-beta"):
            parameters["betas"] = sorted(betas.split(","))
        return Request(
            messages=[message for one in (*system, *body["messages"]) for message in _messages(one)],
            # A tool with no schema is one that the provider runs.
            tools=[
                function(renamed(tool, input_schema="parameters")) if "input_schema" in tool else tool
                for tool in body.get("tools") or []
            ],
            parameters=parameters,
            stream=bool(body.get("stream")),
        )

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        said = reply.refusal or reply.text
        text = [{"type": "text", "text": said}] if said or not reply.tool_calls else []
        # Input is always an object here. A call that was cut short has an empty one.
        calls = [
            {"type": "tool_use", "id": c.id, "name": c.name, "input": {} if is_malformed(c) else c.arguments}
            for c in reply.tool_calls
        ]
        stop = _STOPS.get(reply.finish_reason or "", "tool_use" if calls else "end_turn")
        if any(map(is_malformed, reply.tool_calls)):
            stop = "max_tokens"
        asked, answered = usage(request, reply)
        return {
            "id": f"msg_{identifier}",
            "type": "message",
            "role": "assistant",
            "model": request.parameters.get("model"),
            "content": [*text, *calls],
            "stop_reason": "refusal" if reply.refusal else stop,
            "stop_sequence": None,
            "usage": {"input_tokens": asked, "output_tokens": answered},
        }

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        message = self.whole(request, reply, identifier)
        yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
        for index, block in enumerate(message["content"]):
            if block["type"] == "text":
                empty: Json = {"text": ""}
                deltas = [{"type": "text_delta", "text": word} for word in words(block["text"])]
            else:
                empty = {"input": {}}
                deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
            yield {"type": "content_block_start", "index": index, "content_block": block | empty}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}
        ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
        yield {"type": "message_delta", "delta": ending, "usage": message["usage"]}
        yield {"type": "message_stop"}

    def frame(self, request: Request, events: Iterable[Json]) -> tuple[str, list[bytes]]:
        chunks = [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode() for event in events]
        return "text/event-stream", chunks

    def read_reply(self, parts: list[Json]) -> Reply:
        message = parts[0].get("message", parts[0])
        blocks, counts = dict(enumerate(message["content"])), message.get("usage") or {}
        stop = message.get("stop_reason")
        for event in parts[1:]:
            if event["type"] == "content_block_start":
                blocks[event["index"]] = event["content_block"]
            elif event["type"] == "content_block_delta":
                block = blocks[event["index"]]
                block |= {k: block.get(k, "") + event["delta"].get(k, "") for k in ("text", "partial_json")}
            elif event["type"] == "message_delta":
                stop, counts = event["delta"].get("stop_reason"), counts | (event.get("usage") or {})
        text = "".join(block["text"] for block in blocks.values() if block["type"] == "text")
        return Reply(
            text="" if stop == "refusal" else text,
            refusal=text or None if stop == "refusal" else None,
            tool_calls=[
                read_call(block["id"], block | {"arguments": block.get("partial_json") or block["input"]})
                for block in blocks.values()
                if block["type"] == "tool_use"
            ],
            finish_reason=next((ours for ours, theirs in _STOPS.items() if theirs == stop), None),
            usage=counted(counts.get("input_tokens"), counts.get("output_tokens")),
        )


def _messages(sent: Json) -> Iterator[Message]:
    """Yield OpenAI-style messages. Anthropic nests tool results in a user message; OpenAI does not."""
    content = sent["content"]
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    for part in parts:
        if part["type"] == "tool_result":
            yield read_message({"role": "tool"} | renamed(without(part, "type"), tool_use_id="tool_call_id"))
    calls = [renamed(part, input="arguments") for part in parts if part["type"] == "tool_use"]
    rest = [part for part in parts if part["type"] not in ("tool_result", "tool_use")]
    if rest or calls:
        extra = {k: v for call in calls for k, v in without(call, "type", "id", "name", "arguments").items()}
        yield read_message(extra | {"role": sent["role"], "content": rest, "tool_calls": calls})
