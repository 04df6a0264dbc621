import sys
from pathlib import Path

import click
from packaging.utils import InvalidName, canonicalize_name
from packaging.version import InvalidVersion, Version

from verify_claims._adapters import registry
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._cli import interrupts
from verify_claims._cli.options import run_options
from verify_claims._cli.run_loop import say
from verify_claims._errors import InputError, NoVerdict, shown
from verify_claims._history import releases
from verify_claims._history.bisection import bisect
from verify_claims._history.probes import Prober, subject
from verify_claims._installer.builder import Builder
from verify_claims._options import Options
from verify_claims._processes.groups import Processes
from verify_claims._reporting import Reporting
from verify_claims._reports import folder


@click.command("bisect")
@click.argument("file")
@click.option("--package", required=True, metavar="P", help="The package whose releases to search.")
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
    package = _parse_package(package)
    oldest, newest = _parse_version("--from", first), _parse_version("--to", last)
    if oldest >= newest:
        raise InputError(f"--from {first} is not older than --to {last}. Give the older release first.")
    if options.shard or reporting.update_baseline:
        raise InputError("bisect does not support --shard or --update-baseline. Remove the option.")
    plan = make_plan(read_packs([file], Path.cwd()), options)
    builder = Builder(Processes(), say, refresh=False)
    prober = Prober(subject(plan, options.keyword, package), package, plan.titles, options, builder, say)
    folder.prepare(reporting.out)
    try:
        say(f"listing the releases of {package}")
        pre = pre or oldest.is_prerelease or newest.is_prerelease
        results = bisect(releases.between(builder, package, oldest, newest, pre=pre), prober, click.echo)
    except NoVerdict as error:
        click.echo(str(error), err=True)
        sys.exit(3)
    interrupts.hold()
    folder.write(results, reporting.out)
    for note in results.sandbox_notes:
        click.echo(note)
    click.echo(f"The results are in {shown(reporting.out / 'results.json')}")
    if not results.complete:
        sys.exit(interrupts.INTERRUPTED)
    sys.exit(0 if results.bisect and results.bisect.after else 3)


def _parse_package(name: str) -> str:
    try:
        canonical = canonicalize_name(name, validate=True)
    except InvalidName:
        raise InputError(f'--package: "{name}" is not a package name. Give it without a version.') from None
    adapter = registry.bundled().get(canonical)
    return adapter.distribution if adapter else canonical


def _parse_version(flag: str, text: str) -> Version:
    try:
        return Version(text)
    except InvalidVersion:
        raise InputError(f'{flag}: "{text}" is not a version. Write it as in 1.2.0.') from None
