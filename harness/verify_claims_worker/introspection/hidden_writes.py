"""Finds the attributes that a package sets on a class's instances in other ways than `self.name = …`."""

import ast
import functools
import re
from collections.abc import Iterator

from verify_claims_worker.introspection import source
from verify_claims_worker.introspection.source import Function

_OWN_DICT = ("self.__dict__", "vars(self)")
_SETTERS = ("setattr", "__setattr__")
# Copying and unpickling set only what another instance had, and `__setattr__` only what its caller names.
_PASSES_ON = re.compile("copy|setstate|__setattr__")
_VAGUE = re.compile(r"(Any|object|[A-Z]|_?T[A-Z_]\w*|\w+[a-z]T|Self)")
_PLAIN_CLASS = r"\bclass {}\b(?![^:]*Protocol)"


def keys_set_in(body: list[ast.stmt]) -> set[str | None]:
    """Return the names that a class's methods set by `setattr` or `__dict__`. None is a computed name."""
    methods = [part for part in body if not _PASSES_ON.search(getattr(part, "name", ""))]
    keys = (key for method in methods for node in ast.walk(method) for key in _keys(node))
    return {
        key.value if isinstance(key, ast.Constant) and isinstance(key.value, str) else None for key in keys
    }


def _keys(node: ast.AST) -> Iterator[ast.expr | None]:
    match node:
        case ast.Subscript(value=holder, slice=key, ctx=ast.Store()) if ast.unparse(holder) in _OWN_DICT:
            yield key
        case ast.Call(func=ast.Attribute(holder, "setdefault"), args=[key, *_]) if (
            ast.unparse(holder) in _OWN_DICT
        ):
            yield key
        case ast.Call(func=ast.Attribute(holder, "update")) if ast.unparse(holder) in _OWN_DICT:
            yield from (ast.Constant(keyword.arg) for keyword in node.keywords)
            for argument in node.args:
                yield from argument.keys if isinstance(argument, ast.Dict) else [None]
        case ast.Call(
            func=ast.Attribute(ast.Call(func=ast.Name("super")) | ast.Name("self"), "__setattr__"),
            args=[key, _],
        ):
            yield key
        case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name), args=[ast.Name("self" | "cls"), *rest]):
            if name in _SETTERS or name == "update_wrapper":
                yield rest[0] if rest and name in _SETTERS else None
        case ast.Assign(targets=[target, *_], value=value) | ast.AugAssign(target=target, value=value):
            if "self.__dict__" in (_dotted(target), _dotted(value)):
                yield None


def _dotted(node: ast.expr) -> str:
    return ast.unparse(node) if isinstance(node, ast.Attribute) else ""


def set_from_outside(package: str, name: str, family: frozenset[str]) -> bool:
    """Return whether the package assigns the attribute on something that may be of one of these classes."""
    return any(
        _may_be(receiver, function, text, family, package)
        for receiver, function, text in _assignments(package, name)
    )


@functools.cache
def _assignments(package: str, name: str) -> list[tuple[ast.expr, Function | None, bytes]]:
    """Return the receiver, innermost function and module text of each `x.name = …` but those on `self`."""
    word = re.escape(name).encode()
    pattern = re.compile(
        rb"(?<!\bself)\.%b *(:[^=\n]+)?=(?!=)|setattr(__)?\([^,()]+,\s*['\"]%b['\"]" % (word, word)
    )
    texts = [
        text for text in source.texts(package).values() if name.encode() in text and pattern.search(text)
    ]
    return [
        (receiver, function, text)
        for text in texts
        for receiver, function in _receivers(_parsed(text), name, None)
        if not (isinstance(receiver, ast.Name) and receiver.id == "self")
    ]


@functools.cache
def _parsed(text: bytes) -> ast.AST:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _receivers(
    node: ast.AST, name: str, function: Function | None
) -> Iterator[tuple[ast.expr, Function | None]]:
    for child in ast.iter_child_nodes(node):
        match child:
            case ast.Attribute(value=receiver, attr=attr, ctx=ast.Store()) if attr == name:
                yield receiver, function
            case ast.Call(
                func=ast.Name(setter) | ast.Attribute(attr=setter), args=[receiver, ast.Constant(key), *_]
            ) if setter in _SETTERS and key == name:
                yield receiver, function
        yield from _receivers(child, name, child if isinstance(child, Function) else function)


def _may_be(
    receiver: ast.expr, function: Function | None, text: bytes, family: frozenset[str], package: str
) -> bool:
    """Return whether the receiver may be of the family, by its declared class, its name or its module."""
    named = re.compile(rf"\b({'|'.join(sorted(family))})\b".encode())
    variable = receiver.id if isinstance(receiver, ast.Name) else None
    declared = _declared_classes(variable, function) if function and variable else set()
    # A name that is no class of the package may be an alias or a protocol that covers the family.
    if declared and all(source.mentions(package, kind, _PLAIN_CLASS) for kind in declared - family):
        return not declared.isdisjoint(family)
    if _words(ast.unparse(receiver)) & {word for kind in family for word in _words(kind)}:
        return True
    if (
        function
        and variable
        and any(arg.arg == variable for arg in ast.walk(function.args) if isinstance(arg, ast.arg))
    ):
        # The function gets its receiver from whoever uses the function.
        used = re.compile(rb"(?<!def )\b%b\b" % function.name.encode())
        return bool(named.search(ast.unparse(function).encode())) or any(
            function.name.encode() in other and used.search(other) and named.search(other)
            for other in source.texts(package).values()
        )
    return bool(named.search(text))


def _declared_classes(variable: str, function: Function) -> set[str]:
    """Return the classes that annotations and constructor calls give a variable, or none if any is vague."""
    sources: list[ast.expr | None] = []
    stores = 0
    for node in ast.walk(function):
        match node:
            case ast.arg(arg=name) if name == variable:
                sources.append(node.annotation)
                stores += 1
            case ast.AnnAssign(target=ast.Name(name)) if name == variable:
                sources.append(node.annotation)
            case ast.Assign(targets=[ast.Name(name)], value=ast.Call(func=ast.Name() as made)) if (
                name == variable
            ):
                sources.append(made)
            case ast.Call(func=ast.Name("isinstance"), args=[ast.Name(name), kinds]) if name == variable:
                sources.append(kinds)
                stores += 1
            case ast.Name(id=name, ctx=ast.Store()) if name == variable:
                stores += 1
    names = {word for part in sources for word in re.findall(r"\w+", ast.unparse(part) if part else "Any")}
    names -= {"None", "Optional", "Union"}
    classes = {name for name in names if name.lstrip("_")[:1].isupper() and not _VAGUE.fullmatch(name)}
    return names if stores == len(sources) and names == classes else set()


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Za-z][a-z]{2,}", name)} - {"self", "base"}
