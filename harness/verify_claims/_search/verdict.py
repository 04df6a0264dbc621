"""The verdict of a search, which says what it rests on."""

from collections.abc import Sequence

from verify_claims._results import Coverage, Finding, Part, Search, Source, Verdict
from verify_claims._wording import capitalised, counted, plural

_LISTED = 5


def verdict_of(count: int, coverage: Coverage, search: Search, findings: list[Finding]) -> Verdict:
    """`count` is how many scenarios were compared."""
    errors = [finding for finding in findings if finding.severity == "error"]
    scenarios = counted(count, "scenario" if search.seed is not None else "given scenario")
    found = counted(len(errors), "difference") if errors else "No difference"
    sentences = [f"{found} in {scenarios}.", *_reached(coverage)]
    problems = [*search.doubts]
    if search.stopped == "interrupted":
        problems.append("the run was interrupted")
    elif search.seed is None:
        sentences.append("No others were searched for.")
    else:
        problems += _lacks(coverage)
    if not count:
        sentences, problems = ["No scenario could be compared."], [*search.doubts, *list(search.left_out)[:1]]
    if not errors:
        sentences += [f"{capitalised(problem).removesuffix('.')}." for problem in dict.fromkeys(problems)]
    return Verdict(
        status="refuted" if errors else "inconclusive" if problems or not count else "holds",
        summary=" ".join(sentences),
        findings=findings,
        scenarios=count,
        coverage=coverage,
        search=search,
    )


def _reached(coverage: Coverage) -> list[str]:
    counts = [
        f"{sum(part.reached for part in parts)} of {counted(len(parts), noun)}"
        for noun, parts in coverage.parts.items()
        if parts
    ]
    return [f"Reached {', '.join(counts)}."] if counts else []


def _lacks(coverage: Coverage) -> list[str]:
    def listed(noun: str, parts: Sequence[Part], never: str) -> list[str]:
        names = [part.name for part in parts if not part.reached and not part.waived]
        more = f" and {len(names) - _LISTED} more" * (len(names) > _LISTED)
        return [f"the {plural(len(names), noun)} {', '.join(names[:_LISTED])}{more} {never}"] * bool(names)

    if not coverage.lacking:
        return []
    first = coverage.lacking[0].name
    return [
        *listed("node", coverage.nodes, "never finished"),
        *listed("tool", coverage.tools, "never finished"),
        *listed("changed line", coverage.changed_lines, "never ran"),
        "to reach more, give an --input, --replies or --tools stubs that lead there, or a larger --budget",
        f"to accept the gap, name each part as in --waive {first if ' ' not in first else repr(first)}",
    ]


def merge_searches(parts: Sequence[Verdict]) -> Verdict:
    """Return the verdict of a search from those of its shards."""
    coverages = [part.coverage for part in parts if part.coverage]
    searches = [part.search for part in parts if part.search]
    left_out: dict[str, int] = {}
    for reason, count in (item for one in searches for item in one.left_out.items()):
        left_out[reason] = left_out.get(reason, 0) + count
    kept = {repr(scenario): scenario for one in searches for scenario in one.kept}
    search = max(searches, key=lambda one: one.stopped == "interrupted").model_copy(
        update={
            "seconds": max(one.seconds for one in searches),
            "kept": list(kept.values()),
            "left_out": left_out,
            "doubts": list(dict.fromkeys(doubt for one in searches for doubt in one.doubts)),
        }
    )
    findings = {finding.id: finding for part in reversed(parts) for finding in part.findings}
    ordered = sorted(findings.values(), key=lambda finding: finding.severity != "error")
    return verdict_of(sum(part.scenarios or 0 for part in parts), _union(coverages), search, ordered)


def _union(coverages: Sequence[Coverage]) -> Coverage:
    fields = {}
    for name in ("nodes", "routes", "tools", "changed_lines"):
        parts: dict[tuple[str, str | None], Part] = {}
        for part in (part for one in coverages for part in getattr(one, name)):
            if part.reached or (part.name, part.side) not in parts:
                parts[part.name, part.side] = part
        fields[name] = list(parts.values())
    sources: dict[str, Source] = {}
    for source in (source for one in coverages for source in one.sources):
        known = sources.setdefault(source.file, source)
        never = [line for line in source.never_ran if line in known.never_ran]
        sources[source.file] = source.model_copy(update={"never_ran": never})
    return Coverage.model_validate(fields | {"sources": list(sources.values())})
