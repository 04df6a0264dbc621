import json
import shlex
import sys
from pathlib import Path

import click

from verify_claims._cli import app_sides
from verify_claims._cli.run_loop import say
from verify_claims._errors import InputError, NoVerdict, Place, shown
from verify_claims._files.atomic import write_atomically
from verify_claims._programs.header import own_source
from verify_claims._scaffold import claim_file, github
from verify_claims._schemas import SCHEMAS
from verify_claims._targets.git import Repository
from verify_claims._targets.target import Install, is_project, read_install

_FOLDER = Path("claims")


@click.command("init")
@click.argument("package", required=False)
@click.option("--github", "with_github", is_flag=True, help="Also write a workflow for GitHub Actions.")
@click.option(
    "--install-from",
    metavar="SPEC",
    help="Where the GitHub workflow installs verify-claims from.  [default: this installation's source]",
)
@click.option("--force", is_flag=True, help="Replace files that exist.")
def command(package: str | None, with_github: bool, install_from: str | None, force: bool) -> None:
    """Write a first claim file, for the project in this folder or for PACKAGE.

    PACKAGE is a requirement, an adapter's name or a project folder. The package is installed in a separate
    environment, and the file gets claims about its public names that hold today. An app with a langgraph.json
    needs no claim file: --github writes a workflow that compares each pull request with its base.

    \b
    Examples:
      verify-claims init --github
      verify-claims init langgraph==1.3.6
    """
    if package is None and (app := _find_app()):
        _offer_comparison(app, install_from, with_github=with_github, force=force)
        return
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
        _write_workflow(github.PATH, install_from)
    click.echo("Next: verify-claims check")


def _find_app() -> Path | None:
    """Return the app in or below this folder. One below a Python project is that project's example."""
    folder = Path.cwd() if is_project(Path.cwd()) else app_sides.find_project(None)
    return folder if app_sides.listed_graphs(folder) else None


def _offer_comparison(app: Path, install_from: str | None, *, with_github: bool, force: bool) -> None:
    repository = Repository.around(app)
    if with_github:
        if (path := repository.top / github.APP_PATH).exists() and not force:
            raise InputError("exists, and is left as it is. Give --force to replace it.", Place(path))
        _write_workflow(path, install_from, app.resolve().relative_to(repository.top))
    else:
        click.echo(f"This is an app ({', '.join(app_sides.listed_graphs(app))}), and needs no claim file.")
        click.echo("To compare each pull request with its base: verify-claims init --github")
        if is_project(app):
            click.echo(f"For claims about its public names: verify-claims init {shown(app)}")
    click.echo(f"Next: verify-claims compare --against {shlex.quote(repository.default_branch())}")


def _write_workflow(path: Path, install_from: str | None, app: Path | None = None) -> None:
    source, reachable = (install_from, True) if install_from else own_source()
    _write(path, github.workflow(source, app))
    if not reachable:
        click.echo(
            f"The GitHub workflow installs verify-claims from {source}, which only this machine has. "
            "Replace that path with a git URL, or with a wheel in the repository."
        )


def _read_package(package: str | None) -> Install:
    try:
        install = read_install(package or ".", Path.cwd(), None)
    except InputError as error:
        if package or error.place:
            raise
        raise InputError(
            "there is no Python project here. Name a package, as in: verify-claims init langgraph"
        ) from None
    if install.misnamed:
        raise install.misnamed
    return install


def _write(path: Path, text: str) -> None:
    write_atomically(path, text)
    click.echo(f"Wrote {shown(path)}")
