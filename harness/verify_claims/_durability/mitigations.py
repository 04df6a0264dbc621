"""The usual mitigation for a violated property, for a workflow claim that names none."""

from dataclasses import replace

from verify_claims._durability import catalogue
from verify_claims._durability.properties.judgement import SYNC_MODE
from verify_claims._durability.tallies import Tally
from verify_claims._workflows.scenario import WorkflowScenario

_ACROSS_RELEASES = "finish paused threads on the release that paused them"


def usual_mitigation(
    violation: Tally, scenario: WorkflowScenario
) -> tuple[str, WorkflowScenario | None] | None:
    """Return the mitigation in words, and the scenario that demonstrates it, if one can."""
    setup = replace(scenario.setup, store=scenario.store)
    changed = {
        catalogue.IDEMPOTENT_SINK: replace(setup, idempotent_sink=True),
        catalogue.FILE_STORE: replace(setup, store="file"),
        SYNC_MODE: replace(setup, durability="sync"),
        catalogue.LOOK_FIRST: replace(setup, guard="check"),
        catalogue.ONE_AT_A_TIME: replace(setup, guard="lock"),
    }
    if violation.cure is None:
        return None
    if violation.cure not in changed:
        return violation.cure, None
    if changed[violation.cure] != setup:
        return violation.cure, replace(scenario, setup=changed[violation.cure])
    if violation.cure == catalogue.FILE_STORE and any(step.target for step in scenario.steps):
        return _ACROSS_RELEASES, None
    return None  # the claim has it already
