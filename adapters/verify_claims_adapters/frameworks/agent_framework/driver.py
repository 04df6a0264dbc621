"""Agent Framework's driver, which draws a graph."""

from typing import Any

from agent_framework import Workflow, WorkflowViz


def draw(graph: Any) -> str | None:
    workflow = graph() if callable(graph) else graph
    return WorkflowViz(workflow).to_mermaid() if isinstance(workflow, Workflow) else None
