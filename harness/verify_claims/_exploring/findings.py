"""Turning causes, races and errors into saved files and results."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from verify_claims._claims.claim import Claim
from verify_claims._claims.plan import Item
from verify_claims._errors import NoVerdict, shown
from verify_claims._exploring import catalogue, saving
from verify_claims._exploring.case import Written
from verify_claims._exploring.causes import CONFIRMING, Cause, Causes
from verify_claims._exploring.oracles import Race
from verify_claims._exploring.traits import named
from verify_claims._exploring.twists import TWISTS
from verify_claims._judging.equivalence import excused
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._results import Result, Status
from verify_claims._running.session import Session
from verify_claims._wording import counted
from verify_claims._workflows import features

if TYPE_CHECKING:
    from verify_claims._baseline.reading import Baseline

_GONE = "a difference did not show again when it was replayed"


@dataclass
class _Checked:
    claim: Claim
    results: list[Result]
    imitated: list[str]
    """The features of the case that an adapter supplies in place of its framework."""
    behaviour: str | None = None
    searched: bool = False
    """Whether the whole catalogue was searched for it, before time ran out or the run was stopped."""


class Findings:
    """Each cause is saved and checked as soon as it is found, so stopping the run loses none."""

    def __init__(
        self, session: Session, folder: Path, baseline: "Baseline | None", say: Callable[[str], None]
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
            if race := _unconfirmed(cause, causes, entry):
                causes.withdraw(cause, race)
                continue
            self._say(f"found on {causes.oracle.targets[-1].name}: {cause.name}")
            if catalogue.covers(cause) and not cause.hurried:
                entry.behaviour = catalogue.behaviour_with(cause, causes, self._session)
                entry.searched = not causes.out_of_time()
        for cause in [cause for cause in checked if cause not in causes.found]:
            saving.discard(checked.pop(cause).claim)

    def results(self, causes: Causes) -> list[Result]:
        found = [
            result.model_copy(update={"says": self._wording(cause, entry, causes)})
            for cause, entry in self._checked.get(causes, {}).items()
            for result in entry.results
        ]
        for target, racing in causes.races.items():
            summary = f"a race, seen in {counted(racing.hits, 'case')}: {racing.race.text}"
            found.append(self.aside("race", target, "inconclusive", summary, racing.race.written, causes))
        return found

    def aside(
        self, name: str, target: str, status: Status, summary: str, written: Written, causes: Causes
    ) -> Result:
        """A result with no verdict. Its case is saved too, so that it can be looked into."""
        own = [other for other in causes.oracle.targets if other.name == target]
        claim = saving.save(self._folder, f"{name}-on-{target}", "A generated workflow", written, own)
        assert claim.place is not None
        place = {"file": shown(claim.place.file), "line": claim.place.line}
        return Result(pack=claim.pack, claim=claim.id, target=target, status=status, summary=summary, **place)

    def _check(self, cause: Cause, causes: Causes) -> _Checked:
        targets = causes.oracle.targets
        several = len(self._session.plan.targets) > 2
        name = f"{cause.name}-on-{targets[-1].name}" if several else cause.name
        claim = saving.save(self._folder, name, _title(cause), cause.sighting.written, targets)
        results = [self._session.check(Item(claim, target, targets)) for target in targets]
        assert isinstance(claim.question, ScenarioQuestion)
        needed = features.needed(claim.question.scenario)
        imitated = [
            one for target in targets for one in self._session.runner(target).adapter.imitated(needed)
        ]
        # A `behaviour` claim is about the program as a whole. An exploration is about the framework alone.
        return _Checked(claim, [excused(result, imitated) for result in results], imitated)

    def _wording(self, cause: Cause, entry: _Checked, causes: Causes) -> str:
        text = f"{_title(cause)}. Seen in {counted(cause.hits, 'case')}"
        if cause.hurried:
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


def _unconfirmed(cause: Cause, causes: Causes, checked: _Checked) -> Race | None:
    written = cause.sighting.written
    if all(result.status == "holds" for result in checked.results):
        return Race(checked.results[-1].target, _GONE, written)
    unsure = next((result for result in checked.results if result.status == "inconclusive"), None)
    if unsure is None or any(result.status == "error" for result in checked.results):
        return None
    if not checked.imitated:
        return Race(unsure.target, unsure.summary, written)
    with contextlib.suppress(NoVerdict):  # it is inconclusive either way, and only more runs can tell why
        return causes.oracle.race(cause.case, CONFIRMING)
    return None


def _title(cause: Cause) -> str:
    count, made_of = cause.case.node_count, [t for t in named(cause.traits) if not t.startswith("then-")]
    subject = f"A generated workflow of {counted(count, 'node')}" + (
        f" ({', '.join(made_of)})" if made_of else ""
    )
    if cause.case.twist:
        return f"{subject} ends as its plain run does when {TWISTS[cause.case.twist].words}"
    return f"{subject} does the same on each target"
