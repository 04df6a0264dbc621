"""Collect the evidence for a claim about safety: repeated runs, or a sweep."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify_claims._durability.catalogue import RECOVERS
from verify_claims._durability.properties.judgement import Repeatable
from verify_claims._durability.sweep import sweep
from verify_claims._durability.tallies import tally, tally_sweep
from verify_claims._durability.verdicts import Evidence
from verify_claims._engine.decision import Repeats, Series, decide
from verify_claims._engine.run import Run
from verify_claims._engine.subject import Subject
from verify_claims._judging.expectation import Expectation, find_unmet
from verify_claims._judging.order import Order
from verify_claims._scenarios.scenario import Scenario


@dataclass(frozen=True)
class Safe:
    """The oracle for safety properties, and for the exact expectations that stand beside them."""

    expect: Expectation
    order: Order
    repeatable: Repeatable

    def judge(self, sides: Sequence[Sequence[Run]]) -> Evidence:
        runs, names = list(sides[0]), dict.fromkeys([*self.expect.safe, *self.expect.unsafe])
        return Evidence(self.expect, self.order, runs, [tally(name, runs, self.repeatable) for name in names])

    def needs_confirmation(self, judgement: Evidence) -> bool:
        return any(find_unmet(self.expect, run.observed, self.order) for run in judgement.runs)


def collect_evidence(
    oracle: Safe, subject: Subject, scenario: Scenario, repeat: int, agreeing: int = 2
) -> Evidence:
    """Sweep the scenario, or run it `repeat` times. Exact expectations need at least `agreeing` runs."""
    expect, order = oracle.expect, oracle.order
    if not scenario.setup.sweep:
        count = max(repeat, 1 if expect.only_properties else agreeing)
        return decide(oracle, [Series(subject, scenario)], Repeats(count, order.confirmations))
    swept, names = sweep(subject, scenario, order), dict.fromkeys([RECOVERS, *expect.safe, *expect.unsafe])
    tallies = [tally_sweep(name, swept, oracle.repeatable) for name in names]
    return Evidence(expect, order, [swept.normal], tallies, swept)
