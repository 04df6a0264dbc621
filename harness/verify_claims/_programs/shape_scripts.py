"""Writes the reproducers of `shape` claims, which test for an attribute or a member.

They must test exactly as the worker does, or they would pass while the bug lasts or fail after its fix.
"""

from typing import Any, Literal

from verify_claims._programs import code, scripts

Subject = Literal["class", "enum", "package", "other"]

_ON_CLASS = """\
import dis, inspect, itertools

def has(kind, name):  # as an attribute, a declared field, or something that a constructor assigns
    names = [field for base in kind.__mro__ for field in getattr(base, "__annotations__", ())]
    inits = [vars(base).get(method) for base in kind.__mro__ for method in ("__init__", "__post_init__")]
    for init in filter(inspect.isfunction, map(inspect.unwrap, inits)):
        for owner, step in itertools.pairwise(dis.get_instructions(init)):
            if step.opname == "STORE_ATTR" and owner.argrepr.split(", ")[-1] == init.__code__.co_varnames[0]:
                names.append(step.argval)
    return hasattr(kind, name) or name in names"""
_ON_PACKAGE = """\
import importlib.util

def has(package, name):
    return hasattr(package, name) or importlib.util.find_spec(f"{package.__name__}.{name}") is not None"""
_MEMBERS = """\
import enum, typing

def members(kind):
    if isinstance(kind, enum.EnumMeta):
        return [*kind.__members__, *(member.value for member in kind)]
    kind = getattr(kind, "__value__", kind)
    if getattr(typing.get_origin(kind), "_name", None) == "Literal":
        return [getattr(item, "value", item) for item in typing.get_args(kind)]
    parts = [kind.__origin__] if typing.get_origin(kind) is typing.Annotated else typing.get_args(kind)
    return [member for part in parts for member in members(part)]"""


def attribute(setup: str, value: str, subject: Subject, name: str, found_as: str | None) -> str:
    """Return a script for a missing attribute, or an unwanted one that the worker found as `found_as`."""
    if found_as == "property":
        return scripts.question(setup, f"{code.literal(name)} in dir({value})", False)
    helper = {"class": _ON_CLASS, "enum": _ON_CLASS, "package": _ON_PACKAGE}.get(subject)
    function = _unused_name("has", value) if helper else "hasattr"
    look = f"{function}({value}, {code.literal(name)})"
    return scripts.question(_with_helper(setup, helper, "has", function), look, found_as is None)


def member(setup: str, value: str, subject: Subject, wanted: Any) -> str:
    if subject == "enum":
        listed = f"[spelling for name, m in {value}.__members__.items() for spelling in (name, m.value)]"
    else:
        function = _unused_name("members", value)
        setup, listed = _with_helper(setup, _MEMBERS, "members", function), f"{function}({value})"
    return scripts.question(setup, f"{code.literal(wanted)} in {listed}", True)


def _unused_name(name: str, value: str) -> str:
    """Return a name for the helper that does not shadow a name in the claim's expression."""
    return _unused_name(f"{name}_", value) if name in value else name


def _with_helper(setup: str, helper: str | None, name: str, function: str) -> str:
    if helper is None:
        return setup
    return f"{setup.rstrip()}\n{helper.replace(f' {name}(', f' {function}(')}"
