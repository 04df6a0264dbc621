"""What pydantic-graph can tell about a graph, beyond what the generated calls return."""

from typing import Any


def draw(graph: Any) -> str:
    drawing: str = graph.render()
    return drawing
