"""Infers the value that a type annotation declares, from the annotation's object or its syntax tree."""

import ast
import collections.abc as abc
import contextlib
import sys
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from verify_claims_worker.docs.values import Choices, Instance, Live, PageClass, PageInstance, Value, either
from verify_claims_worker.introspection import source
from verify_claims_worker.introspection.callees import is_class
from verify_claims_worker.introspection.fields import typed_keys

TRANSPARENT = ("Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly")
_MAX_DEPTH = 8


@dataclass(frozen=True)
class Context:
    look_up: Callable[[ast.expr], Value]
    """Resolves a name or a dotted name."""
    receiver: Value = None
    """What `Self` means."""
    variables: dict[Any, Value] = field(default_factory=dict)
    depth: int = 0

    def deeper(self) -> "Context":
        return replace(self, depth=self.depth + 1)


def module_context(namespace: dict[str, Any], receiver: Value = None) -> Context:
    def look_up(node: ast.expr) -> Value:
        found = source.NOTHING
        if isinstance(node, ast.Name):
            found = source.global_named(node.id, namespace)
        elif isinstance(node, ast.Attribute) and isinstance(holder := look_up(node.value), Live):
            with contextlib.suppress(Exception):
                found = getattr(holder.thing, node.attr)
        return None if found is source.NOTHING else Live(found, "")

    return Context(look_up, receiver)


def class_context(home: type, receiver: Instance) -> Context:
    """Return the context for an annotation in `home`, the receiver's class or one of its bases."""
    context = module_context(source.namespace_of(home), receiver)
    return replace(context, variables=type_variables(receiver))


def type_variables(instance: Instance) -> dict[Any, Value]:
    """Map the class's type variables to their arguments. Return none if a base rebinds any of them."""
    parameters = vars(instance.kind).get("__parameters__", ())
    if not instance.arguments or not isinstance(parameters, tuple):
        return {}
    for base in vars(instance.kind).get("__orig_bases__", ()):
        inherited = getattr(typing.get_origin(base), "__parameters__", ())
        pairs = zip(inherited, typing.get_args(base), strict=False)
        if any(own in parameters and own is not given for own, given in pairs):
            return {}
    return dict(zip(parameters, instance.arguments, strict=False))


def from_object(annotation: Any, context: Context) -> Value:
    """Return the value that an annotation declares. Treat `X | None` as `X`: None checks are not judged."""
    if context.depth > _MAX_DEPTH:
        return None
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        try:
            return from_syntax(ast.parse(annotation.strip(), mode="eval").body, context.deeper())
        except (SyntaxError, ValueError):
            return None
    if isinstance(annotation, typing.TypeVar):
        return context.variables.get(annotation)
    if special_form(annotation) == "Self":
        return context.receiver
    if type(annotation).__name__ == "TypeAliasType":
        return from_object(annotation.__value__, context.deeper())
    if origin := typing.get_origin(annotation):
        if special_form(origin) == "Literal":
            return Choices(typing.get_args(annotation))
        present = [
            part for part in typing.get_args(annotation) if part is not type(None) or not is_union(origin)
        ]
        return _apply(origin, [from_object(part, context.deeper()) for part in present])
    return _apply(annotation, [])


def from_syntax(node: ast.expr | None, context: Context) -> Value:
    match node:
        case ast.Constant(str(text)):
            return from_object(text, context)
        case ast.BinOp(left=left, op=ast.BitOr(), right=right):
            return either(from_syntax(side, context) for side in (left, right) if not _is_none(side))
        case ast.Subscript(value=head, slice=inside):
            if not isinstance(generic := context.look_up(head), Live):
                return None
            origin = typing.get_origin(generic.thing) or generic.thing
            if origin is not generic.thing and typing.get_args(generic.thing):  # an alias with variables
                return from_object(generic.thing, replace(context, variables={}))
            parts = inside.elts if isinstance(inside, ast.Tuple) else [inside]
            if special_form(origin) == "Literal":
                allowed = tuple(part.value for part in parts if isinstance(part, ast.Constant))
                return Choices(allowed) if len(allowed) == len(parts) else None
            if _only_annotates(origin):
                return from_syntax(parts[0], context)
            present = [part for part in parts if not (_is_none(part) and is_union(origin))]
            return _apply(origin, [from_syntax(part, context) for part in present])
        case ast.Name() | ast.Attribute():
            found = context.look_up(node)
            if isinstance(found, PageClass):
                return PageInstance(found)
            return from_object(found.thing, context.deeper()) if isinstance(found, Live) else None
    return None


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def special_form(annotation: Any) -> str:
    """Return the name of a special form of `typing`, or "" for anything else."""
    if source.package_of(annotation) not in ("typing", "typing_extensions"):
        return ""
    return str(getattr(annotation, "_name", None) or getattr(annotation, "__name__", ""))


def is_union(origin: Any) -> bool:
    return origin is types.UnionType or special_form(origin) in ("Union", "Optional")


def _only_annotates(origin: Any) -> bool:
    """Return whether `origin[X]` means `Annotated[X, …]`, as pydantic's `SerializeAsAny[X]` does."""
    if not is_class(origin) or "__class_getitem__" not in vars(origin):
        return False
    with contextlib.suppress(Exception):
        made = origin[int]
        return special_form(typing.get_origin(made)) == "Annotated" and typing.get_args(made)[0] is int
    return False


def _stands_for_another_type(kind: type) -> bool:
    """Return whether the class only validates a field that holds something else, as `EmailStr` does."""
    if "__get_pydantic_core_schema__" not in vars(kind):
        return False
    blocks = (
        part for part in source.module_body(sys.modules.get(kind.__module__)) if isinstance(part, ast.If)
    )
    return any(name == kind.__name__ for name, _ in source.bindings(blocks))


def _apply(origin: Any, arguments: list[Value]) -> Value:
    if is_union(origin):
        return either(arguments)
    if special_form(origin) in TRANSPARENT:
        return arguments[0] if arguments else None
    if not is_class(origin) or special_form(origin) or origin in (object, type, type(None), abc.Callable):
        return None
    if _only_annotates(origin) or _stands_for_another_type(origin):
        return None
    if typed_keys(origin) is not None:
        return Instance(dict)
    return Instance(origin, tuple(arguments))
