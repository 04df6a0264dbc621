"""Mitigations for a property that an app violates. Those that need no change to its code are tried."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import cast

from verify_claims._apps.effects import SideEffects, asks_again_before_repeat, has_repeat
from verify_claims._apps.steps import AppStep
from verify_claims._durability import verdicts
from verify_claims._durability.catalogue import FILE_STORE, IDEMPOTENT_SINK
from verify_claims._durability.properties.judgement import SYNC_MODE
from verify_claims._durability.tallies import Tally
from verify_claims._durability.verdicts import Evidence
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._results import Mitigation
from verify_claims._scenarios.scenario import Scenario

_DEDUPLICATE = "a destination that drops a repeated call, keyed by the tool's name and arguments"
_STABLE_KEY = "give the tool a key that an earlier node has saved in the state, for its destination to go by"


@dataclass(frozen=True)
class Mitigator:
    scenario: Scenario
    effects: SideEffects
    effect_tools: Sequence[str]
    collect: Callable[[Scenario], Evidence]
    """Decides the claim again, for a changed scenario."""
    kept: Collection[str]
    """The properties that a mitigation must not break."""

    def mitigate(self, violation: Tally) -> Mitigation | None:
        says = violation.mitigation
        if says is None or says == FILE_STORE:  # the scratch checkpointer is on disk already
            return None
        try:
            if says == IDEMPOTENT_SINK:
                return self._try_idempotent_sink(violation)
            return self._try_sync_mode(violation) if says == SYNC_MODE else Mitigation(says=says)
        except (NoVerdict, Unavailable, Unsupported) as why:
            return Mitigation(says=_DEDUPLICATE if says == IDEMPOTENT_SINK else SYNC_MODE, counts=str(why))

    def _try_sync_mode(self, violation: Tally) -> Mitigation | None:
        steps = [replace(cast("AppStep", step), durability="sync") for step in self.scenario.steps]
        if steps == list(self.scenario.steps):
            return None
        evidence = self.collect(replace(self.scenario, steps=steps))
        return verdicts.judge_mitigation(SYNC_MODE, evidence, violation.name, self.kept)[0]

    def _try_idempotent_sink(self, violation: Tally) -> Mitigation:
        if self.scenario.setup.idempotent_sink:
            return Mitigation(says=_STABLE_KEY)
        if self.effects.identical:
            return Mitigation(
                says=_STABLE_KEY, counts=f"a destination keyed by the arguments {would_drop(self.effects)}"
            )
        evidence = self.collect(
            replace(self.scenario, setup=replace(self.scenario.setup, idempotent_sink=True))
        )
        tried, _ = verdicts.judge_mitigation(_DEDUPLICATE, evidence, violation.name, self.kept)
        if tried.cured is False and any(map(has_repeat, evidence.all_runs)):
            counts = f"{tried.counts}. The repeat has other arguments, so {_STABLE_KEY}"
            return tried.model_copy(update={"counts": counts})
        if tried.cured and any(asks_again_before_repeat(run, self.effect_tools) for run in evidence.all_runs):
            doubt = "the model is asked again before the repeat, and a real one may choose other arguments"
            return tried.model_copy(update={"cured": None, "counts": doubt})
        return tried


def would_drop(effects: SideEffects) -> str:
    return f"would drop a call that the graph means to make twice: {effects.identical[0]}"
