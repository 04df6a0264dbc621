"""OpenAI's chat completions and embeddings, which Azure and many other hosts serve too."""

import base64
import re
import struct
from collections.abc import Iterable, Iterator
from typing import Any

from verify_claims._models.chat import Reply, Request, ToolCall
from verify_claims._models.formats.base import (
    CREATED,
    SOURCE_TITLE,
    SOURCE_URL,
    Format,
    Json,
    Verifier,
    counted,
    usage,
    without,
    words,
)
from verify_claims._models.formats.messages import arguments, read_call, read_message
from verify_claims._models.sent import Sent
from verify_claims._models.vectors import embedding_request, vectors
from verify_claims_worker.own import tokenizer

_CODES = {401: "invalid_api_key", 404: "not_found", 429: "rate_limit_exceeded"}
_LISTED = ("gpt-4o-mini", "gpt-4o", "text-embedding-3-small")


class OpenAI(Format):
    provider = "openai"

    def error(self, status: int, message: str) -> tuple[Json, dict[str, str]]:
        kind = "server_error" if status >= 500 else "requests" if status == 429 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": _CODES.get(status)}}, {}

    def authenticate(self, sent: Sent, verify: Verifier | None) -> str | None:
        scheme = sent.headers.get("authorization", "").partition(" ")[0]
        # OCI serves this format too, to signed requests. Azure and Groq take keys on the same path.
        if scheme == "Signature" or (verify and "/openai/v1/" in sent.path):
            return check_signature(sent, verify)
        has_key = scheme == "Bearer" or "api-key" in sent.headers
        return None if has_key else "the request has no API key"

    def parameters(self, sent: Sent, *own: str) -> Json:
        """Return the body's other fields. Azure has the model and the API's version in the URL."""
        parameters = without(sent.body, *own)
        if found := re.search(r"/deployments/([^/]+)/", sent.path):
            parameters |= {"deployment": found[1], "model": parameters.get("model") or found[1]}
        return parameters | {name: value for name, value in sent.query.items() if name == "api-version"}


def check_signature(sent: Sent, verify: Verifier | None) -> str | None:
    if not sent.headers.get("authorization", "").startswith("Signature "):
        return "the request is not signed"
    return verify(sent.target, sent.headers, sent.data) if verify else "no signing key is known here"


