"""One property over repeated runs, or over the points of a sweep."""

from dataclasses import dataclass, replace

from verify_claims._durability.catalogue import IDEMPOTENT_SINK, PROPERTIES
from verify_claims._durability.properties import causes
from verify_claims._durability.properties.judgement import Judgement, Repeatable, as_it_ended
from verify_claims._durability.properties.pauses import missed_pause
from verify_claims._durability.sweep import Kill, Sweep
from verify_claims._engine.run import Run
from verify_claims._judging import wording
from verify_claims._judging.differences import where

WORST_FIRST = (False, None, True)


@dataclass(frozen=True)
class Tally:
    """One property over several runs. `judgement` and `run` are those of the worst run."""

    name: str
    says: str
    mitigation: str | None
    judgement: Judgement
    run: Run
    unsafe: int
    runs: int
    unit: str = "runs"

    @property
    def safe(self) -> bool | None:
        return self.judgement.safe

    @property
    def counts(self) -> str:
        if self.runs < 2 or self.safe is None:
            return self.judgement.counts
        return f"{self.judgement.counts} ({self.unsafe or self.runs} of {self.runs} {self.unit})"


def tally(name: str, runs: list[Run], repeatable: Repeatable) -> Tally:
    known = PROPERTIES[name]
    return _worst(name, known.says, known.mitigation, [(known.judge(run, repeatable), run) for run in runs])


def _worst(name: str, says: str, mitigation: str | None, judged: list[tuple[Judgement, Run]]) -> Tally:
    """Tally the runs. One unsafe run is proof. If all are safe, show the run with the most attempts."""
    judgement, run = min(judged, key=lambda pair: WORST_FIRST.index(pair[0].safe))
    if judgement.safe:
        judgement, run = max(judged, key=lambda pair: pair[1].results[-1].attempts or 0)
    unsafe = sum(judgement.safe is False for judgement, _ in judged)
    return Tally(name, says, judgement.mitigation or mitigation, judgement, run, unsafe, len(judged))


def tally_sweep(name: str, swept: Sweep, repeatable: Repeatable) -> Tally:
    known = PROPERTIES.get(name)
    says = known.says if known else "a kill at any point ends like a run with no kill"
    why = (
        "no node ran" if swept.variation is None else f"runs with no kill differ in {where(swept.variation)}"
    )
    missed = missed_pause(swept.normal)
    if missed or not swept.kills:
        return _worst(name, says, None, [(Judgement(None, missed.counts if missed else why), swept.normal)])
    judged = []
    for kill in swept.kills:
        judgement = known.judge(kill.run, repeatable) if known else judge_recovery(kill)
        judged.append(
            (
                replace(judgement, counts=f"after {kill}: {judgement.counts}")
                if not judgement.safe
                else judgement,
                kill.run,
            )
        )
    if known:  # most properties are not in play at every point
        judged = [pair for pair in judged if pair[0].safe is not None] or judged
    found = replace(_worst(name, says, known.mitigation if known else None, judged), unit="points")
    duplicates = any(
        d.aspect == "receipts" and d.observed > d.expected for k in swept.kills for d in k.differences
    )
    return replace(found, mitigation=IDEMPOTENT_SINK) if duplicates and not known else found


def judge_recovery(kill: Kill) -> Judgement:
    observed = kill.run.observed
    if not kill.reached:
        return Judgement(None, "this run never reached that point")
    if not kill.differences:
        return Judgement(True, "the run ends like a run with no kill", as_it_ended(kill.run))
    first = kill.differences[0]
    seen, usual = (
        wording.side(first, first.observed, observed, 80),
        wording.side(first, first.expected, None, 80),
    )
    judgement = Judgement(False, f"{seen}; with no kill, {usual}", first)
    if first.aspect == "receipts" and first.observed > first.expected == 1:
        cause = causes.of_repeated_effect(kill.run, first.name)
        return replace(judgement, says="an effect repeats", cause=cause)
    return judgement
