import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import click

from verify_claims._claims.comparison_pack import comparison
from verify_claims._claims.planner import make_plan
from verify_claims._cli.options import run_options
from verify_claims._cli.run_loop import report, run, run_and_report, say
from verify_claims._errors import InputError, shown
from verify_claims._files import bundled
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims_worker.own import likely_graphs

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command("compare")
@click.argument("subject", metavar="[WORKFLOW|GRAPH]", default="")
@click.option(
    "--against", metavar="REF", help="Compare the working tree with this git branch, tag or commit."
)
@click.option("--call", metavar="FILE:NAME", help="Compare this function, on any framework, and no GRAPH.")
@click.option("--input", metavar="FILE", help="The graph's input: one state, or a list of steps.")
@click.option(
    "--project",
    "projects",
    multiple=True,
    metavar="[NAME=]DIR",
    help="The app's folder. The app is installed, from its lock file if it has one.",
)
@click.option("--graph", "graphs", multiple=True, metavar="NAME=GRAPH", help="Run this graph on target NAME.")
@click.option("--replies", metavar="FILE", help="Model replies.  [default: the project's replies.yaml]")
@click.option("--tools", metavar="FILE", help="Use these stubs or this recording instead of the app's tools.")
@click.option(
    "--run-tools", is_flag=True, help="Run the app's real tools, even for calls that the mock server made up."
)
@click.option("--record", type=_FILE, metavar="FILE", help="Record model replies and tool results in FILE.")
@click.option("--env", multiple=True, metavar="NAME[=VALUE]", help="A variable or a .env file for the app.")
@click.option("--allow", multiple=True, metavar="HOST:PORT", help="Let the app connect to this test service.")
@click.option("--ignore", multiple=True, metavar="PATH", help="Do not compare PATH, e.g. 'messages[*].id'.")
@click.option(
    "--unordered", multiple=True, metavar="PATH", help="Ignore the order of the items in the list at PATH."
)
@click.option(
    "--tolerance", multiple=True, metavar="[PATH=]AMOUNT", help="How far floats may differ: 0.001, or 1%."
)
@click.option(
    "--search/--no-search",
    default=None,
    help="Search for scenarios beyond --input.  [default: unless --allow or --no-sandbox is given]",
)
@click.option("--budget", metavar="N|TIME", help="How long to search: a number of scenarios, or 90s or 5m.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same scenarios.  [default: 0]")
@click.option(
    "--waive",
    multiple=True,
    metavar="PART",
    help="A node, a tool or FILE:LINE that the search need not reach.",
)
@click.option("--save", type=_FILE, metavar="FILE", help="Also write the comparison as a claim file, for CI.")
@run_options
def command(subject: str, options: Options, reporting: Reporting, **flags: Any) -> None:
    """Run a workflow or your app's graph on several targets, and show the first divergence.

    GRAPH is file.py:name, module:name, or a name in the project's langgraph.json. The options up to --save
    apply only to a GRAPH. The first target is the reference. With one --target, the reference is the app as
    it is locked. With --against and no GRAPH, each graph of langgraph.json is compared.

    \b
    Examples:
      verify-claims compare --against main
      verify-claims compare agent --target langgraph==1.3.6
      verify-claims compare --call app.py:serve --input in.json --against main
      verify-claims compare research-loop --target langgraph==1.3.6 --target locus-sdk==3.0.1
      verify-claims compare app.py:build --input in.json --target langgraph==1.2.20 --target langgraph==1.3.6
    """
    if subject and flags["call"]:
        raise click.UsageError("Name a GRAPH or give --call, not both.")
    subject, flags["call"] = subject or flags["call"] or "", bool(flags["call"])
    if not subject and flags["against"] is None:
        advice = "Name a WORKFLOW or a GRAPH, or give --call FUNCTION or --against REF."
        raise click.UsageError(advice + likely_graphs.hint(Path.cwd()))
    if not subject or any(flags.values()) or flags["search"] is False or _is_graph(subject):
        _compare_graph(subject, flags, options, reporting)
    run_and_report(make_plan([comparison(subject, options)], options), options, reporting)


def _is_graph(subject: str) -> bool:
    if subject.endswith(bundled.SUFFIXES):
        return False
    if ":" in subject:
        return True
    with contextlib.suppress(InputError):
        return not bundled.find(subject, "workflows", Path.cwd()).is_file()
    from verify_claims._cli import app_sides

    return bool(app_sides.listed_graphs(app_sides.find_project(subject)))


def _compare_graph(graph: str, flags: dict[str, Any], options: Options, reporting: Reporting) -> NoReturn:
    from verify_claims._cli import app_options, app_sides

    given = app_options.with_project(app_options.Given(graph, **flags), options)
    given = app_options.with_search(given, options)
    pack = app_options.pack_of(given, options)
    plan = make_plan([pack], replace(options, targets=()) if pack.targets else options)
    plan = replace(plan, scope=plan.scope and plan.scope.model_copy(update={"targets_chosen": True}))
    if given.save:
        app_options.save(given, plan, options, given.save)
        say(f"Saved. To check it again: verify-claims check {shown(given.save)}")
        if names := app_options.left_out(given):
            say(f"Values that may be secret were left out. Set these in your shell first: {', '.join(names)}")
    results = run(plan, options, reporting)
    if given.save and any(result.search for result in results.results):
        app_options.save(given, plan, options, given.save, results.results)
    if given.record:
        app_options.keep_recording(results, given.record)
    if note := app_sides.describe_idle_upgrade(pack.targets, results):
        say(note)
    report(results, reporting)
