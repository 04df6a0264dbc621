"""The `verify-claims` command."""

import atexit
import gc
import importlib
import io
import sys
from typing import Any

import click

from verify_claims._cli import interrupts
from verify_claims._errors import InputError
from verify_claims._reports.escapes import without_log_commands

# Each command is `command` in the module of the same name, which is imported on first use.
COMMANDS = [
    "check",
    "compare",
    "docs",
    "draw",
    "envs",
    "matrix",
    "explore",
    "bench",
    "diff",
    "merge",
    "bisect",
    "list",
    "schema",
    "adapter",
    "init",
    "example",
]
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__package__}.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in _OWN_OPTIONS):
            args = ["check", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(str(error), err=True)
            ctx.exit(2)
        except KeyboardInterrupt:  # click would exit with 1, which means that a claim is refuted
            click.echo("Stopped before there was anything to report.", err=True)
            ctx.exit(interrupts.INTERRUPTED)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="verify-claims")
def cli() -> None:
    """Check claims about agent graph frameworks against the installed framework.

    With no command, checks the claim files in ./claims.

    \b
    Example:
      verify-claims check locus-parity
    """


class _FilteredOutput(io.BufferedWriter):
    """An output stream that defuses CI log commands. Real annotations go to `sys.__stdout__`."""

    def write(self, data: Any) -> int:
        # Filter bytes, not text: click writes straight to the buffer if it distrusts the encoding.
        super().write(without_log_commands(str(data, "latin-1")).encode("latin-1"))
        self.flush()
        return len(data)


def main() -> None:
    # Most objects of a short run are modules and schemas, which the collector would scan over and over.
    # The older generations must not wait ten of these long rounds, or a long search piles up garbage.
    gc.set_threshold(100_000, 0, 0)
    atexit.register(gc.freeze)
    interrupts.install()
    for name in ("stdout", "stderr"):
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
            log = _FilteredOutput(io.FileIO(stream.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(log, stream.encoding, stream.errors, write_through=True))
    cli(prog_name="verify-claims")
