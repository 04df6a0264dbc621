import sys
from pathlib import Path

import click
from packaging.utils import InvalidName, canonicalize_name
from packaging.version import InvalidVersion, Version

from verify_claims._adapters import registry
from verify_claims._claims.plan import make_plan
from verify_claims._claims.reading import read_packs
from verify_claims._cli import interrupts
from verify_claims._cli.options import run_options
from verify_claims._cli.running import say
from verify_claims._errors import InputError, NoVerdict, shown
from verify_claims._history import releases
from verify_claims._history.merging import join
from verify_claims._history.probing import Prober, subject
from verify_claims._history.releases import Release
from verify_claims._history.search import Boundary, search
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims._reports import folder
from verify_claims._reports.plain import one_line
from verify_claims._results import Bisection, Results
from verify_claims._running.processes import Processes
from verify_claims._targets.building import Builder

_VERDICTS = ("holds", "refuted", "unsupported")


@click.command("bisect")
@click.argument("file")
@click.option("--package", required=True, metavar="P", help="The distribution whose releases are searched.")
@click.option("--from", "first", required=True, metavar="V1", help="The oldest release.")
@click.option("--to", "last", required=True, metavar="V2", help="The newest release.")
@click.option("--pre", is_flag=True, help="Try pre-releases too.  [default: if V1 or V2 is one]")
@run_options
def command(
    file: str, package: str, first: str, last: str, pre: bool, options: Options, reporting: Reporting
) -> None:
    """Find the release in which a claim's verdict changes.

    FILE is a claim file or a bundled pack, and -k picks the claim. Each release is installed with its
    dependencies as of its own date. The exit status is 0 if a change was found, and 3 if not.

    \b
    Example:
      verify-claims bisect locus-parity -k run-sync --package locus-sdk --from 0.2.0b1 --to 3.0.1
    """
    package = _distribution(package)
    oldest, newest = _version("--from", first), _version("--to", last)
    if oldest >= newest:
        raise InputError(f"--from {first} is not older than --to {last}. Give the older release first.")
    if options.shard or reporting.update_baseline:
        raise InputError("bisect takes neither --shard nor --update-baseline. Leave it out.")
    plan = make_plan(read_packs([file], Path.cwd()), options)
    builder = Builder(Processes(), say, refresh=False)
    prober = Prober(subject(plan, options.keyword, package), package, plan.titles, options, builder, say)
    folder.prepare(reporting.out)
    try:
        say(f"listing the releases of {package}")
        pre = pre or oldest.is_prerelease or newest.is_prerelease
        results = _bisect(releases.between(builder, package, oldest, newest, pre=pre), prober)
    except NoVerdict as error:
        click.echo(str(error), err=True)
        sys.exit(3)
    interrupts.hold()
    folder.write(results, reporting.out)
    click.echo(f"The results are in {shown(reporting.out / 'results.json')}")
    if not results.complete:
        sys.exit(interrupts.INTERRUPTED)
    sys.exit(0 if results.bisect and results.bisect.after else 3)


def _bisect(found: list[Release], prober: Prober) -> Results:
    click.echo(f"{len(found)} releases of {prober.package}, from {found[0].version} to {found[-1].version}")
    probes: dict[int, Results] = {}

    def verdict(index: int) -> str | None:
        release = found[index]
        results = prober.probe(release)
        if not results.complete:
            raise KeyboardInterrupt
        probes[index], (result,) = results, results.results
        dated = f"of {release.date}" if release.date else "with today's dependencies, as it has no date"
        status = result.status if result.status in _VERDICTS else "skipped"
        click.echo(f"  {status:<11} {release.version} ({dated}): {one_line(result.summary)[:300]}")
        return result.status if result.status in _VERDICTS else None

    dependencies: list[str] = []
    try:
        boundary, complete = search(len(found), verdict), True
        dependencies = _dependencies_to_blame(boundary, found, probes, prober) if boundary else []
    except KeyboardInterrupt:
        boundary, complete = None, False
    statuses = {index: probes[index].results[0].status for index in sorted(probes)}
    if boundary is None:
        bisection = Bisection(before=None, after=None)
        verdicts: dict[str, str] = {
            found[index].version: status for index, status in statuses.items() if status in _VERDICTS
        }
        click.echo(_no_change(verdicts) if complete else "The search was stopped.")
    else:
        versions = [release.version for release in found[boundary.before : boundary.after + 1]]
        bisection = Bisection(
            before=versions[0], after=versions[-1], untested=versions[1:-1], dependencies=dependencies
        )
        click.echo(_change(bisection, prober.package, statuses[boundary.before], statuses[boundary.after]))
    joined = join([probes[index] for index in statuses] or [Results()])
    return joined.model_copy(update={"bisect": bisection, "complete": complete})


def _dependencies_to_blame(
    boundary: Boundary, found: list[Release], probes: dict[int, Results], prober: Prober
) -> list[str]:
    """Each release has the dependencies of its own day, so the change may have come with one of those."""
    before, after = probes[boundary.before], probes[boundary.after]
    date = found[boundary.after].date
    if date == found[boundary.before].date or not prober.dependency_changes(before, after):
        return []
    crossed = prober.probe(Release(found[boundary.before].version, date))
    if not crossed.complete:
        raise KeyboardInterrupt
    is_same = crossed.results[0].status == after.results[0].status
    return prober.dependency_changes(before, crossed) if is_same else []


def _change(bisection: Bisection, package: str, before: str, after: str) -> str:
    change = (
        f"The verdict changes from {before} in {package} {bisection.before} to {after} in {bisection.after}."
    )
    if bisection.dependencies:
        return (
            f"{change}\nThe cause may be a dependency: {bisection.before} changes too with those of the "
            f"later day ({', '.join(bisection.dependencies)})."
        )
    if not bisection.untested:
        return change
    skipped = ", ".join(bisection.untested)
    return f"{change}\nThat leaves a range: the change may also be in {skipped}, which gave no verdict."


def _no_change(verdicts: dict[str, str]) -> str:
    if len(verdicts) < 2:
        return "No change was found: fewer than two releases gave a verdict."
    first, *_, last = verdicts
    return f"No change was found: the verdict is {verdicts[first]} in both {first} and {last}."


def _distribution(name: str) -> str:
    try:
        canonical = canonicalize_name(name, validate=True)
    except InvalidName:
        raise InputError(f'--package: "{name}" is not the name of a distribution. Give no version.') from None
    adapter = registry.bundled().get(canonical)
    return adapter.distribution if adapter else canonical


def _version(flag: str, text: str) -> Version:
    try:
        return Version(text)
    except InvalidVersion:
        raise InputError(f'{flag}: "{text}" is not a version. Write it as in 1.2.0.') from None
