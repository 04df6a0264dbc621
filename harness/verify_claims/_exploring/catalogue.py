"""Which behaviour of the bundled catalogue already shows a cause."""

import contextlib
import functools

from verify_claims._claims.reading import read_packs
from verify_claims._errors import InputError, NoVerdict, Unsupported
from verify_claims._exploring.case import Case, case_of
from verify_claims._exploring.causes import Cause, Causes
from verify_claims._exploring.oracles import Sighting
from verify_claims._exploring.shrinking import without
from verify_claims._exploring.traits import traits
from verify_claims._files import bundled
from verify_claims._kinds.scenarios import ScenarioQuestion

PACK = "behaviours"


@functools.cache
def _cases() -> list[tuple[str, Case, frozenset[str]]]:
    """The behaviours that the generator's language can say, the simplest first."""
    (pack,) = read_packs([PACK], bundled.ROOT / "claims")
    found = []
    for claim in pack.claims:
        assert isinstance(claim.question, ScenarioQuestion)
        scenario = claim.question.scenario
        file, verbs = scenario.workflow.file, [action.verb for action in scenario.actions]
        if verbs in (["run"], ["run", "resume"]) and not (file.tasks or file.limit or file.input):
            with contextlib.suppress(InputError):  # those that are wired wrongly on purpose
                if (case := case_of(scenario.workflow)).terminates:
                    found.append((claim.id, case, traits(case)))
    return sorted(found, key=lambda entry: len(entry[2]))


def behaviour_with(cause: Cause, causes: Causes) -> str | None:
    """The first one that, on these targets, has the cause's symptom and shrinks to its traits."""
    for name, whole, found in _cases():
        if not cause.traits <= found:
            continue
        # Without routes, writes decide no run, but a difference in state would be the symptom in its place.
        by_runs = cause.symptom.endswith("-runs") and not whole.routes
        case = without(whole, "set", "compute") if by_runs else whole
        with contextlib.suppress(Unsupported, NoVerdict):
            sighting = causes.oracle.sight(case) if cause.traits <= traits(case) else None
            if isinstance(sighting, Sighting) and sighting.symptom == cause.sighting.symptom:
                smallest = case if traits(case) == cause.traits else causes.shrunk(case, sighting)[0]
                if traits(smallest) == cause.traits:
                    return name
    return None
