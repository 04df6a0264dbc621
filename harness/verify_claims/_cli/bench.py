from dataclasses import replace
from typing import Any

import click

from verify_claims._claims.planner import make_plan
from verify_claims._cli.bench_pack import SIZES, suite
from verify_claims._cli.options import run_options
from verify_claims._cli.run_loop import report, run
from verify_claims._kinds.benchmark import FEWEST_REPEATS, REPEATS
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims._reports import timings
from verify_claims._workflows.language import MAX_NODES


def _parse_sizes(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[int]:
    allowed = click.IntRange(1, MAX_NODES)
    # click annotates this argument as an int, although the method converts text.
    parts: list[Any] = [part for text in given for part in text.split(",")]
    return [allowed.convert(part, option, context) for part in parts]


@click.command("bench")
@click.argument("workloads", nargs=-1, metavar="[WORKLOAD]...")
@click.option(
    "--size",
    "sizes",
    multiple=True,
    callback=_parse_sizes,
    metavar="N[,N...]",
    help=f"Number of nodes in the graph. Repeatable.  [default: {','.join(map(str, SIZES))}]",
)
@click.option(
    "--repeats",
    type=click.IntRange(FEWEST_REPEATS, 1000),
    default=REPEATS,
    metavar="N",
    help=f"Timed runs per workload and target.  [default: {REPEATS}]",
)
@click.option(
    "--cache",
    type=click.Choice(["none", "default", "key", "input", "best"]),
    help="Node caching mode.  [default: none for chain and fan-out, best for the other workloads]",
)
@run_options
def command(
    workloads: tuple[str, ...],
    sizes: list[int],
    repeats: int,
    cache: str | None,
    options: Options,
    reporting: Reporting,
) -> None:
    """Time workloads on every bundled framework, after checking that the outputs match.

    WORKLOAD is chain, fan-out, few-changed, same-input, no-gain, or your own workflow file that has a size.
    The default is all five, and no-gain always runs. --target chooses other targets; the first is the
    reference. Writes bench.md, and index.html with time plotted against size.

    \b
    Examples:
      verify-claims bench --exit-zero
      verify-claims bench chain --size 10,100 --target langgraph==1.3.6 --target locus-sdk==3.0.1
    """
    pack = suite(workloads, sizes, repeats, cache, options.keyword)
    options = replace(options, keyword=None)
    report(
        run(make_plan([pack], options), options, reporting, "bench.md"),
        reporting,
        timings.show,
        timings.render,
    )
