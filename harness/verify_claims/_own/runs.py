"""The runs of a user's graph that one claim needs, each made once for all of its targets."""

import os
from dataclasses import replace

from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging import wording
from verify_claims._models.accounts import openai_account
from verify_claims._models.chat import Answerer
from verify_claims._models.recording import Recording
from verify_claims._models.upstream import Upstream
from verify_claims._own.comparison import Comparison
from verify_claims._own.observing import Run
from verify_claims._own.performer import Performer
from verify_claims._own.restarting import Restarts, Sink
from verify_claims._own.turns import Turn, calm
from verify_claims._results import Verdict
from verify_claims._running.check import Check
from verify_claims._running.job import FIRST_SEED, SECOND_SEED
from verify_claims._targets.target import Target
from verify_claims._workflows.disturbances import PREVIOUS

# A graph that tosses a coin agrees with itself often. So there are three runs, and three more to confirm.
RUNS = 3


class Runs:
    def __init__(self, comparison: Comparison, check: Check) -> None:
        self._comparison, self._session, self._item = comparison, check.session, check.item
        self._memo = check.memo

    def performer(self, target: Target) -> Performer:
        comparison = self._comparison
        return self._memo.get((comparison, target), lambda: Performer(self._session, comparison, target))

    def numbered(self, target: Target, number: int) -> Run:
        """The runs from RUNS on have the second seed."""
        return self._memo.get((self._comparison, target, number), lambda: self._observe(target, number))

    def undisturbed(self, target: Target, seed: int = FIRST_SEED) -> Run:
        return self._in_one_process(target, calm(self._comparison.turns), seed, self._replayed(target))

    def named(self, name: str | None, target: Target) -> Performer:
        """On the target that a turn names, or else on `target`."""
        other = self._item.others.get(name) if name else target
        if name == PREVIOUS and self._item.claim.question.compares:
            other = self._item.peers[0]
        if other is None:
            wanted = "an earlier --target" if name == PREVIOUS else f"--target {name}=SPEC"
            raise Unavailable(f"give {wanted} for a step.")
        return self.performer(other)

    def restarts(self, target: Target, turns: list[Turn], sink: Sink) -> Restarts:
        for turn in turns:
            self.named(turn.target, target).require(["file-store", *turn.features])
        return Restarts(
            turns, lambda name: self.named(name, target).launcher, lambda: self._replayed(target), sink
        )

    def compared_turns(self, target: Target) -> list[Turn]:
        """What a kill loses is a race, unless each checkpoint is written first."""
        turns = self._comparison.turns
        if any(turn.fault for turn in turns) and self.performer(target).offers("durability-sync"):
            return [replace(turn, durability=turn.durability or "sync") for turn in turns]
        return turns

    def recorder(self, target: Target) -> Target:
        """The target whose first run is recorded. A live model is asked once, for all that share it."""
        models, reference = self._session.models, self._item.peers[0]
        return reference if models.choice(target.name) == models.choice(reference.name) else target

    def nowhere(self, run: Run) -> Verdict:
        """For a run that fails at once, which says nothing of the framework."""
        how = f"it {wording.ending(run.observed, 0)}"
        if run.observed.steps[0].outcome == "rejected":
            raise NoVerdict(
                f"{how}. The app's .env is not loaded: give any variable that it needs with --env."
            )
        return Verdict(
            status="inconclusive", summary=f"{how}, so there is little to judge", observed=run.observed
        )

    def _observe(self, target: Target, number: int) -> Run:
        turns, seed = self.compared_turns(target), FIRST_SEED if number < RUNS else SECOND_SEED
        if not self._comparison.apart:
            return self._in_one_process(target, turns, seed, self._source(target, number))
        restarts = self.restarts(target, turns, Sink(self._comparison.keyed))
        return restarts.run(restarts.stage.perform(turns, seed))

    def _in_one_process(self, target: Target, turns: list[Turn], seed: int, source: Answerer | None) -> Run:
        performer = self.performer(target)
        performer.require([feature for turn in turns for feature in turn.features])
        return performer.launcher.in_one_process(turns, seed, source)

    def _replayed(self, target: Target) -> Answerer | None:
        models, recording = self._session.models, self._comparison.recording
        models.refuse_live(target.name)
        if models.choice(target.name).provider == "replay":
            recording = models.recording(target.name)
        return recording.player() if recording else None

    def _source(self, target: Target, number: int) -> Answerer | None:
        models, options = self._session.models, self._session.options
        if not models.is_live(target.name):
            return self._replayed(target)
        if (choice := models.choice(target.name)).provider != "openai":
            raise Unsupported("a graph of your own can be recorded through OpenAI's wire format only")
        if (target, number) != (recorder := self.recorder(target), 0):
            return Recording(runs=[self.numbered(recorder, 0).recorded]).player()
        settings = openai_account(os.environ).settings
        model = choice.name if any(option.endswith(str(choice)) for option in options.models) else None
        return Upstream(settings["base_url"], settings["api_key"], options.timeout, model).answer
