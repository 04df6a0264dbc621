"""A `behaviour` claim whose steps each have a process: running it, and showing what cures it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import read_adapter
from verify_claims._durability import reproducer, verdicts
from verify_claims._durability.cures import usual_cure
from verify_claims._durability.gathering import Gatherer
from verify_claims._durability.lineup import named_targets
from verify_claims._durability.tallies import Tally
from verify_claims._durability.trial import DurableTrial
from verify_claims._durability.verdicts import Evidence
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging.expectation import Expectation
from verify_claims._judging.order import Order
from verify_claims._kinds.behaviour import Documented
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._results import Cure, Verdict
from verify_claims._targets.target import Target
from verify_claims._workflows import mermaid
from verify_claims._workflows.features import FEATURES

if TYPE_CHECKING:
    from verify_claims._running.check import Check


@dataclass(frozen=True)
class Remedy:
    says: str
    shown_by: "Durable | None"


@cache
def _plain_function() -> Target:
    adapter = read_adapter(registry.PACKAGE / "controls" / "plain_function", "plain-function")
    manifest = adapter.manifest
    lacks = {
        name: f"the plain function lacks {FEATURES[name]}" for name in FEATURES if name not in manifest.has
    }
    return Target(
        adapter.name, adapter=replace(adapter, manifest=manifest.model_copy(update={"lacks": lacks}))
    )


@dataclass(eq=False)
class Durable(ScenarioQuestion):
    expect: Expectation
    repeat: int
    documented: Mapping[str, Documented]
    control: bool = False
    remedies: tuple[Remedy, ...] = ()

    def features(self) -> list[str]:
        cures = [remedy.shown_by for remedy in self.remedies if remedy.shown_by]
        return list(dict.fromkeys([*super().features(), *(one for cure in cures for one in cure.features())]))

    def own_target(self) -> Target | None:
        return _plain_function() if self.control else None

    def other_targets(self, target: Target, lineup: Mapping[str, Target]) -> dict[str, Target | None]:
        return named_targets(self.scenario.actions, target, lineup)

    def answer(self, check: "Check") -> Verdict:
        trial, evidence = self.gather(check)
        adapter, claim = check.runner.adapter, check.item.claim
        kept = [one.name for one in evidence.tallies if one.safe is not False]
        cures = {one.name: self._cure(check, one, kept) for one in evidence.tallies if one.safe is False}
        standing = verdicts.standing(
            evidence, self.documented.get(adapter.name), claim.promises.get(adapter.name)
        )
        verdict, cases = verdicts.judge(evidence, cures, standing)
        findings = [
            finding.model_copy(
                update={
                    "script": reproducer.script(trial, case, evidence.order, self.repeat),
                    "cause": finding.cause or f"{claim.pack}/{claim.id}",
                }
            )
            if case
            else finding
            for finding, case in zip(verdict.findings, cases, strict=True)
        ]
        extras = {
            "findings": findings,
            "program": trial.program.source,
            "diagram": mermaid.draw(self.scenario.workflow),
            "caveats": trial.caveats,
            "network_attempts": sum(len(history.refused) for history in evidence.everything),
        }
        return verdict.model_copy(update=extras)

    def gather(self, check: "Check") -> tuple[DurableTrial, Evidence]:
        trial = DurableTrial(check.session, self.scenario, check.item.target, check.item.others)
        gatherer = Gatherer(trial.stage, self.scenario.actions, Order(self.scenario), trial.repeatable)
        if self.scenario.setup.sweep:
            return trial, gatherer.swept(self.expect)
        return trial, gatherer.repeated(self.expect, self.repeat, self.scenario.repeats)

    def _cure(self, check: "Check", breach: Tally, kept: list[str]) -> Cure | None:
        """The first of the claim's own cures that is shown, or else the property's."""
        tried: list[Cure] = []
        for remedy in self.remedies or self._usual_remedies(breach):
            tried.append(_tried(remedy, check, breach, kept))
            if tried[-1].cured:
                return tried[-1]
        return min(tried, key=lambda cure: cure.cured is None, default=None)

    def _usual_remedies(self, breach: Tally) -> list[Remedy]:
        if (usual := usual_cure(breach, self.scenario)) is None:
            return []
        says, scenario = usual
        expect = Expectation(safe=list(dict.fromkeys([breach.name, *self.expect.safe])))
        return [Remedy(says, replace(self, scenario=scenario, expect=expect) if scenario else None)]


def _tried(remedy: Remedy, check: "Check", breach: Tally, kept: list[str]) -> Cure:
    if (question := remedy.shown_by) is None:
        return Cure(says=remedy.says)
    try:
        trial, evidence = check.memo.get((question, check.item.target), lambda: question.gather(check))
    except (NoVerdict, Unavailable, Unsupported) as why:
        return Cure(says=remedy.says, counts=str(why))
    cure, case = verdicts.cure_and_case(remedy.says, evidence, breach.name, kept)
    if not cure.cured:
        return cure
    script = reproducer.script(trial, case, evidence.order, question.repeat)
    claim = check.item.claim
    path, text = check.reproducer(script, (claim.pack, claim.id, breach.name), "cure")
    return cure.model_copy(update={"script": text, "reproducer": path})
