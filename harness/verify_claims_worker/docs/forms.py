"""Checks that a value supports the `await`, `for`, `with` or call that a page applies to it."""

import ast
import functools
import inspect
from typing import Any, Literal

from verify_claims_worker.docs.notes import Fault
from verify_claims_worker.docs.values import (
    Choices,
    Instance,
    Live,
    Method,
    Value,
    is_coroutine,
    is_standard,
    label_of,
    options_of,
    path_of,
)
from verify_claims_worker.introspection import callees, instances, keywords, source
from verify_claims_worker.introspection.source import NOTHING

Form = Literal["await", "for", "async for", "with", "async with", "call"]
_NEEDS: dict[Form, tuple[str, ...]] = {
    "await": ("__await__",),
    "for": ("__iter__", "__getitem__"),
    "async for": ("__aiter__",),
    "with": ("__enter__",),
    "async with": ("__aenter__",),
    "call": ("__call__",),
}
_TWIN: dict[Form, Form] = {"for": "async for", "async for": "for", "with": "async with", "async with": "with"}


def check(value: Value, form: Form, callee: Value = None) -> tuple[bool, Fault | None]:
    """Return whether the use concerns the target, and its fault. `callee` is what gave the value."""
    if value is None:
        wrong = form == "await" and _returns_nothing(callee)
        return wrong, _fault(callee, form, "", sure=not may_change_form(callee)) if wrong else None
    options = [option for option in options_of(value) if isinstance(option, Instance)]
    subject = callee or next((option.maker for option in options if option.maker), None) or value
    if not (label := label_of(subject)) or not all(
        isinstance(part, (Instance, Choices)) for part in options_of(value)
    ):
        return False, None
    if not options and form != "await":
        return False, None
    if any(supports(option.kind, form) for option in options):
        return True, None
    package = label.partition(".")[0]
    made = _returned_calls(subject)
    if made and all(map(callees.is_class, made)):  # the source is more exact than the annotation
        is_open = any(supports(kind, form) for kind in made)
    else:
        is_open = any(may_support(option, form, package) for option in options)
        is_open |= form == "await" and any(map(inspect.iscoroutinefunction, made))
    sure = not is_open and not may_change_form(subject)
    if options and is_coroutine(options[0]):
        # An interface often declares an async generator as a plain `async def`.
        return True, _fault(
            subject, form, "await", sure=sure and not (form == "async for" and _is_stub(subject))
        )
    twin = _TWIN.get(form)
    has_twin = twin and all(supports(option.kind, twin) for option in options)
    # The wrong form of a declared class is certain. Its lack of both forms may be a loose annotation.
    if twin and not has_twin and any(is_standard(option.kind) and not option.exact for option in options):
        sure = False
    return True, _fault(subject, form, twin if twin and has_twin else "", sure=sure)


def _fault(subject: Value, form: Form, instead: str, *, sure: bool) -> Fault:
    owner = label_of(subject) or ""
    if isinstance(subject, (Live, Method)):
        return Fault("form", f"{owner}()", form, path_to(subject), detail=instead, sure=sure)
    kind = next(part.kind for part in options_of(subject) if isinstance(part, Instance) and label_of(part))
    return Fault("form", owner, form, path_of(kind), detail=instead, sure=sure)


def never_awaited(callee: Live | Method, *, sure: bool) -> Fault:
    sure = sure and not may_change_form(callee)
    return Fault("discarded", f"{label_of(callee)}()", "", path_to(callee), sure=sure)


def path_to(callee: Live | Method) -> str:
    return callee.path if isinstance(callee, Live) else f"{path_of(callee.receiver.kind)}.{callee.name}"


def supports(kind: type, form: Form) -> bool:
    return any(callees.inherited(kind, name) not in (NOTHING, None) for name in _NEEDS[form])


def may_support(value: Instance, form: Form, package: str) -> bool:
    """Return whether a value that is only declared as its class may really be of a class with the form."""
    return not value.exact and _may_support(value.kind, form, package)


