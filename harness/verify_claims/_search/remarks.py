"""What a reader should know beside a search's verdict, gathered from all of its scenarios."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from verify_claims._apps import logs, remarks
from verify_claims._apps.app_run import AppRun
from verify_claims._apps.http_messages import BLANK
from verify_claims._apps.subject import InstalledApp
from verify_claims._results import Finding
from verify_claims._search.trial import Trial
from verify_claims_worker.protocol import Message

_TOLD_APART_BY = {
    "deprecated": "message",
    "logged": "source",
    "checkpointer": "source",
    "http": "stub",
    **dict.fromkeys(("spared", "replaced", "gave", "lacking", "substituted"), "name"),
}
"""The events that remarks are made from. Only the first with each value of this field is kept."""


class Remarks:
    def __init__(self, apps: Sequence[InstalledApp]) -> None:
        self._apps = apps
        self._events: list[dict[Hashable, Message]] = [{} for _ in apps]
        self._in_every_scenario: list[Finding] | None = None
        """The oracle's warnings, such as that an ignored path matches nothing."""
        self._failed_steps: list[Finding] = []
        self.ignored: dict[str, None] = {}

    def add(self, trial: Trial) -> None:
        assert trial.judgement is not None
        verdict = trial.judgement.verdict
        for events, run in zip(self._events, trial.runs, strict=True):
            for event in (event for event in run.log if event["event"] in _TOLD_APART_BY):
                has_credentials = BLANK in str(event.get("request"))
                events.setdefault(
                    (event["event"], event.get(_TOLD_APART_BY[event["event"]]), has_credentials), event
                )
        self.ignored |= dict.fromkeys(verdict.observed.ignored if verdict.observed else ())
        before = verdict.findings if self._in_every_scenario is None else self._in_every_scenario
        self._in_every_scenario = [
            one for one in before if one.severity == "warning" and one in verdict.findings
        ]
        if trial.is_input and not trial.finding:
            steps: Any = trial.sides[-1].scenario.steps
            self._failed_steps = list(remarks.failed_steps(trial.runs[-1], steps))

    def warnings(self, like: AppRun, later: int) -> Iterator[Finding]:
        """`like` is any run of the target. `later` is the side with the later release."""
        runs = [replace(like, log=list(events.values())) for events in self._events]
        yield from remarks.new_deprecations(runs[later], runs[-1 - later], self._apps[later])
        for side in (-1, 0):
            yield from logs.one_sided(
                runs[side].events("logged"), runs[-1 - side].events("logged"), self._apps[side]
            )
        yield from self._in_every_scenario or ()
        yield from remarks.untried(runs, self._apps[-1].launcher.terms)
        yield from self._failed_steps

    def caveats(self, like: AppRun) -> Iterator[str]:
        """Generated replies are what a search is made of, so they are not counted."""
        log = [event | {"generated": False} for event in self._events[-1].values()]
        return remarks.caveats(replace(like, log=[*like.log, *log]), self._apps[-1])
