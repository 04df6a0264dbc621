"""Reads a thread's checkpoints, its pause objects and the drawn graph."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from verify_claims_adapters.frameworks.langgraph import framework_data
from verify_claims_worker.own.running import Setting
from verify_claims_worker.protocol import CannotObserve, Message


class Thread:
    """The thread of one step."""

    def __init__(self, setting: Setting, graph: Any, action: Message) -> None:
        self._setting, self._graph, self._action = setting, graph, action
        self._thread = {"configurable": {**action["config"], "thread_id": action["thread"]}}

    def call(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        if self._action["async"]:
            return self._setting.wait(getattr(self._graph, f"a{method}")(*arguments, **keywords))
        return getattr(self._graph, method)(*arguments, **keywords)

    def saved(self) -> Any:
        return self.call("get_state", self._thread)

    def start(self, edited: Message | None) -> Message:
        """Return the step's config. `edited` is that of the last change, if it was an edit."""
        if not (checkpoint := self._action["checkpoint"]):
            return self._thread
        found = edited or self.saved().config if checkpoint == "latest" else self._find(checkpoint["before"])
        return {"configurable": self._thread["configurable"] | found["configurable"]}

    def views(self, saved: Any) -> Message:
        """Return what the step inspects beside the state, by surface. `saved` is the latest snapshot."""
        readers = {
            "history": lambda: [self._as_data(one) for one in reversed(self._snapshots(self._thread))],
            "interrupts": lambda: self._interrupts(saved),
            "drawing": self._drawing,
        }
        return {name: framework_data.steady(readers[name]()) for name in self._action["views"]}

    def _find(self, node: str) -> Message:
        """Return the config of the latest checkpoint from which the node runs next."""
        if (found := next(self._before(self._thread, node.split("/")), None)) is not None:
            return found
        # A generated step names a node that ran, so a missing checkpoint is a result there.
        kind = LookupError if self._action["if_used"] else CannotObserve
        raise kind(f'the thread has no checkpoint before a node "{node}"')

    def _before(self, config: Message, path: list[str]) -> Iterator[Message]:
        for snapshot in self._snapshots(config):
            for task in (task for task in snapshot.tasks if task.name == path[0]):
                if not path[1:]:
                    yield snapshot.config
                elif isinstance(task.state, dict):
                    yield from self._before(task.state, path[1:])

    def _snapshots(self, config: Message) -> list[Any]:
        async def awaited() -> list[Any]:
            return [one async for one in self._graph.aget_state_history(config)]

        is_awaited = self._action["async"]
        return list(self._setting.wait(awaited()) if is_awaited else self._graph.get_state_history(config))

    def _as_data(self, snapshot: Any) -> Message:
        parts = framework_data.fields(snapshot) | {"tasks": list(map(framework_data.fields, snapshot.tasks))}
        return framework_data.record(self._setting.watch.data(parts), keeps=("values",))

    def _interrupts(self, saved: Any) -> list[Message]:
        found = [self._setting.watch.data(one) for task in saved.tasks for one in task.interrupts]
        return sorted(framework_data.steady(found), key=json.dumps)

    def _drawing(self) -> Message:
        try:
            drawn = self._graph.get_graph()
        except Exception as error:  # drawing runs the app's reducers on no data
            return {"error": type(error).__name__}
        edges = {
            f"{edge.source} -> {edge.target}": ("conditional" if edge.conditional else "fixed")
            + (f", {edge.data}" if edge.data else "")
            for edge in sorted(drawn.edges, key=str)
        }
        return {"nodes": dict.fromkeys(sorted(drawn.nodes), "drawn"), "edges": edges}
