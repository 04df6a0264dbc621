"""Lists the fields that a class declares, which `getattr` on the class does not find."""

import contextlib
import dataclasses
import functools
from typing import Any


def model_fields(owner: Any) -> dict[str, Any] | None:
    """Return a pydantic model's fields, or None for anything else."""
    if not isinstance(owner, type):
        return None
    if any(base.__name__ == "BaseModel" and base.__module__.startswith("pydantic") for base in owner.__mro__):
        _complete(owner)
        fields = getattr(owner, "model_fields", None)
        return dict(fields if isinstance(fields, dict) else getattr(owner, "__fields__", {}))
    return None


@functools.cache
def _complete(model: Any) -> None:
    """Rebuild the model as its first use would. Until then, a forward-referencing field has no alias."""
    fields = vars(model).get("__pydantic_fields__", {})
    if not all(getattr(field, "_complete", True) for field in fields.values()):
        with contextlib.suppress(Exception):
            model.model_rebuild(_types_namespace={})


def typed_keys(owner: Any) -> frozenset[str] | None:
    """Return a TypedDict's keys, or None. `typing.is_typeddict` misses those of typing_extensions."""
    if issubclass(type(owner), type) and issubclass(owner, dict) and hasattr(owner, "__required_keys__"):
        return frozenset(owner.__required_keys__ | owner.__optional_keys__)
    return None


def model_config(model: Any) -> dict[str, Any]:
    """Return the settings of a pydantic model or dataclass, under pydantic 2's names."""
    for name in ("model_config", "__pydantic_config__"):
        if isinstance(config := getattr(model, name, None), dict):
            return config
    old = getattr(model, "__config__", None)
    return {"extra": old.extra, "populate_by_name": old.allow_population_by_field_name} if old else {}


def declared_fields(owner: Any) -> set[str]:
    """Return the fields of a pydantic model, dataclass or annotated class. Return none for an instance."""
    if not isinstance(owner, type):
        return set()
    if (fields := model_fields(owner)) is not None:
        return set(fields)
    if dataclasses.is_dataclass(owner):
        return {field.name for field in dataclasses.fields(owner)}
    return {name for base in owner.__mro__ for name in getattr(base, "__annotations__", {})}
