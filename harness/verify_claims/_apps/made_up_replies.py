"""Made-up model replies for an app that has no script. Each has the form that its request asks for."""

import json
import re
from typing import Any

from verify_claims._apps.masks import GENERATED
from verify_claims._models.chat import Reply, Request, ToolCall
from verify_claims_adapters.models import fake

_LONGEST = 160
_DEEPEST = 8
_FORMATS = {
    "date": "2000-01-01",
    "date-time": "2000-01-01T00:00:00Z",
    "time": "00:00:00",
    "email": "someone@example.invalid",
    "uri": "https://example.invalid/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


def improvise(request: Request) -> Reply:
    """Return a reply. If tools are offered, call one for each user message, and answer its result in text."""
    form = request.parameters.get("response_format") or {}
    choice = request.parameters.get("tool_choice") or "auto"
    tools = [tool["function"] for tool in request.tools if isinstance(tool, dict) and "function" in tool]
    asked = bool(request.messages) and request.messages[-1].role == "user"
    if isinstance(choice, dict):
        tools = [tool for tool in tools if tool["name"] == choice.get("function", {}).get("name")]
    if tools and choice != "none" and (asked or choice != "auto"):
        # Where a tool is required again after a result, the last tool is commonly the final answer's schema.
        tool = max(tools, key=lambda tool: _count_shared_words(tool, request.prompt)) if asked else tools[-1]
        arguments = _Example(tool.get("parameters") or {}, request).build()
        return Reply(tool_calls=[ToolCall(name=tool["name"], arguments=arguments or {})])
    if form.get("type") in ("json_schema", "json_object"):
        schema = form.get("json_schema", {}).get("schema") or {"type": "object"}
        return Reply(text=json.dumps(_Example(schema, request).build()))
    # A reply that held an id, or grew with each round, would disturb the next request.
    return Reply(text=fake.answer(re.sub(GENERATED, "…", request.prompt))[: _LONGEST * 2])


def _count_shared_words(tool: dict[str, Any], prompt: str) -> int:
    def words(text: str) -> set[str]:
        return set(re.findall(r"[a-z]{3,}", text.lower()))

    asked = words(re.sub(GENERATED, "", prompt))
    return 3 * len(words(tool["name"]) & asked) + len(words(tool.get("description") or "") & asked)


class _Example:
    """A value that fits a JSON schema."""

    def __init__(self, schema: dict[str, Any], request: Request) -> None:
        self._root = schema
        # A supervisor that always named the same worker would never finish.
        self._round = max(
            sum(message.role not in ("system", "developer") for message in request.messages) - 1, 0
        )

    def build(self) -> Any:
        return self._build(self._root, "value", 0)

    def _build(self, schema: Any, name: str, depth: int) -> Any:
        if not isinstance(schema, dict) or depth > 2 * _DEEPEST:
            return None
        if "$ref" in schema:
            found: Any = self._root
            for key in schema["$ref"].split("/")[1:]:
                found = found.get(key, {})
            return self._build(found, name, depth + 1)
        if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            empty_last = sorted(
                options, key=lambda option: (option == {"type": "null"}) != (depth > _DEEPEST)
            )
            return self._build(empty_last[0], name, depth + 1)
        if values := [schema["const"]] if "const" in schema else schema.get("enum"):
            return values[self._round % len(values)]
        return self._build_by_type(schema, name, depth)

    def _build_by_type(self, schema: dict[str, Any], name: str, depth: int) -> Any:
        kind = schema.get("type") or ("object" if "properties" in schema else "string")
        match kind[0] if isinstance(kind, list) else kind:
            case "object":
                return {
                    key: self._build(part, key, depth + 1)
                    for key, part in schema.get("properties", {}).items()
                }
            case "array" if "prefixItems" in schema:
                return [self._build(part, name, depth + 1) for part in schema["prefixItems"]]
            case "array":
                count = max(schema.get("minItems", 0), depth < _DEEPEST)
                return [self._build(schema.get("items", {}), name, depth + 1) for _ in range(count)]
            case "integer" | "number":
                return _choose_number(schema)
            case "boolean":
                return True
            case "null":
                return None
        text = _FORMATS.get(schema.get("format", "")) or schema.get("default") or f"some {name}"
        return str(text).ljust(schema.get("minLength", 0), "x")[: schema.get("maxLength", _LONGEST)]


def _choose_number(schema: dict[str, Any]) -> float:
    """Return the highest number allowed. The number is often a score, and a high score ends a loop."""
    if "maximum" in schema:
        return schema["maximum"]  # type: ignore[no-any-return]
    low, high = schema.get("exclusiveMinimum"), schema.get("exclusiveMaximum")
    if high is not None:
        middle = (high + schema.get("minimum", high - 2 if low is None else low)) / 2
        return int(middle) if schema.get("type") == "integer" else middle
    return max(1, schema.get("minimum", 1), 1 if low is None else low + 1)
