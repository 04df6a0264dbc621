"""The `shape` operation: reports an object's attributes, accepted keywords and enum members."""

import enum
import functools
import inspect
import traceback
import types
import typing
from typing import Any

from verify_claims_worker import claim_code, failures
from verify_claims_worker.introspection import (
    absence,
    callees,
    implicit_imports,
    importer,
    instances,
    missing,
)
from verify_claims_worker.introspection.fields import declared_fields, typed_keys
from verify_claims_worker.introspection.keywords import Keywords, keywords_of, path_to
from verify_claims_worker.plain import plain
from verify_claims_worker.protocol import CannotObserve, Message


def observe(payload: Message) -> Message:
    script = claim_code.Script(payload["setup"], payload["of"])
    script.set_up()
    facts = _facts(payload, script)
    sources = [payload["setup"]] if payload["reference"] else [payload["setup"], payload["of"]]
    return {**facts, "borrowed": implicit_imports.reads_unimported_submodule(sources, script.namespace)}


def _facts(payload: Message, script: claim_code.Script) -> Message:
    written = payload["of"]
    try:
        subject, deprecations = (
            _resolve(written) if payload["reference"] else (_evaluate(written, script), [])
        )
    except importer.Absent as absent:
        return {"absent": missing.confirm_absence(absent)}
    # `Box[int]` has and accepts what `Box` does.
    is_alias = typing.Generic in getattr(typing.get_origin(subject), "__mro__", ())
    subject = typing.get_origin(subject) if is_alias else subject
    return {
        "label": absence.label(subject),
        "alias": is_alias,
        "sort": _sort_of(subject),
        "deprecations": deprecations,
        "attributes": {name: _attribute(subject, name) for name in payload["attributes"]},
        "keywords": _keywords(subject, payload["keywords"]) if payload["keywords"] else {},
        "members": _members(subject) if payload["members"] else None,
    }


def _sort_of(subject: Any) -> str:
    if typed_keys(subject) is not None:
        return "typed-dict"
    if callees.is_class(subject):
        return "enum" if isinstance(subject, enum.EnumMeta) else "class"
    return "package" if isinstance(subject, types.ModuleType) and "__path__" in vars(subject) else "other"


def _resolve(reference: str) -> tuple[Any, list[str]]:
    try:
        return importer.resolve(reference)
    except importer.Absent as absent:
        if absent.owner is None and ":" not in reference:  # more likely a name whose setup was left out
            advice = 'Write "module:name", or define it under "setup".'
            raise CannotObserve(f"{absent.name} is not a module of the target. {advice}") from None
        raise


def _evaluate(expression: str, script: claim_code.Script) -> Any:
    with importer.explained(expression):
        try:
            return script.evaluate()
        except AttributeError as error:
            if not error.name or not _raised_by_the_claim(error) or failures.missing_dependency(error):
                raise
            owner, name = error.obj, error.name
        if not isinstance(owner, types.ModuleType):
            raise importer.Absent(owner, name)
        importer.member(owner, name)
        raise CannotObserve(f'{owner.__name__}.{name} is a module that "setup" does not import.')


def _raised_by_the_claim(error: AttributeError) -> bool:
    """Return whether the claim's own expression read the attribute, not some code that it called."""
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    while codes[-1].co_name in ("__getattr__", "__getattribute__"):
        codes.pop()
    return codes[-1].co_filename == claim_code.FILE and error.obj is not None


def _attribute(subject: Any, name: str) -> Message:
    if name in declared_fields(subject):
        return {"found_as": "field"}
    if (keys := typed_keys(subject)) is not None:  # dict methods such as `items` are not keys
        return {
            "absent": {
                "owner": absence.label(subject),
                "name": name,
                "nearest": absence.nearest(name, keys),
                "lives_in": None,
            }
        }
    if _is_property(subject, name):
        return {"found_as": "property"}
    try:
        with importer.explained(f"{absence.label(subject)}.{name}"), importer.deprecations() as warned:
            importer.member(subject, name)
    except importer.Absent:
        if callees.is_class(subject) and instances.set_by_constructor(subject, name):
            return {"found_as": "assigned"}
        if callees.is_class(subject) and instances.may_set_itself(subject, name):
            raise CannotObserve(
                f'only an instance of {absence.label(subject)} can tell if it has {name}. Create it in "of".'
            ) from None
        return {"absent": missing.confirm_absence(importer.Absent(subject, name))}
    return {"found_as": "attribute", "deprecations": warned}


def _is_property(subject: Any, name: str) -> bool:
    """Return whether the name is a property, without reading it: reading could fail or have effects."""
    return isinstance(inspect.getattr_static(subject, name, None), (property, functools.cached_property))


def _keywords(subject: Any, asked: list[str]) -> Message:
    if not callable(subject):
        return {keyword: {"fate": "uncallable"} for keyword in asked}
    if (keys := typed_keys(subject)) is not None:
        return {
            keyword: {
                "fate": "accepted" if keyword in keys else "rejected",
                "nearest": absence.nearest(keyword, keys),
            }
            for keyword in asked
        }
    try:
        keywords = keywords_of(subject)
    except (TypeError, ValueError) as error:
        raise CannotObserve(f"{absence.label(subject)} has no signature that can be read") from error
    return {keyword: _keyword(subject, keyword, keywords) for keyword in asked}


def _keyword(subject: Any, keyword: str, keywords: Keywords) -> Message:
    decider, judged_by = keywords.decision(keyword)
    is_own = decider is subject or decider is callees.unwrap(getattr(subject, "__func__", subject))
    return {
        "fate": keywords.fate(keyword),
        "nearest": absence.nearest(keyword, keywords.named),
        "decider": None if is_own else path_to(decider),
        "judged_by": judged_by,
    }


def _members(subject: Any) -> Message | None:
    """Return an enum's values and names, a Literal's values, or None for anything else."""
    if isinstance(subject, enum.EnumMeta):
        members: dict[str, enum.Enum] = dict(subject.__members__)
        return {"values": [plain(member.value) for member in members.values()], "names": list(members)}
    if type(subject).__name__ == "TypeAliasType":
        return _members(subject.__value__)
    origin, arguments = typing.get_origin(subject), typing.get_args(subject)
    if getattr(origin, "_name", None) == "Literal":
        return {"values": [plain(argument) for argument in arguments], "names": []}
    if origin is typing.Annotated:
        return _members(arguments[0])
    if origin in (typing.Union, types.UnionType):
        found = [inner for argument in arguments if (inner := _members(argument)) is not None]
        if found:
            return {part: [item for inner in found for item in inner[part]] for part in ("values", "names")}
    return None
