"""Reads a parameter's annotation, and builds the value that it asks for from JSON data."""

import contextlib
import dataclasses
import inspect
import sys
from typing import Any

from verify_claims_worker.own.building import built
from verify_claims_worker.own.schemas import is_model, unwrapped


def hint_of(parameter: inspect.Parameter, function: Any) -> Any:
    """Return the parameter's type, or its text if the type is imported for type checkers only."""
    if isinstance(parameter.annotation, str):
        with contextlib.suppress(Exception):
            module = sys.modules[getattr(function, "func", function).__module__]
            return eval(parameter.annotation, vars(module))
    return parameter.annotation


def is_record(hint: Any) -> bool:
    return isinstance(hint, type) and (dataclasses.is_dataclass(hint) or is_model(hint))


def build(hint: Any, value: Any) -> Any:
    """Return the value as the type. Raise a record's own error if the value does not fit it."""
    made, kind = built(hint, value, lambda _, data: data), unwrapped(hint)[0]
    if not is_record(kind) or value is None or isinstance(made, kind):
        return made
    return kind.model_validate(value) if is_model(kind) else kind(**value)
