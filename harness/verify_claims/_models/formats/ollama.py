"""Ollama's API. It streams lines of JSON, and does so unless a request says not to."""

import json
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
    arguments,
    is_malformed,
    json_schema,
    paired,
    read_call,
    read_message,
)
from verify_claims._models.sent import Sent
from verify_claims._models.vectors import embedding_request, vectors

_DETAILS = {"format": "gguf", "family": "llama", "parameter_size": "8B", "quantization_level": "Q4_0"}


class Ollama(Format):
    provider = "ollama"

    def error(self, status: int, message: str) -> tuple[Json, dict[str, str]]:
        return {"error": message}, {}


class Chat(Ollama):
    name = "ollama-chat"

    def matches(self, sent: Sent) -> bool:
        return sent.posts("/api/chat", "model", "messages")

    def aside(self, sent: Sent) -> Json | None:
        is_client = sent.headers.get("user-agent", "").startswith("ollama")
        if sent.origin and not is_client and not sent.host.endswith(":11434"):
            return None
        match sent.path.rpartition("/api/")[2]:
            case "tags" | "ps":
                tagged = [
                    name if ":" in name else f"{name}:latest" for name in sent.mentioned() or ["llama3.2"]
                ]
                about = {"modified_at": CREATED_TEXT, "size": 1, "digest": "0" * 64, "details": _DETAILS}
                return {"models": [{"name": name, "model": name, **about} for name in dict.fromkeys(tagged)]}
            case "show":
                facts = {"general.architecture": "llama", "llama.context_length": 131_072}
                able = ["completion", "tools", "embedding", "vision", "thinking"]
                return {"template": "", "details": _DETAILS, "model_info": facts, "capabilities": able}
            case "pull":
                return {"status": "success"}
            case "version":
                return {"version": "0.12.0"}
        return None

    def read(self, sent: Sent) -> Request:
        body = sent.body
        parameters = without(body, "messages", "prompt", "system", "tools", "stream", "options", "format")
        parameters |= renamed(body.get("options") or {}, num_predict="max_tokens")
        if form := body.get("format"):
            parameters["response_format"] = {"type": "json_object"} if form == "json" else json_schema(form)
        return Request(
            messages=self._messages(body),
            tools=body.get("tools") or [],
            parameters=parameters,
            stream=body.get("stream") is not False,
        )

    def _messages(self, body: Json) -> list[Message]:
        return paired([read_message(renamed(message, tool_name="name")) for message in body["messages"]])

    def _saying(self, text: str, calls: list[Json]) -> Json:
        return {"message": {"role": "assistant", "content": text} | ({"tool_calls": calls} if calls else {})}

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        asked, answered = usage(request, reply)
        return {
            "model": request.parameters.get("model"),
            "created_at": CREATED_TEXT,
            **self._saying(*_said(reply)),
            "done": True,
            "done_reason": "length" if reply.finish_reason == "length" else "stop",
            "prompt_eval_count": asked,
            "eval_count": answered,
        }

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        text, calls = _said(reply)
        going = {"model": request.parameters.get("model"), "created_at": CREATED_TEXT, "done": False}
        yield from (going | self._saying(word, []) for word in words(text))
        yield from (going | self._saying("", [call]) for call in calls)
        yield self.whole(request, reply, identifier) | self._saying("", [])

    def frame(self, request: Request, events: Iterable[Json]) -> tuple[str, list[bytes]]:
        return "application/x-ndjson", [f"{json.dumps(event)}\n".encode() for event in events]

    def unframe(self, stream: str) -> list[Json]:
        return [json.loads(line) for line in stream.split("\n") if line]

    def read_reply(self, parts: list[Json]) -> Reply:
        said, last = [part.get("message") or {"content": part["response"]} for part in parts], parts[-1]
        return Reply(
            text="".join(one.get("content", "") for one in said),
            tool_calls=[
                read_call(c.get("id"), c["function"]) for one in said for c in one.get("tool_calls", [])
            ],
            finish_reason="length" if last.get("done_reason") == "length" else None,
            usage=counted(last.get("prompt_eval_count"), last.get("eval_count")),
        )


class Generate(Chat):
    name = "ollama-generate"

    def matches(self, sent: Sent) -> bool:
        return sent.posts("/api/generate", "model", "prompt")

    def _messages(self, body: Json) -> list[Message]:
        system = [Message(role="system", content=body["system"])] if body.get("system") else []
        return [*system, Message(role="user", content=body["prompt"])]

    def _saying(self, text: str, calls: list[Json]) -> Json:
        return {"response": text}


class Embeddings(Ollama):
    name = "ollama-embeddings"

    def matches(self, sent: Sent) -> bool:
        is_old = sent.posts("/api/embeddings", "model") and "prompt" in sent.body
        return is_old or sent.posts("/api/embed", "model", "input")

    def read(self, sent: Sent) -> Request:
        given = sent.body.get("input", sent.body.get("prompt"))
        texts = given if isinstance(given, list) else [given]
        return embedding_request(texts, without(sent.body, "input", "prompt"))

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        found = vectors(request, 768)
        if request.path.endswith("/embeddings"):
            return {"embedding": found[0]}
        return {"model": request.parameters.get("model"), "embeddings": found}


def _said(reply: Reply) -> tuple[str, list[Json]]:
    """Return the text and the calls. Ollama has no refusals, and leaves a malformed call as text."""
    broken = "".join(arguments(call) for call in reply.tool_calls if is_malformed(call))
    calls = [
        {"function": {"name": c.name, "arguments": c.arguments}}
        for c in reply.tool_calls
        if not is_malformed(c)
    ]
    return (reply.refusal or reply.text) + broken, calls
