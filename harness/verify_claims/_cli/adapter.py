import sys
from pathlib import Path

import click

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import MANIFEST, Adapter
from verify_claims._cli.run_loop import say
from verify_claims._diagnosis import probes
from verify_claims._diagnosis.probes import Note
from verify_claims._errors import InputError, shown
from verify_claims._files.atomic import write_atomically
from verify_claims._options import Options
from verify_claims._reports import folder, ownership
from verify_claims._reports.escapes import printable
from verify_claims._targets.target import Target, read_install
from verify_claims._targets.target_options import read_given
from verify_claims._wording import counted


@click.group("adapter")
def command() -> None:
    """List the adapters, or test an adapter that you are writing.

    \b
    Example:
      verify-claims adapter check ./my_adapter
    """


@command.command("list")
def list_() -> None:
    """List the bundled adapters and the adapters of installed packages.

    \b
    Example:
      verify-claims adapter list
    """
    names = registry.adapter_names()
    for name in names:
        try:
            adapter = registry.find(name, registry.PACKAGE, None)
            origin = "" if name in registry.bundled() else f", from {registry.entry_points()[name]}"
            about = f"{adapter.manifest.title} ({adapter.requirement}){origin}"
        except InputError as error:
            about = f"broken: {error}"
        click.echo(printable(f"{name:<{max(map(len, names))}}  {about}"))


@command.command("check")
@click.argument("reference", metavar="[FOLDER | NAME]", default=".")
@click.option("--target", metavar="SPEC", help="The framework to run on.  [default: its latest release]")
@click.option("--as-of", metavar="DATE", help="Install only packages published by DATE.")
@click.option("-k", "keyword", metavar="TEXT", help='Run only probes whose name contains TEXT, or "basics".')
@click.option("--jobs", type=click.IntRange(1), default=Options().jobs, metavar="N", help="Parallel probes.")
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), default=60, metavar="S", help="Seconds per probe."
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="reports/adapter",
    metavar="DIR",
    help="Folder for each probe's generated source.  [default: reports/adapter]",
)
@click.option("--strict", is_flag=True, help="Also exit with 1 if there is a warning.")
def check(
    reference: str,
    target: str | None,
    as_of: str | None,
    keyword: str | None,
    jobs: int,
    timeout: float,
    out: Path,
    strict: bool,
) -> None:
    """Test an adapter and report its problems.

    Reads the adapter's manifest and runs a probe (a small workflow) for each feature that it declares.
    Exits with 1 if there is a problem, and with 2 if the manifest cannot be read.

    \b
    Examples:
      verify-claims adapter check ./my_adapter --target ./my-framework
      verify-claims adapter check langgraph -k basics
    """
    path = Path(reference)
    adapter = registry.find(str(path.parent) if path.name == MANIFEST else reference, Path.cwd(), None)
    notes, count = list(probes.diagnose_files(adapter)), 0
    if all(note.severity != "problem" for note in notes):
        options = Options(as_of=(as_of,) if as_of else (), keyword=keyword, jobs=jobs, timeout=timeout)
        probed = probes.probe(adapter, _choose_target(adapter, target), options, say)
        if not (count := len(probed)):
            raise InputError(f'-k: no probe of this adapter has "{keyword}" in its name.')
        notes += probes.diagnose_probes(adapter, probed)
        suffix, comment = ("py", "#") if adapter.manifest.runtime == "python" else ("mjs", "//")
        programs = {f"{claim.id}.{suffix}": result.program for claim, result in probed if result.program}
        folder.make(out)
        ownership.refuse_foreign(out, *programs)
        for name, program in programs.items():
            write_atomically(out / name, f"{comment} {ownership.GENERATED}\n{program}")
    problems = _print_notes(adapter, notes, count)
    if count:
        click.echo(f"The generated source is in {shown(out)}")
    sys.exit(1 if problems or (strict and notes) else 0)


def _choose_target(adapter: Adapter, spec: str | None) -> Target:
    if spec is None:
        return Target(adapter.name, (read_install(adapter.requirement, registry.PACKAGE, None),))
    (target,) = read_given([spec]).targets.values()
    if target.runtime != adapter.manifest.runtime:
        raise InputError(
            f'--target: this adapter is for {adapter.manifest.runtime}. Try "{adapter.requirement}".'
        )
    return target


def _print_notes(adapter: Adapter, notes: list[Note], count: int) -> int:
    for note in sorted(notes, key=lambda note: note.severity):
        more = f" and {len(note.probes) - 3} more" if len(note.probes) > 3 else ""
        where = f"[{', '.join(note.probes[:3])}{more}] " if note.probes else ""
        label = click.style(note.severity, fg="red" if note.severity == "problem" else "yellow")
        click.echo(f"{label}  {printable(where + note.message)}")
    problems = sum(note.severity == "problem" for note in notes)
    counts = {"probe": count, "problem": problems, "warning": len(notes) - problems}
    click.echo(f"{adapter.name}: {', '.join(counted(n, noun) for noun, n in counts.items())}.")
    return problems
