"""The content of the result objects of agent SDKs, without ids, token counts and other bookkeeping.

Classes are matched by name, since the worker imports no framework.
"""

from collections.abc import Callable
from typing import Any

from verify_claims_worker.own.values import is_library_record
from verify_claims_worker.plain import fields_of

_BOOKKEEPING = ("id", "status", "provider_data")
_PART = ("part_kind", "content", "tool_name", "args", "metadata")
_ROLES = {"human": "user", "ai": "assistant"}


def as_data(value: Any) -> Any:
    for base in type(value).__mro__:
        if convert := _CONVERTERS.get((base.__module__.partition(".")[0], base.__name__)):
            return convert(value)
    # Each release of a client adds optional fields to its types.
    if is_library_record(type(value)):
        return {name: part for name, part in (fields_of(value) or {}).items() if part is not None}
    return value


def _filled(**fields: Any) -> dict[str, Any]:
    return {name: part for name, part in fields.items() if part not in (None, [], {})}


def _agents_result(result: Any) -> Any:
    return {"output": result.final_output, "agent": result.last_agent.name} | _filled(
        history=[_agents_item(item) for item in result.to_input_list()],
        interruptions=[item.raw_item for item in getattr(result, "interruptions", ())],
    )


def _agents_item(item: dict[str, Any]) -> Any:
    kept = _filled(**{key: part for key, part in item.items() if key not in _BOOKKEEPING})
    if isinstance(content := kept.get("content"), list):
        kept["content"] = [_filled(**part) if isinstance(part, dict) else part for part in content]
    return kept


def _pydantic_ai_message(message: Any) -> Any:
    parts = [_filled(**{name: getattr(part, name, None) for name in _PART}) for part in message.parts]
    return _filled(kind=message.kind, instructions=getattr(message, "instructions", None), parts=parts)


def _langchain_message(message: Any) -> Any:
    kind = message.type.removesuffix("MessageChunk").lower()
    calls = [*getattr(message, "tool_calls", ()), *getattr(message, "invalid_tool_calls", ())]
    extra = {key: part for key, part in message.additional_kwargs.items() if key != "tool_calls"}
    return {"role": getattr(message, "role", _ROLES.get(kind, kind)), "content": message.content} | _filled(
        name=message.name,
        tool_calls=[{"name": call["name"], "arguments": call["args"]} for call in calls],
        status="error" if getattr(message, "status", None) == "error" else None,
        artifact=getattr(message, "artifact", None),
        additional_kwargs=_filled(**extra),
    )


_CONVERTERS: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("agents", "RunResultBase"): _agents_result,
    ("pydantic_ai", "AgentRunResult"): lambda run: {"output": run.output, "history": run.all_messages()},
    ("pydantic_ai", "ModelRequest"): _pydantic_ai_message,
    ("pydantic_ai", "ModelResponse"): _pydantic_ai_message,
    ("langchain_core", "BaseMessage"): _langchain_message,
}
