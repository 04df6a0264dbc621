"""`behaviour`, asked of a graph that a user wrote: expectations, durability's properties, and sweeps."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from verify_claims._durability import verdicts
from verify_claims._durability.catalogue import KEYED_SINK, RECOVERS
from verify_claims._durability.reading import RACE_REPEATS, check_properties, check_sweep
from verify_claims._durability.sweep import sweep
from verify_claims._durability.tallies import tally, tally_sweep
from verify_claims._files.document import Document
from verify_claims._files.schema import validate_as
from verify_claims._judging import expectation
from verify_claims._judging.equivalence import Side
from verify_claims._judging.expectation import Expectation
from verify_claims._judging.order import Order
from verify_claims._kinds.behaviour import WrittenForGraph
from verify_claims._kinds.question import Question
from verify_claims._own import remarks
from verify_claims._own.comparison import read_comparison
from verify_claims._own.masking import Mask
from verify_claims._own.observing import Run, racing_items
from verify_claims._own.question import OwnGraph
from verify_claims._own.restarting import missed_fault
from verify_claims._own.rules import Comparer, Rules
from verify_claims._own.runs import Runs
from verify_claims._results import Cure, Verdict
from verify_claims._running.job import SECOND_SEED
from verify_claims._wording import counted

if TYPE_CHECKING:
    from verify_claims._running.check import Check

_FOR_A_TOOL = "an idempotency key, by which the tool's destination drops a repeat"


def read_behaviour(document: Document) -> Question:
    written: WrittenForGraph = validate_as(WrittenForGraph, document, '"behaviour"')
    comparison = read_comparison(written, document.path.parent, document)
    expect, turns, where = written.expect or Expectation(), comparison.turns, document.at("expect")
    if expect.only_properties and not (expect.safe or expect.unsafe or written.sweep):
        raise where.error('this expects nothing. Give "expect" an "outcome", "state", "runs" or "safe".')
    if len(expect.steps) > len(turns):
        raise where.error(f"the run has only {counted(len(turns), 'step')}.", "steps", len(turns))
    parts = (expect, *expect.steps)
    counts = any(value is not None for part in parts for value in (part.attempts, part.receipts))
    if counts and not written.effects:
        raise where.error('there is nothing to count. List the tools that have an effect under "effects".')
    lack = None if written.effects else 'List the tools that have an effect under "effects".'
    check_properties(expect, turns, where, sweep=written.sweep, no_effects=lack)
    if written.sweep:
        check_sweep(written.repeat, turns, document)
    if written.sweep or expect.safe or expect.unsafe or any(part.pending is not None for part in parts):
        comparison = replace(comparison, apart=True)
    repeat = written.repeat or (RACE_REPEATS if any(turn.verb == "race" for turn in turns) else 1)
    return OwnBehaviour(comparison, expect, written.sweep, repeat)


class _Order(Order):
    """Learnt from ordinary runs, since no workflow says what is generated and what runs at once."""

    def __init__(self, rules: Rules, usual: list[Run]) -> None:
        start = min(entry["at"] for entry in usual[0].journal if "at" in entry)
        self._mask = Mask([run.shown for run in usual], start, time.time())
        self._comparer = Comparer(rules, racing_items([run.masked(self._mask) for run in usual]))
        self.concurrent = any(run.beats for run in usual)
        self.unordered = set()

    def same(self, key: str, one: Any, other: Any) -> bool:
        return self._comparer.same(("state", key), self._mask(one), self._mask(other))


@dataclass(eq=False)
class OwnBehaviour(OwnGraph):
    expect: Expectation
    sweep: bool
    repeat: int
    compares = False

    def wording(self) -> str:
        return f"{' and '.join(self.graphs)} behaves as expected"

    def answer(self, check: "Check") -> Verdict:
        runs, target = Runs(self.comparison, check), check.item.target
        usual = [runs.undisturbed(target) for _ in range(2)]
        order = _Order(self.comparison.rules, usual)
        if usual[0].got_nowhere and self.expect.outcome not in ("failed", "rejected"):
            return runs.nowhere(usual[0])
        if self.comparison.apart:
            verdict = self._apart(runs, check, order, usual[0])
        else:
            side = Side(
                target.name, [run.observed for run in (*usual, runs.undisturbed(target, SECOND_SEED))]
            )
            verdict = expectation.judge(self.expect, side, order)
        assert verdict.observed is not None
        performer = runs.performer(target)
        facts = {
            "observed": verdict.observed.model_copy(update={"own_graph": performer.app.reference}),
            "caveats": list(remarks.caveats(usual[0], performer)),
            "network_attempts": max(verdict.network_attempts, len(usual[0].events("refused"))),
        }
        if lacks := usual[0].lacks:
            facts |= {"status": "refuted", "findings": [remarks.unrecorded(lacks[0])], "summary": lacks[0]}
        return verdict.model_copy(update=facts)

    def _apart(self, runs: Runs, check: "Check", order: Order, usual: Run) -> Verdict:
        restarts, expect = runs.restarts(check.item.target, self.comparison.turns), self.expect
        stage, turns, names = restarts.stage, restarts.turns, dict.fromkeys([*expect.safe, *expect.unsafe])
        finished = Counter(event["node"] for event in usual.events("returned"))
        repeatable = {node for node, count in finished.items() if count > 1}
        if self.sweep:
            swept = sweep(stage, turns, order)
            tallies = [tally_sweep(name, swept, repeatable) for name in {RECOVERS: None} | names]
            evidence = verdicts.Evidence(expect, order, [swept.undisturbed], tallies, swept)
        else:
            histories = [stage.perform(turns) for _ in range(max(self.repeat, 2 - expect.only_properties))]
            if missed := missed_fault(turns, histories[0].steps):
                return Verdict(status="inconclusive", summary=missed, observed=histories[0].observation)
            if any(expectation.misses(expect, history.observation, order) for history in histories):
                histories.append(stage.perform(turns, SECOND_SEED))
            tallies = [tally(name, histories, repeatable) for name in names]
            evidence = verdicts.Evidence(expect, order, histories, tallies)
        cures = {
            one.name: Cure(says=_FOR_A_TOOL if one.cure == KEYED_SINK else one.cure)
            for one in tallies
            if one.safe is False and one.cure
        }
        verdict, _ = verdicts.judge(evidence, cures, verdicts.standing(evidence, None, None))
        refused = sum(len(history.refused) for history in evidence.everything)
        return verdict.model_copy(update={"network_attempts": refused})
