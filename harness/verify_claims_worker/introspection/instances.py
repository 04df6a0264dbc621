"""Works out which attributes a class's instances can have, without creating an instance."""

import ast
import dis
import functools
import inspect
import itertools
import re
import types
from collections.abc import Iterator
from typing import Any

from verify_claims_worker.introspection import hidden_writes, source
from verify_claims_worker.introspection.callees import plain_function
from verify_claims_worker.introspection.fields import model_config, model_fields

_STORE = dis.opmap["STORE_ATTR"]
_CLASS = re.compile(rb"^[ \t]*class (\w+)(?:\[[^\]]*\])?\(([^:]*)\):", re.M)
QUOTED = r"['\"]{}['\"]"
_SET_BY_NAME = r"setattr(__)?\([^,()]+, *['\"]{0}['\"]"


def own_annotations(kind: type) -> dict[str, Any]:
    try:
        return dict(inspect.get_annotations(kind))
    except Exception:  # from Python 3.14 on, reading them evaluates them
        return {}


@functools.cache
def assigned(kind: type) -> frozenset[str]:
    """Return the attributes that the class's own and inherited methods assign."""
    return frozenset(name for base in kind.__mro__ for code in _code_of(base) for name in _stored(code))


def assigns_itself(kind: type, name: str) -> bool:
    """Return whether a method assigns the attribute on its own object, and not only on another."""
    codes = (code for base in kind.__mro__ for code in _code_of(base))
    return name in assigned(kind) and any(_sets(code, name) for code in codes)


def _stored(code: types.CodeType) -> Iterator[str]:
    """Yield the attributes that the code assigns. Read raw bytecode, since `dis` is ten times slower."""
    data, high = code.co_code, 0
    for operation, argument in zip(data[::2], data[1::2], strict=True) if _STORE in data[::2] else ():
        if operation == _STORE:
            yield code.co_names[high | argument]
        high = (high | argument) << 8 if operation == dis.EXTENDED_ARG else 0


def set_by_constructor(kind: type, name: str) -> bool:
    """Return whether a constructor assigns `self.name`."""
    methods = (vars(base).get(method) for base in kind.__mro__ for method in ("__init__", "__post_init__"))
    functions = (inspect.unwrap(method) for method in methods if method)
    return any(inspect.isfunction(function) and _sets(function.__code__, name) for function in functions)


def may_set_itself(kind: type, name: str) -> bool:
    """Return whether a method may supply the attribute, by assignment, `setattr` or `__getattr__`."""
    for base in kind.__mro__:
        if is_model_base(base) or source.is_standard(base.__module__):
            continue
        if "__getattr__" in vars(base) or any(_sets(code, name) for code in _code_of(base)):
            return True
        package = source.package_of(base)
        if name in _keys_set(base) or (
            _may_set_by_name(base)
            and source.mentions(package, name, QUOTED if None in _keys_set(base) else _SET_BY_NAME)
        ):
            return True
    return False


def _sets(code: types.CodeType, name: str) -> bool:
    """Return whether the code assigns the attribute on its first parameter, or on an enclosing `self`."""
    for before, step in itertools.pairwise(dis.get_instructions(code)) if name in code.co_names else ():
        # From Python 3.13 on, one instruction may load two variables.
        loaded = before.argval[-1] if before.opname.count("FAST") == 2 else before.argval
        if step.opname == "STORE_ATTR" and step.argval == name and loaded in ("self", *code.co_varnames[:1]):
            return True
    return False


def _may_set_by_name(kind: type) -> bool:
    suspect = {"setattr", "__setattr__", "__dict__", "vars", "update_wrapper"}
    return any(suspect.intersection(code.co_names) for code in _code_of(kind))


@functools.cache
def is_descriptor(kind: type) -> bool:
    """Return whether the class is a descriptor, at run time or for type checkers."""
    return any("__get__" in vars(base) or _declares_for_typing(base, "__get__") for base in kind.__mro__)


def is_model_base(kind: type) -> bool:
    return source.package_of(kind) == "pydantic" and kind.__name__ == "BaseModel"


def _code_of(kind: type) -> Iterator[types.CodeType]:
    if is_model_base(kind):
        return
    for stored in list(vars(kind).values()):
        parts = (
            (stored.fget, stored.fset) if issubclass(type(stored), property) else (plain_function(stored),)
        )
        for function in parts:
            while type(function) is types.FunctionType:
                yield from _with_nested(function.__code__)
                function = vars(function).get("__wrapped__")


