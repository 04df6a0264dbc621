"""A durability verdict in a few words, with the cause and the remedy of what is not safe."""

from collections.abc import Mapping

from verify_claims._durability.tallies import Tally
from verify_claims._durability.verdicts import Evidence
from verify_claims._results import Answer, Finding, Idiom, Mitigation, Verdict


def with_answer(
    verdict: Verdict, evidence: Evidence, mitigations: Mapping[str, Mitigation | None]
) -> Verdict:
    """Add the answer, and name each finding after its cause. An expected violation is no harm."""
    if verdict.status == "inconclusive":
        return verdict
    violated = {tally.name: tally for tally in evidence.tallies if tally.safe is False}
    findings = [_named_after_cause(finding, violated.get(finding.id)) for finding in verdict.findings]
    errors = [finding for finding in findings if finding.severity == "error"]
    if blamed := next((finding for finding in errors if finding.id in violated), None):
        judgement, mitigation = violated[blamed.id].judgement, mitigations.get(blamed.id)
        answer = Answer(text=judgement.answer, harm=blamed.harm, cause=judgement.cause)
        if mitigation and mitigation.cured:
            idiom = Idiom(text=mitigation.answer or "safe", program=mitigation.script)
            answer = answer.model_copy(update={"idiom": idiom})
    elif errors:
        answer = Answer(text="no", harm=None if errors[0].id in evidence.expect.unsafe else errors[0].harm)
    else:
        shown = next(iter([*violated.values(), *evidence.tallies]), None)
        answer = Answer(text=shown.judgement.answer if shown else "yes")
    return verdict.model_copy(update={"answer": answer, "findings": findings})


def _named_after_cause(finding: Finding, tally: Tally | None) -> Finding:
    if cause := tally and tally.judgement.cause:
        return finding.model_copy(update={"title": cause.title, "cause": cause.title})
    return finding
