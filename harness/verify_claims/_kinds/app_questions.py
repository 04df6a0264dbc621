"""Parse the claims about an app: `equivalent`, and `behaviour`, which adds expectations and sweeps."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from verify_claims._apps.claim_schema import WrittenComparison, WrittenForGraph
from verify_claims._apps.comparison import Comparison, read_comparison
from verify_claims._apps.search_options import SearchOptions, read_search
from verify_claims._apps.served import served_by
from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._durability.lineup import named_targets
from verify_claims._durability.validation import RACE_REPEATS, check_properties, check_sweep
from verify_claims._files.document import Document
from verify_claims._files.schema import validate_as
from verify_claims._judging.expectation import Expectation
from verify_claims._kinds.app_verdicts import explained
from verify_claims._kinds.one_sided import judge_one_sided, project_without_graph
from verify_claims._results import Verdict
from verify_claims._targets.target import Target
from verify_claims._wording import counted
from verify_claims_worker.protocol import OPERATIONS


def read_equivalent(document: Document) -> Question:
    written = validate_as(WrittenComparison, document, '"equivalent"')
    return AppEquivalent(
        read_comparison(written, document.path.parent, document), read_search(written, document)
    )


@dataclass(eq=False)
class AppEquivalent(Question):
    comparison: Comparison
    search: SearchOptions
    compares = True

    def __post_init__(self) -> None:
        self.searches = self.search.is_on

    @property
    def graphs(self) -> list[str]:
        return list(dict.fromkeys(given.reference for given in self.comparison.locations.values()))

    def answer(self, check: Check) -> Verdict:
        from verify_claims._kinds.app_search_check import AppSearchCheck

        if verdict := judge_one_sided(self.comparison, check.item):
            return verdict
        decide = AppSearchCheck(self.comparison, self.search, check).verdict
        return explained(decide, self.comparison, check.item.target)

    def adapted(self, target: Target) -> Target:
        if self.comparison.lacks_graph(target):
            project = project_without_graph(self.comparison, target)
        else:
            project = self.comparison.app(target).project
        adapter = target.adapter or (served_by(project.folder) if project and target.locked else None)
        return replace(target, project=project, adapter=adapter)

    def other_targets(self, target: Target, lineup: Mapping[str, Target]) -> dict[str, Target | None]:
        return named_targets(self.comparison.steps, target, lineup)

    def wording(self) -> str:
        return (
            f"{' and '.join(self.graphs)} {'does' if len(self.graphs) == 1 else 'do'} the same on each target"
        )

    def reads(self) -> list[Path]:
        return self.comparison.reads()

    def modules(self) -> list[str]:
        return [OPERATIONS["own"]]

    def features(self) -> list[str]:
        used = [feature for step in self.comparison.steps for feature in step.features]
        return ["own-graph", *used, *["file-store"] * self.comparison.process_per_step]


def read_behaviour(document: Document) -> Question:
    written: WrittenForGraph = validate_as(WrittenForGraph, document, '"behaviour"')
    comparison = read_comparison(written, document.path.parent, document)
    if written.answers:
        from verify_claims._kinds.app_answered import read_answered

        return read_answered(written, comparison, document)
    if written.unsupported:
        raise document.error(
            '"unsupported" needs "answers". Name the claim\'s "target" instead.', "unsupported"
        )
    expect, steps, where = written.expect or Expectation(), comparison.steps, document.at("expect")
    if expect.only_properties and not (expect.safe or expect.unsafe or written.sweep):
        raise where.error('this expects nothing. Give "expect" an "outcome", "state", "runs" or "safe".')
    if len(expect.steps) > len(steps):
        raise where.error(f"the run has only {counted(len(steps), 'step')}.", "steps", len(steps))
    parts = (expect, *expect.steps)
    counts = any(value is not None for part in parts for value in (part.attempts, part.receipts))
    if counts and not written.effects:
        raise where.error('there is nothing to count. List the tools that have an effect under "effects".')
    lack = None if written.effects else 'List the tools that have an effect under "effects".'
    check_properties(expect, steps, where, sweep=written.sweep, no_effects=lack)
    if written.sweep:
        check_sweep(written.repeat, steps, document)
    if written.sweep or expect.safe or expect.unsafe or any(part.pending is not None for part in parts):
        comparison = replace(comparison, process_per_step=True)
    if written.sweep:  # it recovers from each kill
        comparison = replace(comparison, file_store=True)
    repeat = written.repeat or (RACE_REPEATS if any(step.verb == "race" for step in steps) else 1)
    return AppBehaviour(comparison, SearchOptions(), expect, written.sweep, repeat)


@dataclass(eq=False)
class AppBehaviour(AppEquivalent):
    expect: Expectation
    sweep: bool
    repeat: int
    compares = False

    def wording(self) -> str:
        return f"{' and '.join(self.graphs)} behaves as expected"

    def answer(self, check: Check) -> Verdict:
        from verify_claims._kinds.app_behaviour_check import AppBehaviourCheck

        start = partial(AppBehaviourCheck, self.comparison, check, self.expect, self.repeat, sweep=self.sweep)
        return explained(lambda: start().verdict(), self.comparison, check.item.target)
