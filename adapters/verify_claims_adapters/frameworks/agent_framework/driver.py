"""What Agent Framework can tell about a graph, beyond what the generated calls return."""

from typing import Any

from agent_framework import Workflow, WorkflowViz


def draw(graph: Any) -> str | None:
    workflow = graph() if callable(graph) else graph
    return WorkflowViz(workflow).to_mermaid() if isinstance(workflow, Workflow) else None
