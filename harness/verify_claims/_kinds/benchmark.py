"""`benchmark`: one workload gives the same output on several targets or configurations, at a stated ratio."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from verify_claims._checks.check import Check
from verify_claims._checks.plan import Item
from verify_claims._checks.question import Question
from verify_claims._errors import NoVerdict, Unavailable
from verify_claims._files import bundled
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, shorthand
from verify_claims._judging.order import Order
from verify_claims._measured import ratios
from verify_claims._measured.thresholds import WrittenBounds, read_accepted_range, read_tolerance
from verify_claims._results import Verdict
from verify_claims._targets.target import Target
from verify_claims._workflows import cache_modes, features
from verify_claims._workflows.language import MAX_NODES, Caching
from verify_claims._workflows.parser import read_scenario
from verify_claims._workflows.scenario import WorkflowScenario
from verify_claims_worker.protocol import OPERATIONS

if TYPE_CHECKING:
    from verify_claims._measured.schedule import BenchmarkSide

REPEATS, FEWEST_REPEATS = 5, 3
NO_GAIN = "bench/no-gain"
_DEFAULT_TOLERANCE = "10%"
_LONGEST_SOURCE = 20_000

_Workflow = Annotated[Any, Field(json_schema_extra={"type": ["string", "object"]})]


class Against(FileModel):
    """The side to compare against. Omitted keys take the claim's own values."""

    target: Text | None = None
    workflow: _Workflow = None
    cache: Literal[Caching, "best"] | None = None


class Entry(FileModel):
    """`ratio` is the other side's median divided by this side's, so 9 means nine times as fast."""

    workflow: _Workflow
    steps: list[Any] | None = None
    size: int | None = Field(None, ge=1, le=MAX_NODES)
    cache: Literal[Caching, "best"] | None = None
    against: Annotated[Against, shorthand("target", Against | str)] | None = None
    measure: Literal["run", "build", "import", "total", "memory"] = "run"
    ratio: WrittenBounds | None = None
    tolerance: Text | None = None
    nodes: WrittenBounds | None = None
    repeats: int | None = Field(None, ge=FEWEST_REPEATS, le=1000)
    no_gain: bool = False


Written = Annotated[Entry, shorthand("workflow", Entry | str)]


def read(entry: Entry, document: Document) -> Question:
    if entry.tolerance is not None and entry.ratio is None:
        raise document.error('a tolerance goes with "ratio". Add the ratio that is claimed.', "tolerance")
    about = _DEFAULT_TOLERANCE if entry.ratio and entry.ratio.is_ is not None else None
    tolerance = read_tolerance(about if entry.tolerance is None else entry.tolerance, document)
    claimed = ratios.Claimed(
        entry.measure,
        read_accepted_range(entry.ratio, document.at("ratio"), tolerance) if entry.ratio else None,
        read_accepted_range(entry.nodes, document.at("nodes")) if entry.nodes else None,
    )
    steps = None if entry.steps is None else document.at("steps")
    scenario = _workload(document.at("workflow"), steps, entry.size)
    ours, theirs = _configurations(scenario, entry.cache, document.at("cache")), None
    if against := entry.against:
        if against == Against():
            raise document.error('give "target", "cache" or "workflow" for the other side.', "against")
        if against.workflow is not None:
            scenario = _workload(document.at("against", "workflow"), steps, entry.size)
            if list(map(str, scenario.steps)) != list(map(str, ours[0].steps)):
                raise document.error(
                    'the two workflows take different steps. Give the claim "steps".', "against"
                )
        theirs = _configurations(scenario, against.cache or entry.cache, document.at("against", "cache"))
    # A claim only about how many nodes ran needs no timing.
    repeats = entry.repeats or (0 if entry.nodes and not entry.ratio else REPEATS)
    return Benchmark(entry, claimed, ours, theirs, repeats)


def _workload(workflow: Document, steps: Document | None, size: int | None) -> WorkflowScenario:
    scenario = read_scenario(workflow, steps, size=size)
    if scenario.store:
        raise workflow.error(
            "a benchmark runs its steps in one process. Remove the effects, kills and races."
        )
    return scenario


def _configurations(
    scenario: WorkflowScenario, cache: Literal[Caching, "best"] | None, where: Document
) -> list[WorkflowScenario]:
    """Return the cache configurations to try, best first."""
    if cache == "best":
        return [
            cache_modes.with_cache(scenario, mode, where) for mode in cache_modes.possible(scenario.workflow)
        ]
    return [cache_modes.with_cache(scenario, cache, where) if cache else scenario]


