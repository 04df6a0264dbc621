from dataclasses import replace
from typing import Any

import click

from verify_claims._claims.plan import make_plan
from verify_claims._cli.options import run_options
from verify_claims._cli.running import report, run
from verify_claims._kinds.benchmark import FEWEST_REPEATS, REPEATS
from verify_claims._measured.suite import SIZES, suite
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims._reports import timings
from verify_claims._workflows.language import MAX_NODES


def _sizes(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[int]:
    allowed = click.IntRange(1, MAX_NODES)
    # click's annotation asks for an int, though converting text is the method's job.
    parts: list[Any] = [part for text in given for part in text.split(",")]
    return [allowed.convert(part, option, context) for part in parts]


@click.command("bench")
@click.argument("workloads", nargs=-1, metavar="[WORKLOAD]...")
@click.option(
    "--size",
    "--sizes",
    "sizes",
    multiple=True,
    callback=_sizes,
    metavar="N[,N...]",
    help=f"How many nodes. Repeatable.  [default: {','.join(map(str, SIZES))}]",
)
@click.option(
    "--repeats",
    type=click.IntRange(FEWEST_REPEATS, 1000),
    default=REPEATS,
    metavar="N",
    help=f"Timed runs of each.  [default: {REPEATS}]",
)
@click.option(
    "--cache",
    type=click.Choice(["none", "default", "key", "input", "best"]),
    help="For every workload.  [default: none for chain and fan-out, and best for the reruns]",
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
    """Time workloads on every bundled framework, where the outputs are the same.

    WORKLOAD is chain, fan-out, few-changed, same-input, no-gain, or a sized workflow of your own. The default
    is all five, and no-gain is always run. --target chooses other targets; the first is the reference.
    It writes bench.md, and index.html with time plotted against size.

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
