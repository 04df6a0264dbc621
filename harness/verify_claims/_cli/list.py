from collections.abc import Callable, Iterator

import click

from verify_claims._adapters import registry
from verify_claims._errors import InputError
from verify_claims._files import bundled
from verify_claims._files.document import read_document
from verify_claims._reports.escapes import one_line
from verify_claims._workflows.features import FEATURES

Rows = Iterator[tuple[str, str]]


def _bundled(shelf: bundled.BundledCategory, key: str) -> Rows:
    """Yield the name and title of each bundled file that has `key` or `include`. Skip support files."""
    for name in bundled.names(shelf):
        data = read_document(bundled.ROOT / shelf / f"{name}.yaml").data
        if isinstance(data, dict) and {key, "include"} & set(data):
            yield name, str(data.get("title", ""))


def _adapters() -> Rows:
    for name in registry.adapter_names():
        try:
            if adapter := registry.named(name):
                yield name, f"{adapter.manifest.title}, for the target {adapter.requirement}"
        except InputError as error:
            yield name, f"broken: {error}"


_SECTIONS: dict[str, Callable[[], Rows]] = {
    "packs": lambda: _bundled("claims", "claims"),
    "workflows": lambda: _bundled("workflows", "nodes"),
    "adapters": _adapters,
    "features": lambda: iter(FEATURES.items()),
}


@click.command("list")
@click.argument("section", required=False, type=click.Choice(list(_SECTIONS)))
def command(section: str | None) -> None:
    """List the bundled packs and workflows, and the adapters. `features` lists what an adapter may offer.

    \b
    Examples:
      verify-claims list
      verify-claims list packs
    """
    blocks = []
    for name in [section] if section else ["packs", "workflows", "adapters"]:
        rows = list(_SECTIONS[name]())
        width = max((len(first) for first, _ in rows), default=0)
        lines = [f"  {first:<{width}}  {one_line(second)}".rstrip() for first, second in rows]
        blocks.append("\n".join([name.capitalize(), *lines]))
    click.echo("\n\n".join(blocks))
