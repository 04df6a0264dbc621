"""Locus's driver, which draws a graph and reports whether a run succeeded."""

import functools
from typing import Any

from locus.multiagent.graph import StateGraph
from locus.multiagent.visualize import draw_mermaid


def listen(account: dict[str, Any]) -> None:
    """Record `success`, which `execute()` computes and `ainvoke` drops."""
    execute = StateGraph.execute

    @functools.wraps(execute)
    async def patched_execute(*arguments: Any, **keywords: Any) -> Any:
        try:
            result = await execute(*arguments, **keywords)
        finally:
            account.clear()  # discard what a subgraph reported
        account["success"] = result.success
        return result

    StateGraph.execute = patched_execute  # type: ignore[method-assign]


def draw(graph: Any) -> str | None:
    return draw_mermaid(graph) if isinstance(graph, StateGraph) else None
