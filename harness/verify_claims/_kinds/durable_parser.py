"""Parse a `behaviour` claim whose steps each have a process."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from verify_claims._adapters import registry
from verify_claims._durability.validation import RACE_REPEATS, check_properties, check_sweep
from verify_claims._errors import suggest
from verify_claims._files.document import Document
from verify_claims._judging.expectation import Expectation
from verify_claims._kinds.behaviour import WrittenForWorkflow, WrittenMitigation, check_expectation
from verify_claims._kinds.durable import Durable, MitigationPlan
from verify_claims._kinds.scenarios import setup_of
from verify_claims._workflows.parser import read_scenario
from verify_claims._workflows.scenario import WorkflowScenario

_PARTS = ("workflow", "steps", "expect")


def read_durable(written: WrittenForWorkflow, scenario: WorkflowScenario, document: Document) -> Durable:
    expect = written.expect or Expectation()
    _check(expect, scenario, document.at("expect"))
    if written.sweep:
        check_sweep(written.repeat, scenario.steps, document)
    for name, documented in written.documented.items():
        # Another adapter's name may be meant, so only a near miss is refused.
        if name not in registry.bundled() and "Did you mean" in (hint := suggest(name, registry.bundled())):
            raise document.error(f'unknown adapter "{name}".{hint}', "documented", name)
        if documented.expect:
            where = document.at("documented", name, "expect")
            if documented.expect.safe or documented.expect.unsafe:
                raise where.error("give the outcome or the counts here. Properties belong to the claim.")
            check_expectation(documented.expect, scenario, where)
    races = any(step.verb == "race" for step in scenario.steps)
    repeat = written.repeat or (RACE_REPEATS if races else 1)
    question = Durable(scenario, expect, repeat, written.documented, control=written.control is not None)
    return replace(question, mitigations=tuple(_read_mitigations(written, question, document)))


def _check(expect: Expectation, scenario: WorkflowScenario, where: Document) -> None:
    lack = None if any(node.effect for node in scenario.nodes) else 'Give a node an "effect".'
    check_properties(expect, scenario.steps, where, sweep=scenario.setup.sweep, no_effects=lack)


def _read_mitigations(
    written: WrittenForWorkflow, question: Durable, document: Document
) -> Iterator[MitigationPlan]:
    change, where = written.cure, document.at("cure")
    while change is not None:
        changed = change.model_fields_set - {"says", "else_"}
        places = {key: (where if key in changed else document).at(key) for key in _PARTS}
        shown_by = _apply_mitigation(written, change, question, places) if changed else None
        yield MitigationPlan(change.says, shown_by)
        change, where = change.else_, where.at("else")


def _apply_mitigation(
    written: WrittenForWorkflow, change: WrittenMitigation, question: Durable, places: Mapping[str, Document]
) -> Durable:
    """Return the claim with the mitigation's changes. `places` says where each part is written."""
    changed = change.model_fields_set & {"steps", "durability", "sink"}
    merged = written.model_copy(update={key: getattr(change, key) for key in changed})
    setup = replace(setup_of(merged), store=question.scenario.store, sweep=written.sweep, guard=change.guard)
    scenario = read_scenario(places["workflow"], None if merged.steps is None else places["steps"], setup)
    scenario = replace(scenario, idiom=change.idiom) if change.idiom else scenario
    expect = change.expect or Expectation(safe=[*question.expect.safe, *question.expect.unsafe])
    if change.expect:
        check_expectation(expect, scenario, places["expect"])
    _check(expect, scenario, places["expect"])
    if written.sweep:
        check_sweep(None, scenario.steps, places["steps"])
    return replace(question, scenario=scenario, expect=expect, documented={})
