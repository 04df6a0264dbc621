"""The options that every command which runs checks shares."""

import dataclasses
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from verify_claims._options import Options


@dataclass(frozen=True)
class Reporting:
    """What is done with a run's results."""

    out: Path = Path("reports/latest")
    exit_zero: bool = False
    strict: bool = False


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
        "--model", "models", multiple=True, metavar="[NAME=]MODEL", help="The model.  [default: fake]"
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
]


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options, and passes them on as `options` and `reporting`."""

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        def taken(kind: Any) -> Any:
            values = {field.name: given.pop(field.name, None) for field in dataclasses.fields(kind)}
            return kind(**{name: value for name, value in values.items() if value is not None})

        command(options=taken(Options), reporting=taken(Reporting), **given)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
