"""The warnings, caveats and ignored values that qualify a verdict, listed once for every output."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from verify_claims._reports import cases
from verify_claims._results import Finding, Result, Results

Kind = Literal["warning", "caveat", "ignored"]
_SHOWN = 300
"""How many characters of a summary every report has room for."""


@dataclass(frozen=True)
class Limit:
    kind: Kind
    target: str
    text: str
    claims: list[str] = field(default_factory=list, compare=False)


def limits(results: Iterable[Result]) -> list[Limit]:
    """Return each distinct limit once, with the targets and claims that it applies to."""
    found: dict[Limit, Limit] = {}
    for result in results:
        for kind, text in dict.fromkeys(_of_result(result)):
            limit = Limit(kind, result.target, text)
            found.setdefault(limit, limit).claims.append(result.claim)
    targets: dict[tuple[Kind, str, tuple[str, ...]], list[str]] = {}
    for limit in found:
        targets.setdefault((limit.kind, limit.text, tuple(limit.claims)), []).append(limit.target)
    return [Limit(kind, ", ".join(names), text, [*claims]) for (kind, text, claims), names in targets.items()]


def unstated_findings(result: Result) -> list[Finding]:
    """Return the findings, except warnings that the summary of an inconclusive result already states."""
    stated = result.summary[:_SHOWN] if result.status == "inconclusive" else ""
    return [f for f in result.findings if f.severity != "warning" or f.message not in stated]


def without_repeats(results: Results) -> Results:
    """Return the results for a list of verdicts, with the reason for an inconclusive one stated once.

    Such a list leaves out the reference, so a reason that the reference shares names both targets.
    """
    listed = {(r.pack, r.claim, r.summary) for r in results.verdicts if r.status == "inconclusive"}
    references = {(r.pack, r.claim, r.summary): r for r in results.results if r.is_reference}

    def condense(result: Result) -> Result:
        if (key := (result.pack, result.claim, result.summary)) not in listed:
            return result
        reference, summary = references.get(key, result), result.summary
        if reference is not result and unstated_findings(reference) != reference.findings:
            summary = f"on both {reference.target} and {result.target}, {summary}"
        return result.model_copy(update={"findings": unstated_findings(result), "summary": summary})

    return results.model_copy(update={"results": list(map(condense, results.results))})


def _of_result(result: Result) -> Iterator[tuple[Kind, str]]:
    for finding in result.findings:
        if finding.severity == "warning":
            place = cases.place(finding) if result.reading else ""
            yield "warning", f"{place}: {finding.message}" if place else finding.message
    for caveat in result.caveats:
        yield "caveat", caveat
    if (observed := result.observed) and result.is_about_app and (observed.ignored or observed.set_aside):
        yield "ignored", ", ".join([*observed.ignored, *observed.set_aside])
