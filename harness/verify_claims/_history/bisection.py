"""Find the release in which a verdict changes, and report it."""

from collections.abc import Callable

from verify_claims._history.merger import join
from verify_claims._history.probes import Prober
from verify_claims._history.releases import Release
from verify_claims._history.search import Boundary, search
from verify_claims._reports.escapes import one_line
from verify_claims._results import Bisection, Results

_VERDICTS = ("holds", "refuted", "unsupported")


def bisect(releases: list[Release], prober: Prober, tell: Callable[[str], None]) -> Results:
    first, last = releases[0], releases[-1]
    tell(f"{len(releases)} releases of {prober.package}, from {first.version} to {last.version}")
    probes: dict[int, Results] = {}

    def verdict(index: int) -> str | None:
        release = releases[index]
        results = prober.probe(release)
        if not results.complete:
            raise KeyboardInterrupt
        probes[index], (result,) = results, results.results
        dated = f"of {release.date}" if release.date else "with today's dependencies, as it has no date"
        status = result.status if result.status in _VERDICTS else "skipped"
        tell(f"  {status:<11} {release.version} ({dated}): {one_line(result.summary)[:300]}")
        return result.status if result.status in _VERDICTS else None

    dependencies: list[str] = []
    try:
        boundary, complete = search(len(releases), verdict), True
        dependencies = _dependencies_to_blame(boundary, releases, probes, prober) if boundary else []
    except KeyboardInterrupt:
        boundary, complete = None, False
    statuses = {index: probes[index].results[0].status for index in sorted(probes)}
    if boundary is None:
        bisection = Bisection(before=None, after=None)
        verdicts: dict[str, str] = {
            releases[index].version: status for index, status in statuses.items() if status in _VERDICTS
        }
        tell(_describe_no_change(verdicts) if complete else "The search was stopped.")
    else:
        versions = [release.version for release in releases[boundary.before : boundary.after + 1]]
        bisection = Bisection(
            before=versions[0], after=versions[-1], untested=versions[1:-1], dependencies=dependencies
        )
        tell(_describe_change(bisection, prober.package, statuses[boundary.before], statuses[boundary.after]))
    joined = join([probes[index] for index in statuses] or [Results()])
    return joined.model_copy(update={"bisect": bisection, "complete": complete})


def _dependencies_to_blame(
    boundary: Boundary, releases: list[Release], probes: dict[int, Results], prober: Prober
) -> list[str]:
    """Return the dependency changes if they alone change the verdict. Each release has its own versions."""
    before, after = probes[boundary.before], probes[boundary.after]
    date = releases[boundary.after].date
    if date == releases[boundary.before].date or not prober.dependency_changes(before, after):
        return []
    with_later_dependencies = prober.probe(Release(releases[boundary.before].version, date))
    if not with_later_dependencies.complete:
        raise KeyboardInterrupt
    is_same = with_later_dependencies.results[0].status == after.results[0].status
    return prober.dependency_changes(before, with_later_dependencies) if is_same else []


def _describe_change(bisection: Bisection, package: str, before: str, after: str) -> str:
    change = (
        f"The verdict changes from {before} in {package} {bisection.before} to {after} in {bisection.after}."
    )
    if bisection.dependencies:
        return (
            f"{change}\nThe cause may be a dependency: {bisection.before} gets the new verdict too with the "
            f"newer dependencies ({', '.join(bisection.dependencies)})."
        )
    if not bisection.untested:
        return change
    skipped = ", ".join(bisection.untested)
    return f"{change}\nThat leaves a range: the change may also be in {skipped}, which gave no verdict."


def _describe_no_change(verdicts: dict[str, str]) -> str:
    if len(verdicts) < 2:
        return "No change was found: fewer than two releases gave a verdict."
    first, *_, last = verdicts
    return f"No change was found: the verdict is {verdicts[first]} in both {first} and {last}."
