import json

import click

from verify_claims._errors import InputError, suggest
from verify_claims._schemas import SCHEMAS


@click.command("schema")
@click.argument("name", required=False, metavar=f"[{'|'.join(SCHEMAS)}]")
def command(name: str | None) -> None:
    """Print the JSON Schema of a kind of file.

    With no argument, prints one object that has every schema by name.

    \b
    Example:
      verify-claims schema claim > claims/.schema.json
    """
    if name is None:
        schema = {key: make() for key, make in SCHEMAS.items()}
    elif make := SCHEMAS.get(name):
        schema = make()
    else:
        raise InputError(f'there is no schema "{name}".{suggest(name, SCHEMAS)}')
    click.echo(json.dumps(schema, indent=1))
