"""Names in a claim that the app lacks. A misspelt node never runs, so a claim about it might pass."""

from collections.abc import Iterable

from verify_claims._apps.app_run import AppRun
from verify_claims._errors import suggest
from verify_claims._judging.expectation import Expectation


def find_unknown_name(usual: AppRun, expect: Expectation, effects: Iterable[str]) -> str | None:
    """Return a message about the first node or tool that the claim names and the app lacks."""
    if not (listed := usual.events("nodes")):
        return None
    declared = listed[0]["names"]
    nodes = dict.fromkeys([*declared, *usual.observed.runs])
    subgraphs = {node.rpartition("/")[0] for node in declared}
    for node in (node for part in (expect, *expect.steps) for node in part.runs):
        # A task that a plain node starts is known only once the task runs.
        may_be_started = any(node.startswith(f"{outer}/") for outer in nodes if outer not in subgraphs)
        if node not in nodes and not may_be_started:
            return f'the graph has no node "{node}".{suggest(node, nodes)}'
    tools = dict.fromkeys(event["name"] for event in (*usual.events("defined"), *usual.events("gave")))
    for tool in effects:
        if tool not in tools:
            advice = "The calls of a plain function are not seen: make it a tool, or expect a node's runs."
            return f'the app has no tool "{tool}".{suggest(tool, tools)} {advice}'
    return None
