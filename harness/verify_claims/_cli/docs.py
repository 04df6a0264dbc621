import dataclasses
import importlib
import threading
from pathlib import Path

import click

from verify_claims._checks.claim import Claim, Pack
from verify_claims._claims.planner import make_plan
from verify_claims._cli.options import run_options
from verify_claims._cli.run_loop import run_and_report
from verify_claims._errors import InputError
from verify_claims._kinds.docs import README, docs_question
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims._targets.target import Target
from verify_claims._targets.target_options import dated, read_given, split_name

_SINCE = "since"


@click.command("docs")
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option(
    "--since", metavar="SPEC", help="Report only what works on this version and breaks on the target."
)
@click.option(
    "--exclude", multiple=True, metavar="GLOB", help="Leave out these files or folders. Repeatable."
)
@click.option("--no-cache", is_flag=True, help="Check every page again, and keep no result.")
@run_options
def command(
    paths: tuple[str, ...],
    since: str | None,
    exclude: tuple[str, ...],
    no_cache: bool,
    options: Options,
    reporting: Reporting,
) -> None:
    """Check the Python in docs or source files against the installed packages, without running it.

    A PATH is a file, a folder, a glob, or readme:DISTRIBUTION for the README that a package was published
    with. With no PATH, checks the target's own README.

    \b
    Examples:
      verify-claims docs README.md docs --target .
      verify-claims docs src --target langgraph==1.3.6 --since langgraph==0.6.11
    """
    if not options.targets:
        raise InputError("docs needs the package to check against, as in: --target . or --target httpx")
    dates = [date for name, date in map(split_name, options.as_of) if name == _SINCE and since]
    if dates:
        others = tuple(option for option in options.as_of if split_name(option)[0] != _SINCE)
        options = dataclasses.replace(options, as_of=others)
    question = docs_question(
        paths or [README], exclude, Path.cwd(), _read_since_target(since, dates) if since else None
    )
    question.is_cached = not no_cache
    question.meanwhile = lambda: threading.Thread(target=_load_reports).start()
    pack = Pack(
        "docs", f"Checking {', '.join(paths) or 'the README'}", {}, [Claim("docs", "docs", "docs", question)]
    )
    run_and_report(make_plan([pack], options), options, reporting)


def _load_reports() -> None:
    """Use the time in which the worker imports the target: a commit hook waits for both."""
    importlib.import_module("verify_claims._reports.terminal")
    importlib.import_module("verify_claims._reports.page.render").template()


def _read_since_target(spec: str, dates: list[str]) -> Target:
    try:
        (target,) = read_given([spec]).targets.values()
    except InputError as error:
        raise InputError(str(error).replace("--target", "--since", 1)) from None
    return dated(target, {None: dates[-1]}) if dates else target
