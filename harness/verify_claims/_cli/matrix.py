from dataclasses import replace
from pathlib import Path

import click

from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._cli.options import run_options
from verify_claims._cli.run_loop import report, run
from verify_claims._files import bundled
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims._reports import matrix, terminal_matrix


@click.command("matrix")
@click.option(
    "--require",
    metavar="FILE",
    help="Run only the behaviours in this claim file, and list which ones each target fails.",
)
@run_options
def command(require: str | None, options: Options, reporting: Reporting) -> None:
    """Run the behaviours, the durability pack and the research loop on every bundled framework.

    The agents pack is run too, unless --target, --model or --require is given.

    Writes matrix.md and index.html. --target chooses other targets; the first is the reference.

    \b
    Examples:
      verify-claims matrix --exit-zero
      verify-claims matrix --target langgraph==0.6.11 --target langgraph==1.3.6
      verify-claims matrix --require needs.yaml
    """
    (pack,) = read_packs(["matrix"], bundled.ROOT / "claims")
    if require:
        pack = replace(pack, claims=[], includes=read_packs([require], Path.cwd()))
    show = terminal_matrix.show_requirements if require else terminal_matrix.show
    packs = [pack]
    if not (require or options.targets or options.models):  # the agents have targets and replies of their own
        packs += read_packs(["agents"], bundled.ROOT / "claims")
    results = run(make_plan(packs, options), options, reporting, "matrix.md")
    report(results, reporting, show, matrix.render)