class Completions(OpenAI):
    name = "openai-chat"

    def matches(self, sent: Sent) -> bool:
        return sent.posts("/chat/completions", "messages")

    def aside(self, sent: Sent) -> Json | None:
        found = re.search(r"/models(?:/([^/]+))?$", sent.path)
        is_client = not sent.origin or re.match(
            r"(Async)?(Azure)?(OpenAI|Groq)/", sent.headers.get("user-agent", "")
        )
        if sent.method != "GET" or not found or not is_client:
            return None
        about = {"object": "model", "created": CREATED, "owned_by": "system"}
        listed = {"object": "list", "data": [{"id": name, **about} for name in _LISTED]}
        return {"id": found[1], **about} if found[1] else listed

    def read(self, sent: Sent) -> Request:
        return Request(
            messages=[read_message(message) for message in sent.body["messages"]],
            tools=sent.body.get("tools") or [],
            parameters=self.parameters(sent, "messages", "tools", "stream"),
            stream=bool(sent.body.get("stream")),
        )

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        message: Json = {"role": "assistant", "content": reply.text}
        if reply.tool_calls:
            message |= {"content": reply.text or None, "tool_calls": [*map(_call, reply.tool_calls)]}
        if reply.refusal:
            message |= {"content": None, "refusal": reply.refusal}
        return _envelope(request, identifier, "chat.completion") | {
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason(reply)}],
            "usage": reply.usage or counted(*usage(request, reply)),
        }

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        envelope = _envelope(request, identifier, "chat.completion.chunk")

        def chunk(delta: Json, finish: str | None = None) -> Json:
            return envelope | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

        yield chunk({"role": "assistant", "content": ""})
        yield from (chunk({"content": word}) for word in words(reply.text))
        yield from (chunk({"refusal": word}) for word in words(reply.refusal or ""))
        for index, call in enumerate(reply.tool_calls):
            yield chunk(
                {"tool_calls": [{"index": index, **_call(call.model_copy(update={"arguments": ""}))}]}
            )
            for word in words(arguments(call)):
                yield chunk({"tool_calls": [{"index": index, "function": {"arguments": word}}]})
        yield chunk({}, finish_reason(reply))
        if (request.parameters.get("stream_options") or {}).get("include_usage"):
            yield envelope | {"choices": [], "usage": reply.usage or counted(*usage(request, reply))}

    def frame(self, request: Request, events: Iterable[Json]) -> tuple[str, list[bytes]]:
        kind, chunks = super().frame(request, events)
        return kind, [*chunks, b"data: [DONE]\n\n"]

    def read_reply(self, parts: list[Json]) -> Reply:
        choices = [choice for part in parts for choice in part["choices"] if not choice.get("index")]
        deltas = [choice.get("message") or choice.get("delta") or {} for choice in choices]
        calls: dict[int, Json] = {}
        for delta in deltas:
            for index, piece in enumerate(delta.get("tool_calls") or []):
                call = calls.setdefault(piece.get("index", index), {"id": piece.get("id"), "arguments": ""})
                call.setdefault("name", piece["function"].get("name"))
                call["arguments"] += piece["function"].get("arguments") or ""
        return Reply(
            text="".join(read_message({"role": "", "content": d.get("content")}).text for d in deltas),
            refusal="".join(delta.get("refusal") or "" for delta in deltas) or None,
            tool_calls=[read_call(call["id"], call) for call in calls.values()],
            finish_reason=next((c["finish_reason"] for c in choices if c.get("finish_reason")), None),
            usage=parts[-1].get("usage"),
        )


class Embeddings(OpenAI):
    name = "openai-embeddings"

    def matches(self, sent: Sent) -> bool:
        return sent.posts("/embeddings", "input")

    def authenticate(self, sent: Sent, verify: Verifier | None) -> str | None:
        return None

    def read(self, sent: Sent) -> Request:
        return embedding_request(_inputs(sent), self.parameters(sent, "input"))

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        model, tokens = str(request.parameters.get("model")), usage(request, reply)[0]
        found: list[Any] = vectors(
            request, 3072 if "3-large" in model else 1024 if "mistral" in model else 1536
        )
        if request.parameters.get("encoding_format") == "base64":
            found = [base64.b64encode(struct.pack(f"<{len(one)}f", *one)).decode() for one in found]
        return {
            "id": f"embd-{identifier}",
            "object": "list",
            "model": model,
            "data": [{"object": "embedding", "index": n, "embedding": one} for n, one in enumerate(found)],
            "usage": counted(tokens, 0),
        }

    def forwarded(self, sent: Sent, model: str | None) -> Json:
        return sent.body | {"input": _inputs(sent)}  # the provider does not know our tokenizer's ids


def _inputs(sent: Sent) -> list[Any]:
    """Return each input as text, or as token ids if they are of an unknown vocabulary."""
    given = sent.body["input"]
    items = [given] if isinstance(given, str) or (given and isinstance(given[0], int)) else given
    return [(isinstance(item, list) and tokenizer.decode(item)) or item for item in items]


def finish_reason(reply: Reply) -> str:
    return reply.finish_reason or ("tool_calls" if reply.tool_calls else "stop")


def _call(call: ToolCall) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments(call)}}


def _envelope(request: Request, identifier: str, kind: str) -> Json:
    model = request.parameters.get("model")
    envelope = {"id": f"chatcmpl-{identifier}", "object": kind, "created": CREATED, "model": model}
    if request.parameters.get("host") == "api.perplexity.ai":  # its models search, and cite their sources
        envelope |= {
            "citations": [SOURCE_URL],
            "search_results": [{"title": SOURCE_TITLE, "url": SOURCE_URL}],
        }
    return envelope
