"""Turns a search's tally into findings, doubts and caveats."""

from collections.abc import Iterator

from verify_claims._apps.surfaces import describe_unused
from verify_claims._results import Finding
from verify_claims._search.story import tell
from verify_claims._search.tally import Tally
from verify_claims._wording import counted

_HARMS = ("silent", "loud", "missing", None)
_LISTED = 3


def findings_of(tally: Tally) -> list[Finding]:
    """Return the differences, the worst first, and then the notes."""
    findings: dict[tuple[str, str], Finding] = {}
    for cause, found in tally.found.items():
        finding, story = found.trial.finding, tell(found.trial, cause, found.count, tally.survey)
        assert finding is not None
        facts = {"id": found.key, "story": story}
        findings.setdefault((finding.message, found.trial.case.text), finding.model_copy(update=facts))
    unique: dict[str, Finding] = {}
    for finding in findings.values():
        key = finding.id if finding.id not in unique else f"{finding.id} {len(unique)}"
        unique[key] = finding.model_copy(update={"id": key})
    ordered = sorted(unique.values(), key=lambda finding: _HARMS.index(finding.harm))
    notes = [
        Finding(
            id=f"exception {key}", severity="warning", message=f"both sides fail on generated data: {text}"
        )
        for key, text in list(tally.notes.items())[:_LISTED]
    ]
    return [*ordered, *notes]


def doubts_of(tally: Tally) -> Iterator[str]:
    """Yield why the search cannot vouch for the sides, apart from what it did not reach."""
    yield from map(str, tally.doubts.values())
    if 4 * tally.varying > tally.compared:
        yield str(tally.first_variation)
    if tally.compared and tally.failed == tally.compared and tally.observed:
        yield f"every scenario fails on both sides, for example with {tally.observed.error}"
    for side in tally.survey.sides:
        for file in sorted(side.code.unparsed) if tally.survey.compares_source else ():
            yield f"{file} needs a later Python than verify-claims runs on, so its changes are unknown"


def caveats_of(tally: Tally) -> Iterator[str]:
    yield from describe_unused(tally.unused)
    for reason, count in tally.left_out.most_common(_LISTED):
        yield f"{counted(count, 'scenario')} left out: {reason.removesuffix('.')}."
