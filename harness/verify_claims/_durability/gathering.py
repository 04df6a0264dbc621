"""Taking a claim's steps as often as its expectations need."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify_claims._durability.catalogue import RECOVERS
from verify_claims._durability.performing import Stage
from verify_claims._durability.properties.judgement import Repeatable
from verify_claims._durability.sweep import sweep
from verify_claims._durability.tallies import tally, tally_sweep
from verify_claims._durability.verdicts import Evidence
from verify_claims._judging.expectation import Expectation, misses
from verify_claims._judging.order import Order
from verify_claims._running.job import SECOND_SEED
from verify_claims._workflows.scenario import Action


@dataclass(frozen=True)
class Gatherer:
    stage: Stage
    actions: Sequence[Action]
    order: Order
    repeatable: Repeatable

    def swept(self, expect: Expectation) -> Evidence:
        swept = sweep(self.stage, self.actions, self.order)
        names = dict.fromkeys([RECOVERS, *expect.safe, *expect.unsafe])
        tallies = [tally_sweep(name, swept, self.repeatable) for name in names]
        return Evidence(expect, self.order, [swept.undisturbed], tallies, swept)

    def repeated(self, expect: Expectation, repeat: int, agreeing: int = 2) -> Evidence:
        """Exact expectations are judged as in any claim: `agreeing` runs, and more for a miss."""
        count = max(repeat, 1 if expect.only_properties else agreeing)
        runs = [self.stage.perform(self.actions) for _ in range(count)]
        if any(misses(expect, run.observation, self.order) for run in runs):
            runs += [self.stage.perform(self.actions, SECOND_SEED) for _ in range(self.order.confirmations)]
        names = dict.fromkeys([*expect.safe, *expect.unsafe])
        return Evidence(expect, self.order, runs, [tally(name, runs, self.repeatable) for name in names])
