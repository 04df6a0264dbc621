"""For scenarios.py: a driver that invokes a LangGraph app's steps, untraced, each time it is told to."""

import os
from pathlib import Path

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command


class Own:
    def __init__(self, setting):
        self._setting = setting

    def supply(self, parameter, action):
        return {"config": {"configurable": action["config"]}}[parameter]

    def graph(self, found):
        found = found.compile() if hasattr(found, "branches") else found
        return found if isinstance(found, Pregel) else None

    def perform(self, graph, action):
        go, done = (os.open(Path(__file__).with_name(name), os.O_RDWR) for name in ("go", "done"))
        while os.read(go, 1) == b".":
            graph.checkpointer = InMemorySaver() if self._setting.revisits else None
            graph.store = InMemoryStore()
            for step in action["all"]:
                self._take(graph, step, is_async=action["async"])
            os.write(done, b".")
        return {"outcome": "completed"}

    def _take(self, graph, step, *, is_async):
        given = Command(resume=step["value"]) if step["verb"] == "resume" else step["value"]
        config = {"configurable": {**step["config"], "thread_id": step["thread"]}}
        schema = graph.context_schema
        options = {
            "context": step["context"] or (schema and schema()),
            "stream_mode": step["mode"] or "values",
        }

        async def drain():
            return [chunk async for chunk in graph.astream(given, config, **options)]

        return self._setting.wait(drain()) if is_async else list(graph.stream(given, config, **options))
