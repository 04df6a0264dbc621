"""One target's result for an `equivalent` claim about an app: from its input, its scenarios and a search."""

import contextlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from verify_claims._apps.app_run import AppRun
from verify_claims._apps.comparison import Comparison
from verify_claims._apps.model import Scripted
from verify_claims._apps.search_options import SearchOptions
from verify_claims._apps.steps import written_steps
from verify_claims._checks.check import Check
from verify_claims._errors import Inconclusive, NoVerdict
from verify_claims._kinds.app_equivalent_check import AppEquivalentCheck, later_release, rules_for
from verify_claims._kinds.app_reproducer import add_reproducers
from verify_claims._kinds.app_runs import AppRuns
from verify_claims._models.chat import Reply, Request, Unanswered
from verify_claims._models.recording import Recording
from verify_claims._results import Finding, Observation, Search, Story, Verdict
from verify_claims._search.case import Case
from verify_claims._search.findings import caveats_of, doubts_of, findings_of
from verify_claims._search.loop import Loop, Stop
from verify_claims._search.survey import Survey
from verify_claims._search.tally import Tally
from verify_claims._search.trial import Pair
from verify_claims._search.verdict import verdict_of
from verify_claims._wording import counted

_PROGRESS_SECONDS = 10
_INPUT_ONLY = "This verdict covers only the given input. No other scenarios were searched for."


