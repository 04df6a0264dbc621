"""A `behaviour` claim whose steps each have a process: its verdict, and mitigations for what it violates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import read_adapter
from verify_claims._checks.check import Check
from verify_claims._durability import catalogue, reproducer, verdicts
from verify_claims._durability.answers import with_answer
from verify_claims._durability.lineup import named_targets
from verify_claims._durability.oracle import Safe, collect_evidence
from verify_claims._durability.outline import Outline
from verify_claims._durability.properties.judgement import SYNC_MODE
from verify_claims._durability.tallies import Tally
from verify_claims._durability.verdicts import Case, Evidence
from verify_claims._engine.workflow import WorkflowSubject
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging.expectation import Documented, Expectation
from verify_claims._judging.order import Order
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._results import Mitigation, Verdict
from verify_claims._targets.target import Target
from verify_claims._workflows.features import FEATURES


@dataclass(frozen=True)
class MitigationPlan:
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
    mitigations: tuple[MitigationPlan, ...] = ()

    def features(self) -> list[str]:
        changed = [mitigation.shown_by for mitigation in self.mitigations if mitigation.shown_by]
        return list(
            dict.fromkeys([*super().features(), *(name for one in changed for name in one.features())])
        )

    def own_target(self) -> Target | None:
        return _plain_function() if self.control else None

    def other_targets(self, target: Target, lineup: Mapping[str, Target]) -> dict[str, Target | None]:
        return named_targets(self.scenario.steps, target, lineup)

    def answer(self, check: Check) -> Verdict:
        subject, evidence = self._collect_evidence(check)
        adapter, promises = check.runner.adapter.name, check.item.claim.promises
        kept = [tally.name for tally in evidence.tallies if tally.safe is not False]
        tried = {
            tally.name: self._mitigate(check, tally, kept)
            for tally in evidence.tallies
            if tally.safe is False
        }
        safety = verdicts.compare_with_docs(evidence, self.documented.get(adapter), promises.get(adapter))
        verdict = verdicts.judge(
            evidence, tried, safety, lambda case: write_reproducer(subject, case, evidence.order, self.repeat)
        )
        return self.add_details(with_answer(verdict, evidence, tried), subject, check, evidence.order)

    def _collect_evidence(self, check: Check) -> tuple[WorkflowSubject, Evidence]:
        scenario, subject = self.scenario, self.subject(check, check.item.target)
        oracle = Safe(self.expect, Order(scenario), scenario.repeatable_nodes)
        return subject, collect_evidence(oracle, subject, scenario.portable, self.repeat, scenario.repeats)

    def _mitigate(self, check: Check, violation: Tally, kept: list[str]) -> Mitigation | None:
        """Return the first of the claim's mitigations that works, or else try the property's usual one."""
        tried: list[Mitigation] = []
        for mitigation in self.mitigations or self._usual_mitigations(violation):
            tried.append(self._try(mitigation, check, violation, kept))
            if tried[-1].cured:
                return tried[-1]
        return min(tried, key=lambda result: result.cured is None, default=None)

    def _usual_mitigations(self, violation: Tally) -> list[MitigationPlan]:
        """Return the property's usual mitigation, unless the claim has it already."""
        says, scenario = violation.mitigation, self.scenario
        setup = replace(scenario.setup, store=scenario.store)
        changed = {
            catalogue.IDEMPOTENT_SINK: replace(setup, idempotent_sink=True),
            catalogue.FILE_STORE: replace(setup, store="file") if setup.store == "memory" else setup,
            SYNC_MODE: replace(setup, durability="sync"),
            catalogue.LOOK_FIRST: replace(setup, guard="check"),
            catalogue.ONE_AT_A_TIME: replace(setup, guard="lock"),
        }
        if says is None or says not in changed:
            return [] if says is None else [MitigationPlan(says, None)]
        if changed[says] != setup:
            expect = Expectation(safe=list(dict.fromkeys([violation.name, *self.expect.safe])))
            scenario = replace(scenario, setup=changed[says])
            return [MitigationPlan(says, replace(self, scenario=scenario, expect=expect))]
        if says == catalogue.FILE_STORE and any(step.target for step in scenario.steps):
            return [MitigationPlan("finish paused threads on the release that paused them", None)]
        return []

    @staticmethod
    def _try(mitigation: MitigationPlan, check: Check, violation: Tally, kept: list[str]) -> Mitigation:
        if (question := mitigation.shown_by) is None:
            return Mitigation(says=mitigation.says)
        try:
            subject, evidence = check.memo.get(
                (question, check.item.target), lambda: question._collect_evidence(check)
            )
        except (NoVerdict, Unavailable, Unsupported) as why:
            return Mitigation(says=mitigation.says, counts=str(why))
        result, case = verdicts.judge_mitigation(mitigation.says, evidence, violation.name, kept)
        if not result.cured:
            return result
        script, claim = write_reproducer(subject, case, evidence.order, question.repeat), check.item.claim
        path, text = check.reproducer(script, (claim.pack, claim.id, violation.name), "cure")
        return result.model_copy(update={"script": text, "reproducer": path})


def write_reproducer(subject: WorkflowSubject, case: Case, order: Order, repeat: int = 1) -> str:
    """Return a standalone script, in the target's language, that takes each step in a new process."""
    if subject.program.runtime == "node":
        from verify_claims._durability import node_reproducer

        return node_reproducer.script(Outline(subject, case, repeat), order)
    return reproducer.script(Outline(subject, case, repeat), order)