@dataclass(eq=False)
class Benchmark(Question):
    entry: Entry
    claimed: ratios.Claimed
    ours: list[WorkflowScenario]
    theirs: list[WorkflowScenario] | None
    repeats: int

    def __post_init__(self) -> None:
        self.compares = self.theirs is None
        self.exclusive = self.repeats > 0
        others = ("run", "build", "import", "memory", "ratio", "nodes") if self.repeats else ("nodes",)
        self.quantities = (self.entry.measure, *others) if self.repeats else others

    def wording(self) -> str | None:
        return self.ours[0].workflow.file.title or None

    def modules(self) -> list[str]:
        return [OPERATIONS["timing"]]

    def features(self) -> list[str]:
        return [
            name
            for scenario in (self.ours[-1], *(self.theirs or [])[-1:])
            for name in features.needed(scenario)
        ]

    def asks_model(self) -> bool:
        return any(scenario.asks_model for scenario in (self.ours[0], *(self.theirs or [])))

    def other_targets(self, target: Target, lineup: Mapping[str, Target]) -> dict[str, Target | None]:
        name = self.entry.against.target if self.entry.against else None
        return {name: lineup.get(name)} if name else {}

    def answer(self, check: Check) -> Verdict:
        target, claimed, order = check.item.target, self.claimed, Order(self.ours[0])
        sides = self._sides(check)
        if claimed.ratio and len(sides) == 1:
            raise NoVerdict('a ratio needs two sides. Add a second target, or "against".')
        if claimed.ratio and self._is_against_itself(check.item):
            summary = 'this target is the one under "against". Name the target to measure with "target"'
            return Verdict(status="inconclusive", summary=summary)
        key = (self, *(one for one, _ in sides))
        entrants = check.memo.get(key, lambda: self._race(check, sides, order))
        reference = entrants[0]
        ours = entrants[-1] if self.theirs else entrants[[one for one, _ in sides].index(target)]
        if ours.fault:
            raise ours.fault
        if ours is not reference and reference.fault:
            status = "unavailable" if isinstance(reference.fault, Unavailable) else "inconclusive"
            return Verdict(status=status, summary=f"{reference.side.name} has no verdict: {reference.fault}")
        if ours is reference and claimed.ratio:
            if all(rival.fault for rival in entrants[1:]):
                return Verdict(status="inconclusive", summary="no other side ran, so there is no ratio")
            claimed = replace(claimed, ratio=None, nodes=None)  # these apply to the other targets
        verdict = ratios.judge(claimed, ours.side, None if ours is reference else reference.side, order)
        # A claimed ratio or node count is judged as a claim, not as a comparison with the reference.
        is_claim = claimed.nodes if ours is reference else claimed.ratio
        compared = self.compares and len(sides) > 1 and not is_claim
        return self._add_details(verdict, ours, order, sides[0][0].name if compared else None)

    def _is_against_itself(self, item: Item) -> bool:
        """Return whether the item's target is also under `against`, as when the claim names no target."""
        against = self.entry.against
        if against is None or against.cache or against.workflow or item.claim.targets or len(item.peers) < 2:
            return False
        return item.others.get(against.target or "") == item.target

    def _sides(self, check: Check) -> list[tuple[Target, list[WorkflowScenario]]]:
        """Return each side's target and configurations, with the reference first."""
        item = check.item
        if self.theirs is None:
            return [(peer, self.ours) for peer in item.peers if peer == item.target or not peer.form]
        name = self.entry.against.target if self.entry.against else None
        if name and name not in item.others:
            raise Unavailable(f"the benchmark also needs {name}. Supply it with --target {name}=SPEC")
        return [(item.others[name] if name else item.target, self.theirs), (item.target, self.ours)]

    def _race(
        self, check: Check, sides: list[tuple[Target, list[WorkflowScenario]]], order: Order
    ) -> list["BenchmarkSide"]:
        from verify_claims._measured.rounds import TimedWorkflow
        from verify_claims._measured.schedule import BenchmarkSide, race

        entrants = [
            BenchmarkSide(ratios.Side(target.name), partial(TimedWorkflow, check.session, target, scenarios))
            for target, scenarios in sides
        ]
        if self.theirs and (against := self.entry.against):
            changes = [
                f"cache: {against.cache}" * bool(against.cache),
                "the other workflow" * bool(against.workflow),
            ]
            if change := " and ".join(filter(None, changes)):
                entrants[0].side.name += f" with {change}"
        race(entrants, order, self.repeats, fresh=self.entry.measure not in ("run", "build"))
        return entrants

    def _add_details(
        self, verdict: Verdict, ours: "BenchmarkSide", order: Order, reference: str | None
    ) -> Verdict:
        from verify_claims._programs.reproducer import reproducer

        assert ours.contender is not None
        subject, workflow, observed = ours.contender.subject, self.ours[0].workflow, verdict.observed
        changes: dict[str, Any] = {"caveats": subject.caveats}
        if len(subject.program.source) <= _LONGEST_SOURCE:
            changes["program"] = subject.program.source
        if verdict.measured:
            name = bundled.name_of(workflow.document.path, "workflows")
            facts = {
                "workload": name or workflow.file.title or workflow.document.path.stem,
                "size": workflow.file.size or len(workflow.nodes),
                "no_gain": self.entry.no_gain or name == NO_GAIN,
            }
            changes["measured"] = verdict.measured.model_copy(update=facts)
        elif observed:
            changes["findings"] = [
                one.model_copy(
                    update={"script": reproducer(subject.program, observed, one.differences[0], order)}
                )
                for one in verdict.findings
            ]
            steps = [step.model_copy(update={"seconds": 0}) for step in observed.steps]
            changes["observed"] = observed.model_copy(update={"seconds": 0, "steps": steps})
        return verdict.model_copy(update=changes | {"reference": reference})
