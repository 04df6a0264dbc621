"""LangGraph's driver, which draws a graph."""

from typing import Any


def draw(graph: Any) -> str:
    drawing: str = graph.get_graph().draw_mermaid()
    return drawing
