"""Reading a `behaviour` claim whose steps each have a process."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from verify_claims._adapters import registry
from verify_claims._durability.catalogue import PROPERTIES, RECOVERS
from verify_claims._durability.question import Durable, Remedy
from verify_claims._errors import suggest
from verify_claims._files.document import Document
from verify_claims._judging.expectation import Expectation
from verify_claims._kinds.behaviour import check_expectation
from verify_claims._kinds.scenarios import setup_of
from verify_claims._workflows.reading import read_scenario
from verify_claims._workflows.scenario import Action, Scenario

if TYPE_CHECKING:
    from verify_claims._kinds.behaviour import WrittenCure, WrittenForWorkflow

RACE_REPEATS = 10
_PARTS = ("workflow", "steps", "expect")


def read_durable(written: "WrittenForWorkflow", scenario: Scenario, document: Document) -> Durable:
    expect = written.expect or Expectation()
    _check(expect, scenario, document.at("expect"))
    if written.sweep:
        check_sweep(written.repeat, scenario.actions, document)
    for name, documented in written.documented.items():
        # Another adapter's name may be meant, so only a near miss is refused.
        if name not in registry.bundled() and "Did you mean" in (hint := suggest(name, registry.bundled())):
            raise document.error(f'unknown adapter "{name}".{hint}', "documented", name)
        if documented.expect:
            where = document.at("documented", name, "expect")
            if documented.expect.safe or documented.expect.unsafe:
                raise where.error("give the outcome or the counts here. Properties belong to the claim.")
            check_expectation(documented.expect, scenario, where)
    races = any(action.verb == "race" for action in scenario.actions)
    repeat = written.repeat or (RACE_REPEATS if races else 1)
    question = Durable(scenario, expect, repeat, written.documented, control=written.control is not None)
    return replace(question, remedies=tuple(_remedies(written, question, document)))


def _check(expect: Expectation, scenario: Scenario, where: Document) -> None:
    lack = None if any(node.effect for node in scenario.nodes) else 'Give a node an "effect".'
    check_properties(expect, scenario.actions, where, sweep=scenario.setup.sweep, no_effects=lack)


def check_properties(
    expect: Expectation, actions: Sequence[Action], where: Document, *, sweep: bool, no_effects: str | None
) -> None:
    """`no_effects` is the advice, where nothing writes to the sink."""
    verbs = {action.verb for action in actions} | ({"retry"} if sweep else set())
    known = [*PROPERTIES, RECOVERS]
    for key, names in (("safe", expect.safe), ("unsafe", expect.unsafe)):
        for index, name in enumerate(names):
            problem = None
            if name not in known:
                problem = f'unknown property "{name}".{suggest(name, known)}'
            elif key == "unsafe" and name in expect.safe:
                problem = f'"{name}" is under "safe" too. Keep one of the two.'
            elif name == RECOVERS:
                problem = None if sweep else f'"{name}" needs "sweep: true".'
            elif (needs := PROPERTIES[name].verbs) and not verbs & set(needs):
                steps = " or ".join("resume with from" if verb == "rewind" else verb for verb in needs)
                problem = f'"{name}" would test nothing. Add a step: {steps}.'
            elif PROPERTIES[name].reads_sink and no_effects:
                problem = f'"{name}" would test nothing. {no_effects}'
            if problem:
                raise where.error(problem, key, index)


def check_sweep(repeat: int | None, actions: Sequence[Action], document: Document) -> None:
    if repeat:
        raise document.error('a sweep visits each point once. Remove "repeat".', "repeat")
    for number, action in enumerate(actions, 1):
        if action.fault or action.verb in ("race", "damage", "retry", "rewind"):
            message = f"a sweep starts from an undisturbed run, so step {number} ({action}) cannot be in it."
            raise document.error(message, "sweep")


def _remedies(written: "WrittenForWorkflow", question: Durable, document: Document) -> Iterator[Remedy]:
    cure, where = written.cure, document.at("cure")
    while cure is not None:
        changed = cure.model_fields_set - {"says", "else_"}
        places = {key: (where if key in changed else document).at(key) for key in _PARTS}
        yield Remedy(cure.says, _cured(written, cure, question, places) if changed else None)
        cure, where = cure.else_, where.at("else")


def _cured(
    written: "WrittenForWorkflow", cure: "WrittenCure", question: Durable, places: Mapping[str, Document]
) -> Durable:
    """The claim with the cure's changes. `places` has each part's, in the cure or in the claim."""
    changed = cure.model_fields_set & {"steps", "durability", "sink"}
    merged = written.model_copy(update={key: getattr(cure, key) for key in changed})
    setup = replace(setup_of(merged), store=question.scenario.store, sweep=written.sweep, guard=cure.guard)
    scenario = read_scenario(places["workflow"], None if merged.steps is None else places["steps"], setup)
    expect = cure.expect or Expectation(safe=[*question.expect.safe, *question.expect.unsafe])
    if cure.expect:
        check_expectation(expect, scenario, places["expect"])
    _check(expect, scenario, places["expect"])
    if written.sweep:
        check_sweep(None, scenario.actions, places["steps"])
    return replace(question, scenario=scenario, expect=expect, documented={})
