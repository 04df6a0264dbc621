"""Gets from what a reference names to a graph: through a factory, or an object that holds the graph."""

import contextlib
import functools
import inspect
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify_claims_worker.own import factories, likely_graphs, loader
from verify_claims_worker.protocol import CannotObserve, Message

if TYPE_CHECKING:
    from verify_claims_worker.own.running import Own


class Graphs:
    """The app's graph. A factory builds a graph for each config or context that it takes, as on a server."""

    def __init__(self, reference: Message, own: "Own", wait: factories.Wait) -> None:
        self._reference, self._own, self._wait = reference, own, wait
        self._built: dict[str, Any] = {}
        self._found: Any = None
        self._made: Any = None
        """What the factory gave, if it gives the same to every step."""
        self._failure: Exception | None = None

    def load(self, action: Message) -> bool:
        """Do ahead of the first step what no step can change, and return whether that worked."""
        try:
            self._found = found = loader.find(self._reference, self._wait)
            if self._is_factory and (
                inspect.isroutine(found) or isinstance(found, (type, functools.partial))
            ):
                roles = factories.roles(found, action | {"config": {"any": "setting"}}).values()
                if not {"config", "runtime"}.intersection(roles):
                    self._made = self._call(action)
        except Exception as error:
            self._failure = error
        return self._failure is None

    def for_action(self, action: Message) -> Any:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure
        if self._found is None:
            self._found = loader.find(self._reference, self._wait)
        action = action | {"config": action["factory_config"]}
        taken = {"config": action["config"], "runtime": action["context"]}
        roles = factories.roles(self._found, action).values() if self._is_factory else ()
        key = json.dumps([taken.get(role) for role in roles], sort_keys=True)
        if key not in self._built:
            self._built[key] = self._build(action)
        return self._built[key]

    @property
    def _is_factory(self) -> bool:
        return callable(self._found) and not self._reference["call"]

    def _call(self, action: Message) -> Any:
        if self._made is not None:
            return self._made
        return factories.call(self._found, action, self._own.supply, self._wait, self._reference["shown"])

    def _build(self, action: Message) -> Any:
        found, own, shown = self._found, self._own, self._reference["shown"]
        if (graph := own.graph(found)) is not None:
            return graph
        found = self._call(action) if self._is_factory else factories.entered(found, self._wait)
        if (graph := own.graph(found)) is not None:
            return graph
        held = _graphs_in(found)
        if len(held) == 1 and (graph := own.graph(*held.values())) is not None:
            return graph
        if len(held) > 1:
            forms = ", ".join(f"'{shown}{'()' * self._is_factory}.{name}'" for name in held)
            raise CannotObserve(f"{shown} holds several graphs. Name one of them: {forms}.")
        kind = f"{type(found).__module__}.{type(found).__qualname__}".removeprefix("builtins.")
        advice = "Name the graph or a function that returns it, or compare any function with --call."
        raise CannotObserve(
            f"{shown} gives a {kind}, which is not a graph of this target's framework. "
            f"{advice}{likely_graphs.hint(Path.cwd())}"
        )


def _graphs_in(holder: Any) -> dict[str, Any]:
    """Return the attributes that have nodes, each once, and no builder beside the graph compiled from it."""
    found: dict[int, tuple[str, Any]] = {}
    # A property runs the app's code, so properties are read only if no stored attribute is a graph.
    for names in (list(getattr(holder, "__dict__", ())), dir(holder)):
        for name in names:
            with contextlib.suppress(Exception):
                if not isinstance(value := getattr(holder, name), type) and hasattr(value, "nodes"):
                    found.setdefault(id(value), (name, value))
        if found:
            break
    builders = {id(getattr(value, "builder", None)) for _, value in found.values()}
    return dict(pair for key, pair in found.items() if key not in builders)
