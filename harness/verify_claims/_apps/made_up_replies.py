"""Made-up model replies for an app that has no script. Each has the form that its request asks for."""

import json
import re
from typing import Any

from verify_claims._apps.examples import Example, Schema
from verify_claims._apps.masks import GENERATED
from verify_claims._models.chat import Reply, Request, ToolCall, offered_tools
from verify_claims_adapters.models import fake

_LONGEST = 320


def requires_call(request: Request) -> bool:
    return (request.parameters.get("tool_choice") or "auto") not in ("auto", "none")


def reply_schema(request: Request) -> Schema | None:
    """Return the schema of the JSON that the request asks for, if it asks for JSON."""
    form = request.parameters.get("response_format") or {}
    if form.get("type") not in ("json_schema", "json_object"):
        return None
    return form.get("json_schema", {}).get("schema") or {"type": "object"}


def improvise(request: Request) -> Reply:
    """Return a reply. If tools are offered, call one for each user message, and answer its result in text."""
    # A supervisor that always named the same worker would never finish.
    round_ = max(sum(message.role not in ("system", "developer") for message in request.messages) - 1, 0)
    asked = bool(request.messages) and request.messages[-1].role == "user"
    if (tools := offered_tools(request)) and (asked or requires_call(request)):
        # Where a tool is required again after a result, the last tool is commonly the final answer's schema.
        tool = max(tools, key=lambda tool: _count_shared_words(tool, request.prompt)) if asked else tools[-1]
        parameters = tool.get("parameters") or {"type": "object"}
        arguments = Example(parameters, round_).build(parameters)
        return Reply(tool_calls=[ToolCall(name=tool["name"], arguments=arguments or {})])
    if schema := reply_schema(request):
        return Reply(text=json.dumps(Example(schema, round_).build(schema)))
    # A reply that held an id, or grew with each round, would disturb the next request.
    return Reply(text=fake.answer(re.sub(GENERATED, "…", request.prompt))[:_LONGEST])


def _count_shared_words(tool: dict[str, Any], prompt: str) -> int:
    def words(text: str) -> set[str]:
        return set(re.findall(r"[a-z]{3,}", text.lower()))

    asked = words(re.sub(GENERATED, "", prompt))
    return 3 * len(words(tool["name"]) & asked) + len(words(tool.get("description") or "") & asked)
