"""OpenAI's Responses API. A request is read as a chat request, so one script or recording serves both."""

import itertools
from collections.abc import Iterator

from verify_claims._models.chat import Message, Reply, Request
from verify_claims._models.formats.base import CREATED, Json, counted, usage, without, words
from verify_claims._models.formats.messages import arguments, read_message
from verify_claims._models.formats.openai_chat import OpenAI
from verify_claims._models.sent import Sent

_CHAT_ITEMS = ("message", "function_call", "function_call_output")
_CUT_SHORT = {"length": "max_output_tokens", "content_filter": "content_filter"}


class Responses(OpenAI):
    name = "openai-responses"

    def matches(self, sent: Sent) -> bool:
        return sent.posts("/responses", "model", "input")

    def aside(self, sent: Sent) -> Json | None:
        if not sent.posts("/responses/input_tokens", "input"):
            return None
        return {"object": "response.input_tokens", "input_tokens": usage(self.read(sent), Reply())[0]}

    def read(self, sent: Sent) -> Request:
        body = sent.body
        if body.get("previous_response_id") or body.get("conversation"):
            raise ValueError("the mock server stores no conversations. Send all the messages in each request")
        items = body["input"]
        if isinstance(items, str):
            items = [{"role": "user", "content": items}]
        if body.get("instructions"):
            items = [{"role": "system", "content": body["instructions"]}, *items]
        parameters = self.parameters(sent, "input", "instructions", "tools", "stream")
        if form := (body.get("text") or {}).get("format"):
            parameters["response_format"] = nest(form)
        if isinstance(choice := body.get("tool_choice"), dict):
            parameters["tool_choice"] = nest(choice)
        # Reasoning, and calls of the provider's own tools.
        if others := [
            without(item, "id") for item in items if item.get("type", "message") not in _CHAT_ITEMS
        ]:
            parameters["other_input"] = others
        return Request(
            messages=_messages(items),
            tools=[nest(tool) for tool in body.get("tools") or []],
            parameters=parameters,
            stream=bool(body.get("stream")),
        )

    def whole(self, request: Request, reply: Reply, identifier: str) -> Json:
        asked, answered = usage(request, reply)
        cut = _CUT_SHORT.get(reply.finish_reason or "")
        return {
            "id": f"resp_{identifier}",
            "object": "response",
            "created_at": CREATED,
            "model": request.parameters.get("model"),
            **(
                {"status": "incomplete", "incomplete_details": {"reason": cut}}
                if cut
                else {"status": "completed"}
            ),
            "output": list(_output(reply, identifier)),
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "text": {"format": {"type": "text"}} | (request.parameters.get("text") or {}),
            "usage": {
                "input_tokens": asked,
                "output_tokens": answered,
                "total_tokens": asked + answered,
                "input_tokens_details": {"cached_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": 0},
            },
        }

    def events(self, request: Request, reply: Reply, identifier: str) -> Iterator[Json]:
        response, numbers = self.whole(request, reply, identifier), itertools.count()

        def event(kind: str, **facts: object) -> Json:
            return {"type": f"response.{kind}", "sequence_number": next(numbers), **facts}

        yield event("created", response=response | {"status": "in_progress", "output": [], "usage": None})
        for index, item in enumerate(response["output"]):
            at = {"output_index": index, "item_id": item["id"]}
            empty: Json = {"content": []} if item["type"] == "message" else {"arguments": ""}
            yield event(
                "output_item.added", output_index=index, item=item | empty | {"status": "in_progress"}
            )
            if item["type"] == "message":
                at["content_index"], part = 0, item["content"][0]
                kind, key = part["type"], "refusal" if reply.refusal else "text"
                yield event("content_part.added", **at, part=part | {key: ""})
                yield from (
                    event(f"{kind}.delta", **at, delta=word, logprobs=[]) for word in words(part[key])
                )
                yield event(f"{kind}.done", **at, **{key: part[key]}, logprobs=[])
                yield event("content_part.done", **at, part=part)
            else:
                for word in words(item["arguments"]):
                    yield event("function_call_arguments.delta", **at, delta=word)
                yield event(
                    "function_call_arguments.done", **at, name=item["name"], arguments=item["arguments"]
                )
            yield event("output_item.done", output_index=index, item=item)
        yield event(response["status"], response=response)

    def read_reply(self, parts: list[Json]) -> Reply:
        body = parts[-1].get("response", parts[-1])
        content = [part for item in body["output"] if item["type"] == "message" for part in item["content"]]
        counts, cut = body.get("usage") or {}, (body.get("incomplete_details") or {}).get("reason")
        return Reply(
            text="".join(part.get("text", "") for part in content),
            refusal="".join(part.get("refusal", "") for part in content) or None,
            tool_calls=[call for message in _messages(body["output"]) for call in message.tool_calls],
            finish_reason=next((ours for ours, theirs in _CUT_SHORT.items() if theirs == cut), None),
            usage=counted(counts.get("input_tokens"), counts.get("output_tokens")),
        )


def _messages(items: list[Json]) -> list[Message]:
    chat: list[Json] = []
    for item in items:
        match item.get("type", "message"):
            case "message":
                chat.append(without(item, "type", "id", "status", "name"))
            case "function_call":
                if not chat or chat[-1]["role"] != "assistant":
                    chat.append({"role": "assistant"})
                chat[-1].setdefault("tool_calls", []).append(item | {"id": item["call_id"]})
            case "function_call_output":
                chat.append({"role": "tool", "content": item["output"], "tool_call_id": item["call_id"]})
    return [read_message(message) for message in chat]


def nest(flat: Json) -> Json:
    """Nest a function or a schema under the name of its type, as chat completions do."""
    if flat["type"] not in ("function", "json_schema") or flat["type"] in flat:
        return flat
    # In chat completions, `strict` is false by default.
    inner = {k: v for k, v in flat.items() if k != "type" and (k != "strict" or v)}
    return {"type": flat["type"], flat["type"]: inner}


def _output(reply: Reply, identifier: str) -> Iterator[Json]:
    done = {"status": "completed"}
    if reply.text or not reply.tool_calls:
        part: Json = {"type": "output_text", "text": reply.text, "annotations": []}
        if reply.refusal:
            part = {"type": "refusal", "refusal": reply.refusal}
        yield {"type": "message", "id": f"msg_{identifier}", "role": "assistant", "content": [part], **done}
    for index, call in enumerate(reply.tool_calls):
        ids = {"id": f"fc_{identifier}{index:02}", "call_id": call.id}
        yield {"type": "function_call", **ids, "name": call.name, "arguments": arguments(call), **done}
