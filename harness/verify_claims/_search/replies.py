"""The model replies and HTTP replies that the search starts from, and the other kinds that it tries."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from verify_claims._apps.examples import Schema
from verify_claims._files.json_paths import Path
from verify_claims._search.case import Slot
from verify_claims._search.values import DECISIVE, LIKELY, UNLIKELY, Plain

Entry = dict[str, Any]

MOST_REQUESTS = 40
"""A place that asks more often gets an error, so that a loop which never ends can still be compared."""
_TOO_LONG = "This model's maximum context length is 8192 tokens. The prompt is too long: reduce its length."
_PAGE = "<html><head><title>A page</title></head><body><h1>Heading</h1><p>Some text.</p></body></html>"
_TEXT: Schema = {"type": "string"}


def _plain(slot: Slot, root: Schema, extra: str = "") -> Plain:
    node = str(slot.path[1]).split(" ")[0].rpartition("/")[2]
    return Plain(root, slot.ordinal, f"from {node} {slot.ordinal + 1}{extra}")


def _call(slot: Slot, name: str, extra: str = "") -> Entry:
    schema = slot.tools[name]
    return {"name": name, "arguments": _plain(slot, schema, extra).build(schema | {"type": "object"})}


def calling(slot: Slot, name: str) -> Entry:
    return {"tool-calls": [_call(slot, name)]}


def _text(slot: Slot) -> Entry:
    return {"text": _plain(slot, {}).text({}, "reply")}


def plain_reply(slot: Slot, learnt: Schema | None) -> Entry:
    """Return the simplest reply of the form that is asked for. `learnt` is the JSON that the app reads."""
    if slot.ordinal >= MOST_REQUESTS:
        return {"status": 400, "text": f"more than {MOST_REQUESTS} requests from one place"}
    if slot.requires_call and slot.tools:
        # The last tool is commonly the final answer's schema.
        return calling(slot, list(slot.tools)[-1 - slot.ordinal // 3 % len(slot.tools)])
    if schema := _json_schema(slot, learnt):
        return {"json": _plain(slot, schema).build(schema)}
    return _text(slot)


def _json_schema(slot: Slot, learnt: Schema | None) -> Schema | None:
    return slot.schema if slot.schema and slot.schema != {"type": "object"} else learnt or slot.schema


def plain_web_reply(slot: Slot, learnt: Schema | None) -> Entry:
    if slot.ordinal >= MOST_REQUESTS:
        return {"status": 400, "body": {}}
    schema = learnt or {"type": "object"}
    return {"body": _plain(slot, schema).build(schema)}


def parts_of(slot: Slot, learnt: Schema | None) -> Iterator[tuple[Path, Any, Schema]]:
    """Yield the values within a reply that can be varied, each with its path in the reply and its schema."""
    entry = slot.value
    if "body" in entry:
        yield ("body",), entry["body"], _TEXT if isinstance(entry["body"], str) else learnt or {}
    if "json" in entry:
        yield ("json",), entry["json"], _json_schema(slot, learnt) or {}
    elif "text" in entry:
        yield ("text",), entry["text"], _TEXT
    for index, call in enumerate(entry.get("tool-calls", ())[:2]):
        if isinstance(call["arguments"], dict):
            yield ("tool-calls", index, "arguments"), call["arguments"], slot.tools.get(call["name"], {})


def other_replies(slot: Slot, learnt: Schema | None) -> Iterator[tuple[float, str, Entry]]:
    """Yield each other kind of reply to the slot's request, with its cost and its name."""
    names, entry = list(slot.tools), slot.value
    for name in names:
        yield DECISIVE, f"call {name}", calling(slot, name)
    yield DECISIVE if "tool-calls" in entry else LIKELY, "text", _text(slot)
    if names:
        several = [_call(slot, name) for name in names]
        yield LIKELY, "all tools", {"text": _text(slot)["text"], "tool-calls": several}
        yield UNLIKELY, "all tools backwards", {"tool-calls": several[::-1]}
        yield LIKELY + 0.5, "unknown tool", {"tool-calls": [{"name": "no_such_tool", "arguments": {}}]}
    for call in entry.get("tool-calls", ())[:1]:
        if (name := call["name"]) in slot.tools:
            for cost, count in ((LIKELY - 0.3, 1), (UNLIKELY, 6)):
                more = [_call(slot, name, f" #{number + 2}") for number in range(count)]
                yield cost, f"{name} {count + 1} times", {"tool-calls": [call, *more]}
            yield LIKELY + 0.5, f"{name} malformed", {"tool-calls": [call | {"arguments": '{"unfinished": '}]}
            yield LIKELY + 0.5, f"{name} without arguments", {"tool-calls": [call | {"arguments": {}}]}
    if "json" in entry:
        yield LIKELY + 0.5, "fenced", {"text": "Here it is:", "json": entry["json"]}
        yield LIKELY + 0.5, "wrong JSON", {"json": {"unexpected": 1}}
    elif learnt and "text" in entry:
        yield DECISIVE, "JSON", plain_reply(replace(slot, requires_call=False), learnt)
    yield LIKELY, "error 400", {"status": 400, "text": _TOO_LONG}
    yield UNLIKELY, "refusal", {"refusal": "I cannot help with that."}
    yield UNLIKELY, "error 429", {"status": 429, "text": "Rate limit reached."}
    yield UNLIKELY, "error 500", {"status": 500, "text": "The server had an error."}


def other_web_replies() -> Iterator[tuple[float, str, Entry]]:
    yield LIKELY, "page", {"body": _PAGE}
    for cost, status in ((LIKELY - 0.3, 500), (LIKELY, 404), (UNLIKELY, 429), (UNLIKELY, 401)):
        yield cost, f"error {status}", {"status": status, "body": {"error": f"HTTP {status}"}}