def _with_nested(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _with_nested(constant)


def is_closed_model(kind: type) -> bool:
    return model_fields(kind) is not None and model_config(kind).get("extra") != "allow"


def may_acquire(kind: type, name: str) -> bool:
    """Return whether an instance could have the attribute although its class shows no sign of it."""
    bases = [base for base in kind.__mro__ if not is_model_base(base)]
    if any(
        inspect.isfunction(vars(base).get("__getattribute__")) or "__getattr__" in vars(base)
        for base in bases
    ):
        return True
    if any(_declares_for_typing(base, name, "__getattr__") for base in bases):
        return True
    if model_fields(kind) is not None:
        return not is_closed_model(kind)
    if not kind.__dictoffset__:
        return False
    foreign = [base for base in bases if base.__module__ not in ("builtins", "typing", "abc", "enum")]
    packages = {source.package_of(base) for base in foreign if not source.is_standard(base.__module__)}
    family = frozenset(
        relative.__name__ for relative in (*foreign, *subclasses(kind)) if relative.__name__.isidentifier()
    )
    return any(_keys_set(base) & {name, None} for base in foreign) or any(
        hidden_writes.set_from_outside(package, name, family) for package in packages
    )


def _declares_for_typing(kind: type, *names: str) -> bool:
    """Return whether the class declares any of the names under `if TYPE_CHECKING`."""
    body = [] if source.is_standard(kind.__module__) else source.class_body(kind)
    blocks = (part for part in body if isinstance(part, ast.If) and "TYPE_CHECKING" in ast.unparse(part.test))
    pattern = re.compile(rf"^\s*((async )?def )?({'|'.join(map(re.escape, names))})\b", re.M)
    return any(pattern.search(ast.unparse(statement)) for block in blocks for statement in block.body)


@functools.cache
def _keys_set(kind: type) -> set[str | None]:
    """Return the attributes that the class sets by name. None is a computed name or unreadable code."""
    if "__init__" in vars(kind) and not inspect.isfunction(vars(kind)["__init__"]):
        return {None}
    if not _may_set_by_name(kind):
        return set()
    body = source.class_body(kind)
    return hidden_writes.keys_set_in(body) if body else {None}


def is_interface(kind: type) -> bool:
    """Return whether the class is meant to be subclassed and never instantiated itself."""
    has_base_name = re.match(r"_?(Base|Abstract)[A-Z]|\w+Base$", kind.__name__)
    return bool(has_base_name or vars(kind).get("_is_protocol")) or inspect.isabstract(kind)


def subclass_mentions(kind: type, word: str, pattern: str = r"\b{}\b") -> bool:
    """Return whether the source of any subclass in the same package, imported or not, has the word."""
    search = re.compile(pattern.format(re.escape(word)).encode()).search
    return any(search(text) for text in _subclass_texts(source.package_of(kind), kind.__name__))


def subclasses(kind: type) -> Iterator[type]:
    """Yield the subclasses that have been imported, recursively."""
    children: list[type] = type.__subclasses__(kind)
    for child in children:
        yield child
        yield from subclasses(child)


@functools.cache
def _subclass_texts(package: str, name: str) -> list[bytes]:
    found: list[bytes] = []
    waiting, seen = [name.encode()], {name.encode()}
    while waiting:
        for child, text in _children(package).get(waiting.pop(), []):
            found.append(text)
            if child not in seen:
                seen.add(child)
                waiting.append(child)
    return found


@functools.cache
def _children(package: str) -> dict[bytes, list[tuple[bytes, bytes]]]:
    """Map each base class's name to the name and source of its direct subclasses."""
    children: dict[bytes, list[tuple[bytes, bytes]]] = {}
    next_top_level = re.compile(rb"\n(?:class|def|async def) ")
    for text in source.texts(package).values():
        for found in _CLASS.finditer(text):
            end = next_top_level.search(text, found.end())
            body = text[found.end() : end.start() if end else None]
            for base in re.findall(rb"\w+", re.sub(rb"\[.*?\]", b"", found[2], flags=re.S)):
                children.setdefault(base, []).append((found[1], body))
    return children
