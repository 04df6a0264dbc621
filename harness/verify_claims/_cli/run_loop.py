"""Run a plan, report its results and exit. Shared by `check` and similar commands."""

import itertools
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

import click

from verify_claims._checks.plan import Plan
from verify_claims._checks.session import Session
from verify_claims._cli import interrupts
from verify_claims._errors import shown
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims._reports import cases, folder
from verify_claims._results import Result, Results
from verify_claims._wording import plural

if TYPE_CHECKING:
    from rich.console import Console

_ERASE = "\r\x1b[K"


def run_and_report(plan: Plan, options: Options, reporting: Reporting) -> NoReturn:
    report(run(plan, options, reporting), reporting)


def run(plan: Plan, options: Options, reporting: Reporting, *files: str) -> Results:
    """Run the plan's checks. `files` names the extra reports that the command will write."""
    with Session(plan, options, say) as session:
        reporting.load_baseline()
        folder.prepare(reporting.out, *files, *folder.extra_files(plan, options))
        results = reporting.run(session, _counter(len(plan.items)))
        interrupts.hold()
    status_line("")
    return results


def report(
    results: Results,
    reporting: Reporting,
    show: "Callable[[Results, Console], None] | None" = None,
    *renderers: folder.Renderer,
) -> NoReturn:
    """Write the reports and exit. `show` replaces the terminal output, and `renderers` add files."""
    from verify_claims._reports import issues, terminal

    interrupts.hold()
    try:
        results = reporting.apply_baseline(results, say)
        folder.write(results, reporting.out, *renderers)
    finally:  # even if the disk is full, the verdicts are shown
        (show or terminal.show)(results, terminal.new_console())
    if folder.is_recorded(results):
        click.echo(f"To repeat the model's answers: --model replay:{shown(reporting.out / folder.RECORDING)}")
    if durable := [result for result in results.results if result.safety]:
        click.echo(
            f"{cases.refusals(durable)} Timelines and mitigations: {shown(reporting.out / 'durability.md')}"
        )
    count = len(issues.issues(results))
    click.echo(f"{count or 'No'} {plural(count, 'issue')} in {shown(reporting.out / 'issues.md')}")
    reporting.publish(results, lambda line: click.echo(line, sys.__stdout__))
    status = reporting.exit_status(results)
    sys.exit(status if results.complete else interrupts.INTERRUPTED)


def say(progress: str) -> None:
    click.echo(f"{_ERASE if sys.stderr.isatty() else ''}{progress}", err=True)


def status_line(text: str) -> None:
    """Print a progress line that the next output overwrites. Do nothing if stderr is not a terminal."""
    if sys.stderr.isatty():
        click.echo(f"{_ERASE}{text}", err=True, nl=False)


def _counter(total: int) -> Callable[[Result], None]:
    done = itertools.count(1)
    return lambda _: status_line(f"checked {next(done)} of {total}")
