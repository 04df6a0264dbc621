import secrets
import sys
from dataclasses import replace

import click
from rich.console import Console

from verify_claims._checks.claim import Claim, Pack
from verify_claims._checks.session import Session
from verify_claims._claims.planner import make_plan
from verify_claims._cli import interrupts
from verify_claims._cli.options import run_options
from verify_claims._cli.run_loop import report, say, status_line
from verify_claims._errors import InputError
from verify_claims._exploring.families import FAMILIES, read_families
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims._reports import folder, terminal_explore
from verify_claims._results import Results

_DEFAULT_CASES = 200


@click.command("explore")
@click.option(
    "--seed", type=int, metavar="N", help="The same seed gives the same findings.  [default: random]"
)
@click.option(
    "--cases", type=click.IntRange(1), metavar="N", help="Workflows to try.  [default: 200, without --budget]"
)
@click.option("--budget", type=click.FloatRange(0, min_open=True), metavar="S", help="Stop after S seconds.")
@click.option("--features", multiple=True, metavar="A,B", help=f"Use only some of: {', '.join(FAMILIES)}.")
@run_options
def command(
    seed: int | None,
    cases: int | None,
    budget: float | None,
    features: tuple[str, ...],
    options: Options,
    reporting: Reporting,
) -> None:
    """Generate workflows, compare the targets on them, and shrink each difference.

    With one target, checks that a run which is paused, streamed or killed ends the same as a normal run.
    Each finding is saved under OUT/explore as a workflow and a claim file.

    \b
    Example:
      verify-claims explore --target langgraph==1.3.6 --target locus-sdk==3.0.1 --seed 1 --cases 300
    """
    from verify_claims._exploring.findings import Findings
    from verify_claims._exploring.search import PACK, Bounds, Readiness, Search

    if not options.targets:
        raise InputError("explore needs --target: twice to compare two, or once to compare one with itself.")
    if options.keyword or options.shard:
        raise InputError("explore does not support -k or --shard. Use --features, or another --seed.")
    seed = secrets.randbelow(100_000) if seed is None else seed
    bounds = Bounds(seed, cases or (None if budget else _DEFAULT_CASES), budget, read_families(features))
    claim = Claim(PACK, "cases", PACK, Readiness(alone=len(options.targets) == 1))
    plan = make_plan([Pack(PACK, "Generated workflows", {}, [claim])], options)

    def progress(done: int, causes: int) -> None:
        text = f"case {done}{f' of {bounds.cases}' if bounds.cases else ''}: {causes} causes so far"
        (say if done % 100 == 0 and not sys.stderr.isatty() else status_line)(text)

    with Session(replace(plan, scope=None), options, say) as session:
        baseline = reporting.load_baseline()
        folder.prepare(reporting.out)
        search = Search(session, bounds, Findings(session, reporting.out / PACK, baseline, say), progress)
        results = search.run()
        interrupts.hold()
    status_line("")

    def show(results: Results, console: Console) -> None:
        terminal_explore.show(results, list(search.sentences()), console)

    report(results, reporting, show)
