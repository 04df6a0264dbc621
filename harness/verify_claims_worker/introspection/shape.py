"""The `shape` operation: what a live object has, accepts and enumerates."""

import enum
import functools
import inspect
import traceback
import types
import typing
from typing import Any

from verify_claims_worker import failures, snippet
from verify_claims_worker.introspection import absence, borrowing, callees, distributions, instances, loading
from verify_claims_worker.introspection.fields import declared_fields
from verify_claims_worker.introspection.keywords import judged_by, keywords_of, path_to
from verify_claims_worker.plain import plain
from verify_claims_worker.protocol import CannotObserve, Message


def observe(payload: Message) -> Message:
    namespace = snippet.new_namespace()
    facts = _facts(payload, namespace)
    sources = [payload["setup"], *[payload["of"]] * (not payload["reference"])]
    return {**facts, "borrowed": borrowing.borrows(sources, namespace)}


def _facts(payload: Message, namespace: dict[str, Any]) -> Message:
    try:
        subject, deprecations = _subject(payload, namespace)
    except loading.Absent as absent:
        distributions.check_absence(absent)
        return {"absent": absence.describe(absent)}
    # `Box[int]` has and accepts what `Box` does.
    is_alias = typing.Generic in getattr(typing.get_origin(subject), "__mro__", ())
    subject = typing.get_origin(subject) if is_alias else subject
    return {
        "label": absence.label(subject),
        "alias": is_alias,
        "subject": _sort_of(subject),
        "deprecations": deprecations,
        "attributes": {name: _attribute(subject, name) for name in payload["attributes"]},
        "keywords": _keywords(subject, payload["keywords"]) if payload["keywords"] else {},
        "members": _members(subject) if payload["members"] else None,
    }


def _sort_of(subject: Any) -> str:
    if callees.is_class(subject):
        return "enum" if isinstance(subject, enum.EnumMeta) else "class"
    return "package" if isinstance(subject, types.ModuleType) and "__path__" in vars(subject) else "other"


def _subject(payload: Message, namespace: dict[str, Any]) -> tuple[Any, list[str]]:
    with loading.explained("the claim's setup"):
        snippet.execute(payload["setup"], namespace)
    if payload["reference"]:
        return loading.resolve(payload["of"])
    with loading.explained(payload["of"]):
        try:
            return snippet.execute(payload["of"], namespace, "eval"), []
        except AttributeError as error:
            if error.name and _raised_by_the_claim(error) and not failures.missing_dependency(error):
                raise loading.Absent(error.obj, error.name) from None
            raise


def _raised_by_the_claim(error: AttributeError) -> bool:
    """Whether the claim's own expression asked for the attribute, not some code that it called."""
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    while codes[-1].co_name in ("__getattr__", "__getattribute__"):
        codes.pop()
    return codes[-1].co_filename == snippet.FILE and error.obj is not None


def _attribute(subject: Any, name: str) -> Message:
    def present(how: str, deprecations: list[str]) -> Message:
        return {"absent": None, "as": how, "deprecations": deprecations}

    if name in declared_fields(subject):
        return present("field", [])
    if _is_property(subject, name):
        return present("property", [])
    try:
        with loading.explained(f"{absence.label(subject)}.{name}"), loading.deprecations() as heard:
            loading.member(subject, name)
    except loading.Absent:
        if isinstance(subject, type) and instances.set_by_constructor(subject, name):
            return present("assigned", [])
        return {"absent": absence.describe(loading.Absent(subject, name)), "deprecations": []}
    return present("attribute", heard)


def _is_property(subject: Any, name: str) -> bool:
    """A property is there even if it has no value yet, and reading it could have effects."""
    return isinstance(inspect.getattr_static(subject, name, None), (property, functools.cached_property))


def _keywords(subject: Any, asked: list[str]) -> Message:
    if not callable(subject):
        return {
            keyword: {"fate": "uncallable", "nearest": None, "decider": None, "judged_by": "signature"}
            for keyword in asked
        }
    try:
        keywords = keywords_of(subject)
    except (TypeError, ValueError) as error:
        raise CannotObserve(f"{absence.label(subject)} has no signature that can be read") from error
    is_own = keywords.decider in (subject, callees.unwrapped(getattr(subject, "__func__", subject)))
    end = {"decider": None if is_own else path_to(keywords.decider), "judged_by": judged_by(keywords.decider)}
    return {
        keyword: {"fate": keywords.fate(keyword), "nearest": absence.nearest(keyword, keywords.named), **end}
        for keyword in asked
    }


def _members(subject: Any) -> Message | None:
    """An enum's values and names, or a Literal's values; None for anything else."""
    if isinstance(subject, enum.EnumMeta):
        members: dict[str, enum.Enum] = dict(subject.__members__)
        return {"values": [plain(member.value) for member in members.values()], "names": list(members)}
    if type(subject).__name__ == "TypeAliasType":
        return _members(subject.__value__)
    origin, arguments = typing.get_origin(subject), typing.get_args(subject)
    if getattr(origin, "_name", None) == "Literal":
        return {"values": [plain(argument) for argument in arguments], "names": []}
    if origin in (typing.Union, types.UnionType, typing.Annotated):
        found = [inner for argument in arguments if (inner := _members(argument)) is not None]
        if found:
            return {part: [item for inner in found for item in inner[part]] for part in ("values", "names")}
    return None
