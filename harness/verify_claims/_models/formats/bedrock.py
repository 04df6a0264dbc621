"""Amazon Bedrock: Converse, and InvokeModel for Claude and for embeddings."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from verify_claims._models.chat import Message, Reply, Request
from verify_claims._models.formats import anthropic, event_stream
from verify_claims._models.formats.base import Format, Json, counted, renamed, snake, usage, without, words
from verify_claims._models.formats.messages import (
    function,
    is_malformed,
    json_schema,
    read_call,
    read_message,
)
from verify_claims._models.sent import Sent
from verify_claims._models.vectors import embedding_request, vectors

_ERRORS = {
    401: "UnrecognizedClient",
    403: "AccessDenied",
    404: "ResourceNotFound",
    408: "ModelTimeout",
    429: "Throttling",
    503: "ServiceUnavailable",
}
_STOPS = {"length": "max_tokens", "content_filter": "content_filtered"}


class Bedrock(Format):
    provider = "bedrock"

    def error(self, status: int, message: str) -> tuple[Json, dict[str, str]]:
        kind = _ERRORS.get(status) or ("InternalServer" if status >= 500 else "Validation")
        return {"message": message}, {"x-amzn-errortype": f"{kind}Exception"}

    def frame(self, request: Request, events: Iterable[Json]) -> tuple[str, list[bytes]]:
        return event_stream.CONTENT_TYPE, [event_stream.encode(event) for event in events]

    def unframe(self, stream: str) -> list[Json]:
        return [json.loads(line) for line in stream.splitlines()]

    def stream_as_text(self, data: bytes) -> str:
        return "\n".join(map(json.dumps, event_stream.decode(data)))

    def stream_from_text(self, request: Request, stream: str) -> bytes:
        return b"".join(self.frame(request, self.unframe(stream))[1])


class Converse(Bedrock):
    name = "bedrock-converse"

    def matches(self, sent: Sent) -> bool:
        return _called(sent)[1] in ("converse", "converse-stream")

    def aside(self, sent: Sent) -> Json | None:
        if _called(sent)[1] != "count-tokens":
            return None
        given = sent.body["input"].get("converse", {}).get("messages", [])
        return {"inputTokens": sum(len(message.text.split()) for one in given for message in _messages(one))}

    def read(self, sent: Sent) -> Request:
        body, (model, method) = snake(sent.body), _called(sent)
        config = body.get("tool_config") or {}
        parameters = without(body, "messages", "system", "tool_config", "inference_config")
        parameters |= renamed(snake(body.get("inference_config")), stop_sequences="stop")
        for kind, choice in config.get("toolChoice", {}).items():
            parameters["tool_choice"] = {"any": "required", "tool": function(choice)}.get(kind, kind)
        if form := (body.get("output_config") or {}).get("textFormat"):
            parameters["response_format"] = json_schema(json.loads(form["structure"]["jsonSchema"]["schema"]))
        system = [{"role": "system", "content": body["system"]}] if body.get("system") else []
        return Request(
            messages=[message for one in (*system, *body.get("messages", [])) for message in _messages(one)],
            tools=[_tool(tool) for tool in config.get("tools", [])],
            parameters=parameters | {"model": model},
            stream=method == "converse-stream",
        )

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        said = reply.refusal or reply.text
        content: list[Json] = [{"text": said}] if said or not reply.tool_calls else []
        content += [
            {"toolUse": {"toolUseId": c.id, "name": c.name, "input": {} if is_malformed(c) else c.arguments}}
            for c in reply.tool_calls
        ]
        stop = _STOPS.get(reply.finish_reason or "", "tool_use" if reply.tool_calls else "end_turn")
        if any(map(is_malformed, reply.tool_calls)):
            stop = "malformed_tool_use"
        asked, answered = usage(request, reply)
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": "content_filtered" if reply.refusal else stop,
            "usage": {"inputTokens": asked, "outputTokens": answered, "totalTokens": asked + answered},
            "metrics": {"latencyMs": 1},
        }

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        whole = self.whole(request, reply, identifier)
        yield {"messageStart": {"role": "assistant"}}
        for index, block in enumerate(whole["output"]["message"]["content"]):
            at = {"contentBlockIndex": index}
            deltas: list[Json] = [{"text": word} for word in words(block.get("text", ""))]
            if call := block.get("toolUse"):
                yield {"contentBlockStart": {"start": {"toolUse": without(call, "input")}, **at}}
                deltas = [{"toolUse": {"input": json.dumps(call["input"])}}]
            yield from ({"contentBlockDelta": {"delta": delta, **at}} for delta in deltas)
            yield {"contentBlockStop": at}
        yield {"messageStop": {"stopReason": whole["stopReason"]}}
        yield {"metadata": without(whole, "output", "stopReason")}

    def read_reply(self, parts: list[Json]) -> Reply:
        whole = parts[0] if "output" in parts[0] else _assembled(parts)
        content, counts = whole["output"]["message"]["content"], whole.get("usage", {})
        calls = [renamed(block["toolUse"], input="arguments") for block in content if "toolUse" in block]
        return Reply(
            text="".join(block.get("text", "") for block in content),
            tool_calls=[read_call(call["toolUseId"], call) for call in calls],
            finish_reason=next(
                (ours for ours, stop in _STOPS.items() if stop == whole.get("stopReason")), None
            ),
            usage=counted(counts.get("inputTokens"), counts.get("outputTokens")),
        )


class Claude(Bedrock):
    """InvokeModel carries Anthropic's own bodies and events."""

    name = "bedrock-claude"
    _inner = anthropic.Messages()

    def matches(self, sent: Sent) -> bool:
        return _called(sent)[1].startswith("invoke") and "anthropic_version" in sent.body

    def read(self, sent: Sent) -> Request:
        request, (model, method) = self._inner.read(sent), _called(sent)
        parameters = request.parameters | {"model": model}
        return request.model_copy(update={"parameters": parameters, "stream": method != "invoke"})

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        return self._inner.whole(request, reply, identifier)

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        for event in self._inner.events(request, reply, identifier):
            yield {"chunk": {"bytes": base64.b64encode(json.dumps(event).encode()).decode()}}

    def read_reply(self, parts: list[Json]) -> Reply:
        inner = [json.loads(base64.b64decode(p["chunk"]["bytes"])) if "chunk" in p else p for p in parts]
        return self._inner.read_reply(inner)


