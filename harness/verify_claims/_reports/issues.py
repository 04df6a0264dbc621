"""`issues.md`: one entry for each cause, ready to paste into the framework's issue tracker."""

import typing
from collections.abc import Iterator
from dataclasses import dataclass

from verify_claims._reports import app_markdown, app_text, cause_issues
from verify_claims._reports.cases import INCOMPLETE, nothing_checked, place
from verify_claims._reports.causes import cause_of
from verify_claims._reports.limits import limits, without_repeats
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
"""The appendix heading for each status and each kind of limit."""


@dataclass(frozen=True)
class Issue:
    """The findings of one target that share a cause. The first finding represents the issue."""

    cases: list[tuple[Result, Finding]]

    @property
    def result(self) -> Result:
        return self.cases[0][0]

    @property
    def finding(self) -> Finding:
        return self.cases[0][1]

    @property
    def is_harmless(self) -> bool:
        """Return whether the target only gives another answer than the reference, and no harmful one."""
        return all(
            result.reference and (own := result.answer) and not (own.harm or own.unlisted or result.promise)
            for result, _ in self.cases
        )

    def title(self, results: Results) -> str:
        """Return the release, what was tested and what went wrong, within GitHub's limit on a title."""
        result, finding = self.cases[0]
        facts = results.targets[result.target]
        text = finding.title or _describe(result, finding)
        # A workflow runs on the framework, so its release is named beside the project's.
        subject = " on ".join(facts.releases[: 2 if result.observed else 1])
        claim = f" ({result.claim})" if result.says and (result.safety or not finding.title) else ""
        if (answer := result.answer) and (answer.cause or not result.safety):
            text, claim = cause_of(result, answer).title, " (a harmless difference)" * self.is_harmless
        return shortened(f"{subject or result.target}: {shortened(text, 200)}{claim}", 256)


def _describe(result: Result, finding: Finding) -> str:
    """Return the claim and the observation, and also the expectation if there is room for it."""
    claim = shortened(result.says or result.claim, 110).removesuffix(".")
    if app_text.is_compared(result, finding):
        return f"{claim}{'' if claim.endswith('?') else '.'} Observed: {app_text.worst(result, finding)}"
    text = f"{claim}{'' if claim.endswith('?') else '.'} Observed: {finding.observed or finding.message}"
    expected = (finding.expected or "").replace("As on ", "On ", 1) if result.reference else ""
    return f"{text}. {expected}" if expected.startswith("On ") and len(text + expected) <= 198 else text


def issues(results: Results) -> list[Issue]:
    """Return the issues, most harmful first: silent wrong results, errors, missing features, differences."""
    grouped: dict[tuple[str, str], list[tuple[Result, Finding]]] = {}
    for result in results.results:
        for finding in result.errors:
            grouped.setdefault((result.target, finding.cause or finding.id), []).append((result, finding))
    found = [Issue(sorted(cases, key=_rank)) for cases in grouped.values()]
    return sorted(found, key=lambda issue: (issue.is_harmless, _rank(issue.cases[0])))


def _rank(case: tuple[Result, Finding]) -> tuple[int, bool, bool]:
    result, finding = case
    return _RANK.index(finding.harm), not result.promise, bool(result.answer and not finding.script)


def render(results: Results) -> str:
    found, results = issues(results), without_repeats(results)
    count = {0: "No issue was found.", 1: "One issue."}.get(
        len(found), f"{len(found)} issues, the most harmful first."
    )
    if harmless := sum(issue.is_harmless for issue in found):
        count += f" Harmless differences, which come last: {harmless}."
    parts = [
        "# Issues",
        count if results.complete else f"{count} {INCOMPLETE}",
        *map(inline, filter(None, [nothing_checked(results, below_results=True), *results.sandbox_notes])),
    ]
    parts += [f"## {inline(issue.title(results))}\n\n{body(issue, results)}" for issue in found]
    return "\n\n".join([*parts, *_appendix(results)]) + "\n"


