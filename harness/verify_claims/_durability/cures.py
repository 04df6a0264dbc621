"""What cures a breach of a property, where the claim names no cure of its own."""

from dataclasses import replace

from verify_claims._durability import catalogue
from verify_claims._durability.properties.judgement import SYNC_MODE
from verify_claims._durability.tallies import Tally
from verify_claims._workflows.scenario import Scenario

_ACROSS_RELEASES = "finish paused threads on the release that paused them"


def usual_cure(breach: Tally, scenario: Scenario) -> tuple[str, Scenario | None] | None:
    """The property's own cure in words, and the scenario that shows it, if one can."""
    setup = replace(scenario.setup, store=scenario.store)
    changed = {
        catalogue.KEYED_SINK: replace(setup, keyed=True),
        catalogue.FILE_STORE: replace(setup, store="file"),
        SYNC_MODE: replace(setup, durability="sync"),
        catalogue.LOOK_FIRST: replace(setup, guard="check"),
        catalogue.ONE_AT_A_TIME: replace(setup, guard="lock"),
    }
    if breach.cure is None:
        return None
    if breach.cure not in changed:
        return breach.cure, None
    if changed[breach.cure] != setup:
        return breach.cure, replace(scenario, setup=changed[breach.cure])
    if breach.cure == catalogue.FILE_STORE and any(action.target for action in scenario.actions):
        return _ACROSS_RELEASES, None
    return None  # the claim has it already