class AppSearchCheck:
    def __init__(self, comparison: Comparison, search: SearchOptions, check: Check) -> None:
        self._search = search
        self._comparison, self._check, self._session = comparison, check, check.session
        self._runs, self._target = AppRuns(comparison, check), check.item.target
        self._targets = list(dict.fromkeys([check.item.peers[0], self._target]))
        self._is_confined = not (comparison.terms.allow or self._session.sandbox.problem)
        self._started = self._reported = time.monotonic()

    def verdict(self) -> Verdict:
        comparison, models = self._comparison, self._session.models
        if not (self._search.is_on or self._search.scenarios):
            return self._of_input()
        if not (self._is_confined or self._search.is_asked or self._search.scenarios):
            raise NoVerdict(
                "with --allow or --no-sandbox, generated data could reach something real, so nothing is "
                "searched unless you ask. Give --input FILE, or --search."
            )
        # Faults, recordings and live models need runs of their own. A plain input is the first scenario.
        has_model = any(models.choice(one.name).provider != "fake" for one in self._targets)
        is_replayed = (
            comparison.recording or comparison.terms.recorded is not None or comparison.record or has_model
        )
        if is_replayed and not comparison.has_input:
            raise NoVerdict("a recording or a live model answers one conversation. Give its --input FILE.")
        own_runs = comparison.has_input and bool(comparison.process_per_step or is_replayed)
        given = AppEquivalentCheck(comparison, self._check).verdict() if own_runs else None
        rules = rules_for(comparison, self._runs.app(self._target))
        with self._reference_may_fail():
            apps = [self._runs.app(one) for one in self._targets]
        pair = Pair(
            apps,
            replace(comparison, rules=rules),
            self._scripted(given),
            runs_tools=self._is_confined or comparison.terms.run_tools,
        )
        described = self._describe(pair)
        if not all(run.events("structure") for run in described):
            return given or self._without_search(described)
        if len(self._targets) < len(self._check.item.peers) and self._target == self._targets[0]:
            return given or self._labelled(
                Verdict(status="holds", summary="it loads"), described[-1].observed
            )
        tally = Tally(pair, Survey(pair.apps, described), self._search.waived)
        cases = [Case(scenario, is_given=True) for scenario in self._search.scenarios]
        if comparison.has_input and not comparison.process_per_step:
            cases.insert(0, Case({"steps": written_steps(comparison.steps)}, is_given=not own_runs))
        shard, processes = self._session.plan.shard, self._session.processes
        part = (shard.index, shard.count) if shard else (1, 1)
        loop = Loop(tally, self._search, part, lambda: processes.closed, self._show_progress)
        return self._conclude(tally, loop.run(cases, self._session.options.jobs), given, described[-1])

    def _describe(self, pair: Pair) -> list[AppRun]:
        with ThreadPoolExecutor(len(pair.apps)) as pool:
            *others, ours = [pool.submit(pair.describe, side) for side in range(len(pair.apps))]
        own = ours.result()
        with self._reference_may_fail():
            return [*(other.result() for other in others), own]

    @contextlib.contextmanager
    def _reference_may_fail(self) -> Iterator[None]:
        """Keep the reference's error from being reported as the target's."""
        try:
            yield
        except NoVerdict as why:
            raise Inconclusive(f"the reference {self._targets[0].name} has no verdict: {why}") from why

    def _of_input(self) -> Verdict:
        verdict = AppEquivalentCheck(self._comparison, self._check).verdict()
        if verdict.status != "holds" or len(self._targets) == 1:
            return verdict
        return verdict.model_copy(update={"caveats": [_INPUT_ONLY, *verdict.caveats]})

    def _without_search(self, described: list[AppRun]) -> Verdict:
        """Judge sides of which one does not load, or has an adapter that cannot describe a graph."""
        if self._comparison.has_input or any(run.observed.outcome == "rejected" for run in described):
            return self._of_input()
        raise NoVerdict("this framework's adapter cannot describe a graph for a search. Give --input FILE.")

    def _scripted(self, given: Verdict | None) -> Scripted | None:
        """Return the user's own replies, which the search starts from wherever they apply."""
        if self._comparison.script:
            return self._comparison.script.find
        if given is None:
            return None
        recording = Recording(runs=[self._runs.recording(self._target)])

        def recorded(request: Request) -> Reply | None:
            with contextlib.suppress(Unanswered):
                return recording.player()(request)
            return None

        return recorded

    def _show_progress(self, tally: Tally) -> None:
        if time.monotonic() - self._reported < _PROGRESS_SECONDS:
            return
        self._reported, nodes = time.monotonic(), tally.reach.coverage().nodes
        reached = [f"{sum(node.reached for node in nodes)} of {counted(len(nodes), 'node')}"] * bool(nodes)
        counts = [counted(tally.compared, "scenario"), *reached, counted(len(tally.found), "difference")]
        self._session.progress(f"Searching {self._check.item.claim.id}: {', '.join(counts)}")

    def _conclude(self, tally: Tally, stopped: Stop, given: Verdict | None, described: AppRun) -> Verdict:
        """`given` is the verdict on an input that had runs of its own."""
        apps, blanked = tally.pair.apps, self._comparison.terms.variables.blanked
        later = 0 if later_release(apps[0], apps[-1]) is apps[0] else -1
        found = [*given.findings] if given else []
        found += [one for one in findings_of(tally) if all(one.message != known.message for known in found)]
        found += tally.remarks.warnings(described, later)
        by_message = {one.message: one for one in reversed(found) if one.severity == "warning"}
        findings = [_with_blanked_story(one, blanked) for one in found if one.severity == "error"]
        kept = [*tally.kept, *(one.trial.played for one in tally.found.values())]
        search = Search(
            seed=self._search.seed if self._search.is_on else None,
            stopped=stopped,
            seconds=round(time.monotonic() - self._started, 1),
            kept=blanked(list({case.text: case.data for case in kept}.values())),
            left_out=dict(tally.left_out),
            doubts=[
                *doubts_of(tally),
                *([given.summary] if given and given.status == "inconclusive" else ()),
            ],
        )
        coverage = tally.reach.coverage(with_sources=True)
        sources = [one.model_copy(update={"text": blanked(one.text)}) for one in coverage.sources]
        coverage = coverage.model_copy(update={"sources": sources})
        verdict = verdict_of(tally.compared, coverage, search, [*findings, *reversed(by_message.values())])
        observed = (given and given.observed) or tally.shown_run or described.observed
        ignored = list(dict.fromkeys([*observed.ignored, *tally.remarks.ignored]))
        caveats = [*caveats_of(tally), *(given.caveats if given else ()), *tally.remarks.caveats(described)]
        verdict = verdict.model_copy(update={"caveats": list(dict.fromkeys(caveats))})
        verdict = add_reproducers(verdict, self._comparison, self._check)
        return self._labelled(verdict, observed.model_copy(update={"ignored": ignored}))

    def _labelled(self, verdict: Verdict, observed: Observation) -> Verdict:
        observed = observed.model_copy(update={"own_graph": self._runs.app(self._target).app.reference})
        return verdict.model_copy(update={"observed": observed, "reference": self._targets[0].name})


def _with_blanked_story(finding: Finding, blanked: Callable[[Any], Any]) -> Finding:
    if finding.story is None:
        return finding
    return finding.model_copy(update={"story": Story.model_validate(blanked(finding.story.model_dump()))})
