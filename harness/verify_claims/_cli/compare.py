import click

from verify_claims._claims.plan import make_plan
from verify_claims._claims.single import comparison
from verify_claims._cli.options import Reporting, run_options
from verify_claims._cli.running import run_and_report
from verify_claims._options import Options


@click.command("compare")
@click.argument("workflow")
@run_options
def command(workflow: str, options: Options, reporting: Reporting) -> None:
    """Run one workflow on several targets, and show where the runs part.

    The first target is the reference.

    \b
    Example:
      verify-claims compare research-loop --target langgraph==1.3.6 --target locus-sdk==3.0.1
    """
    run_and_report(make_plan([comparison(workflow, options)], options), options, reporting)
