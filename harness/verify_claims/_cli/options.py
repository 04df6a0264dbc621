"""The options that every command which runs checks shares."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from verify_claims._cli.defaults import keys_of, read_defaults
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
        "--as-of", multiple=True, metavar="[NAME=]DATE", help="Resolve dependencies as of that day."
    ),
    click.option(
        "--model",
        "models",
        multiple=True,
        metavar="[NAME=]MODEL",
        help="fake, openai[:MODEL], oci[:MODEL] or replay:FILE. Repeatable.  [default: fake]",
    ),
    click.option(
        "--stand-in",
        is_flag=True,
        help="Point the real model clients at a local server. No account is needed.",
    ),
    click.option(
        "--temperature", type=click.FloatRange(0, 2), metavar="T", help="For openai and oci.  [default: 0.2]"
    ),
    click.option(
        "-k", "keyword", metavar="TEXT", help="Only claims whose pack, id or group holds this text."
    ),
    click.option(
        "--jobs", type=click.IntRange(1), metavar="N", help="Checks at once.  [default: one per core]"
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        metavar="S",
        help="Seconds for a check.  [default: 60]",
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
        help="A file or folder in your home that checks may read. Repeatable.",
    ),
    click.option(
        "--no-sandbox", is_flag=True, help="Let the checked code change your files and reach your services."
    ),
    click.option("--refresh", is_flag=True, help="Build the environments again, to pick up new releases."),
    click.option(
        "--out",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Where reports go.  [default: reports/latest]",
    ),
    click.option(
        "--exit-zero", is_flag=True, help="Exit 0 although claims are refuted. Errors still give 3."
    ),
    click.option("--strict", is_flag=True, help="Exit 3 for unsupported, unavailable and inconclusive too."),
    click.option(
        "--baseline",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Known findings, which do not fail.  [default: claims-baseline.yaml, if it exists]",
    ),
    click.option("--update-baseline", is_flag=True, help="Add new findings to it, and remove fixed ones."),
    click.option("--no-baseline", is_flag=True, help="Treat every finding as new."),
    click.option("--shard", metavar="I/N", help="Check the I-th of N parts. `merge` joins them."),
    click.option(
        "--github/--no-github",
        default=None,
        help="Write annotations and a step summary.  [default: under GitHub Actions]",
    ),
]


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options, and passes them on as `options` and `reporting`."""

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        options, reporting = _gather(given, click.get_current_context(), Path.cwd())
        command(options=options, reporting=reporting, **given)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def reporting_options(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that runs no checks: only the options that it gets as `reporting`."""

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        command(reporting=_gather(given, click.get_current_context(), Path.cwd())[1], **given)

    names = {field.name for field in dataclasses.fields(Reporting)}
    decorated: Callable[..., None] = gathered
    for option, parameter in reversed(list(zip(_OPTIONS, _shared().params, strict=True))):
        decorated = option(decorated) if parameter.name in names else decorated
    return decorated


def parse(arguments: Sequence[str], folder: Path) -> tuple[Options, Reporting]:
    """What these options mean to a command that is run in `folder`. The other fronts read theirs so."""
    try:
        context = _shared().make_context("verify-claims", list(arguments))
    except click.UsageError as error:
        raise InputError(error.format_message()) from None
    return _gather(dict(context.params), context, folder)


def arguments_for(values: dict[str, object]) -> tuple[list[str], set[str]]:
    """Python's keywords as the command's arguments, with the names of the fields that they set."""
    options = {key.replace("-", "_"): option for option in _shared_options() for key in keys_of(option)}
    arguments: list[str] = []
    names: set[str] = set()
    for key, value in values.items():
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


def _gather(given: dict[str, Any], context: click.Context, folder: Path) -> tuple[Options, Reporting]:
    """Takes the shared options out of `given`. What the command line omits, pyproject.toml may give."""
    for name, value in read_defaults(folder).values(_shared_options(), context).items():
        if context.get_parameter_source(name) is ParameterSource.DEFAULT:
            given[name] = value

    def taken(kind: Any) -> Any:
        values = {field.name: given.pop(field.name, None) for field in dataclasses.fields(kind)}
        return kind(**{name: value for name, value in values.items() if value is not None})

    return taken(Options), taken(Reporting)


def _shared_options() -> list[click.Option]:
    return [option for option in _shared().params if isinstance(option, click.Option)]


@functools.cache
def _shared() -> click.Command:
    """A command that has the shared options and no others."""
    command = click.Command("verify-claims", add_help_option=False)
    for option in _OPTIONS:
        option(command)
    return command
