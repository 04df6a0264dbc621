"""One scenario on both sides: what the runs reached, and whether they differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from verify_claims._apps import doubts
from verify_claims._apps.app_run import AppRun
from verify_claims._apps.comparison import Comparison
from verify_claims._apps.deployed import DeployedSubject
from verify_claims._apps.examples import Schema
from verify_claims._apps.model import Scripted
from verify_claims._apps.oracle import AppJudgement, SameAppBehaviour
from verify_claims._apps.persistence import with_persistence
from verify_claims._apps.steering import Steering
from verify_claims._apps.steps import scenario_steps, written_steps
from verify_claims._apps.subject import AppSubject, InstalledApp
from verify_claims._apps.usage import Usage
from verify_claims._engine.decision import Repeats, Series, decide
from verify_claims._engine.subject import ProcessSetup
from verify_claims._errors import NoVerdict
from verify_claims._results import Finding
from verify_claims._results import Step as StepResult
from verify_claims._running.job import FIRST_SEED
from verify_claims._scenarios.scenario import Scenario, Setup
from verify_claims._search.case import DEPLOY, LITERAL, Case, Slot, Topic, topic_of
from verify_claims._search.player import Player
from verify_claims._search.values import Plain, is_untyped
from verify_claims_worker.protocol import Message

Shapes = Mapping[Topic, Schema]
"""The schema of each value, as declared or as learnt so far. It is replaced, and never changed in place."""

_MOST_ANSWERS = 5
"""How many pauses in a row get a generated answer."""
_MOST_FRESH_TRIES = 1
"""How often slow runs with an import of their own may show that an app really varies."""
_SECONDS = 20
"""Generated data can make a loop endless, and the search should not wait long for that."""


@dataclass(eq=False)
class Trial:
    case: Case
    """With the answers that were chosen and used. `played` has the generated ones too."""
    played: Case
    slots: list[Slot] = field(default_factory=list)
    runs: list[AppRun] = field(default_factory=list)
    """Each side's first run."""
    judgement: AppJudgement | None = None
    problem: str | None = None
    """Why the scenario could not be compared."""
    is_one_sided: bool = False
    """Whether only one side has the problem, which may then be the very difference."""
    sides: Sequence[Series[AppSubject]] = ()
    player: Player | None = None
    is_given: bool = False
    is_input: bool = False
    """Whether the scenario is the claim's `input`."""

    @property
    def varies(self) -> bool:
        return self.judgement is not None and self.judgement.verdict.status == "inconclusive"

    @property
    def finding(self) -> Finding | None:
        if self.judgement and self.judgement.verdict.status == "refuted":
            return self.judgement.verdict.findings[0]
        return None

    @property
    def work(self) -> int:
        """Return a measure of the scenario's cost that is the same on every machine."""
        steps = self.runs[0].results if self.runs else []
        return 3 + sum(len(step.entries) + 3 * len(step.calls) for step in steps) + 100 * (not self.runs)


class _FirstLook(SameAppBehaviour):
    """One run of a side cannot show which ids are generated, so any doubt calls for a second."""

    def needs_confirmation(self, judgement: AppJudgement) -> bool:
        return judgement.verdict.status != "holds"


