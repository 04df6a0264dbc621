"""The schemas of what a LangGraph app takes, and the objects for generated data that fits them."""

from __future__ import annotations

import ast
import inspect
import typing
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages

from verify_claims_worker.own import schemas
from verify_claims_worker.own.building import built
from verify_claims_worker.own.functions import Function
from verify_claims_worker.protocol import Message


def describe(graph: Any, functions: list[Function]) -> Message:
    """Return the schemas of the input, the config and the context."""
    nodes = [node for function in functions for node in ast.walk(function.tree)]
    readers = [function for function in functions if any(map(_is_configurable, ast.walk(function.tree)))]
    reads_context = any(isinstance(node, ast.Attribute) and node.attr == "context" for node in nodes)
    # Since LangGraph 0.6, `config_schema` is stored as `context_schema`. Only the code tells which is meant.
    context = getattr(graph, "context_schema", None)
    config = getattr(graph, "config_type", None) or (context if readers else None)
    # A class whose own method reads the config, such as `from_runnable_config`, need not be declared.
    config = config or next(filter(schemas.fields_of, (one.names.get("cls") for one in readers)), None)
    return {
        "input": _input_schema(graph),
        "config": _with_read_keys(config and schemas.schema_of(config, _special), functions),
        "context": schemas.schema_of(context, _special)
        if context and (reads_context or not config)
        else None,
    }


def _input_type(graph: Any) -> Any:
    builder: Any = getattr(graph, "builder", None)
    if hasattr(builder, "schemas"):
        return getattr(builder, "input_schema", None) or builder.input  # its name before LangGraph 0.5
    # The functional API: the entrypoint's first parameter.
    held = [vars(node.bound) for node in graph.nodes.values()]
    if len(held) != 1 or not (function := held[0].get("func") or held[0].get("afunc")):
        return None
    try:
        return typing.get_type_hints(function).get(next(iter(inspect.signature(function).parameters)))
    except (NameError, StopIteration):
        return None


def _input_schema(graph: Any) -> Message | None:
    if (kind := _input_type(graph)) is None:
        return None
    schema = schemas.schema_of(kind, _special)
    if not hasattr(getattr(graph, "builder", None), "schemas") or "properties" not in schema:
        return schema
    channels = graph.builder.channels
    properties = {key: one for key, one in schema["properties"].items() if key in channels}
    for key, one in properties.items():
        reducer = getattr(channels[key], "operator", None)
        if _merges_messages(reducer) or _is_bare_messages(key, one):
            properties[key] = {"type": "array", "items": {"format": "message"}}
        if reducer:
            properties[key]["x-reducer"] = True
    required = [key for key in schema["required"] if key in properties]
    return schema | {"properties": properties, "required": required}


def _is_bare_messages(key: str, schema: Message) -> bool:
    return key == "messages" and schema.get("items") == {}


def _merges_messages(reducer: Any) -> bool:
    return getattr(getattr(reducer, "func", reducer), "__module__", None) == "langgraph.graph.message"


def _is_message(hint: Any) -> bool:
    if schemas.is_union(hint):
        return all(_is_message(schemas.unwrapped(one)[0]) for one in typing.get_args(hint))
    return typing.get_origin(hint) is None and inspect.isclass(hint) and issubclass(hint, BaseMessage)


def _special(hint: Any) -> Message | None:
    # `MessageLikeRepresentation` is a union of a message with the forms that can be converted to one.
    is_like = schemas.is_union(hint) and {BaseMessage, str} <= set(typing.get_args(hint))
    return {"format": "message"} if is_like or _is_message(hint) else None


def _with_read_keys(schema: Message | None, functions: list[Function]) -> Message | None:
    """Add the keys that the app reads from `config["configurable"]` and does not declare."""
    found: dict[str, Message] = {}
    for function in functions:
        assignments = [node for node in ast.walk(function.tree) if isinstance(node, ast.Assign)]
        aliases = {ast.unparse(one.targets[0]) for one in assignments if _is_configurable(one.value)}
        for node in ast.walk(function.tree):
            table, key, defaults = _lookup(node)
            if key and (_is_configurable(table) or ast.unparse(table) in aliases):
                values = [value for one in defaults for value, _ in function.values(one)]
                fits = values and type(values[0]) in (str, int, float, bool)
                known = schemas.schema_of(type(values[0])) | {"default": values[0]} if fits else {}
                found[key] = found.get(key) or known
    found = {k: v for k, v in found.items() if not k.startswith(("thread_id", "checkpoint_", "__"))}
    if not found:
        return schema
    schema = schema or {"type": "object", "required": []}
    return schema | {"properties": found | schema.get("properties", {})}


def _lookup(node: ast.AST) -> tuple[Any, str | None, list[ast.expr]]:
    """Return the table, the key and the default of `table["key"]` or `table.get("key", default)`."""
    match node:
        case ast.Subscript(value=table, slice=ast.Constant(value=str(key))):
            return table, key, []
        case ast.Call(
            func=ast.Attribute(value=table, attr="get"), args=[ast.Constant(value=str(key)), *more]
        ):
            return table, key, more
    return None, None, []


def _is_configurable(node: ast.AST) -> bool:
    return _lookup(node.values[0] if isinstance(node, ast.BoolOp) else node)[1] == "configurable"


def typed(graph: Any, action: Message) -> Message:
    """Return the action with the objects that the graph's types name in place of its JSON data."""
    value, kind = action["value"], _input_type(graph)
    if action["verb"] in ("run", "edit"):
        builder: Any = getattr(graph, "builder", None)
        if hasattr(builder, "schemas") and isinstance(value, dict) and schemas.fields_of(kind):
            fields = {
                k: v for one in (*builder.schemas, kind) for k, v in (schemas.fields_of(one) or {}).items()
            }
            value = {k: _typed_key(k, fields[k].hint, v) if k in fields else v for k, v in value.items()}
        elif kind is not None:
            value = built(kind, value, _message)
    context = built(getattr(graph, "context_schema", None) or Any, action["context"], _message)
    return action | {"value": value, "context": context}


def _typed_key(key: str, hint: Any, data: Any) -> Any:
    holds_messages = _is_bare_messages(key, schemas.schema_of(hint, _special))
    return built(list[BaseMessage] if holds_messages else hint, data, _message)


def _message(hint: Any, data: Any) -> Any:
    return convert_to_messages([data])[0] if _special(hint) else data
