import json
import sys
from pathlib import Path

import click

from verify_claims._cli.run_loop import say
from verify_claims._errors import InputError, NoVerdict, Place, shown
from verify_claims._files.atomic import write_atomically
from verify_claims._programs.header import own_source
from verify_claims._scaffold import claim_file, github
from verify_claims._schemas import SCHEMAS
from verify_claims._targets.target import Install, read_install

_FOLDER = Path("claims")


@click.command("init")
@click.argument("package", required=False)
@click.option("--github", "with_github", is_flag=True, help=f"Also write {github.PATH.as_posix()}.")
@click.option(
    "--install-from",
    metavar="SPEC",
    help="Where the GitHub workflow installs verify-claims from.  [default: this installation's source]",
)
@click.option("--force", is_flag=True, help="Replace files that exist.")
def command(package: str | None, with_github: bool, install_from: str | None, force: bool) -> None:
    """Write a first claim file, for the project in this folder or for PACKAGE.

    PACKAGE is a requirement, an adapter's name or a project folder. The package is installed in a separate
    environment, and the file gets claims about its public names that hold today.

    \b
    Examples:
      verify-claims init --github
      verify-claims init langgraph==1.3.6
    """
    install = _read_package(package)
    file = _FOLDER / f"{claim_file.name_of(install)}.claims.yaml"
    # With --github, a claim file that exists is kept, so the workflow can be added later.
    wanted = github.PATH if with_github else file
    if wanted.exists() and not force:
        advice = "Give --force to replace it."
        if with_github and file.exists():
            advice = f"Remove it to have it written again; --force would replace {shown(file)} too."
        raise InputError(f"exists, and is left as it is. {advice}", Place(wanted))
    if force or not file.exists():
        try:
            draft = claim_file.draft(install, _FOLDER, say)
        except NoVerdict as error:
            click.echo(f"Nothing was written: {error}", err=True)
            sys.exit(3)
        _write(file, draft.text())
        if force or not (_FOLDER / claim_file.SCHEMA).exists():
            _write(_FOLDER / claim_file.SCHEMA, json.dumps(SCHEMAS["claim"](), indent=1) + "\n")
    if with_github:
        source, reachable = (install_from, True) if install_from else own_source()
        _write(github.PATH, github.workflow(source))
        if not reachable:
            click.echo(
                f"The GitHub workflow installs verify-claims from {source}, which only this machine has. "
                "Replace that path with a git URL, or with a wheel in the repository."
            )
    click.echo("Next: verify-claims check")


def _read_package(package: str | None) -> Install:
    try:
        return read_install(package or ".", Path.cwd(), None)
    except InputError as error:
        if package or error.place:
            raise
        raise InputError(
            "there is no Python project here. Name a package, as in: verify-claims init langgraph"
        ) from None


def _write(path: Path, text: str) -> None:
    write_atomically(path, text)
    click.echo(f"Wrote {shown(path)}")
