"""The runs of a user's graph that one claim needs, each made once for all of its targets."""

import contextlib
import os
from dataclasses import replace
from typing import Any

from packaging.version import InvalidVersion, Version

from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging import wording
from verify_claims._models.accounts import openai_account
from verify_claims._models.chat import Answerer
from verify_claims._models.recording import Recorded, RecordedCall, RecordedRun, Recording
from verify_claims._models.upstream import Upstream
from verify_claims._own import judging, remarks
from verify_claims._own.comparison import Comparison
from verify_claims._own.judging import Bench, Side
from verify_claims._own.observing import Run, read_run
from verify_claims._own.performer import Performer
from verify_claims._results import Finding, ModelUse, Verdict
from verify_claims._running.check import Check
from verify_claims._running.job import FIRST_SEED, SECOND_SEED
from verify_claims._targets.target import Target

# A graph that tosses a coin agrees with itself often. So there are three runs, and three more to confirm.
RUNS = 3
_NO_VERDICT = (NoVerdict, Unavailable, Unsupported)


class OwnTrial:
    def __init__(self, comparison: Comparison, check: Check) -> None:
        self._comparison, self._session = comparison, check.session
        self._target, self._peers = check.item.target, check.item.peers
        self._reference = self._peers[0]

    def verdict(self) -> Verdict:
        target, performer = self._target, self._performer(self._target)
        run = self._run(target, 0)
        verdict = self._judged()
        assert verdict.observed is not None
        findings = [*verdict.findings, *self._deprecations()]
        if verdict.status == "holds":
            findings += remarks.warnings(run, self._comparison)
        facts: dict[str, Any] = {
            "own_graph": performer.app.reference,
            "model": self._session.models.use(target.name),
        }
        if self._recorder(target) == target and (self._comparison.record or facts["model"]):
            facts["model"] = facts["model"] or ModelUse(name="fake", source="stand-in")
            facts["recording"] = _recorded(run).model_dump(
                include={"exchanges", "tools"}, exclude_defaults=True
            )
        return verdict.model_copy(
            update={
                "observed": verdict.observed.model_copy(update=facts),
                "findings": findings,
                "reference": self._reference.name,
                "caveats": list(remarks.caveats(run, performer)),
                "network_attempts": len(run.events("refused")),
            }
        )

    def _judged(self) -> Verdict:
        target, reference, rules = self._target, self._reference, self._comparison.rules
        ours = self._side(target, RUNS)
        if (
            ours.runs[0].got_nowhere
            and not ours.runs[0].lacks
            and not any(map(self._gets_somewhere, self._peers))
        ):
            # Two runs that fail at once agree, and that says nothing of the upgrade.
            how = f"it {wording.ending(ours.first, 0)}, and no other target gets further"
            if ours.first.steps[0].outcome == "rejected":
                raise NoVerdict(f"{how}. The app's .env is not loaded: give what it needs with --env.")
            return Verdict(status="inconclusive", summary=how, observed=ours.first)
        if target == reference:
            return Bench(rules, ours).verdict()
        try:
            theirs = self._side(reference, RUNS)
        except _NO_VERDICT as why:
            summary = f"{wording.ending(ours.first)}; the reference {reference.name} has no verdict: {why}"
            return Verdict(status="inconclusive", summary=summary, observed=ours.first)
        if theirs.runs[0].lacks and not ours.runs[0].lacks:
            summary = (
                f"the reference {reference.name} strays from the recording, and {target.name} keeps to it"
            )
            return Verdict(status="inconclusive", summary=summary, observed=ours.first)
        verdict = Bench(rules, theirs, ours).verdict()
        if verdict.status == "refuted":
            verdict = Bench(rules, self._side(reference, 2 * RUNS), self._side(target, 2 * RUNS)).verdict()
        return verdict

    def _gets_somewhere(self, target: Target) -> bool:
        with contextlib.suppress(*_NO_VERDICT):
            return not self._run(target, 0).got_nowhere
        return False

    def _deprecations(self) -> list[Finding]:
        """New on the later release, whether that is the reference or not."""
        target, found = self._target, dict[str, Finding]()
        for other in self._peers[1:] if target == self._reference else [self._reference]:
            with contextlib.suppress(*_NO_VERDICT):
                later = self._later(target, other)
                if later == target or (later is None and target != self._reference):
                    new = remarks.new_deprecations(
                        self._run(target, 0), self._run(other, 0), self._performer(target)
                    )
                    found |= {finding.id: finding for finding in new}
        return list(found.values())

    def _later(self, *targets: Target) -> Target | None:
        one, two = (self._performer(target) for target in targets)
        with contextlib.suppress(InvalidVersion):
            a, b = (Version(p.adapter.version(p.runner.environment.packages) or "") for p in (one, two))
            if one.adapter is two.adapter and a != b:
                return targets[a < b]
        return None

    def _performer(self, target: Target) -> Performer:
        def make() -> Performer:
            performer = Performer(self._session, self._comparison, target)
            performer.require([feature for turn in self._comparison.turns for feature in turn.features])
            return performer

        return self._session.memo.get((self._comparison, target), make)

    def _side(self, target: Target, count: int) -> Side:
        adapter = self._performer(target).adapter
        runs = [self._run(target, number) for number in range(count)]
        return judging.side(target.name, adapter.name, runs, adapter.manifest.bookkeeping)

    def _run(self, target: Target, number: int) -> Run:
        return self._session.memo.get(
            (self._comparison, target, number), lambda: self._observe(target, number)
        )

    def _observe(self, target: Target, number: int) -> Run:
        performer, turns = self._performer(target), self._comparison.turns
        source = self._source(target, number)
        with performer.folder() as work:
            job = performer.job(turns, FIRST_SEED if number < RUNS else SECOND_SEED)
            reply = performer.run(replace(job, work=work), source)
        reply.answer()
        run = read_run(reply.journal, [str(turn) for turn in turns], performer.adapter.manifest.bookkeeping)
        failed = any(step.error or step.node_errors for step in run.observed.steps)
        if failed and (unserved := run.events("unserved")):
            raise NoVerdict(f"the run failed after a request got no reply: {unserved[0]['why']}")
        return run

    def _recorder(self, target: Target) -> Target:
        """The target whose first run is recorded. A live model is asked once, for all that share it."""
        models = self._session.models
        return (
            self._reference if models.choice(target.name) == models.choice(self._reference.name) else target
        )

    def _source(self, target: Target, number: int) -> Answerer | None:
        models, options = self._session.models, self._session.options
        choice = models.choice(target.name)
        if choice.provider == "replay":
            return models.recording(target.name).player()
        if not models.is_live(target.name):
            return self._comparison.recording.player() if self._comparison.recording else None
        if choice.provider != "openai":
            raise Unsupported("a graph of your own can be recorded through OpenAI's wire format only")
        if (target, number) != (recorder := self._recorder(target), 0):
            return Recording(runs=[_recorded(self._run(recorder, 0))]).player()
        settings = openai_account(os.environ).settings
        named = any(option.endswith(str(choice)) for option in options.models)
        return Upstream(
            settings["base_url"], settings["api_key"], options.timeout, choice.name if named else None
        ).answer


def _recorded(run: Run) -> RecordedRun:
    return RecordedRun(
        exchanges=[Recorded.model_validate(event) for event in run.events("model") if "reply" in event],
        tools=[RecordedCall.model_validate(event) for event in run.events("gave")],
    )
