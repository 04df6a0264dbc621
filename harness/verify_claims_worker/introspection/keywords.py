"""Works out what a callable does with a keyword, following its `**kwargs` through other calls."""

import ast
import contextlib
import functools
import inspect
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from verify_claims_worker.introspection import callees, deprecation, source
from verify_claims_worker.introspection.fields import model_config, model_fields, typed_keys
from verify_claims_worker.introspection.kwargs_uses import Uses, only_inspects, uses_of
from verify_claims_worker.introspection.source import NOTHING
from verify_claims_worker.protocol import JudgedBy

Fate = Literal["accepted", "rejected", "dropped", "unread", "collected"]
"""What happens to a keyword. `dropped`: silently ignored. `unread`: the `**kwargs` are never read.
`collected`: lands in `**kwargs` that cannot be followed further."""

_BEST_FIRST: tuple[Fate, ...] = ("collected", "accepted", "unread", "dropped", "rejected")
_MAX_DEPTH = 12
_DUMPED = r"\b{0}\.(model_dump|dict\(|__dict__)|\b(dict|vars)\((self\.)?{0}\b|\*\*(self\.)?{0}\b"


@dataclass(frozen=True)
class Keywords:
    named: frozenset[str]
    others: Fate
    decider: Any = None
    """The function or model that decides what happens to the other keywords."""
    deprecated: dict[str, str] = field(default_factory=dict)
    kept_by: str | None = None
    """The package that stores other keywords as a model's extra fields and never reads them as a whole."""
    refused: dict[str, Any] = field(default_factory=dict)
    """Maps a keyword to the function that raises if it is given, or that passes its own value for it."""

    @property
    def only_reads(self) -> bool:
        """Return whether this describes a helper that reads some keys and does not judge the others."""
        return self.others == "rejected" and self.decider is None

    def fate(self, keyword: str) -> Fate:
        if keyword in self.named:
            return "accepted"
        if keyword in self.refused:
            return "rejected"
        if self.kept_by and not source.mentions(self.kept_by, keyword):
            return "dropped"
        return self.others

    def decision(self, keyword: str) -> tuple[Any, JudgedBy]:
        """Return the function or model that decides about the keyword, and the kind of evidence."""
        if keyword in self.refused:
            return self.refused[keyword], "refusal"
        return self.decider, _judged_by(self.decider)


_UNKNOWN = Keywords(frozenset(), "collected")


def keywords_of(function: Any, owner: type | None = None) -> Keywords:
    """Return the keywords that a callable accepts. `owner` is the class that a method is called on.

    Raise TypeError or ValueError if the callable has no signature.
    """
    return _of_callable(function, owner, 0)


def _of_callable(function: Any, owner: type | None, depth: int) -> Keywords:
    if inspect.ismethod(function):
        receiver: Any = function.__self__
        return _of_method(
            function.__func__, receiver if callees.is_class(receiver) else type(receiver), depth
        )
    if callees.is_class(function):
        return _of_class(function, depth)
    function = callees.unwrap(function)
    call = callees.inherited(type(function), "__call__")
    if inspect.isfunction(call) and not hasattr(function, "__wrapped__"):
        return _of_method(call, type(function), depth)
    if function is object.__init__:
        return Keywords(frozenset(), "rejected", owner or object)
    return _of_function(function, owner, depth) if inspect.isfunction(function) else _of_signature(function)


def _of_method(function: Any, owner: type, depth: int) -> Keywords:
    """Return a method's keywords, without the name of its `self` parameter."""
    found = _of_callable(function, owner, depth)
    code = getattr(callees.unwrap(function), "__code__", None)
    if code and code.co_argcount and not code.co_posonlyargcount:
        return replace(found, named=found.named - {code.co_varnames[0]})
    return found


def _of_class(kind: type, depth: int) -> Keywords:
    if "__pydantic_fields__" in vars(kind) and model_fields(kind) is None:  # a pydantic dataclass
        return _of_model(kind, vars(kind)["__pydantic_fields__"], depth)
    if (constructor := callees.constructor(kind)) is not NOTHING:
        found = _of_method(constructor, kind, depth)
        return replace(found, decider=kind) if found.decider is callees.unwrap(constructor) else found
    if (fields := model_fields(kind)) is not None:  # pydantic 1, compiled
        return _of_model(kind, fields, depth)
    return _of_signature(kind)


