"""OCI Generative AI: its generic chat, and embeddings."""

from collections.abc import Iterator

from verify_claims._models.chat import Reply, Request, ToolCall
from verify_claims._models.formats.base import (
    CREATED_TEXT,
    Format,
    Json,
    Verifier,
    renamed,
    snake,
    without,
    words,
)
from verify_claims._models.formats.messages import arguments, function, read_call, read_message
from verify_claims._models.formats.openai_chat import check_signature, finish_reason
from verify_claims._models.sent import Sent
from verify_claims._models.vectors import embedding_request, vectors

_CODES = {401: "NotAuthenticated", 404: "NotFound", 429: "TooManyRequests"}


class OCI(Format):
    provider = "oci"

    def error(self, status: int, message: str) -> tuple[Json, dict[str, str]]:
        code = _CODES.get(status) or ("InternalServerError" if status >= 500 else "InvalidParameter")
        return {"code": code, "message": message}, {}

    def authenticate(self, sent: Sent, verify: Verifier | None) -> str | None:
        return check_signature(sent, verify)

    def forwarded(self, sent: Sent, model: str | None) -> Json:
        return sent.body | ({"servingMode": {"servingType": "ON_DEMAND", "modelId": model}} if model else {})


class Chat(OCI):
    name = "oci-chat"

    def matches(self, sent: Sent) -> bool:
        return sent.posts("/actions/chat", "chatRequest")

    def read(self, sent: Sent) -> Request:
        chat = snake(sent.body["chatRequest"])
        if chat["api_format"] != "GENERIC":
            raise ValueError(f"the mock server supports only the GENERIC format, not {chat['api_format']}")
        parameters = _model(sent) | without(chat, "api_format", "messages", "tools", "is_stream")
        if choice := chat.get("tool_choice"):
            kind = choice["type"].lower()
            parameters["tool_choice"] = function({"name": choice["name"]}) if kind == "function" else kind
        if form := snake(chat.get("response_format")):
            parameters["response_format"] = form | {"type": form["type"].lower()}
        return Request(
            messages=[read_message(snake(message)) for message in chat["messages"]],
            tools=[function(without(tool, "type")) for tool in chat.get("tools") or []],
            parameters=parameters,
            stream=bool(chat.get("is_stream")),
        )

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        message = _message(reply.text, reply.tool_calls) | (
            {"refusal": reply.refusal} if reply.refusal else {}
        )
        return {
            "modelId": request.parameters.get("model"),
            "modelVersion": "1.0",
            "chatResponse": {
                "apiFormat": "GENERIC",
                "timeCreated": CREATED_TEXT,
                "choices": [{"index": 0, "message": message, "finishReason": finish_reason(reply)}],
            },
        }

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        messages = [_message(word, []) for word in words(reply.text)]
        messages += [_message("", [call]) for call in reply.tool_calls]
        messages += [_message("", []) | {"refusal": reply.refusal}] if reply.refusal else []
        yield from ({"index": 0, "message": message} for message in messages)
        yield {"index": 0, "finishReason": finish_reason(reply)}

    def read_reply(self, parts: list[Json]) -> Reply:
        choices = parts[0]["chatResponse"]["choices"][:1] if "chatResponse" in parts[0] else parts
        said = [choice.get("message") or {} for choice in choices]
        calls: list[Json] = []
        for piece in (piece for one in said for piece in one.get("toolCalls") or []):
            if piece.get("name"):
                calls.append({"arguments": ""} | piece)
            else:
                calls[-1]["arguments"] += piece.get("arguments", "")
        return Reply(
            text="".join(part.get("text") or "" for one in said for part in one.get("content") or []),
            refusal="".join(one.get("refusal") or "" for one in said) or None,
            tool_calls=[read_call(call.get("id"), call) for call in calls],
            finish_reason=next((c["finishReason"] for c in choices if c.get("finishReason")), None),
        )


class Embeddings(OCI):
    name = "oci-embeddings"

    def matches(self, sent: Sent) -> bool:
        return sent.posts("/actions/embedText", "inputs")

    def read(self, sent: Sent) -> Request:
        rest = without(snake(sent.body), "inputs", "serving_mode", "compartment_id")
        parameters = _model(sent) | renamed(rest, output_dimensions="dimensions")
        return embedding_request(sent.body["inputs"], parameters)

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        return {
            "id": identifier,
            "embeddings": vectors(request, 1024),
            "modelId": request.parameters["model"],
        }


def _model(sent: Sent) -> Json:
    mode = sent.body["servingMode"]
    return {"model": mode.get("modelId") or mode.get("endpointId")}


def _message(text: str, calls: list[ToolCall]) -> Json:
    return {
        "role": "ASSISTANT",
        "content": [{"type": "TEXT", "text": text}],
        "toolCalls": [
            {"type": "FUNCTION", "id": c.id, "name": c.name, "arguments": arguments(c)} for c in calls
        ],
    }
