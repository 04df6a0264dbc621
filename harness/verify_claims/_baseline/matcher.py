"""Mark the findings that the baseline lists, and find its stale entries."""

from collections import defaultdict
from collections.abc import Iterable

from verify_claims._baseline.parser import Baseline, Known, command_origin, differs_in
from verify_claims._errors import shown
from verify_claims._files import bundled
from verify_claims._results import Finding, Result, Results, Scope, Stale
from verify_claims._results.baseline_notes import ALSO_DIFFERS, CHANGED, original_message
from verify_claims._wording import shortened

# These statuses do not show whether a finding is still there.
_UNDECIDED = ("error", "inconclusive", "unavailable")


def apply(baseline: Baseline, results: Results) -> Results:
    marked = [
        result.model_copy(update={"findings": [_mark(baseline, result, f) for f in result.findings]})
        for result in results.results
    ]
    return results.model_copy(update={"results": marked, "stale": list(stale(baseline, results).values())})


def stale(baseline: Baseline, results: Results) -> dict[int, Stale]:
    """Return the entries that must be removed, keyed by their index in the file."""
    by_claim = defaultdict(list)
    for result in results.results:
        by_claim[result.pack, result.claim].append(result)
    checked = ((result.pack, result.claim, result.target) for result in results.results)
    found = unmatched(baseline, results.scope, checked if results.complete else ())
    for index, entry in enumerate(baseline.entries):
        if entry.is_from_command and entry.from_ != command_origin(entry.pack, results):
            continue  # `docs b.md` says nothing of what `docs a.md` found
        matching = [result for result in by_claim[entry.pack, entry.claim] if entry.is_for(result.target)]
        if matching and not any(_may_still_occur(result, entry) for result in matching):
            now = "holds" if matching[0].status == "holds" else "no longer has this finding"
            found[index] = _stale_entry(baseline, index, f"the claim {now}", fixed=True)
    return dict(sorted(found.items()))


def unmatched(
    baseline: Baseline, scope: Scope | None, checks: Iterable[tuple[str, str, str]]
) -> dict[int, Stale]:
    """Return the entries whose file, claim or target is gone. `checks` must list each claim's targets."""
    if scope is None:
        return {}
    targets = defaultdict(list)
    for pack, claim, target in checks:
        targets[pack, claim].append(target)
    reasons = {
        index: _why_unmatched(entry, baseline, scope, targets[entry.pack, entry.claim])
        for index, entry in enumerate(baseline.entries)
    }
    return {index: _stale_entry(baseline, index, why, fixed=False) for index, why in reasons.items() if why}


def _why_unmatched(entry: Known, baseline: Baseline, scope: Scope, targets: list[str]) -> str | None:
    if entry.is_from_command or any(entry.is_for(target) for target in targets):
        return None
    origin = entry.from_ or entry.pack
    file = (baseline.path.parent / origin).resolve()
    was_read = bool({origin, shown(file)} & set(scope.origins.values()))
    if not was_read and (file.is_file() or origin in bundled.names("claims")):
        return None  # it belongs to claims that this run was not given
    if entry.pack not in scope.claims:
        return f'there is no pack "{entry.pack}"'
    if entry.claim not in scope.claims[entry.pack]:
        return "there is no such claim"
    return "the claim has no such target" if targets and not scope.targets_chosen else None


def _may_still_occur(result: Result, entry: Known) -> bool:
    if result.status in _UNDECIDED:
        return True
    still = [differs_in(result, finding) for finding in result.errors if finding.id == entry.id]
    return any(not entry.differs_in or names is None or set(names) & set(entry.differs_in) for names in still)


def _stale_entry(baseline: Baseline, index: int, why: str, *, fixed: bool) -> Stale:
    entry = baseline.entries[index]
    return Stale(
        pack=entry.pack,
        claim=entry.claim,
        target=entry.target,
        id=entry.id,
        fixed=fixed,
        message=f"{entry.pack}/{entry.claim} on {entry.target} is listed as known, but {why}. "
        "Remove the entry, or run with --update-baseline.",
        file=shown(baseline.path),
        line=baseline.document.place("known", index).line if baseline.document else None,
    )


def _mark(baseline: Baseline, result: Result, finding: Finding) -> Finding:
    entry = baseline.entry_for(result, finding)
    reason, links = (entry.reason or None, list(filter(None, entry.link or []))) if entry else (None, [])
    message = original_message(finding)
    if changes := baseline.changes(result, finding):
        message += CHANGED + shortened("; ".join(changes), 1500)
    if baseline.entries_for(result, finding) and (unlisted := baseline.unlisted(result, finding)):
        message += ALSO_DIFFERS + ", ".join(unlisted)
    marks = {"known": entry is not None, "reason": reason, "links": links, "changes": changes}
    return finding.model_copy(update=marks | {"message": message})