def _of_signature(function: Any) -> Keywords:
    parameters = inspect.signature(function, follow_wrapped=not inspect.isfunction(function)).parameters
    named = {p.name for p in parameters.values() if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    open_ended = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    return Keywords(frozenset(named - {"self"}), "collected" if open_ended else "rejected", function)


def is_model_constructor(function: Any) -> bool:
    return source.package_of(function) == "pydantic" and function.__qualname__ == "BaseModel.__init__"


@functools.cache
def _of_function(function: Any, owner: type | None, depth: int) -> Keywords:
    if owner and is_model_constructor(function):
        return _of_model(owner, model_fields(owner) or {}, depth)
    own = replace(_of_signature(function), deprecated=deprecation.find_keyword_notices(function))
    if own.others == "rejected":
        return own
    node = source.definition(function)
    uses = uses_of(node, node.args.kwarg.arg) if node and node.args.kwarg else Uses(escapes=True)
    ends = _destinations(uses, function, owner, depth) + [_UNKNOWN] * uses.returned
    if uses.refuses:
        unsure = not all(_listed(names, function).only_reads for names in uses.allowed) or (
            uses.escapes and not uses.allowed
        )
        end = _UNKNOWN if unsure else Keywords(frozenset(), "rejected", function)
    else:
        unused = Keywords(frozenset(), "dropped" if uses.keys else "unread", function)
        deciding = [end for end in ends if not end.only_reads]
        deciding = deciding or [_UNKNOWN if node and not uses.keys and is_stub(node) else unused]
        end = min(deciding, key=lambda end: _BEST_FIRST.index(end.others))
    # If the mapping goes to several callees, one callee may use a key that another refuses.
    refused = {name: by for name, by in end.refused.items() if all(name in other.refused for other in ends)}
    declared = (node and end.others == "collected" and typed_keys(unpacked(node, function))) or ()
    if wrapped := vars(function).get("__wrapped__"):
        ends.append(_follow_call(wrapped, owner, depth))
    return replace(
        end,
        named=own.named | (uses.keys.union(declared, *(end.named for end in ends)) - uses.forbidden),
        refused=refused | dict.fromkeys(uses.forbidden, function),
        deprecated={name: text for part in (*ends, own) for name, text in part.deprecated.items()},
    )


def is_stub(function: source.Function) -> bool:
    """Return whether the function is only a stub for subclasses to override."""
    return all(
        isinstance(part, (ast.Pass, ast.Raise)) or isinstance(getattr(part, "value", None), ast.Constant)
        for part in function.body
    )


def unpacked(node: source.Function, function: Any) -> Any:
    """Return the `Options` of `**kwargs: Unpack[Options]`."""
    match node.args.kwarg and node.args.kwarg.annotation:
        case ast.Subscript(value=ast.Name("Unpack") | ast.Attribute(attr="Unpack"), slice=options):
            return callees.resolve(options, function, None)
    return NOTHING


def _destinations(uses: Uses, function: Any, owner: type | None, depth: int) -> list[Keywords]:
    """Return the keywords of each destination of the mapping."""
    ends = [_UNKNOWN] * uses.escapes + [_listed(names, function) for names in uses.allowed]
    for call in uses.spread:
        callee = callees.resolve(call.func, function, owner)
        end = _follow_call(callee, owner if _stays_on_object(call, callee, function) else None, depth)
        if end.others == "accepted":
            kept_by = _storing_package(function, uses) if end.decider is callee else end.kept_by
            end = replace(end, others="collected", kept_by=kept_by) if kept_by else end
        fixed = {keyword.arg for keyword in call.keywords if keyword.arg}
        ends.append(
            replace(end, named=end.named - fixed, refused=end.refused | dict.fromkeys(fixed, function))
        )
    for call, position in uses.handed:
        ends += _into_helper(call, position, function, owner, depth)
    return ends


def _listed(names: ast.expr, function: Any) -> Keywords:
    """Return the keys that a check for unknown keywords allows."""
    try:
        listed = ast.literal_eval(names)
    except (ValueError, TypeError):
        listed = callees.resolve(names, function, None)
    is_collection = type(listed) in (set, frozenset, tuple, list, dict)
    return Keywords(frozenset(map(str, listed)), "rejected") if is_collection else _UNKNOWN


def _stays_on_object(call: ast.Call, callee: Any, function: Any) -> bool:
    receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
    return (
        callee is vars(function).get("__wrapped__")
        or isinstance(receiver, ast.Call)  # `super()`
        or any(callees.is_receiver(node, function) for node in (receiver, *call.args[:1]) if node)
    )


def _follow_call(callee: Any, owner: type | None, depth: int) -> Keywords:
    if callee is not NOTHING and depth < _MAX_DEPTH:
        with contextlib.suppress(TypeError, ValueError):
            return _of_callable(callee, owner, depth + 1)
    return _UNKNOWN


def _storing_package(function: Any, uses: Uses) -> str | None:
    """Return the function's package if it stores the model that it builds and never reads extra fields."""
    package = source.package_of(function)
    if function.__name__ != "__init__" or "" in uses.holders:
        return None
    reads = any(source.mentions(package, word) for word in ("model_extra", "__pydantic_extra__"))
    return None if reads or any(source.mentions(package, name, _DUMPED) for name in uses.holders) else package


def _into_helper(
    call: ast.Call, position: int, function: Any, owner: type | None, depth: int
) -> list[Keywords]:
    """Return the destinations of a mapping that is passed to a helper as one argument."""
    helper = callees.resolve(call.func, function, owner)
    node = source.definition(helper)
    if node is None or depth >= _MAX_DEPTH or any(isinstance(part, ast.Starred) for part in call.args):
        return [_UNKNOWN]
    names = [arg.arg for arg in (*node.args.posonlyargs, *node.args.args) if arg.arg not in ("self", "cls")]
    if position >= len(names):
        return [_UNKNOWN]
    uses = uses_of(node, names[position])
    ends = _destinations(uses, helper, None, depth + 1) + [_UNKNOWN] * uses.returned
    return [*ends, Keywords(frozenset(uses.keys), "rejected", helper if uses.refuses else None)]


def _of_model(model: Any, fields: dict[str, Any], depth: int) -> Keywords:
    config = model_config(model)
    named = {keyword for name, field in fields.items() for keyword in spellings(name, field, config)}
    extra = config.get("extra")
    others: Fate = "accepted" if extra == "allow" else "rejected" if extra == "forbid" else "dropped"
    for validator in early_validators(model):
        node = source.definition(validator)
        data = [arg.arg for arg in node.args.args if arg.arg != "cls"] if node else []
        if node and data and only_inspects(node, data[0]):
            continue
        uses = uses_of(node, data[0]) if node and data else Uses(escapes=True)
        ends = _destinations(uses, validator, model, depth)
        named.update(uses.keys, *(end.named for end in ends))
        if others != "accepted" and not all(end.only_reads for end in ends):
            others = "collected"
    return Keywords(frozenset(named), others, model)


def early_validators(model: Any) -> list[Any]:
    """Return the validators that see a model's input before its fields do, and may rename or add keys."""
    declared = getattr(getattr(model, "__pydantic_decorators__", None), "model_validators", {})
    found = [item.func for item in declared.values() if item.info.mode != "after"]
    old = getattr(getattr(model, "__pydantic_decorators__", None), "root_validators", {})
    found += [item.func for item in old.values()] + list(getattr(model, "__pre_root_validators__", ()))
    return [getattr(function, "__func__", function) for function in found]


def spellings(name: str, field: Any, config: dict[str, Any]) -> list[str]:
    """Return the keywords that set a model's field."""
    aliases = _aliases(getattr(field, "validation_alias", None) or field.alias)
    by_name = config.get("populate_by_name") or config.get("validate_by_name") or not aliases
    return (aliases if config.get("validate_by_alias", True) else []) + ([name] if by_name else [])


def _aliases(alias: Any) -> list[str]:
    if alias is None:
        return []
    if isinstance(alias, str):
        return [alias]
    if hasattr(alias, "choices"):
        return [name for choice in alias.choices for name in _aliases(choice)]
    return [alias.path[0]]


def path_to(decider: Any) -> str | None:
    """Return the import path of the function or class, as `module:name.name`."""
    name = getattr(decider, "__qualname__", "<")
    return None if "<" in name else f"{decider.__module__}:{name}"


def _judged_by(decider: Any) -> JudgedBy:
    if model_fields(decider) is not None:
        if model_config(decider).get("extra") == "allow":
            return "extras"
        return "fields" if hasattr(decider, "model_fields") else "signature"  # as on pydantic 1
    with contextlib.suppress(TypeError, ValueError):
        if all(p.kind is not p.VAR_KEYWORD for p in inspect.signature(decider).parameters.values()):
            return "signature"
    return "text"
