"""`issues.md`: one entry for each cause, fit to paste into the framework's tracker."""

import typing
from collections.abc import Iterator
from dataclasses import dataclass

from verify_claims._reports.cases import INCOMPLETE, nothing_checked, place
from verify_claims._reports.limits import limits
from verify_claims._reports.markdown import fence, inline, link_or_text, numbered
from verify_claims._results import Finding, Harm, Result, Results
from verify_claims._wording import shortened

_HARMS: dict[Harm | None, str] = {
    "silent": "The result differs and no error is raised.",
    "loud": "An error is raised.",
}
_RANK: tuple[Harm | None, ...] = (*typing.get_args(Harm), None)
_APPENDIX = {
    "unsupported": "Missing features",
    **dict.fromkeys(("error", "inconclusive", "unavailable"), "No verdict"),
    "warning": "Warnings",
    "caveat": "Caveats",
    "ignored": "Ignored",
}
"""The heading for each status and each kind of limit."""


@dataclass(frozen=True)
class Issue:
    """The findings of one target that have one cause. The first stands for them all."""

    cases: list[tuple[Result, Finding]]

    @property
    def result(self) -> Result:
        return self.cases[0][0]

    @property
    def finding(self) -> Finding:
        return self.cases[0][1]

    def title(self, results: Results) -> str:
        result, finding = self.cases[0]
        facts = results.targets[result.target]
        text = finding.title or f"{result.claim}: {finding.observed or finding.message}"
        # A workflow runs on the framework, so its release is named beside the project's.
        subject = " on ".join(facts.releases[: 2 if result.observed else 1])
        return f"{subject or result.target}: {shortened(text, 140)}"


def issues(results: Results) -> list[Issue]:
    """By harm: silent wrong results, then loud ones, then what is missing."""
    grouped: dict[tuple[str, str], list[tuple[Result, Finding]]] = {}
    for result in results.results:
        for finding in result.errors:
            grouped.setdefault((result.target, finding.cause or finding.id), []).append((result, finding))
    found = [Issue(sorted(cases, key=lambda case: _RANK.index(case[1].harm))) for cases in grouped.values()]
    return sorted(found, key=lambda issue: (_RANK.index(issue.finding.harm), not issue.result.promise))


def render(results: Results) -> str:
    found = issues(results)
    count = {0: "No issue was found.", 1: "One issue."}.get(
        len(found), f"{len(found)} issues, the most harmful first."
    )
    parts = [
        "# Issues",
        count if results.complete else f"{count} {INCOMPLETE}",
        *map(inline, filter(None, [nothing_checked(results), *results.sandbox_notes])),
    ]
    parts += [f"## {inline(issue.title(results))}\n\n{body(issue, results)}" for issue in found]
    return "\n\n".join([*parts, *_appendix(results)]) + "\n"


def body(issue: Issue, results: Results) -> str:
    result, finding = issue.cases[0]
    facts = "\n".join(f"- **{name}:** {text}" for name, text in _facts(issue, results) if text)
    parts = [_standing(result, finding), facts]
    if finding.timeline:
        parts += ["Timeline, with each step in a process of its own:", numbered(finding.timeline)]
    if result.reading:
        parts += ["Places:", "\n".join(f"- {inline(one)}" for one in _places(issue))]
    if result.diagram:
        parts.append(fence(result.diagram, "mermaid"))
    if finding.script and finding.reproducer and result.observed and result.observed.own_graph:
        # It needs the user's app, and is far too long to paste.
        script = f"{inline(finding.reproducer)}, in the report's folder"
        parts.append(
            f"To reproduce it, run {script}, with `uv run`. It exits non-zero while the issue lasts."
        )
    elif finding.script:
        on_node = (finding.reproducer or "").endswith(".mjs")
        how = "as `repro.mjs` and run it as its first lines say" if on_node else "and run it with `uv run`"
        parts.append(f"To reproduce it, save this {how}. It exits non-zero while the issue lasts.")
        parts.append(fence(finding.script, "javascript" if on_node else "python"))
    if others := [
        f"- {inline(_case(*case))}" for case in issue.cases[1:] if not (result.reading and case[0].reading)
    ]:
        parts += ["With the same cause:", "\n".join(others)]
    return "\n\n".join(filter(None, parts))


def _standing(result: Result, finding: Finding) -> str:
    harm = _HARMS.get(finding.harm, "") if result.observed else ""
    if result.promise:
        return f"**Bug:** this breaks the framework's own documented promise. {harm}".strip()
    if result.safety and result.safety.as_documented and result.safety.safe is False:
        return f"**Documented, and not safe:** the framework does what its documents say. {harm}".strip()
    if result.reference:
        return f"**Difference** from {inline(result.reference)}, which is not by itself a bug. {harm}".strip()
    return ""


def _facts(issue: Issue, results: Results) -> Iterator[tuple[str, str | None]]:
    result, finding = issue.cases[0]
    yield "Claim", inline(f"{result.says or result.claim} (`{result.pack}/{result.claim}`)")
    yield "Source", link_or_text(result.source or ("" if result.reading else place(finding)))
    yield "Promise", inline(result.promise or "")
    yield "Expected", inline(finding.expected or "")
    yield "Observed", inline(finding.observed or finding.message)
    yield "Changed since the baseline", inline("; ".join(finding.changes))
    if result.safety:
        yield "Documented", "" if result.promise else inline(result.safety.documented or "")
        cures = dict.fromkeys(str(one.cure) for one in result.safety.properties if one.cure)
        yield "Cure", inline("; ".join(cure.removeprefix("Cure: ") for cure in cures))
    if finding.parting and finding.parting.in_nodes:
        yield "Where the runs part", inline(finding.parting.text)
    if result.observed and result.observed.account:
        said = ", ".join(f"`{key}={value}`" for key, value in result.observed.account.items())
        yield "The framework's own account", inline(said)
    yield "Ignored", inline(", ".join(result.observed.ignored if result.observed else ()))
    yield "Caveat", inline(" ".join(result.caveats))
    yield (
        "Versions",
        inline("; ".join(_versions(name, results) for name in (result.target, result.reference) if name)),
    )
    if all(finding.known for _, finding in issue.cases):
        yield "Known", " ".join([inline(finding.reason or "yes"), *map(link_or_text, finding.links)])


def _places(issue: Issue) -> list[str]:
    """Each place of a fault in the documentation, with its own message where that differs."""
    findings = (finding for result, finding in issue.cases if result.reading)
    said = issue.finding.message
    return list(
        dict.fromkeys(place(f) if f.message == said else f"{place(f)}: {f.message}" for f in findings)
    )


def _case(result: Result, finding: Finding) -> str:
    return f"`{result.claim}`: {finding.message}"


def _versions(target: str, results: Results) -> str:
    facts = results.targets[target]
    parts = [
        *(facts.releases or [target]),
        facts.runtime,
        facts.as_of and f"dependencies as of {facts.as_of}",
    ]
    return ", ".join(filter(None, parts))


def _appendix(results: Results) -> Iterator[str]:
    sections: dict[str, list[str]] = {heading: [] for heading in _APPENDIX.values()}
    for result in results.verdicts:
        if result.status in _APPENDIX:
            sections[_APPENDIX[result.status]].append(f"{result.target}, `{result.claim}`: {result.summary}")
    for limit in limits(results.results):
        claims = ", ".join(f"`{claim}`" for claim in limit.claims)
        sections[_APPENDIX[limit.kind]].append(f"{limit.target}, {claims}: {limit.text}")
    for heading, items in sections.items():
        if items:
            yield f"# {heading}"
            yield "\n".join(f"- {inline(item)}" for item in items)
