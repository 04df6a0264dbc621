"""Which behaviour of the bundled catalogue already shows a cause."""

import contextlib
import functools
from dataclasses import dataclass

from verify_claims._claims.claim import Claim
from verify_claims._claims.plan import Item
from verify_claims._claims.reading import read_packs
from verify_claims._errors import InputError, NoVerdict, Unsupported
from verify_claims._exploring.case import Case, case_of
from verify_claims._exploring.causes import Cause, Causes
from verify_claims._exploring.oracles import Sighting
from verify_claims._exploring.shrinking import without
from verify_claims._exploring.traits import traits
from verify_claims._files import bundled
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._running.session import Session

PACK = "behaviours"


@dataclass(frozen=True)
class _Behaviour:
    claim: Claim
    case: Case
    traits: frozenset[str]
    resumes: bool


@functools.cache
def _behaviours() -> list[_Behaviour]:
    """Those that the generator's language can say, the simplest first."""
    (pack,) = read_packs([PACK], bundled.ROOT / "claims")
    found = []
    for claim in pack.claims:
        assert isinstance(claim.question, ScenarioQuestion)
        scenario = claim.question.scenario
        file, verbs = scenario.workflow.file, [action.verb for action in scenario.actions]
        if verbs not in (["run"], ["run", "resume"]) or any(
            (file.tasks, file.limit, file.input, file.ordered)
        ):
            continue
        with contextlib.suppress(InputError):  # those that are wired wrongly on purpose
            if (case := case_of(scenario.workflow)).terminates:
                found.append(_Behaviour(claim, case, traits(case), "resume" in verbs))
    return sorted(found, key=lambda behaviour: len(behaviour.traits))


def behaviour_with(cause: Cause, causes: Causes, session: Session) -> str | None:
    """The first one that, on these targets, has the cause's symptom and shrinks to its traits."""
    targets = causes.oracle.targets
    for behaviour in _behaviours():
        if not cause.traits <= behaviour.traits:
            continue
        # What was compared is only a likeness of the behaviour, so its own claim must differ too.
        if _shows(behaviour, cause, causes):
            result = session.check(Item(behaviour.claim, targets[-1], targets))
            if result.status in ("refuted", "inconclusive"):
                return behaviour.claim.id
    return None


def _shows(behaviour: _Behaviour, cause: Cause, causes: Causes) -> bool:
    # Without routes, writes decide no run, but a difference in state would be the symptom in its place.
    by_runs = cause.symptom.endswith("-runs") and not behaviour.case.routes
    case = without(behaviour.case, "set", "compute") if by_runs else behaviour.case
    try:
        sighting = causes.oracle.sight(case) if cause.traits <= traits(case) else None
        if not isinstance(sighting, Sighting) or sighting.symptom not in (
            cause.symptom,
            cause.sighting.symptom,
        ):
            return False
        if "steps" in sighting.written.workflow and not behaviour.resumes:
            return False
        return traits(case) == cause.traits or traits(causes.shrunk(case, sighting)[0]) == cause.traits
    except (Unsupported, NoVerdict):
        return False
