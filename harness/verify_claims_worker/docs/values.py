"""The inferred values of expressions. `None` means that nothing is known."""

import collections.abc as abc
import typing
from dataclasses import dataclass, field, replace
from typing import Any, Union

from verify_claims_worker.introspection import absence, source

Value = Union[
    "Live",
    "Instance",
    "Method",
    "OneOf",
    "Choices",
    "PageClass",
    "PageInstance",
    "PageFunction",
    "Super",
    "Lost",
    None,
]


@dataclass(frozen=True, eq=False)
class Live:
    """An installed object of the target: a module, a class, a function or a constant."""

    thing: Any
    path: str
    """How to import it, as `module:name.name`."""
    guessed: bool = False
    """Whether the page uses the name without importing it."""


@dataclass(frozen=True)
class Instance:
    kind: type
    arguments: tuple[Value, ...] = ()
    """The type arguments, such as `X` in `list[X]`."""
    exact: bool = False
    """Whether the class itself was called. An annotated value may be of any subclass."""
    maker: Value = field(default=None, compare=False)
    """The target's function or method whose call gave this value."""


@dataclass(frozen=True, eq=False)
class Method:
    function: Any
    name: str
    receiver: Instance
    binding: str
    """`instance`, `class`, `static`, or `unbound` for an instance method accessed on the class."""
    own: Value = None
    """What `Self` means, if a class that the page defines inherits the method."""


@dataclass(frozen=True)
class OneOf:
    options: tuple[Value, ...]


@dataclass(frozen=True)
class Choices:
    """A value that is declared as a `Literal`."""

    allowed: tuple[Any, ...]


@dataclass(frozen=True)
class Lost:
    """Says where an unknown value came from. A scope holds this beside the value's name."""

    hider: str


@dataclass(eq=False)
class PageClass:
    """A class that the page defines."""

    bases: list[Value]
    members: dict[str, Value] = field(default_factory=dict)

    @property
    def parent(self) -> type | None:
        """Return the installed base class, if the class has exactly one base."""
        bases = [base.parent if isinstance(base, PageClass) else class_in(base) for base in self.bases]
        bases = [base for base in bases if base is not typing.Generic]
        return bases[0] if len(bases) == 1 else None

    def owners(self) -> list["PageClass"]:
        return [
            self,
            *(owner for base in self.bases if isinstance(base, PageClass) for owner in base.owners()),
        ]


@dataclass(frozen=True)
class PageInstance:
    kind: PageClass


@dataclass(frozen=True)
class PageFunction:
    returns: Value


@dataclass(frozen=True)
class Super:
    parent: type


def class_in(value: Value) -> type | None:
    return value.thing if isinstance(value, Live) and issubclass(type(value.thing), type) else None


def unaliased(value: Value) -> Value:
    """Return the class behind an alias such as `Hooks = BaseHooks[Context]`, or else the value itself."""
    if isinstance(value, Live) and type(value.thing).__name__ == "_GenericAlias":
        origin = value.thing.__origin__
        if isinstance(origin, type) and not is_standard(origin):
            return Live(origin, path_of(origin), value.guessed)
    return value


def label_of(value: Value) -> str | None:
    """Return the dotted name of a target's class or function, or of an instance's class."""
    if isinstance(value, OneOf):
        return next(filter(None, map(label_of, value.options)), None)
    if isinstance(value, Method):
        return (owner := label_of(value.receiver)) and f"{owner}.{value.name}"
    if isinstance(value, Live):
        name = absence.label(value.thing)
        return None if source.is_standard(name) else value.path.replace(":", ".") if "<" in name else name
    return absence.label(value.kind) if isinstance(value, Instance) and not is_standard(value.kind) else None


def path_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, OneOf) else (value,)


def either(values: abc.Iterable[Value]) -> Value:
    """Return the union of the values, or None if any value is unknown."""
    options: list[Value] = []
    for option in (option for value in values for option in options_of(value)):
        if option is None:
            return None
        if not any(_same(option, other) for other in options):
            options.append(option)
    return OneOf(tuple(options)) if len(options) > 1 else options[0] if options else None


def _same(one: Value, other: Value) -> bool:
    return one.thing is other.thing if isinstance(one, Live) and isinstance(other, Live) else one == other


def mark_as_page_value(value: Value) -> Value:
    """Mark built-in types as declared by the page, so that their misuse is not blamed on the target."""
    if isinstance(value, OneOf):
        return OneOf(tuple(map(mark_as_page_value, value.options)))
    if isinstance(value, Instance) and value.kind.__module__ == "builtins":
        return Instance(value.kind, tuple(map(mark_as_page_value, value.arguments)), exact=True)
    return value


def coroutine(result: Value) -> Instance:
    return Instance(abc.Coroutine, (None, None, result), exact=True)


def made_by(callee: Value, result: Value) -> Value:
    if isinstance(result, Instance) and isinstance(callee, (Live, Method)):
        return replace(result, maker=callee if label_of(callee) and not class_in(callee) else None)
    return result


def is_coroutine(value: Value) -> bool:
    return isinstance(value, Instance) and value.kind is abc.Coroutine and value.exact


def is_standard(kind: type) -> bool:
    return source.is_standard(kind.__module__)
