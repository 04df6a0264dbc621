"""What Locus can tell about a graph, beyond what the generated calls return."""

import functools
from typing import Any

from locus.multiagent.graph import StateGraph
from locus.multiagent.visualize import draw_mermaid


def listen(account: dict[str, Any]) -> None:
    """Notes `success`, which `execute()` works out and `ainvoke` leaves out."""
    execute = StateGraph.execute

    @functools.wraps(execute)
    async def noting(*arguments: Any, **keywords: Any) -> Any:
        try:
            result = await execute(*arguments, **keywords)
        finally:
            account.clear()  # of what a subgraph said
        account["success"] = result.success
        return result

    StateGraph.execute = noting  # type: ignore[method-assign]


def draw(graph: Any) -> str | None:
    return draw_mermaid(graph) if isinstance(graph, StateGraph) else None