class Embeddings(Bedrock):
    """Titan takes `inputText`, and Cohere takes `texts`."""

    name = "bedrock-embeddings"

    def matches(self, sent: Sent) -> bool:
        model, method = _called(sent)
        return method == "invoke" and "embed" in model

    def read(self, sent: Sent) -> Request:
        parameters = renamed(without(sent.body, "inputText", "texts"), output_dimension="dimensions")
        texts = sent.body.get("texts") or [sent.body["inputText"]]
        return embedding_request(texts, parameters | {"model": _called(sent)[0]})

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        model = request.parameters["model"]
        found = vectors(request, 1536 if model.endswith(("text-v1", "v4:0")) else 1024)
        if "cohere" not in model:
            return {"embedding": found[0], "inputTextTokenCount": usage(request, reply)[0]}
        by_type = "embedding_types" in request.parameters
        return {"id": identifier, "embeddings": {"float": found} if by_type else found}


def _called(sent: Sent) -> tuple[str, str]:
    """Return the model and the method."""
    found = re.search(r"/model/(.+)/([a-z-]+)$", sent.path)
    is_aws = not sent.origin or "bedrock" in sent.host or "x-amz-date" in sent.headers
    return (unquote(found[1]), found[2]) if found and is_aws and sent.method == "POST" else ("", "")


def _messages(sent: Json) -> Iterator[Message]:
    blocks = sent["content"]
    for result in (block["toolResult"] for block in blocks if "toolResult" in block):
        fields = renamed(result, toolUseId="tool_call_id")
        yield read_message(fields | {"role": "tool"} | _content(result["content"]))
    calls = [renamed(b["toolUse"], toolUseId="id", input="arguments") for b in blocks if "toolUse" in b]
    rest = [block for block in blocks if "toolResult" not in block and "toolUse" not in block]
    if rest or calls:
        yield read_message({"role": sent["role"], "tool_calls": calls} | _content(rest))


def _content(blocks: list[Json]) -> Json:
    parts = [{"type": next(iter(block))} | block for block in blocks if "cachePoint" not in block]
    return {
        "content": parts,
        "cache_points": [block["cachePoint"] for block in blocks if "cachePoint" in block],
    }


def _tool(tool: Json) -> Json:
    if not (spec := tool.get("toolSpec")):
        return tool
    return function(without(spec, "inputSchema") | {"parameters": spec["inputSchema"]["json"]})


def _assembled(events: list[Json]) -> Json:
    blocks: dict[int, Json] = {}
    whole: Json = {}
    for event in events:
        whole |= event.get("messageStop", {}) | event.get("metadata", {})
        if start := event.get("contentBlockStart"):
            blocks[start["contentBlockIndex"]] = start["start"]
        if more := event.get("contentBlockDelta"):
            block, delta = blocks.setdefault(more["contentBlockIndex"], {}), more["delta"]
            if "toolUse" in delta:
                block["toolUse"]["input"] = block["toolUse"].get("input", "") + delta["toolUse"]["input"]
            block["text"] = block.get("text", "") + delta.get("text", "")
    return whole | {"output": {"message": {"content": list(blocks.values())}}}
