import shutil
from pathlib import Path

import click

from verify_claims._errors import InputError, Place
from verify_claims._files import bundled

_EXAMPLES = bundled.ROOT / "examples"


@click.command("example")
@click.argument("name", type=click.Choice(sorted(path.name for path in _EXAMPLES.iterdir() if path.is_dir())))
def command(name: str) -> None:
    """Copy a bundled example to a new folder of that name.

    \b
    Example:
      verify-claims example support-agent
    """
    if Path(name).exists():
        raise InputError("exists, and is left as it is. Run this in another folder.", Place(Path(name)))
    shutil.copytree(_EXAMPLES / name, name, ignore=shutil.ignore_patterns("__pycache__", "reports", ".venv"))
    click.echo(f"Wrote {name}/")
