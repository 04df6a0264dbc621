"""What is known of an expression. `None` means nothing is."""

import collections.abc as abc
from dataclasses import dataclass, field
from typing import Any, Union

from verify_claims_worker.introspection import source

Value = Union["Live", "Instance", "Method", "Either", "OwnClass", "OwnInstance", "OwnFunction", "Super", None]


@dataclass(frozen=True, eq=False)
class Live:
    """An object of the target: a module, a class, a function or a constant."""

    thing: Any
    path: str
    """How to import it, as `module:name.name`."""
    guessed: bool = False
    """The page uses the name without importing it."""


@dataclass(frozen=True)
class Instance:
    kind: type
    arguments: tuple[Value, ...] = ()
    """As in `list[X]`."""
    exact: bool = False
    """It was made by calling the class. What an annotation declares may be of any subclass."""


@dataclass(frozen=True, eq=False)
class Method:
    function: Any
    name: str
    receiver: Instance
    binding: str
    """`instance`, `class`, `static`, or `unbound` for an instance's method that was taken from the class."""
    own: Value = None
    """What `Self` means, where the method is inherited by a class that the page defines."""


@dataclass(frozen=True)
class Either:
    options: tuple[Value, ...]


@dataclass(eq=False)
class OwnClass:
    """A class that the page defines."""

    bases: list[Value]
    members: dict[str, Value] = field(default_factory=dict)

    @property
    def parent(self) -> type | None:
        """The installed class that it inherits from, if it is the only one."""
        bases = [base.parent if isinstance(base, OwnClass) else class_in(base) for base in self.bases]
        return bases[0] if len(bases) == 1 else None

    def owners(self) -> list["OwnClass"]:
        return [
            self,
            *(owner for base in self.bases if isinstance(base, OwnClass) for owner in base.owners()),
        ]


@dataclass(frozen=True)
class OwnInstance:
    kind: OwnClass


@dataclass(frozen=True)
class OwnFunction:
    returns: Value


@dataclass(frozen=True)
class Super:
    parent: type


def class_in(value: Value) -> type | None:
    return value.thing if isinstance(value, Live) and issubclass(type(value.thing), type) else None


def path_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Either) else (value,)


def either(values: abc.Iterable[Value]) -> Value:
    """One of these. If any is unknown, so is the whole."""
    options: list[Value] = []
    for option in (option for value in values for option in options_of(value)):
        if option is None:
            return None
        if not any(_same(option, other) for other in options):
            options.append(option)
    return Either(tuple(options)) if len(options) > 1 else options[0] if options else None


def _same(one: Value, other: Value) -> bool:
    return one.thing is other.thing if isinstance(one, Live) and isinstance(other, Live) else one == other


def of_the_page(value: Value) -> Value:
    """Marks the built-in types in it as the page's own doing, whose misuse says nothing about the target."""
    if isinstance(value, Either):
        return Either(tuple(map(of_the_page, value.options)))
    if isinstance(value, Instance) and value.kind.__module__ == "builtins":
        return Instance(value.kind, tuple(map(of_the_page, value.arguments)), exact=True)
    return value


def coroutine(result: Value) -> Instance:
    return Instance(abc.Coroutine, (None, None, result), exact=True)


def is_standard(kind: type) -> bool:
    return source.is_standard(kind.__module__)
