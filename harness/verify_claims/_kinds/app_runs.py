"""The runs of an app that one claim needs. Each is executed once for all of the claim's targets."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from verify_claims._apps.app_run import AppRun
from verify_claims._apps.comparison import Comparison
from verify_claims._apps.steps import AppStep
from verify_claims._apps.subject import AppSubject, InstalledApp
from verify_claims._checks.check import Check
from verify_claims._engine.decision import Series
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging import wording
from verify_claims._kinds.app_verdicts import NotLoaded
from verify_claims._models.chat import Answerer
from verify_claims._models.choice import LIVE
from verify_claims._models.forwarding import Upstream
from verify_claims._models.recording import RecordedRun, Recording
from verify_claims._results import ModelUse, Verdict
from verify_claims._scenarios.faults import PREVIOUS
from verify_claims._scenarios.scenario import Scenario, Setup
from verify_claims._targets.target import Target


class AppRuns:
    def __init__(self, comparison: Comparison, check: Check) -> None:
        self._comparison, self._session, self._item = comparison, check.session, check.item
        self._memo = check.memo
        self.setup = Setup(
            idempotent_sink=comparison.idempotent_sink, process_per_step=comparison.process_per_step
        )

    def app(self, target: Target) -> InstalledApp:
        comparison = self._comparison
        return self._memo.get(
            (comparison, target), lambda: InstalledApp(self._session, comparison, target, self._sides)
        )

    def _sides(self) -> Iterator[InstalledApp]:
        for target in self._item.peers if self._item.claim.question.compares else ():
            with contextlib.suppress(NoVerdict, Unavailable, Unsupported):  # its own result says why
                yield self.app(target)

    def series(
        self,
        target: Target,
        steps: Sequence[AppStep],
        setup: Setup,
        model: Callable[[], Answerer | None] | None = None,
    ) -> Series[AppSubject]:
        """Return a new series. Raise Unsupported if a framework cannot take its steps."""
        subject = AppSubject(
            self.app(target), lambda name: self._app_on(name, target), model or (lambda: self._replay(target))
        )
        for step in steps:
            if setup.process_per_step:
                subject.app_on(step.target).require(["file-store", *step.features])
            else:
                subject.app.require(step.features)
        return Series(subject, Scenario(steps, setup))

    def compared(self, target: Target) -> Series[AppSubject]:
        """Return the series that an `equivalent` claim compares."""

        def start() -> Series[AppSubject]:
            app, steps = self.app(target), self._comparison.steps
            # What a kill loses is decided by a race, unless each checkpoint is written first.
            if any(step.fault for step in steps) and app.offers("durability-sync"):
                steps = [replace(step, durability=step.durability or "sync") for step in steps]
            is_live = self._session.models.is_live(target.name) and not self.setup.process_per_step
            return self.series(target, steps, self.setup, self._live_once(target) if is_live else None)

        return self._memo.get((self._comparison, target, Series), start)

    def first(self, target: Target) -> AppRun:
        return AppRun.of(self.compared(target).first)

    def recorder(self, target: Target) -> Target:
        """Return the target whose first run is recorded for all targets that share its model."""
        models, reference = self._session.models, self._item.peers[0]
        return reference if models.choice(target.name) == models.choice(reference.name) else target

    def recording(self, target: Target) -> RecordedRun:
        return self.first(self.recorder(target)).recorded

    def model_use(self, target: Target) -> ModelUse | None:
        """Return where the target's replies came from. A live run names the models that it asked."""
        use = self._session.models.use(target.name)
        if use is None or use.source != "live":
            return use
        responses = [exchange.reply.response for exchange in self.recording(target).exchanges]
        asked = sorted({response.model for response in responses if response})
        return use.model_copy(update={"name": ", ".join(asked) or "none"})

    def _app_on(self, name: str | None, target: Target) -> InstalledApp:
        other = self._item.others.get(name) if name else target
        if name == PREVIOUS and self._item.claim.question.compares:
            other = self._item.peers[0]
        if other is None:
            wanted = "an earlier --target" if name == PREVIOUS else f"--target {name}=SPEC"
            raise Unavailable(f'a step runs on the target "{name}". Give {wanted}.')
        return self.app(other)

    def _replay(self, target: Target) -> Answerer | None:
        models, recording = self._session.models, self._comparison.recording
        models.refuse_live(target.name)
        if models.choice(target.name).provider == "replay":
            recording = models.recording(target.name)
        return recording.player() if recording else None

    def _live_once(self, target: Target) -> Callable[[], Answerer]:
        """Return a source that asks the live model in the recorder's first run, and then replays it."""
        options, choice = self._session.options, self._session.models.choice(target.name)
        model = choice.name if any(option.endswith(str(choice)) for option in options.models) else None
        upstream = Upstream(os.environ, options.timeout, None if choice == LIVE else choice.provider, model)
        unused: list[Answerer] = [upstream.answer] if target == self.recorder(target) else []
        return lambda: unused.pop() if unused else Recording(runs=[self.recording(target)]).player()


def judge_early_failure(run: AppRun) -> Verdict:
    """Judge a run that fails at once, which says nothing about the framework."""
    how = f"it {wording.ending(run.observed, 0)}"
    if run.results[0].outcome == "rejected":
        names = ", ".join(name for event in run.events("dummy_keys")[:1] for name in event["names"])
        dummies = f" These variables were given a dummy value: {names}." if names else ""
        raise NotLoaded(f"{how}.{dummies}", run.results[0].error)
    return Verdict(
        status="inconclusive", summary=f"{how}, so there is little to judge", observed=run.observed
    )
