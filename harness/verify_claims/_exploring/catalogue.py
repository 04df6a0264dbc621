"""Which behaviour of the bundled catalogue already shows a cause."""

import contextlib
import functools
from dataclasses import dataclass, replace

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


def covers(cause: Cause) -> bool:
    """No behaviour that could be compared with a case streams it or kills it."""
    return cause.case.twist is None or cause.case.twist.startswith("pause-")


def behaviour_with(cause: Cause, causes: Causes, session: Session) -> str | None:
    """The first one that, on these targets, has the cause's symptom and shrinks to its traits."""
    targets = causes.oracle.targets
    for behaviour in _behaviours():
        case = _likeness(behaviour, cause)
        sighting = _shown(case, cause, causes) if case else None
        if sighting is None or ("steps" in sighting.written.workflow and not behaviour.resumes):
            continue
        if len(targets) == 1:  # its own claim is a comparison, which takes two
            return behaviour.claim.id
        # What was compared is only a likeness of the behaviour, so its own claim must differ too.
        if session.check(Item(behaviour.claim, targets[-1], targets)).status in ("refuted", "inconclusive"):
            return behaviour.claim.id
    return None


def _likeness(behaviour: _Behaviour, cause: Cause) -> Case | None:
    """The behaviour as a case for the cause's oracle. With one target, its own pause becomes the twist."""
    case, twist = behaviour.case, cause.case.twist
    # Without routes, writes decide no run, but a difference in state would be the symptom in its place.
    if cause.symptom.endswith("-runs") and not case.routes:
        case = without(case, "set", "compute")
    if twist is None:
        return case
    mark = next((name for name, spec in case.nodes.items() if "pause" in spec), None)
    if mark is None or twist not in behaviour.traits:
        return None
    return replace(without(case, "pause"), twist=twist, mark=mark)


def _shown(case: Case, cause: Cause, causes: Causes) -> Sighting | None:
    """The case's difference, if it comes down to this cause."""
    if causes.out_of_time() or not cause.traits <= traits(case):
        return None
    with contextlib.suppress(Unsupported, NoVerdict):
        sighting = causes.oracle.sight(case)
        if isinstance(sighting, Sighting) and sighting.symptom in (cause.symptom, cause.sighting.symptom):
            smallest = case if traits(case) == cause.traits else causes.shrunk(case, sighting)[0]
            return sighting if traits(smallest) == cause.traits else None
    return None
