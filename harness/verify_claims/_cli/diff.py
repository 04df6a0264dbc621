import sys
from pathlib import Path

import click

from verify_claims._files.atomic import write_atomically
from verify_claims._history import diff_report
from verify_claims._history.changes import between
from verify_claims._reports import ownership, terminal
from verify_claims._reports.results_file import read_results


@click.command("diff")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option("--markdown", is_flag=True, help="Print Markdown, for a pull request.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Also write DIR/diff.md.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if there are new findings.")
def command(old: Path, new: Path, markdown: bool, out: Path | None, exit_zero: bool) -> None:
    """Show what is new, fixed and changed between two runs.

    OLD and NEW are results.json files, or folders that contain one. Exits with 1 if NEW has a new finding
    that is not in its baseline, or else with 3 if NEW has a new error, was stopped or checked nothing.

    \b
    Example:
      verify-claims diff reports/main reports/latest --markdown
    """
    later = read_results(new)
    changes = between(read_results(old), later)
    if out:
        ownership.refuse_foreign(out, "diff.md")
        write_atomically(out / "diff.md", diff_report.markdown(changes))
    if markdown:
        click.echo(diff_report.markdown(changes), nl=False)
    else:
        diff_report.show(changes, terminal.new_console())
    if not exit_zero and any(change.finding and not change.finding.known for change in changes.of("new")):
        sys.exit(1)
    has_new_error = any(change.after == "error" for change in changes.changes)
    sys.exit(3 if has_new_error or not later.complete or later.checked_nothing else 0)
