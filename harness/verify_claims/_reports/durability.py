"""`durability.md`: what is safe and what is documented, with counts, mitigations and timelines."""

import itertools
from collections.abc import Iterator

from verify_claims._reports.cases import refusals
from verify_claims._reports.markdown import cell, inline, numbered, table
from verify_claims._results import Result, Results

_INTRODUCTION = """\
Each step ran in a process of its own, and the counts come from the sink that received the side effects.

**Safe** says whether the property held in every run. **As documented** says whether the framework did what
its documentation says, if the claim cites it. The two are separate: a documented duplicate write is still
a duplicate."""
_ANSWERS = {True: "yes", False: "**no**", None: "not tested"}


def render(results: Results) -> str:
    # Also list the targets that do not support a durability claim.
    claims = {(row.pack, row.claim) for row in results.results if row.safety}
    rows = [row for row in results.results if (row.pack, row.claim) in claims]
    parts = ["# Durability", _INTRODUCTION, refusals(rows), *map(inline, results.sandbox_notes)]
    for (pack, group), grouped in itertools.groupby(rows, lambda row: (row.pack, row.group)):
        head = ["claim", "target", "safe", "as documented", "counts", "mitigation"]
        parts += [
            f"## {inline(group or pack)}",
            table(head, (line for row in grouped for line in _table_rows(row))),
        ]
    parts.append("# Timelines")
    for row in rows:
        parts += _details(row)
    return "\n\n".join(parts) + "\n"


def mitigation_scripts(results: Results) -> dict[str, str]:
    """Return the script that demonstrates each mitigation, keyed by its path."""
    properties = (prop for row in results.results if row.safety for prop in row.safety.properties)
    attempts = (prop.cure for prop in properties if prop.cure)
    return {tried.reproducer: tried.script for tried in attempts if tried.reproducer and tried.script}


def _table_rows(row: Result) -> Iterator[tuple[str, ...]]:
    claim = f"{row.says} (`{row.claim}`)" if row.says else row.claim
    subject, safety = (cell(claim), cell(row.target)), row.safety
    if safety is None:
        yield (*subject, row.status, "", cell(row.summary), "")
        return
    documented = "not cited" if safety.documented is None else _ANSWERS[safety.as_documented]
    if not safety.properties:
        yield (*subject, "not asked", documented, cell(f"{row.status}: {row.summary}"), "")
    for prop in safety.properties:
        counts = f"{prop.says}: {prop.counts}" if len(safety.properties) > 1 else prop.counts
        mitigation = str(prop.cure).removeprefix("Mitigation: ") if prop.cure else ""
        yield (*subject, _ANSWERS[prop.safe], documented, cell(counts), cell(mitigation))


def _details(row: Result) -> Iterator[str]:
    if (safety := row.safety) is None:
        return
    yield f"## {inline(row.claim)} on {inline(row.target)}"
    yield numbered(safety.timeline)
    if safety.documented:
        yield f"Documented: {inline(safety.documented)}"
    if row.caveats:
        yield f"Caveat: {inline(' '.join(row.caveats))}"
    if safety.points:
        lines = [
            (
                cell(point.point),
                _ANSWERS[point.recovers],
                cell(", ".join(point.ran_again)),
                "yes" if point.sent_again else "no",
                "" if point.recovers else cell(point.counts),
            )
            for point in safety.points
        ]
        yield table(["kill", "recovers", "ran again", "request lost and sent again", "difference"], lines)
    if paths := [finding.reproducer for finding in row.findings if finding.reproducer]:
        yield "Reproducer: " + ", ".join(map(_link, paths))
    for tried in (prop.cure for prop in safety.properties if prop.cure and prop.cure.timeline):
        yield f"With the mitigation, {inline(tried.says)}{'' if tried.cured else ' (not verified)'}:"
        yield numbered(tried.timeline)
        if tried.reproducer:
            yield f"To see the mitigation work: {_link(tried.reproducer)}"


def _link(path: str) -> str:
    return f"[{inline(path)}]({path})"
