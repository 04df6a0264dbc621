"""What limits a verdict: warnings, caveats and what was ignored. Every output takes its list from here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from verify_claims._reports import cases
from verify_claims._results import Result

Kind = Literal["warning", "caveat", "ignored"]


@dataclass(frozen=True)
class Limit:
    kind: Kind
    target: str
    text: str
    claims: list[str] = field(default_factory=list, compare=False)


def limits(results: Iterable[Result]) -> list[Limit]:
    """Return each distinct limit of a target once, with the claims that it applies to."""
    found: dict[Limit, Limit] = {}
    for result in results:
        for kind, text in dict.fromkeys(_of_result(result)):
            limit = Limit(kind, result.target, text)
            found.setdefault(limit, limit).claims.append(result.claim)
    return list(found)


def _of_result(result: Result) -> Iterator[tuple[Kind, str]]:
    for finding in result.findings:
        if finding.severity == "warning":
            place = cases.place(finding) if result.reading else ""
            yield "warning", f"{place}: {finding.message}" if place else finding.message
    for caveat in result.caveats:
        yield "caveat", caveat
    if (observed := result.observed) and result.is_about_app and (observed.ignored or observed.set_aside):
        yield "ignored", ", ".join([*observed.ignored, *observed.set_aside])