@functools.cache
def _may_support(kind: type, form: Form, package: str) -> bool:
    needed = _NEEDS[form][0]
    if not is_standard(kind):
        return (
            bool(vars(kind).get("_is_protocol"))
            or any(supports(child, form) for child in instances.subclasses(kind))
            or instances.subclass_mentions(kind, needed)
        )
    if not inspect.isabstract(kind):
        return any(
            source.package_of(child) == package and supports(child, form)
            for child in instances.subclasses(kind)
        )
    # Any class of the package that has the declared methods may stand behind an abstract class.
    methods = [f"def {name}".encode() for name in (needed, *kind.__abstractmethods__)]  # type: ignore[attr-defined]
    classes = (
        part
        for text in source.texts(package).values()
        if methods[0] in text
        for part in text.split(b"\nclass ")
    )
    return any(all(method in text for method in methods) for text in classes)


def _function(callee: Value) -> Any:
    return (
        callee.function if isinstance(callee, Method) else callee.thing if isinstance(callee, Live) else None
    )


def _returned_calls(callee: Value) -> list[Any]:
    """Return what each `return` of a plain function calls, or NOTHING for any other result."""
    function = _function(callee)
    node = source.definition(function)
    owner = callee.receiver.kind if isinstance(callee, Method) else None
    body = source.statements(node.body if isinstance(node, ast.FunctionDef) else [], nested=False)
    return [
        callees.resolve(part.value.func, function, owner) if isinstance(part.value, ast.Call) else NOTHING
        for part in body
        if isinstance(part, ast.Return)
    ]


def _is_stub(callee: Value) -> bool:
    node = source.definition(callees.unwrap(_function(callee)))
    return node is not None and keywords.is_stub(node)


def _returns_nothing(callee: Value) -> bool:
    """Return whether the callee is a plain function that gives None, or only constants and displays."""
    function = _function(callee)
    node = source.definition(function)
    if not isinstance(node, ast.FunctionDef) or "__wrapped__" in vars(function) or not label_of(callee):
        return False
    if node.returns is not None and ast.unparse(node.returns) in ("None", "'None'"):
        return True
    plain = (
        ast.Constant,
        ast.JoinedStr,
        ast.Dict,
        ast.List,
        ast.ListComp,
        ast.DictComp,
        ast.Tuple,
        ast.Compare,
    )
    returned = [
        part.value for part in source.statements(node.body, nested=False) if isinstance(part, ast.Return)
    ]
    return not keywords.is_stub(node) and all(part is None or isinstance(part, plain) for part in returned)


def may_change_form(callee: Value) -> bool:
    """Return whether a subclass may override an async method with a plain method, or the reverse."""
    if not isinstance(callee, Method) or callee.receiver.exact or not callee.function:
        return False
    function = inspect.unwrap(callee.function)
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    other = r"(?<!async )def {}\(" if is_async else r"(?<!contextmanager\n    )async def {}\("
    return instances.subclass_mentions(callee.receiver.kind, callee.name, other)


def has_twin_class(kind: type) -> bool:
    """Return whether the package has an async or a blocking version of the class."""
    stem = kind.__name__.replace("Async", "").replace("Sync", "")
    names = {stem, f"Async{stem}", f"{stem}Async", f"Sync{stem}", f"{stem}Sync"} - {kind.__name__}
    return any(source.mentions(source.package_of(kind), name, r"class {}\b") for name in names)


def called_attribute(holder: Value, name: str, value: Value) -> Fault | None:
    """Return a fault if `holder.name` is a property or a field, and its value cannot be called."""
    owners = [option for option in options_of(holder) if isinstance(option, Instance)]
    if not (label := label_of(holder)) or len(owners) != len(options_of(holder)):
        return None
    parts = options_of(value)
    options = [part for part in parts if isinstance(part, Instance)]
    if not all(isinstance(part, (Instance, Choices)) for part in parts) or any(
        supports(part.kind, "call") for part in options
    ):
        return None
    sure = not any(may_support(option, "call", label.partition(".")[0]) for option in options) and not any(
        not owner.exact
        and instances.subclass_mentions(owner.kind, name, r"(?<!property\n    )(?<!setter\n    )def {}\(")
        for owner in owners
    )
    return Fault("called", label, name, path_of(next(filter(label_of, owners)).kind), sure=sure)
