"""Turns causes, races and errors into saved files and results."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify_claims._baseline.parser import Baseline
from verify_claims._checks.claim import Claim
from verify_claims._checks.plan import Item
from verify_claims._checks.session import Session
from verify_claims._claims.parser import read_packs
from verify_claims._errors import NoVerdict, shown
from verify_claims._exploring import catalogue
from verify_claims._exploring.case import SavedCase
from verify_claims._exploring.causes import CONFIRMING, Cause, Causes
from verify_claims._exploring.oracles import Race
from verify_claims._exploring.traits import display_traits
from verify_claims._exploring.variants import VARIANTS
from verify_claims._files.atomic import write_atomically
from verify_claims._files.yaml_writer import as_yaml
from verify_claims._judging.equivalence import downgrade_if_emulated
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._naming import slug
from verify_claims._results import Result, Status
from verify_claims._targets.target import Target
from verify_claims._targets.target_entries import entry_of
from verify_claims._wording import counted
from verify_claims._workflows import features

_NOT_REPRODUCED = "a difference did not reproduce when its saved claim was checked"


@dataclass
class _Checked:
    claim: Claim
    results: list[Result]
    emulated: list[str]
    """The features of the case that an adapter emulates because its framework lacks them."""
    behaviour: str | None = None
    searched: bool = False
    """Whether the catalogue search finished before time ran out or the user stopped the run."""


class Findings:
    """Saves and checks each cause as soon as it is found, so an interrupted run loses no finding."""

    def __init__(
        self, session: Session, folder: Path, baseline: Baseline | None, say: Callable[[str], None]
    ) -> None:
        self._session = session
        self._folder = folder
        self._baseline = baseline
        self._say = say
        self._checked: dict[Causes, dict[Cause, _Checked]] = {}

    def update(self, causes: Causes) -> None:
        checked = self._checked.setdefault(causes, {})
        for cause in [cause for cause in causes.found if cause not in checked]:
            checked[cause] = entry = self._check(cause, causes)
            if race := _race_if_unconfirmed(cause, causes, entry):
                causes.withdraw(cause, race)
                continue
            self._say(f"found on {causes.oracle.targets[-1].name}: {cause.name}")
            if catalogue.covers(cause) and not cause.timed_out:
                entry.behaviour = catalogue.find_behaviour(cause, causes, self._session)
                entry.searched = not causes.out_of_time()
        for cause in [cause for cause in checked if cause not in causes.found]:
            _discard(checked.pop(cause).claim)

    def results(self, causes: Causes) -> list[Result]:
        found = [
            result.model_copy(update={"says": self._describe(cause, entry, causes)})
            for cause, entry in self._checked.get(causes, {}).items()
            for result in entry.results
        ]
        for target, racing in causes.races.items():
            summary = f"a race, seen in {counted(racing.hits, 'case')}: {racing.race.text}"
            found.append(self.unjudged("race", target, "inconclusive", summary, racing.race.written, causes))
        return found

    def unjudged(
        self, name: str, target: str, status: Status, summary: str, written: SavedCase, causes: Causes
    ) -> Result:
        """Return a result for a race or an error, and save its case so that the user can investigate."""
        own = [other for other in causes.oracle.targets if other.name == target]
        claim = _save(self._folder, f"{name}-on-{target}", "A generated workflow", written, own)
        assert claim.place is not None
        place = {"file": shown(claim.place.file), "line": claim.place.line}
        return Result(pack=claim.pack, claim=claim.id, target=target, status=status, summary=summary, **place)

    def _check(self, cause: Cause, causes: Causes) -> _Checked:
        targets = causes.oracle.targets
        several = len(self._session.plan.targets) > 2
        name = f"{cause.name}-on-{targets[-1].name}" if several else cause.name
        claim = _save(self._folder, name, _title(cause), cause.difference.written, targets)
        results = [self._session.check(Item(claim, target, targets)) for target in targets]
        assert isinstance(claim.question, ScenarioQuestion)
        needed = features.needed(claim.question.scenario)
        emulated = [
            name for target in targets for name in self._session.runner(target).adapter.emulated(needed)
        ]
        # A `behaviour` claim judges the whole program. Exploration must blame only the framework.
        return _Checked(claim, [downgrade_if_emulated(result, emulated) for result in results], emulated)

    def _describe(self, cause: Cause, entry: _Checked, causes: Causes) -> str:
        text = f"{_title(cause)}. Seen in {counted(cause.hits, 'case')}"
        if cause.timed_out:
            return f"{text}; time ran out before it was fully shrunk, so it may repeat another finding"
        if entry.behaviour is None:
            return f"{text}; not in the catalogue" if entry.searched else text
        target = causes.oracle.targets[-1].name
        entries = self._baseline.entries if self._baseline else []
        listed = any(
            (e.pack, e.claim) == (catalogue.PACK, entry.behaviour) and e.is_for(target) for e in entries
        )
        has = "the catalogue and the baseline have" if listed else "the catalogue has"
        return f"{text}; {has} it as `{catalogue.PACK}/{entry.behaviour}`"


def _race_if_unconfirmed(cause: Cause, causes: Causes, checked: _Checked) -> Race | None:
    written = cause.difference.written
    if all(result.status == "holds" for result in checked.results):
        return Race(checked.results[-1].target, _NOT_REPRODUCED, written)
    inconclusive = next((result for result in checked.results if result.status == "inconclusive"), None)
    if inconclusive is None or any(result.status == "error" for result in checked.results):
        return None
    if not checked.emulated:
        return Race(inconclusive.target, inconclusive.summary, written)
    with contextlib.suppress(NoVerdict):  # emulation makes it inconclusive too, so rerun to detect a race
        return causes.oracle.race(cause.case, CONFIRMING)
    return None


def _title(cause: Cause) -> str:
    count = cause.case.node_count
    made_of = [t for t in display_traits(cause.traits) if not t.startswith("then-")]
    subject = f"A generated workflow of {counted(count, 'node')}" + (
        f" ({', '.join(made_of)})" if made_of else ""
    )
    if cause.case.variant:
        return f"{subject} gives the same result when {VARIANTS[cause.case.variant].words}"
    return f"{subject} does the same on each target"


def _save(folder: Path, name: str, title: str, written: SavedCase, targets: Sequence[Target]) -> Claim:
    """Write both files, and return the claim as `check` reads it. The pack is named after the claim."""
    name = slug(name, keep="A-Za-z0-9-", strip="")
    claim = {"id": name, written.kind: {"workflow": f"{name}.yaml", **written.claim}}
    files = {
        f"{name}.yaml": {"title": title, **written.workflow},
        f"{name}.claims.yaml": {"targets": {t.name: entry_of(t) for t in targets}, "claims": [claim]},
    }
    for file, data in files.items():
        write_atomically(folder / file, as_yaml(data, inline=True))
    return read_packs([f"{name}.claims.yaml"], folder)[0].claims[0]


def _discard(claim: Claim) -> None:
    """Delete the files of a finding that a smaller finding has replaced."""
    assert claim.place is not None
    for name in (f"{claim.id}.yaml", f"{claim.id}.claims.yaml"):
        claim.place.file.with_name(name).unlink(missing_ok=True)
