"""The fields that a class declares, which `getattr` on the class does not find."""

import contextlib
import dataclasses
import functools
from typing import Any


def model_fields(owner: Any) -> dict[str, Any] | None:
    """A pydantic model's fields; None for anything else."""
    if not isinstance(owner, type):
        return None
    if any(base.__name__ == "BaseModel" and base.__module__.startswith("pydantic") for base in owner.__mro__):
        _complete(owner)
        fields = getattr(owner, "model_fields", None)
        return dict(fields if isinstance(fields, dict) else getattr(owner, "__fields__", {}))
    return None


@functools.cache
def _complete(model: Any) -> None:
    """Does what a model's first use would. Until then, a field that names a later class has no alias."""
    fields = vars(model).get("__pydantic_fields__", {})
    if not all(getattr(field, "_complete", True) for field in fields.values()):
        with contextlib.suppress(Exception):
            model.model_rebuild(_types_namespace={})


def typed_keys(owner: Any) -> frozenset[str] | None:
    """A TypedDict's keys; None for anything else. `typing.is_typeddict` misses those of typing_extensions."""
    if issubclass(type(owner), type) and issubclass(owner, dict) and hasattr(owner, "__required_keys__"):
        return frozenset(owner.__required_keys__ | owner.__optional_keys__)
    return None


def model_config(model: Any) -> dict[str, Any]:
    """The settings of a pydantic model or dataclass, by the names of pydantic 2."""
    for name in ("model_config", "__pydantic_config__"):
        if isinstance(config := getattr(model, name, None), dict):
            return config
    old = getattr(model, "__config__", None)
    return {"extra": old.extra, "populate_by_name": old.allow_population_by_field_name} if old else {}


def declared_fields(owner: Any) -> set[str]:
    """The fields of a pydantic model, dataclass or annotated class. An instance shows its own."""
    if not isinstance(owner, type):
        return set()
    if (fields := model_fields(owner)) is not None:
        return set(fields)
    if dataclasses.is_dataclass(owner):
        return {field.name for field in dataclasses.fields(owner)}
    return {name for base in owner.__mro__ for name in getattr(base, "__annotations__", {})}
