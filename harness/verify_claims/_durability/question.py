"""A `behaviour` claim whose steps each have a process: running it, and showing what cures it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import read_adapter
from verify_claims._durability import reproducer, verdicts
from verify_claims._durability.catalogue import FILE_STORE, KEYED_SINK, RECOVERS
from verify_claims._durability.lineup import named_targets
from verify_claims._durability.sweep import sweep
from verify_claims._durability.tallies import Tally, tally, tally_sweep
from verify_claims._durability.trial import DurableTrial
from verify_claims._durability.verdicts import Evidence
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging.expectation import Expectation, misses
from verify_claims._judging.order import Order
from verify_claims._kinds.behaviour import Documented
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._results import Cure, Verdict
from verify_claims._running.job import SECOND_SEED
from verify_claims._targets.target import Target
from verify_claims._workflows import mermaid
from verify_claims._workflows.features import FEATURES
from verify_claims._workflows.scenario import Scenario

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
    remedy: Remedy | None = None

    def features(self) -> list[str]:
        cure = self.remedy.shown_by if self.remedy else None
        return list(dict.fromkeys([*super().features(), *(cure.features() if cure else [])]))

    def own_target(self) -> Target | None:
        return _plain_function() if self.control else None

    def other_targets(self, target: Target, lineup: Mapping[str, Target]) -> dict[str, Target | None]:
        return named_targets(self.scenario.actions, target, lineup)

    def answer(self, check: "Check") -> Verdict:
        trial, evidence = self._gather(check)
        adapter, claim = check.runner.adapter, check.item.claim
        cures = {one.name: self._cure(check, one) for one in evidence.tallies if one.safe is False}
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

    def _gather(self, check: "Check") -> tuple[DurableTrial, Evidence]:
        trial = DurableTrial(check.session, self.scenario, check.item.target, check.item.others)
        order, expect = Order(self.scenario), self.expect
        if self.scenario.setup.sweep:
            swept = sweep(trial.stage, self.scenario.actions, order)
            names = dict.fromkeys([RECOVERS, *expect.safe, *expect.unsafe])
            tallies = [tally_sweep(name, swept, trial.repeatable) for name in names]
            return trial, Evidence(expect, order, [swept.undisturbed], tallies, swept)
        # Exact expectations are judged as in any claim: twice, and a miss once more under another seed.
        runs = [trial.perform() for _ in range(max(self.repeat, 1 if expect.only_properties else 2))]
        if any(misses(expect, run.observation, order) for run in runs):
            runs.append(trial.perform(SECOND_SEED))
        names = dict.fromkeys([*expect.safe, *expect.unsafe])
        return trial, Evidence(expect, order, runs, [tally(name, runs, trial.repeatable) for name in names])

    def _cure(self, check: "Check", breach: Tally) -> Cure | None:
        """The claim's own cure, or else the property's. One that can be run is."""
        if (remedy := self.remedy or self._usual_remedy(breach)) is None:
            return None
        if (cure := remedy.shown_by) is None:
            return Cure(says=remedy.says)
        try:
            _, evidence = check.memo.get((cure, check.item.target), lambda: cure._gather(check))
        except (NoVerdict, Unavailable, Unsupported) as why:
            return Cure(says=remedy.says, counts=str(why))
        return verdicts.cure(remedy.says, evidence, breach.name)

    def _usual_remedy(self, breach: Tally) -> Remedy | None:
        scenario, setup = self.scenario, self.scenario.setup

        def shown(says: str, changed: Scenario) -> Remedy:
            return Remedy(says, replace(self, scenario=changed, expect=Expectation(safe=[breach.name])))

        if breach.cure == KEYED_SINK:
            keyed = replace(scenario, setup=replace(setup, keyed=True))
            return None if setup.keyed else shown(KEYED_SINK, keyed)
        if breach.cure != FILE_STORE:
            return Remedy(breach.cure, None) if breach.cure else None
        if scenario.store == "memory":
            return shown(FILE_STORE, replace(scenario, setup=replace(setup, store="file")))
        if any(action.target for action in scenario.actions):
            return Remedy("finish paused threads on the release that paused them", None)
        return None
