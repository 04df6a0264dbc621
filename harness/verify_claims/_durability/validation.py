"""Check that a claim's steps can test the properties that it names, and can be swept."""

from collections.abc import Sequence

from verify_claims._durability.catalogue import PROPERTIES, RECOVERS
from verify_claims._errors import suggest
from verify_claims._files.document import Document
from verify_claims._judging.expectation import Expectation
from verify_claims._scenarios.step import Step

RACE_REPEATS = 10
# A kill may race with the framework's checkpoint writer, so one safe run does not show that it is fixed.
REPEATS_AFTER_KILL = 3


def check_properties(
    expect: Expectation, steps: Sequence[Step], where: Document, *, sweep: bool, no_effects: str | None
) -> None:
    """Check the property names. `no_effects` is the advice to give if nothing writes to the sink."""
    verbs = {step.verb for step in steps} | ({"retry"} if sweep else set())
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
                wanted = " or ".join("resume with from" if verb == "rewind" else verb for verb in needs)
                problem = f'"{name}" would test nothing. Add a step: {wanted}.'
            elif PROPERTIES[name].reads_sink and no_effects:
                problem = f'"{name}" would test nothing. {no_effects}'
            if problem:
                raise where.error(problem, key, index)


def check_sweep(repeat: int | None, steps: Sequence[Step], document: Document) -> None:
    if repeat:
        raise document.error('a sweep visits each point once. Remove "repeat".', "repeat")
    for number, step in enumerate(steps, 1):
        if step.fault or step.verb in ("race", "damage", "retry", "rewind"):
            message = f"a sweep starts from a run without faults, so step {number} ({step}) cannot be in it."
            raise document.error(message, "sweep")
