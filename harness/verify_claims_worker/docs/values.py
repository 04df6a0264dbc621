"""The inferred values of expressions. `None` means that nothing is known."""

import collections.abc as abc
from dataclasses import dataclass, field
from typing import Any, Union

from verify_claims_worker.introspection import source

Value = Union[
    "Live", "Instance", "Method", "OneOf", "PageClass", "PageInstance", "PageFunction", "Super", None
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


@dataclass(eq=False)
class PageClass:
    """A class that the page defines."""

    bases: list[Value]
    members: dict[str, Value] = field(default_factory=dict)

    @property
    def parent(self) -> type | None:
        """Return the installed base class, if the class has exactly one base."""
        bases = [base.parent if isinstance(base, PageClass) else class_in(base) for base in self.bases]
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


def is_standard(kind: type) -> bool:
    return source.is_standard(kind.__module__)
