from pathlib import Path

import click

from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._cli.defaults import read_defaults
from verify_claims._cli.options import run_options
from verify_claims._cli.run_loop import run_and_report
from verify_claims._errors import InputError
from verify_claims._options import Options
from verify_claims._reporting import Reporting


@click.command("check")
@click.argument("packs", nargs=-1, metavar="[PATH | PACK]...")
@run_options
def command(packs: tuple[str, ...], options: Options, reporting: Reporting) -> None:
    """Check claim files, folders of them, or bundled packs.

    With no argument, checks the `paths` of [tool.verify-claims] in pyproject.toml, or else ./claims.

    \b
    Examples:
      verify-claims check locus-parity
      verify-claims check behaviours --target langgraph==1.3.6 --target locus-sdk==3.0.1
    """
    packs = packs or tuple(read_defaults(Path.cwd()).paths())
    if not packs and not Path("claims").is_dir():
        raise InputError(
            'there is no folder "claims" here. Name a claim file, or try: verify-claims check locus-parity'
        )
    run_and_report(make_plan(read_packs(packs or ["claims"], Path.cwd()), options), options, reporting)
