"""pydantic-graph's driver, which draws a graph."""

from typing import Any


def draw(graph: Any) -> str:
    drawing: str = graph.render()
    return drawing
