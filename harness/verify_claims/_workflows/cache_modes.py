"""Adds a cache to every node of a workflow, in each of the modes that frameworks offer."""

from collections.abc import Callable
from dataclasses import replace

from verify_claims._files.document import Document
from verify_claims._workflows.language import Caching
from verify_claims._workflows.scenario import WorkflowScenario
from verify_claims._workflows.workflow import Workflow

_SIMPLE = {"set_", "compute", "count", "wait", "cache", "async_"}


def possible(workflow: Workflow) -> list[Caching]:
    """Return the cache modes that the workflow allows, starting with the mode that skips the most."""
    modes: list[Caching] = ["input", "key", "default", "none"]
    return [mode for mode in modes if _why_unusable(workflow, mode) is None]


def cached(workflow: Workflow, mode: Caching, where: Document) -> Workflow:
    if reason := _why_unusable(workflow, mode):
        raise where.error(f'"cache: {mode}" {reason}.')
    nodes = {
        name: node.model_copy(update={"cache": mode != "none"}) for name, node in workflow.file.nodes.items()
    }
    return replace(workflow, file=workflow.file.model_copy(update={"cache": mode, "nodes": nodes}))


def with_cache(scenario: WorkflowScenario, mode: Caching, where: Document) -> WorkflowScenario:
    return rewritten(scenario, lambda workflow: cached(workflow, mode, where))


def rewritten(scenario: WorkflowScenario, change: Callable[[Workflow], Workflow]) -> WorkflowScenario:
    changed = {workflow: change(workflow) for workflow in scenario.workflows}
    steps = tuple(replace(step, workflow=changed[step.workflow]) for step in scenario.steps)
    return replace(scenario, workflow=changed[scenario.workflow], steps=steps)


def _why_unusable(workflow: Workflow, mode: Caching) -> str | None:
    if mode not in ("key", "input"):
        return None
    nodes = workflow.file.nodes
    if workflow.file.tasks:
        return 'is for a graph, not for "tasks". Use "default"'
    if other := next((name for name, node in nodes.items() if node.model_fields_set - _SIMPLE), None):
        return (
            f'must know which keys each node reads, and "{other}" does more than set, compute, count and wait'
        )
    return None
