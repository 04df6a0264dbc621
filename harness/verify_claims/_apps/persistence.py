"""Which apps are written for a framework's server, which supplies a checkpointer and a store."""

from collections.abc import Iterable
from dataclasses import replace

from verify_claims._apps.app import App
from verify_claims._apps.settings import read_settings
from verify_claims._apps.steps import AppStep


def with_persistence(steps: list[AppStep], apps: Iterable[App], *, file_store: bool) -> list[AppStep]:
    """Return the steps, marked with what a graph that lacks a checkpointer or a store is given.

    If one side is served, all are: the other side is a candidate for the same place.
    """
    served = any(map(_is_served, apps))
    needed = file_store or any(step.uses_saved_thread for step in steps)
    return [replace(step, served=served, needs_checkpointer=needed) for step in steps]


def _is_served(app: App) -> bool:
    """Return whether the app's settings file lists this graph, however the claim names it."""
    settings = read_settings(app.root)
    for entry in settings.graphs.values() if settings else ():
        source, _, name = str(entry.get("path") if isinstance(entry, dict) else entry).rpartition(":")
        files = [app.root / source, *(top / f"{source.replace('.', '/')}.py" for top in app.paths)]
        module = source.removesuffix(".py").removeprefix("./").removeprefix("src/").replace("/", ".")
        if name == app.name and (module == app.module or app.file in [file.resolve() for file in files]):
            return True
    return False
