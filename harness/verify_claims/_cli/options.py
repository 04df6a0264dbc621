"""The options shared by all commands that run checks."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from verify_claims._cli.defaults import long_name, read_defaults
from verify_claims._errors import InputError, suggest
from verify_claims._options import Options
from verify_claims._reporting import Reporting

_OPTIONS = [
    click.option(
        "--target",
        "targets",
        multiple=True,
        metavar="[NAME=]SPEC",
        help="A requirement, an adapter's name, a project folder or an interpreter. Repeatable.",
    ),
    click.option(
        "--as-of", multiple=True, metavar="[NAME=]DATE", help="Install only packages published by DATE."
    ),
    click.option(
        "--model",
        "models",
        multiple=True,
        metavar="[NAME=]MODEL",
        help="fake, live, openai[:MODEL], oci[:MODEL] or replay:FILE. Repeatable.  [default: fake]",
    ),
    click.option(
        "--stand-in",
        is_flag=True,
        help="Point the real model clients at a local mock server. No account is needed.",
    ),
    click.option(
        "--temperature", type=click.FloatRange(0, 2), metavar="T", help="For openai and oci.  [default: 0.2]"
    ),
    click.option("-k", "keyword", metavar="TEXT", help="Only claims with TEXT in their pack, id or group."),
    click.option(
        "--jobs", type=click.IntRange(1), metavar="N", help="Parallel checks.  [default: one per core]"
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        metavar="S",
        help="Seconds allowed per check.  [default: 60]",
    ),
    click.option(
        "--isolation",
        type=click.Choice(["fork", "spawn"]),
        help="Fork a child for each check, or start a fresh interpreter.  [default: fork, where it is safe]",
    ),
    click.option(
        "--allow-read",
        multiple=True,
        type=click.Path(exists=True, path_type=Path),
        metavar="PATH",
        help="Let checks read this file or folder in your home folder. Repeatable.",
    ),
    click.option(
        "--no-sandbox", is_flag=True, help="Let the checked code change your files and reach your services."
    ),
    click.option(
        "--postgres",
        metavar="URL",
        envvar="VERIFY_CLAIMS_POSTGRES",
        help="A test server for scratch databases.  [default: start one, if an app needs it]",
    ),
    click.option(
        "--redis", metavar="URL", envvar="VERIFY_CLAIMS_REDIS", help="The same, for an app that uses Redis."
    ),
    click.option("--refresh", is_flag=True, help="Build the environments again, to pick up new releases."),
    click.option(
        "--out",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Folder for the reports.  [default: reports/latest]",
    ),
    click.option(
        "--exit-zero", is_flag=True, help="Exit with 0 even if claims are refuted. Errors still give 3."
    ),
    click.option(
        "--strict",
        is_flag=True,
        help="Exit with 3 for unsupported, unavailable and inconclusive results too.",
    ),
    click.option(
        "--baseline",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Known findings, which do not fail the run.  [default: claims-baseline.yaml, if it exists]",
    ),
    click.option(
        "--update-baseline", is_flag=True, help="Add new findings to the baseline, and remove fixed ones."
    ),
    click.option("--no-baseline", is_flag=True, help="Ignore the baseline and treat every finding as new."),
    click.option("--shard", metavar="I/N", help="Check only shard I of N. `merge` joins the shards."),
    click.option(
        "--github/--no-github",
        default=None,
        help="Write GitHub annotations and a step summary.  [default: under GitHub Actions]",
    ),
]


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the shared options to a command, which receives them as `options` and `reporting`."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        options, reporting = _extract_options(given, click.get_current_context(), Path.cwd())
        command(options=options, reporting=reporting, **given)

    decorated: Callable[..., None] = wrapper
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def reporting_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add only the report options, for a command that runs no checks. It receives them as `reporting`."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        command(reporting=_extract_options(given, click.get_current_context(), Path.cwd())[1], **given)

    names = {field.name for field in dataclasses.fields(Reporting)}
    decorated: Callable[..., None] = wrapper
    for option, parameter in reversed(list(zip(_OPTIONS, _shared_command().params, strict=True))):
        decorated = option(decorated) if parameter.name in names else decorated
    return decorated


def parse(arguments: Sequence[str], folder: Path) -> tuple[Options, Reporting]:
    """Parse the shared options as if the command ran in `folder`. The API and the pytest plugin use this."""
    try:
        context = _shared_command().make_context("verify-claims", list(arguments))
    except click.UsageError as error:
        raise InputError(error.format_message()) from None
    return _extract_options(dict(context.params), context, folder)


def to_arguments(values: Sequence[tuple[str, object]]) -> tuple[list[str], set[str]]:
    """Convert keyword arguments to command-line arguments. Also return the names of the fields they set."""
    options = {
        (long_name(option) or str(option.name)).replace("-", "_"): option for option in _shared_options()
    }
    arguments: list[str] = []
    names: set[str] = set()
    for key, value in values:
        if key not in options:
            raise InputError(f'unknown option "{key}".{suggest(key, options)}')
        if value is None:
            continue
        option = options[key]
        names.add(option.name or key)
        if option.is_flag:
            arguments += option.opts[:1] if value else []
        elif isinstance(value, dict):
            arguments += [part for pair in value.items() for part in (option.opts[0], "{}={}".format(*pair))]
        else:
            listed = value if isinstance(value, list | tuple) else [value]
            arguments += [part for item in listed for part in (option.opts[0], str(item))]
    return arguments, names


def _extract_options(
    given: dict[str, Any], context: click.Context, folder: Path
) -> tuple[Options, Reporting]:
    """Remove the shared options from `given` and return them, with defaults from pyproject.toml."""
    for name, value in read_defaults(folder).values(_shared_options(), context).items():
        if context.get_parameter_source(name) is ParameterSource.DEFAULT:
            given[name] = value

    def pop_fields(kind: Any) -> Any:
        values = {field.name: given.pop(field.name, None) for field in dataclasses.fields(kind)}
        return kind(**{name: value for name, value in values.items() if value is not None})

    return pop_fields(Options), pop_fields(Reporting)


def _shared_options() -> list[click.Option]:
    return [option for option in _shared_command().params if isinstance(option, click.Option)]


@functools.cache
def _shared_command() -> click.Command:
    """Return a command that has only the shared options."""
    command = click.Command("verify-claims", add_help_option=False)
    for option in _OPTIONS:
        option(command)
    return command
