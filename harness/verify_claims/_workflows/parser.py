"""Parse workflows and their steps."""

import typing
from typing import Any

from verify_claims._files import bundled
from verify_claims._files.document import Document, read_document
from verify_claims._files.schema import validate, validate_as
from verify_claims._files.toml import table
from verify_claims._scenarios.options import parse_options
from verify_claims._scenarios.scenario import Setup
from verify_claims._scenarios.step import Verb, WrittenVerb
from verify_claims._workflows import cache_modes, sizes, validation
from verify_claims._workflows.language import MAX_NODES, Step, Steps, WorkflowFile
from verify_claims._workflows.scenario import WorkflowScenario, WorkflowStep
from verify_claims._workflows.workflow import Workflow

_VERBS: tuple[Verb, ...] = typing.get_args(WrittenVerb)


def read_workflow(document: Document, size: int | None = None) -> Workflow:
    """Read the workflow that `document` holds or names. `size` replaces the workflow's own size."""
    reference = document
    if isinstance(document.data, str):
        document = read_document(
            bundled.find(document.data, "workflows", document.path.parent, document.place())
        )
    if chosen := sizes.size_of(document, size):
        document = sizes.expanded(document, chosen)
    elif size:
        raise reference.error('this workflow has no "size", so it cannot be given another.')
    if len(table(document.data, "nodes")) > MAX_NODES:  # validating them first would take seconds
        raise document.error(f"there are more than the limit of {MAX_NODES:,} nodes.", "nodes")
    workflow = Workflow(validate(WorkflowFile, document).model_copy(update={"size": chosen}), document)
    validation.check(workflow)
    cache = workflow.file.cache
    return workflow if cache == "none" else cache_modes.cached(workflow, cache, document.at("cache"))


def read_scenario(
    workflow_document: Document,
    steps_document: Document | None = None,
    setup: Setup | None = None,
    size: int | None = None,
) -> WorkflowScenario:
    """Return a workflow with the steps given, or else with its own steps, or else with one run."""
    workflow, setup = read_workflow(workflow_document, size), setup or Setup()
    if steps_document is not None and workflow.file.size:
        steps_document = sizes.expanded(steps_document, workflow.file.size)
    if steps_document is None and workflow.file.steps:
        steps_document = workflow.document.at("steps")
    if steps_document is None:
        return WorkflowScenario(
            workflow, (WorkflowStep("run", workflow.first_input, workflow=workflow),), setup
        )
    reader = _StepReader(workflow)
    steps: list[WorkflowStep] = []
    for index, written in enumerate(validate_as(Steps, steps_document, '"steps"')):
        document = steps_document.at(index)
        step = reader.read(written, document)
        nodes = {name: bool(node.effect) for name, node in step.workflow.nodes.items()}
        steps.append(parse_options(step, written, steps, document, nodes))
    return WorkflowScenario(workflow, tuple(steps), setup)


class _StepReader:
    def __init__(self, workflow: Workflow) -> None:
        self._main = workflow
        self._others: dict[str, Workflow] = {}
        self._started: set[tuple[Workflow, str]] = set()

    def read(self, step: Step, document: Document) -> WorkflowStep:
        verb = _read_verb(step, document)
        workflow = self._workflow(step, document)
        if verb in ("resume", "race", "damage"):
            return WorkflowStep(
                verb, getattr(step, verb), step.thread, workflow=workflow, asynchronous=step.async_
            )
        key = "input" if verb == "stream" else verb
        value: dict[str, Any] | None = getattr(step, key)
        validation.check_values(workflow, workflow.file.state, value or {}, document.at(key))
        if verb in ("run", "stream"):
            if (workflow, step.thread) not in self._started:
                self._started.add((workflow, step.thread))
                value = workflow.first_input | (value or {})
            elif value is None:
                value = workflow.file.input
        return WorkflowStep(
            verb, value, step.thread, step.stream, workflow=workflow, asynchronous=step.async_
        )

    def _workflow(self, step: Step, document: Document) -> Workflow:
        if step.workflow is None:
            return self._main
        if repr(step.workflow) not in self._others:
            self._others[repr(step.workflow)] = read_workflow(document.at("workflow"))
        return self._others[repr(step.workflow)]


def _read_verb(step: Step, document: Document) -> Verb:
    verbs = [verb for verb in _VERBS if verb in step.model_fields_set]
    if len(verbs) != 1:
        raise document.error(f"a step has exactly one of: {', '.join(_VERBS)}.")
    if verbs[0] in ("stream", "edit", "race", "damage") and not getattr(step, verbs[0]):
        raise document.error(f'"{verbs[0]}" needs a value.')
    if step.input is not None and verbs[0] != "stream":
        raise document.error('"input" goes with "stream". A run\'s input is the value of "run".', "input")
    return verbs[0]