def body(issue: Issue, results: Results) -> str:
    result, finding = issue.cases[0]
    facts = "\n".join(f"- **{name}:** {text}" for name, text in _facts(issue, results) if text)
    parts = [_classification(issue), *cause_issues.lead(result, results), facts]
    if app_text.is_compared(result, finding):
        parts += app_markdown.of_finding(result, finding)
    if finding.timeline:
        parts += ["Timeline, with each step in its own process:", numbered(finding.timeline)]
    if result.reading:
        parts += ["Places:", "\n".join(f"- {inline(one)}" for one in _places(issue))]
    if result.diagram:
        parts.append(fence(result.diagram, "mermaid"))
    if finding.script and finding.reproducer and result.observed and result.observed.own_graph:
        # An app's reproducer needs the user's app, so refer to the file instead of pasting it.
        script = f"{inline(finding.reproducer)}, in the report's folder"
        parts.append(
            f"To reproduce it, run {script}, with `uv run`. It exits non-zero until the issue is fixed."
        )
        if result.program:  # a bundled app, which the script holds too
            command = f"verify-claims check {result.pack} -k {result.claim}"
            called = f"`{result.observed.own_graph}`, which is below. So does `{command}`."
            parts += [inline(f"The script calls {called}"), fence(result.program, "python")]
    elif finding.script:
        on_node = (finding.reproducer or "").endswith(".mjs")
        how = "as `repro.mjs` and run it as its first lines say" if on_node else "and run it with `uv run`"
        until = "while the answers differ" if issue.is_harmless else "until the issue is fixed"
        parts.append(f"To reproduce it, save this {how}. It exits non-zero {until}.")
        parts.append(fence(finding.script, "javascript" if on_node else "python"))
    others = [case for case in issue.cases[1:] if not (result.reading and case[0].reading)]
    if others := [case for case in others if not cause_issues.lists(result, case[0])]:
        lines = (inline(f"`{other.claim}`: {found.message}") for other, found in others)
        parts += ["With the same cause:", "\n".join(f"- {line}" for line in lines)]
    return "\n\n".join(filter(None, parts))


def _classification(issue: Issue) -> str:
    result, finding = issue.cases[0]
    harm = _HARMS.get(finding.harm, "") if result.observed else ""
    if issue.is_harmless:
        return f"**A difference, and no fault:** {inline(result.reference or '')} makes another choice."
    if result.promise:
        return f"**Bug:** this breaks the framework's own documented promise. {harm}".strip()
    if result.safety and result.safety.as_documented and result.safety.safe is False:
        return f"**Documented, and not safe:** the framework does what its documentation says. {harm}".strip()
    if result.reference:
        return f"**Difference** from {inline(result.reference)}, which is not by itself a bug. {harm}".strip()
    return ""


def _facts(issue: Issue, results: Results) -> Iterator[tuple[str, str | None]]:
    result, finding = issue.cases[0]
    yield "Claim", inline(f"{result.says or result.claim} (`{result.pack}/{result.claim}`)")
    yield "Source", link_or_text(result.source or ("" if result.reading else place(finding)))
    yield "Promise", inline(result.promise or "")
    if not app_text.is_compared(result, finding):
        yield "Reference" if issue.is_harmless else "Expected", inline(finding.expected or "")
        yield "Observed", inline(finding.observed or finding.message)
    yield "Changed since the baseline", inline("; ".join(finding.changes))
    if result.safety:
        yield "Documented", "" if result.promise else inline(result.safety.documented or "")
        texts = dict.fromkeys(str(one.cure) for one in result.safety.properties if one.cure)
        yield "Mitigation", inline("; ".join(text.removeprefix("Mitigation: ") for text in texts))
    if finding.parting and finding.parting.in_nodes and not finding.story:
        yield "First divergence", inline(finding.parting.text)
    if result.observed and result.observed.account:
        said = ", ".join(f"`{key}={value}`" for key, value in result.observed.account.items())
        yield "Reported by the framework", inline(said)
    yield "Ignored", inline(", ".join(result.observed.ignored if result.observed else ()))
    yield "Caveat", inline(" ".join(result.caveats))
    versions = [_versions(name, results) for name in (result.target, result.reference) if name]
    if result.is_about_app and result.reference:
        versions = [f"{name}: {_versions(name, results)}" for name in (result.reference, result.target)]
    yield "Versions", inline("; ".join(versions))
    if all(finding.known for _, finding in issue.cases):
        yield "Known", " ".join([inline(finding.reason or "yes"), *map(link_or_text, finding.links)])


def _places(issue: Issue) -> list[str]:
    """Return each location of a documentation error, with its message if that differs from the first."""
    findings = (finding for result, finding in issue.cases if result.reading)
    said = issue.finding.message
    return list(
        dict.fromkeys(place(f) if f.message == said else f"{place(f)}: {f.message}" for f in findings)
    )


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
        if result.status in _APPENDIX and not app_text.is_searched(result):
            sections[_APPENDIX[result.status]].append(f"{result.target}, `{result.claim}`: {result.summary}")
    for limit in limits(results.results):
        claims = ", ".join(f"`{claim}`" for claim in limit.claims)
        sections[_APPENDIX[limit.kind]].append(f"{limit.target}, {claims}: {limit.text}")
    if searched := list(filter(app_text.is_searched, results.results)):
        yield "# What was searched"
        yield from (part for result in searched for part in app_markdown.of_search(result))
    sections["How much of the docs was checked"] = [
        f"{r.target}, `{r.claim}`: {r.reading.share}" for r in results.verdicts if r.reading
    ]
    yield from cause_issues.without_an_issue(results)
    for heading, items in sections.items():
        if items:
            yield f"# {heading}"
            yield "\n".join(f"- {inline(item)}" for item in items)
    if exceptions := list(app_markdown.other_exceptions(results.results)):
        yield from ["# Exceptions", *exceptions]
