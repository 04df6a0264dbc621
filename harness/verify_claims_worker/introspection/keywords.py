"""What a callable does with a keyword."""

import inspect
from dataclasses import dataclass
from typing import Any, Literal

from verify_claims_worker.introspection.fields import model_fields

Fate = Literal["accepted", "rejected", "dropped", "collected"]
"""`dropped`: a pydantic model ignores it. `collected`: it lands in `**kwargs`."""


@dataclass(frozen=True)
class Keywords:
    named: frozenset[str]
    others: Fate

    def fate(self, keyword: str) -> Fate:
        return "accepted" if keyword in self.named else self.others


def keywords_of(function: Any) -> Keywords:
    """Raises TypeError or ValueError where there is no signature to read."""
    fields = model_fields(function)
    if fields is None:
        return _of_signature(function)
    named: set[str] = set()
    for base in function.__mro__:
        if base.__module__.partition(".")[0] == "pydantic":
            break
        if "__init__" in vars(base):
            own = _of_signature(vars(base)["__init__"])
            named |= own.named - {"self"}
            if own.others == "rejected":
                return Keywords(frozenset(named), "rejected")
    return _of_model(function, fields, named)


def _of_signature(function: Any) -> Keywords:
    parameters = inspect.signature(function).parameters.values()
    named = {p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    open_ended = any(p.kind is p.VAR_KEYWORD for p in parameters)
    return Keywords(frozenset(named), "collected" if open_ended else "rejected")


def _of_model(model: Any, fields: dict[str, Any], named: set[str]) -> Keywords:
    config = getattr(model, "model_config", None)
    if not isinstance(config, dict):  # pydantic 1
        old = model.__config__
        config = {"extra": old.extra, "populate_by_name": old.allow_population_by_field_name}
    by_name = config.get("populate_by_name") or config.get("validate_by_name")
    for name, field in fields.items():
        aliases = _aliases(getattr(field, "validation_alias", None) or field.alias)
        if config.get("validate_by_alias", True):
            named.update(aliases)
        if by_name or not aliases:
            named.add(name)
    extra = config.get("extra")
    others: Fate = "accepted" if extra == "allow" else "rejected" if extra == "forbid" else "dropped"
    return Keywords(frozenset(named), others)


def _aliases(alias: Any) -> list[str]:
    if alias is None:
        return []
    if isinstance(alias, str):
        return [alias]
    if hasattr(alias, "choices"):
        return [name for choice in alias.choices for name in _aliases(choice)]
    return [alias.path[0]]
