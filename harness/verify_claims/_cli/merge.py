from pathlib import Path

import click

from verify_claims._baseline.matcher import apply
from verify_claims._baseline.parser import Baseline
from verify_claims._cli.options import reporting_options
from verify_claims._cli.run_loop import report
from verify_claims._history.merger import merge
from verify_claims._reporting import Reporting
from verify_claims._reports import folder
from verify_claims._reports.results_file import read_results


@click.command("merge")
@click.argument("folders", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="DIR...")
@reporting_options
def command(folders: tuple[Path, ...], reporting: Reporting) -> None:
    """Merge the shards of a run, and report on the whole run as `check` would.

    Each DIR is the --out of one shard. A missing shard is an error. Runs without --shard can be
    merged too, if they checked different things.

    \b
    Example:
      verify-claims check --shard 1/2 --out shards/1
      verify-claims check --shard 2/2 --out shards/2
      verify-claims merge shards/1 shards/2
    """
    results = merge([(path, read_results(path)) for path in folders])
    if reporting.no_baseline:  # undo any baseline that the shards applied
        results = apply(Baseline(Path(), []), results)
    reporting.load_baseline()
    folder.prepare(reporting.out)
    report(results, reporting)
