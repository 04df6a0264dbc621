"""A workflow together with the steps that are taken on it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from verify_claims._scenarios import scenario
from verify_claims._scenarios.scenario import Setup
from verify_claims._scenarios.step import Step
from verify_claims._workflows import functions
from verify_claims._workflows.language import START, Node
from verify_claims._workflows.workflow import Workflow


@dataclass(frozen=True, kw_only=True)
class WorkflowStep(Step):
    workflow: Workflow
    native: bool = False
    """Whether the stream mode is the framework's own word, and its events are taken as they come."""
    asynchronous: bool = False

    @property
    def thread_key(self) -> object:
        return self.workflow, self.thread

    def as_retry(self) -> Self:
        return type(self)("retry", thread=self.thread, target=self.target, workflow=self.workflow)


@dataclass(frozen=True, eq=False)
class WorkflowScenario:
    workflow: Workflow
    steps: tuple[WorkflowStep, ...]
    setup: Setup = field(default_factory=Setup)
    idiom: str | None = None
    """Asks the templates for this idiom of the framework's, in place of the literal port."""

    @property
    def portable(self) -> scenario.Scenario:
        """Return the steps and the setup, as the engine takes them."""
        return scenario.Scenario(self.steps, replace(self.setup, process_per_step=self.store is not None))

    @cached_property
    def workflows(self) -> list[Workflow]:
        return list(dict.fromkeys([self.workflow, *(step.workflow for step in self.steps)]))

    @cached_property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for workflow in self.workflows for key in workflow.keys))

    @cached_property
    def nodes(self) -> list[Node]:
        levels = [level for workflow in self.workflows for level in workflow.levels]
        return [node for level in levels for node in level.graph.nodes.values()]

    @cached_property
    def modules(self) -> list[functions.Module]:
        """Return the files that the nodes call."""
        calls = [(flow, node.call) for flow in self.workflows for node in flow.nodes.values() if node.call]
        paths = dict.fromkeys(workflow.function(call)[0].resolve() for workflow, call in calls)
        return [functions.read(path) for path in paths]

    @cached_property
    def asks_model(self) -> bool:
        return any(module.uses_context("ask") for module in self.modules)

    @cached_property
    def repeats(self) -> int:
        """Return how many runs must agree. Two runs of random code often match by chance."""
        return 12 if any(module.uses_randomness() for module in self.modules) else 2

    @cached_property
    def revisits_thread(self) -> bool:
        """Return whether a second run starts on a thread that has had one."""
        runs = [step.thread_key for step in self.steps if step.verb in ("run", "stream")]
        return len(set(runs)) < len(runs)

    @cached_property
    def store(self) -> Literal["file", "memory", "postgres"] | None:
        """Return where the thread is kept if each step has a process, and None if the steps share one."""
        process_per_step = (
            self.setup != Setup()
            or any(node.effect for node in self.nodes)
            or any(step.needs_own_process for step in self.steps)
        )
        return (self.setup.store or "file") if process_per_step else None

    @cached_property
    def needs_store(self) -> bool:
        return (
            self.revisits_thread
            or any(node.pause for node in self.nodes)
            or any(step.verb not in ("run", "stream") for step in self.steps)
        )

    @cached_property
    def repeatable_nodes(self) -> set[str]:
        """Return the nodes that may finish more than once in a run without faults."""
        found: set[str] = set()
        for level in (level for workflow in self.workflows for level in workflow.levels):
            links, nodes = level.links, level.graph.nodes
            again = [node.map_.to for node in nodes.values() if node.map_]
            again += [name for names in links.components if len(names) > 1 for name in names]
            again += [name for name in nodes if name in links.after(name)]
            arrivals = Counter(to for name in (START, *nodes) for to in set(links.after(name)))
            again += [name for name in links.reachable(links.forks) if arrivals[name] > 1]
            found |= {level.path_of(name) for name in {*again, *links.reachable(again)}}
        names = [name for workflow in self.workflows for name in workflow.nodes]
        return {name for name in names if any(f"{name}/".startswith(f"{path}/") for path in found)}

    @property
    def has_retries(self) -> bool:
        return self.setup.sweep or any(step.verb == "retry" for step in self.steps)
