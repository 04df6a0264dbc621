"""From an annotation, live or written, to the value that it declares."""

import ast
import collections.abc as abc
import contextlib
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from verify_claims_worker.docs.values import Instance, Live, OwnClass, OwnInstance, Value, either
from verify_claims_worker.introspection import source
from verify_claims_worker.introspection.callees import is_class
from verify_claims_worker.introspection.fields import typed_keys

_TRANSPARENT = ("Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly")
_MAX_DEPTH = 8


@dataclass(frozen=True)
class Context:
    look_up: Callable[[ast.expr], Value]
    """Gives what a name or dotted name stands for."""
    receiver: Value = None
    """What `Self` means."""
    variables: dict[Any, Value] = field(default_factory=dict)
    depth: int = 0

    def deeper(self) -> "Context":
        return replace(self, depth=self.depth + 1)


def in_module(namespace: dict[str, Any], receiver: Value = None) -> Context:
    def look_up(node: ast.expr) -> Value:
        found = source.NOTHING
        if isinstance(node, ast.Name):
            found = source.global_named(node.id, namespace)
        elif isinstance(node, ast.Attribute) and isinstance(holder := look_up(node.value), Live):
            with contextlib.suppress(Exception):
                found = getattr(holder.thing, node.attr)
        return None if found is source.NOTHING else Live(found, "")

    return Context(look_up, receiver)


def in_class(home: type, receiver: Instance) -> Context:
    """For an annotation in the body of `home`, which is the receiver's class or one of its bases."""
    context = in_module(source.namespace_of(home), receiver)
    return replace(context, variables=type_variables(receiver))


def type_variables(instance: Instance) -> dict[Any, Value]:
    """Those of the class itself. A base may use the same variable for something else, and then none count."""
    parameters = vars(instance.kind).get("__parameters__", ())
    if not instance.arguments or not isinstance(parameters, tuple):
        return {}
    for base in vars(instance.kind).get("__orig_bases__", ()):
        inherited = getattr(typing.get_origin(base), "__parameters__", ())
        pairs = zip(inherited, typing.get_args(base), strict=False)
        if any(own in parameters and own is not given for own, given in pairs):
            return {}
    return dict(zip(parameters, instance.arguments, strict=False))


def declared(annotation: Any, context: Context) -> Value:
    """`X | None` counts as `X`: whether a value is there is not what documentation gets wrong."""
    if context.depth > _MAX_DEPTH:
        return None
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        try:
            return written(ast.parse(annotation.strip(), mode="eval").body, context.deeper())
        except (SyntaxError, ValueError):
            return None
    if isinstance(annotation, typing.TypeVar):
        return context.variables.get(annotation)
    if _form(annotation) == "Self":
        return context.receiver
    if type(annotation).__name__ == "TypeAliasType":
        return declared(annotation.__value__, context.deeper())
    if origin := typing.get_origin(annotation):
        present = [
            part for part in typing.get_args(annotation) if part is not type(None) or not _unites(origin)
        ]
        return _applied(origin, [declared(part, context.deeper()) for part in present])
    return _applied(annotation, [])


def written(node: ast.expr | None, context: Context) -> Value:
    match node:
        case ast.Constant(str(text)):
            return declared(text, context)
        case ast.BinOp(left=left, op=ast.BitOr(), right=right):
            return either(written(side, context) for side in (left, right) if not _is_none(side))
        case ast.Subscript(value=head, slice=inside):
            if not isinstance(generic := context.look_up(head), Live):
                return None
            origin = typing.get_origin(generic.thing) or generic.thing
            if origin is not generic.thing and typing.get_args(generic.thing):  # an alias with variables
                return declared(generic.thing, replace(context, variables={}))
            parts = inside.elts if isinstance(inside, ast.Tuple) else [inside]
            present = [part for part in parts if not (_is_none(part) and _unites(origin))]
            return _applied(origin, [written(part, context) for part in present])
        case ast.Name() | ast.Attribute():
            found = context.look_up(node)
            if isinstance(found, OwnClass):
                return OwnInstance(found)
            return declared(found.thing, context.deeper()) if isinstance(found, Live) else None
    return None


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _form(annotation: Any) -> str:
    """The name of one of typing's special forms."""
    if source.package_of(annotation) not in ("typing", "typing_extensions"):
        return ""
    return str(getattr(annotation, "_name", None) or getattr(annotation, "__name__", ""))


def _unites(origin: Any) -> bool:
    return origin is types.UnionType or _form(origin) in ("Union", "Optional")


def _applied(origin: Any, arguments: list[Value]) -> Value:
    if _unites(origin):
        return either(arguments)
    if _form(origin) in _TRANSPARENT:
        return arguments[0] if arguments else None
    if not is_class(origin) or _form(origin) or origin in (object, type, type(None), abc.Callable):
        return None
    if typed_keys(origin) is not None:
        return Instance(dict)
    return Instance(origin, tuple(arguments))
