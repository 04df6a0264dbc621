from pathlib import Path

import click

from verify_claims._files import bundled
from verify_claims._files.document import read_document
from verify_claims._workflows import mermaid
from verify_claims._workflows.parser import read_scenario


@click.command("draw")
@click.argument("workflow")
def command(workflow: str) -> None:
    """Validate a workflow, and print it as a Mermaid flowchart.

    \b
    Example:
      verify-claims draw research-loop
    """
    document = read_document(bundled.find(workflow, "workflows", Path.cwd()))
    click.echo(mermaid.draw(read_scenario(document).workflow))
