"""Finds the claim of the bundled `behaviours` pack (the catalogue) that already shows a cause."""

import contextlib
import functools
from dataclasses import dataclass, replace

from verify_claims._checks.claim import Claim
from verify_claims._checks.plan import Item
from verify_claims._checks.session import Session
from verify_claims._claims.parser import read_packs
from verify_claims._errors import InputError, NoVerdict, Unsupported
from verify_claims._exploring.case import Case, case_from_workflow
from verify_claims._exploring.causes import Cause, Causes
from verify_claims._exploring.oracles import CaseDifference
from verify_claims._exploring.shrinker import remove_node_keys
from verify_claims._exploring.traits import traits
from verify_claims._files import bundled
from verify_claims._kinds.equivalent import Equivalent
from verify_claims._kinds.scenarios import ScenarioQuestion

PACK = "behaviours"


@dataclass(frozen=True)
class _Behaviour:
    claim: Claim
    case: Case
    traits: frozenset[str]
    resumes: bool


@functools.cache
def _load_behaviours() -> list[_Behaviour]:
    """Return the behaviours that can be expressed as a `Case`, simplest first."""
    (pack,) = read_packs([PACK], bundled.ROOT / "claims")
    found = []
    for claim in pack.claims:
        assert isinstance(claim.question, ScenarioQuestion)
        scenario = claim.question.scenario
        file, verbs = scenario.workflow.file, [step.verb for step in scenario.steps]
        if verbs not in (["run"], ["run", "resume"]) or any(
            (file.tasks, file.limit, file.input, file.ordered)
        ):
            continue
        with contextlib.suppress(InputError):  # some workflows are invalid on purpose
            if (case := case_from_workflow(scenario.workflow)).terminates:
                whole = replace(claim, question=Equivalent(scenario), about=())  # not its question alone
                found.append(_Behaviour(whole, case, traits(case), "resume" in verbs))
    return sorted(found, key=lambda behaviour: len(behaviour.traits))


def covers(cause: Cause) -> bool:
    """Return whether the catalogue could show the cause. No comparable behaviour streams or is killed."""
    return cause.case.variant is None or cause.case.variant.startswith("pause-")


def find_behaviour(cause: Cause, causes: Causes, session: Session) -> str | None:
    """Return the id of the first behaviour that has the cause's symptom and shrinks to its traits."""
    targets = causes.oracle.targets
    for behaviour in _load_behaviours():
        case = _adapt_case(behaviour, cause)
        difference = _difference_with_cause(case, cause, causes) if case else None
        if difference is None or ("steps" in difference.written.workflow and not behaviour.resumes):
            continue
        if len(targets) == 1:  # the behaviour's own claim needs two targets, so it cannot be checked
            return behaviour.claim.id
        # The case only approximates the behaviour, so the behaviour's own claim must differ too.
        if session.check(Item(behaviour.claim, targets[-1], targets)).status in ("refuted", "inconclusive"):
            return behaviour.claim.id
    return None


def _adapt_case(behaviour: _Behaviour, cause: Cause) -> Case | None:
    """Adapt the behaviour to the cause's oracle. With one target, its pause becomes the variant."""
    case, variant = behaviour.case, cause.case.variant
    # Without routes, writes cannot change which nodes run, and a state difference would mask the symptom.
    if cause.symptom.endswith("-runs") and not case.routes:
        case = remove_node_keys(case, "set", "compute")
    if variant is None:
        return case
    mark = next((name for name, spec in case.nodes.items() if "pause" in spec), None)
    if mark is None or variant not in behaviour.traits:
        return None
    return replace(remove_node_keys(case, "pause"), variant=variant, mark=mark)


def _difference_with_cause(case: Case, cause: Cause, causes: Causes) -> CaseDifference | None:
    """Return the case's difference if it shrinks to this cause, else None."""
    if causes.out_of_time() or not cause.traits <= traits(case):
        return None
    with contextlib.suppress(Unsupported, NoVerdict):
        difference = causes.oracle.find_difference(case)
        if isinstance(difference, CaseDifference) and difference.symptom in (
            cause.symptom,
            cause.difference.symptom,
        ):
            smallest = case if traits(case) == cause.traits else causes.shrink(case, difference)[0]
            return difference if traits(smallest) == cause.traits else None
    return None
