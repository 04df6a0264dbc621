"""A run on one page of Markdown: `summary.md`, and the step summary."""

from collections.abc import Iterator

from verify_claims._reports import app_markdown, app_text, cases
from verify_claims._reports.limits import limits, without_repeats
from verify_claims._reports.markdown import cell, inline, link_or_text, table
from verify_claims._results import Finding, Result, Results
from verify_claims._wording import shortened

# GitHub drops a step's summary if it is larger than 1 MiB.
_MAX_ROWS = 200
_MAX_TEXT = 400
_MAX_DETAILS = 200_000
_UNDECIDED = ("error", "inconclusive", "unsupported", "unavailable")


def render(results: Results) -> str:
    results = without_repeats(results)
    found = [(result, finding) for result in results.results for finding in result.errors]
    verdicts = [result for result in results.verdicts if not app_text.is_searched(result)]
    undecided = [result for status in _UNDECIDED for result in verdicts if result.status == status]
    new = [(r, f) for r, f in found if not (f.known or f.changes or app_text.is_searched(r))]
    parts = [
        "## verify-claims",
        _totals(results),
        *map(inline, results.sandbox_notes),
        *section(
            "New findings",
            ["claim", "target", "where", "finding"],
            [[*_subject(r), _where(f), text(app_text.worst(r, f))] for r, f in new],
        ),
        *_within_limit(_apps(results)),
        *section(
            "Changed since the baseline",
            ["claim", "target", "where", "change"],
            [[*_subject(r), _where(f), text(change, 800)] for r, f in found for change in f.changes],
        ),
        *section(
            "Baseline entries to remove",
            ["where", "why"],
            [[text(f"{entry.file}:{entry.line}"), text(entry.message)] for entry in results.stale],
        ),
        *section(
            "No verdict",
            ["claim", "target", "status", "why"],
            [[*_subject(r), r.status, text(r.summary)] for r in undecided],
        ),
        *section(
            "How much of the docs was checked",
            ["claim", "target", "uses"],
            [[*_subject(r), text(r.reading.share)] for r in verdicts if r.reading],
        ),
        *section(
            "Warnings, caveats and ignored values",
            ["claim", "target", "kind", "what"],
            [
                [text(", ".join(limit.claims)), text(limit.target), limit.kind, text(limit.text)]
                for limit in limits(results.results)
            ],
        ),
        *section(
            "Known findings",
            ["claim", "target", "finding", "reason"],
            [[*_subject(r), text(f.message), _reason(f)] for r, f in found if f.known],
        ),
    ]
    return "\n\n".join(parts) + "\n"


def _apps(results: Results) -> Iterator[str]:
    for result in results.verdicts:
        if app_text.is_searched(result):
            yield "\n\n".join(app_markdown.of_search(result))
        for finding in (finding for finding in result.errors if not finding.known):
            if app_text.is_searched(result):
                yield "\n\n".join(app_markdown.of_finding(result, finding))
            elif app_text.details(result, finding):
                heading = f"### {inline(f'{result.claim}: {result.reference} and {result.target} differ')}"
                yield "\n\n".join([heading, *app_markdown.of_finding(result, finding)])
    if exceptions := list(app_markdown.other_exceptions(results.results)):
        yield "\n\n".join(["### Exceptions", *exceptions])


def _within_limit(parts: Iterator[str]) -> Iterator[str]:
    size = 0
    for part in parts:
        if (size := size + len(part)) > _MAX_DETAILS:
            yield "The rest is in issues.md."
            return
        yield part


def section(heading: str, columns: list[str], rows: list[list[str]]) -> Iterator[str]:
    """Yield a heading and a table, or nothing if there are no rows. The cells must already be Markdown."""
    if rows:
        yield f"### {heading} ({len(rows)})"
        yield table(columns, rows[:_MAX_ROWS])
    if len(rows) > _MAX_ROWS:
        yield f"And {len(rows) - _MAX_ROWS} more, in results.json."


def text(words: str, limit: int = _MAX_TEXT) -> str:
    return cell(shortened(words, limit))


def _totals(results: Results) -> str:
    counts = ", ".join(f"{status}: {count}" for status, count in sorted(results.counts.items()))
    targets = {name: " on ".join(facts.releases) for name, facts in results.targets.items()}
    releases = [f"{name} is {release}" for name, release in targets.items() if release]
    sentences = [
        counts and f"**{counts}**.",
        releases and f"Targets: {inline('; '.join(releases))}.",
        results.shard and f"This is shard {results.shard.index} of {results.shard.count}.",
        inline(cases.nothing_checked(results, below_results=True)),
        not results.complete and cases.INCOMPLETE,
    ]
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str) and sentence)


def _subject(result: Result) -> list[str]:
    return [text(f"{result.pack}/{result.claim}"), text(result.target)]


def _where(finding: Finding) -> str:
    return "bundled" if cases.is_bundled(finding.file) else text(cases.place(finding))


def _reason(finding: Finding) -> str:
    links = [text(link) if "|" in link else link_or_text(link) for link in finding.links]
    return " ".join([text(finding.reason or ""), *links]).strip()
