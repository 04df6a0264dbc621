"""A workflow together with the steps that are taken on it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from verify_claims._workflows import functions
from verify_claims._workflows.disturbances import Fault, Setup
from verify_claims._workflows.language import Node
from verify_claims._workflows.workflow import Workflow

WrittenVerb = Literal["run", "stream", "resume", "inspect", "edit", "retry", "race", "damage"]
Verb = Literal[WrittenVerb, "rewind", "recover", "checkpoint"]


@dataclass(frozen=True)
class Action:
    verb: Verb
    workflow: Workflow
    value: Any = None
    """The input, the answer to a pause, or the edit."""
    thread: str = "main"
    mode: str | None = None
    native: bool = False
    """The stream's mode is the framework's own word, and its events are taken as they come."""
    asynchronous: bool = False
    fault: Fault | None = None
    earlier: int | None = None
    """For a rewind: the index of the step whose checkpoint it resumes."""
    only_if: str | None = None
    """It is skipped unless the step before it had this outcome."""
    target: str | None = None
    during: str | None = None
    """In a race: the node in which the first racer is when the others are released."""
    again: bool = False
    """A sweep sends it a second time, since the first was lost."""

    @property
    def is_request(self) -> bool:
        """Whether it starts or answers a run."""
        return self.verb in ("run", "stream", "resume", "rewind", "race")

    @property
    def needs_own_process(self) -> bool:
        marks = (self.fault, self.only_if, self.target)
        return self.verb in ("retry", "race", "damage", "rewind") or any(marks)

    def answering(self, answer: Any) -> "Action":
        return replace(self, verb="resume", value=answer)

    def asking_checkpoint(self) -> "Action":
        return replace(self, verb="checkpoint", value=None, fault=None)

    def __str__(self) -> str:
        if self.earlier is not None:
            return f"resume from step {self.earlier + 1}"
        return f"stream {self.mode}" if self.mode else self.verb


@dataclass(frozen=True, eq=False)
class Scenario:
    workflow: Workflow
    actions: tuple[Action, ...]
    setup: Setup = field(default_factory=Setup)

    @cached_property
    def workflows(self) -> list[Workflow]:
        return list(dict.fromkeys([self.workflow, *(action.workflow for action in self.actions)]))

    @cached_property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for workflow in self.workflows for key in workflow.keys))

    @cached_property
    def nodes(self) -> list[Node]:
        levels = [level for workflow in self.workflows for level in workflow.levels]
        return [node for level in levels for node in level.graph.nodes.values()]

    @cached_property
    def modules(self) -> list[functions.Module]:
        """The files that its nodes call."""
        calls = [(flow, node.call) for flow in self.workflows for node in flow.nodes.values() if node.call]
        paths = dict.fromkeys(workflow.function(call)[0].resolve() for workflow, call in calls)
        return [functions.read(path) for path in paths]

    @cached_property
    def asks_model(self) -> bool:
        return any(module.uses_context("ask") for module in self.modules)

    @cached_property
    def repeats(self) -> int:
        """How many runs must agree. Two tosses of a coin agree far too often."""
        return 12 if any(module.draws_lots() for module in self.modules) else 2

    @cached_property
    def revisits_thread(self) -> bool:
        """Whether a second run starts on a thread that has had one."""
        runs = [(step.workflow, step.thread) for step in self.actions if step.verb in ("run", "stream")]
        return len(set(runs)) < len(runs)

    @cached_property
    def store(self) -> Literal["file", "memory"] | None:
        """Where the thread is kept, if each step has a process of its own. None if the steps share one."""
        apart = (
            self.setup != Setup()
            or any(node.effect for node in self.nodes)
            or any(action.needs_own_process for action in self.actions)
        )
        return (self.setup.store or "file") if apart else None

    @cached_property
    def needs_store(self) -> bool:
        return (
            self.revisits_thread
            or any(node.pause for node in self.nodes)
            or any(action.verb not in ("run", "stream") for action in self.actions)
        )
