"""How a step's input becomes the arguments of a function."""

import inspect
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.own import hints
from verify_claims_worker.own.schemas import schema_of
from verify_claims_worker.protocol import CannotObserve, Message


def schema(function: Any) -> Message:
    """Return the JSON Schema of the mapping that `bind` passes by keyword."""
    parameters = inspect.signature(function).parameters.values()
    named = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    types = {one.name: Any if one.annotation is one.empty else hints.hint_of(one, function) for one in named}
    required = {one.name for one in named if one.default is one.empty}
    found = schema_of(type("Arguments", (), {"__annotations__": types, "__required_keys__": required}))
    for one in named:
        if one.default is None or type(one.default) in (str, int, float, bool):
            found["properties"][one.name]["default"] = one.default
    return found


def bind(function: Any, value: Any) -> inspect.BoundArguments:
    """Bind a mapping of parameters' names by keyword, None to no parameter, and the rest to the first."""
    signature = inspect.signature(function)
    try:
        if value is None:
            bound = signature.bind()
        elif _is_keywords(function, value):
            only = [one.name for one in signature.parameters.values() if one.kind is one.POSITIONAL_ONLY]
            rest = {name: item for name, item in value.items() if name not in only}
            bound = signature.bind(*(value[name] for name in only if name in value), **rest)
        elif (first := next(iter(signature.parameters.values()), None)) and first.kind is first.KEYWORD_ONLY:
            bound = signature.bind(**{first.name: value})
        else:
            bound = signature.bind(value)
    except TypeError as error:
        raise CannotObserve(_misfit(function, str(error))) from None
    for name, item in bound.arguments.items():
        parameter = signature.parameters[name]
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            try:
                bound.arguments[name] = hints.build(hints.hint_of(parameter, function), item)
            except (TypeError, ValueError) as error:
                raise CannotObserve(_misfit(function, f'"{name}": {failures.sentence(error)}')) from None
    return bound


def _is_keywords(function: Any, value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    parameters = inspect.signature(function).parameters
    first = next(iter(parameters.values()), None)
    if first is None or first.kind is first.VAR_KEYWORD:
        return True
    hint = hints.hint_of(first, function)
    # Text or a number cannot be a mapping, so a misspelt name is reported, and not passed on.
    if hint in (str, int, float, bool):
        return True
    # For `serve(query: Query)`, {"query": "…"} has the model's own field.
    if hints.is_record(hint) and not isinstance(value.get(first.name, {}), dict):
        return False
    required = [
        one for one in parameters.values() if one.default is one.empty and one.kind is not one.VAR_KEYWORD
    ]
    if not value:
        return not required
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    return len(required) > 1 or value.keys() <= parameters.keys() or (takes_any and first.name in value)


def _misfit(function: Any, why: str) -> str:
    names = ", ".join(inspect.signature(function).parameters)
    advice = "Give --input a mapping of the parameters' names, or the one argument. A list is several calls."
    return f"the input does not fit {getattr(function, '__name__', 'the function')}({names}): {why}. {advice}"