class Pair:
    """The reference and the target of a search. With one app, the search compares the app with itself."""

    def __init__(
        self,
        apps: Sequence[InstalledApp],
        comparison: Comparison,
        scripted: Scripted | None,
        *,
        runs_tools: bool,
    ) -> None:
        self.apps, self._comparison = apps, comparison
        self._scripted, self._runs_tools = scripted, runs_tools
        self._fresh_tries = 0
        self._frameworks = [app.adapter.name for app in apps]

    def describe(self, side: int) -> AppRun:
        """Load one side's graph, and take no step."""
        case = Case({"steps": [{"run": {}}]})
        return AppRun.of(
            self._series(case, self._player(case, {}), {"describe": "only", "seconds": None})[side].first
        )

    def learn(self, marked: Case, shapes: Shapes, keys: list[str]) -> list[Message]:
        """Return how each side's code uses the marked values. `keys` are all that the source reads."""
        uses = []
        for series in self._series(marked, self._player(marked, shapes), {"learn": keys}):
            # The stand-ins often break the app, which is no reason to drop what was learnt.
            scenario: Any = series.scenario
            try:
                uses += series.subject.run(scenario, scenario.steps, ProcessSetup(FIRST_SEED)).events("shape")
            except NoVerdict:
                continue
        return uses

    def attempt(self, case: Case, shapes: Shapes, *, answers_pauses: bool = True) -> Trial:
        """Run the case on both sides. Its steps are first fitted to where the reference pauses."""
        added, runs = 0, []
        try:
            while True:
                player = self._player(case, shapes)
                sides = self._series(case, player, {})
                results = sides[0].first.results
                fitted = _fit_steps(case, results, shapes, answers_pauses and added < _MOST_ANSWERS)
                if fitted is case or case.is_given:
                    break
                case, added = fitted, added + 1
            runs.append(AppRun.of(sides[0].first))
            # Only the reference's run shows whether the scenario is endless, so later runs get the full time.
            sides = [*sides[:1], *self._series(case, player, {"seconds": None})[1:]]
            runs += [AppRun.of(side.first) for side in sides[1:]]
            oracle = _FirstLook(self._comparison.rules, self._frameworks)
            judgement = decide(oracle, sides, Repeats(1, 1))
        except NoVerdict as why:
            return Trial(
                case,
                case,
                problem=str(why),
                is_one_sided=0 < len(runs) < len(self.apps),
                is_given=case.is_given,
            )
        asked = list(player.slots.values())
        played = case.with_answers({slot.path: slot.value for slot in asked})
        trial = Trial(
            case=case.with_answers({path: one for path, one in case.answers() if path in player.slots}),
            played=played.edited((LITERAL,), True) if self._is_input(case) else played,
            slots=[*_step_slots(case, results), *asked],
            runs=runs,
            sides=sides,
            player=player,
            is_given=case.is_given,
            is_input=self._is_input(case),
        )
        return _judged(trial, judgement)

    def confirm(self, trial: Trial, repeats: int) -> Trial:
        """Return the trial as judged from this many runs of each side under each hash seed."""
        oracle = SameAppBehaviour(self._comparison.rules, self._frameworks)
        try:
            found = _judged(
                trial, decide(oracle, trial.sides, Repeats(repeats, repeats, always_confirm=True))
            )
            if found.varies and trial.finding and trial.player and self._fresh_tries < _MOST_FRESH_TRIES:
                # Runs share their import, so an id that the import made does not look generated.
                sides = self._series(trial.case, trial.player, {"fresh": True})
                found = _judged(trial, decide(oracle, sides, Repeats(repeats, repeats)))
                self._fresh_tries += found.varies
            return found
        except NoVerdict as why:
            return replace(trial, judgement=None, problem=str(why))

    @property
    def usage(self) -> Usage:
        return self._comparison.rules.usage

    def varies_on_target_alone(self, trial: Trial) -> bool:
        """A rare race that both sides have may show on one by chance, so each half of its runs must vary."""
        assert trial.judgement is not None
        reference, target = trial.judgement.sides[0], trial.judgement.sides[-1]

        def is_steady(runs: list[AppRun], framework: str) -> bool:
            return (
                SameAppBehaviour(self._comparison.rules, [framework]).judge([runs]).verdict.status == "holds"
            )

        halves = target[: len(target) // 2], target[len(target) // 2 :]
        return is_steady(reference, self._frameworks[0]) and not any(
            is_steady(one, self._frameworks[-1]) for one in halves
        )

    def _player(self, case: Case, shapes: Shapes) -> Player:
        return Player(case, shapes, self._scripted, self._comparison.terms.variables.blanked)

    def _is_input(self, case: Case) -> bool:
        comparison = self._comparison
        return (
            case.is_given and comparison.has_input and case.data == {"steps": written_steps(comparison.steps)}
        )

    def _series(self, case: Case, player: Player, probes: Message) -> list[Series[AppSubject]]:
        apps = self._comparison.apps.values()
        steps = (
            self._comparison.steps
            if self._is_input(case)
            else scenario_steps(case.steps, literal=LITERAL in case.data)
        )
        steps = with_persistence(steps, apps, file_store=False)
        probes = {"seconds": None if case.is_given else _SECONDS} | probes

        def steering() -> Steering:
            return player.steering(probes, runs_tools=self._runs_tools)

        def series(app: InstalledApp) -> Series[AppSubject]:
            subject = AppSubject(app, lambda _: app, lambda: None, steering=steering)
            if (before := case.data.get(DEPLOY) or len(steps)) < len(steps):
                subject = DeployedSubject(
                    app,
                    lambda _: app,
                    lambda: None,
                    steering=steering,
                    earlier=self.apps[0],
                    steps_before=before,
                )
            return Series(subject, Scenario(steps, Setup()))

        return list(map(series, self.apps))


def _judged(trial: Trial, judgement: AppJudgement) -> Trial:
    verdict, lacks = judgement.verdict, trial.runs[0].lacks
    if lacks and not trial.is_given:  # the search made the call up, so neither side is at fault
        return replace(trial, judgement=None, problem=f"a generated call has no result: {lacks[0]}")
    refused = [{one.key: one for one in doubts.refusals(side)} for side in judgement.sides]
    if verdict.status != "refuted" and any(refused):
        is_alike = bool(refused[0]) == bool(refused[-1])
        problem = str(next(iter((refused[-1] or refused[0]).values())))
        return replace(trial, judgement=None, problem=problem, is_one_sided=not is_alike)
    return replace(
        trial, judgement=judgement, problem=verdict.summary if verdict.status == "inconclusive" else None
    )


def is_resume(step: Any) -> bool:
    return step == "resume" or (isinstance(step, dict) and "resume" in step)


def _paused_at(result: StepResult) -> Topic:
    return topic_of("answer", result.entries[-1].node if result.entries else "")


def _plain_answer(results: list[StepResult], pause: StepResult, shapes: Shapes) -> Any:
    """A pause that comes again gets another answer, since the last one may have asked for a new draft."""
    topic = _paused_at(pause)
    repeats = sum(one.outcome == "paused" and _paused_at(one) == topic for one in results) - 1
    if is_untyped(schema := shapes.get(topic, {})):
        return (True, "yes", "Some answer", False)[repeats % 4]
    return Plain(schema, repeats, str(len(results))).build(schema, "answer")


def _fit_steps(case: Case, results: list[StepResult], shapes: Shapes, may_answer: bool) -> Case:
    """Drop the answers that find no pause, or else answer the last pause."""
    steps = case.steps
    waiting = None
    for index, (step, result) in enumerate(zip(steps, results, strict=True)):
        if is_resume(step) and waiting is None:
            return case.edited(
                ("steps",), [*steps[:index], *filter(lambda s: not is_resume(s), steps[index:])]
            )
        if result.action not in ("inspect", "edit"):
            waiting = result if result.outcome == "paused" else None
    if not (waiting and may_answer):
        return case
    is_breakpoint = all(str(pause).startswith("before ") for pause in waiting.pauses)
    answer = "resume" if is_breakpoint else {"resume": _plain_answer(results, waiting, shapes)}
    return case.edited(("steps",), [*steps, answer])


def _step_slots(case: Case, results: list[StepResult]) -> Iterator[Slot]:
    for index, step in enumerate(case.steps):
        if isinstance(step, dict) and "run" in step:
            yield Slot(topic_of("input"), ("steps", index, "run"), step["run"])
        elif isinstance(step, dict) and "resume" in step:
            pause = next((one for one in reversed(results[:index]) if one.outcome == "paused"), results[0])
            yield Slot(_paused_at(pause), ("steps", index, "resume"), step["resume"])
    yield Slot(topic_of("config"), ("steps", 0, "config"), case.steps[0].get("config", {}))
    yield Slot(topic_of("context"), ("steps", 0, "context"), case.steps[0].get("context") or {})
