"""Gemini's REST API, as Google AI and Vertex AI serve it. It takes keys in camel case and in snake case."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from verify_claims._models.chat import Message, Reply, Request
from verify_claims._models.formats.base import (
    SOURCE_TITLE,
    SOURCE_URL,
    Format,
    Json,
    counted,
    renamed,
    snake,
    usage,
    without,
    words,
)
from verify_claims._models.formats.messages import (
    function,
    is_malformed,
    json_schema,
    paired,
    read_call,
    read_message,
)
from verify_claims._models.sent import Sent
from verify_claims._models.vectors import embedding_request, vectors

_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}
_FINISHES = {"length": "MAX_TOKENS", "content_filter": "SAFETY"}
# Clients that are generated from the protocol buffers send an enum as its number.
_TYPES = dict(enumerate(["string", "number", "integer", "boolean", "array", "object", "null"], 1))
_MODES = {"ANY": "required", "NONE": "none", "2": "required", "3": "none"}


class Gemini(Format):
    provider = "gemini"

    def error(self, status: int, message: str) -> tuple[Json, dict[str, str]]:
        kind = _STATUSES.get(status) or ("INTERNAL" if status >= 500 else "INVALID_ARGUMENT")
        return {"error": {"code": status, "message": message, "status": kind}}, {}

    def credentials(self, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key}


class Content(Gemini):
    name = "gemini-content"

    def matches(self, sent: Sent) -> bool:
        return _called(sent)[1] in ("generateContent", "streamGenerateContent")

    def aside(self, sent: Sent) -> Json | None:
        if _called(sent)[1] == "countTokens":
            contents = sent.body.get("generateContentRequest", sent.body)["contents"]
            return {"totalTokens": sum(len(m.text.split()) for one in contents for m in _messages(one))}
        found = re.fullmatch(r"/v1\w*/models(?:/([^/:]+))?", sent.path)
        if sent.method != "GET" or not found or "x-goog-api-client" not in sent.headers:
            return None
        methods = ["generateContent", "countTokens"]
        limits = {"inputTokenLimit": 1_048_576, "outputTokenLimit": 65_536}
        model = {"name": f"models/{found[1] or 'gemini-2.5-flash'}", "supportedGenerationMethods": methods}
        return model | limits if found[1] else {"models": [model | limits]}

    def read(self, sent: Sent) -> Request:
        body, (model, method) = snake(sent.body), _called(sent)
        parameters = without(
            body, "contents", "system_instruction", "tools", "tool_config", "generation_config"
        )
        parameters |= _generation(snake(body.get("generation_config"))) | _choice(
            snake(body.get("tool_config"))
        )
        system = [body["system_instruction"] | {"role": "system"}] if body.get("system_instruction") else []
        return Request(
            messages=paired([message for one in (*system, *body["contents"]) for message in _messages(one)]),
            tools=[tool for group in body.get("tools") or [] for tool in _tools(snake(group))],
            parameters={name: value for name, value in parameters.items() if value != []} | {"model": model},
            stream=method == "streamGenerateContent",
        )

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        parts: list[Json] = [{"text": reply.text}] if reply.text or not reply.tool_calls else []
        parts += [
            {"functionCall": {"id": c.id, "name": c.name, "args": c.arguments}} for c in reply.tool_calls
        ]
        finish = _FINISHES.get(reply.finish_reason or "", "STOP")
        candidate: Json = {"content": {"role": "model", "parts": parts}, "finishReason": finish}
        if reply.refusal:
            candidate = {"finishReason": "SAFETY", "finishMessage": reply.refusal}
        elif any(map(is_malformed, reply.tool_calls)):
            candidate = {"content": {"role": "model"}, "finishReason": "MALFORMED_FUNCTION_CALL"}
        elif any(name.startswith("google_search") for tool in request.tools for name in tool):
            segment = {"startIndex": 0, "endIndex": len(reply.text.encode()), "text": reply.text}
            candidate["groundingMetadata"] = {
                "groundingChunks": [{"web": {"uri": SOURCE_URL, "title": SOURCE_TITLE}}],
                "groundingSupports": [{"segment": segment, "groundingChunkIndices": [0]}],
            }
        asked, answered = usage(request, reply)
        return {
            "candidates": [candidate | {"index": 0}],
            "usageMetadata": {
                "promptTokenCount": asked,
                "candidatesTokenCount": answered,
                "totalTokenCount": asked + answered,
            },
            "modelVersion": request.parameters["model"],
            "responseId": identifier,
        }

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        last = self.whole(request, reply, identifier)
        parts = last["candidates"][0].get("content", {}).get("parts")
        if parts and parts[0].get("text"):
            *earlier, parts[0]["text"] = words(parts[0]["text"])
            for word in earlier:
                candidate = {"content": {"role": "model", "parts": [{"text": word}]}, "index": 0}
                yield without(last, "usageMetadata") | {"candidates": [candidate]}
        yield last

    def frame(self, request: Request, events: Iterable[Json]) -> tuple[str, list[bytes]]:
        if request.sent and request.sent.query.get("alt") != "sse":
            return "application/json", [json.dumps(list(events)).encode()]
        return super().frame(request, events)

    def unframe(self, stream: str) -> list[Json]:
        return json.loads(stream) if stream.startswith("[") else super().unframe(stream)

    def read_reply(self, parts: list[Json]) -> Reply:
        candidates = [candidate for part in parts for candidate in part.get("candidates", [])[:1]]
        said = [part for one in candidates for part in one.get("content", {}).get("parts", [])]
        calls = [part["functionCall"] for part in said if "functionCall" in part]
        last = candidates[-1] if candidates else {"finishReason": "SAFETY"}  # the prompt was blocked
        counts, finish = parts[-1].get("usageMetadata", {}), last.get("finishReason")
        return Reply(
            text="".join(part.get("text", "") for part in said if not part.get("thought")),
            refusal=last.get("finishMessage") if finish == "SAFETY" else None,
            tool_calls=[read_call(call.get("id"), renamed(call, args="arguments")) for call in calls],
            finish_reason=next((ours for ours, theirs in _FINISHES.items() if theirs == finish), None),
            usage=counted(counts.get("promptTokenCount"), counts.get("candidatesTokenCount")),
        )


class Embeddings(Gemini):
    name = "gemini-embeddings"

    def matches(self, sent: Sent) -> bool:
        return _called(sent)[1] in ("embedContent", "batchEmbedContents")

    def read(self, sent: Sent) -> Request:
        items = [snake(item) for item in sent.body.get("requests", [sent.body])]
        settings = [renamed(without(item, "content"), output_dimensionality="dimensions") for item in items]
        parameters = settings[0] if all(one == settings[0] for one in settings) else {"requests": settings}
        texts = [_content(item["content"]["parts"], "input").content for item in items]
        return embedding_request(texts, parameters | {"model": _called(sent)[0]})

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        size = 3072 if request.parameters["model"].startswith("gemini") else 768
        found = [{"values": vector} for vector in vectors(request, size)]
        return {"embedding": found[0]} if request.path.endswith("embedContent") else {"embeddings": found}


def _called(sent: Sent) -> tuple[str, str]:
    """Return the model and the method."""
    found = re.search(r"/(?:models|tunedModels)/([^/]+?)(?::|%3A)(\w+)$", sent.path)
    return (found[1], found[2]) if found and sent.method == "POST" else ("", "")


def _messages(content: Json) -> Iterator[Message]:
    parts = [snake(part) for part in content.get("parts") or []]
    for result in (part["function_response"] for part in parts if "function_response" in part):
        text = json.dumps(result.get("response"), ensure_ascii=False)
        yield read_message(
            renamed(without(result, "response"), id="tool_call_id") | {"role": "tool", "content": text}
        )
    if rest := [part for part in parts if "function_response" not in part]:
        role = content.get("role") or "user"
        yield _content(rest, "assistant" if role == "model" else role)


def _content(parts: list[Json], role: str) -> Message:
    calling = [part for part in parts if "function_call" in part]
    extra = {name: value for part in calling for name, value in without(part, "function_call").items()}
    calls = [renamed(part["function_call"], args="arguments") for part in calling]
    rest = [{"type": "text" if "text" in part else "data"} | part for part in parts if part not in calling]
    return read_message(extra | {"role": role, "content": rest, "tool_calls": calls})


def _tools(group: Json) -> Iterator[Json]:
    for declared in map(snake, group.get("function_declarations") or []):
        schema = declared.get("parameters_json_schema") or _schema(declared.get("parameters"))
        rest = without(declared, "parameters", "parameters_json_schema")
        yield function(rest | {"parameters": schema or {"type": "object", "properties": {}}})
    yield from ({name: value} for name, value in without(group, "function_declarations").items())


def _choice(config: Json) -> Json:
    calling = snake(config.get("function_calling_config"))
    mode, names = str(calling.get("mode", "AUTO")).upper(), calling.get("allowed_function_names") or []
    found = without(config, "function_calling_config") | without(calling, "mode", "allowed_function_names")
    if _MODES.get(mode) == "required" and len(names) == 1:
        return found | {"tool_choice": function({"name": names[0]})}
    found |= (
        {"tool_choice": _MODES[mode]}
        if mode in _MODES
        else {"tool_mode": mode}
        if mode == "VALIDATED"
        else {}
    )
    return found | {"allowed_function_names": names}


def _generation(config: Json) -> Json:
    found = renamed(config, max_output_tokens="max_tokens", stop_sequences="stop", candidate_count="n")
    schema = found.pop("response_json_schema", None) or _schema(found.pop("response_schema", None))
    if found.get("response_mime_type") == "application/json":
        form = json_schema(schema) if schema else {"type": "json_object"}
        return without(found, "response_mime_type") | {"response_format": form}
    return found | ({"response_schema": schema} if schema else {})


def _schema(given: Any) -> Any:
    """Return Gemini's subset of OpenAPI as JSON Schema."""
    if not isinstance(given, dict):
        return given
    schema = {re.sub(r"_([a-z])", lambda found: found[1].upper(), k): v for k, v in given.items()}
    if kind := schema.get("type"):
        kind = _TYPES[kind] if isinstance(kind, int) else kind.lower()
        schema["type"] = [kind, "null"] if schema.pop("nullable", False) else kind
    for key, value in schema.items():
        if key == "properties":
            schema[key] = {name: _schema(part) for name, part in value.items()}
        elif key == "anyOf":
            schema[key] = [_schema(part) for part in value]
        elif key in ("items", "additionalProperties"):
            schema[key] = _schema(value)
        elif re.fullmatch(r"(min|max)(Items|Length|Properties)", key):  # 64-bit numbers are sent as text
            schema[key] = int(value)
    return schema
