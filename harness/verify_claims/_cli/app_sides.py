"""The sides that `compare` takes from the app itself: a git ref, the working tree, or the locked versions."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from verify_claims._apps.folders import Location
from verify_claims._apps.refs import AtRef
from verify_claims._apps.settings import read_settings
from verify_claims._errors import InputError, shown
from verify_claims._options import Options
from verify_claims._results import Results
from verify_claims._targets.target import Target
from verify_claims._targets.target_options import read_given
from verify_claims_worker.own import likely_graphs

WORKING_TREE, LOCKED = "working-tree", "locked"


def implied_targets(against: str | None, options: Options) -> dict[str, Target]:
    """Return both sides of `--against` or of a single `--target`. With more targets, nothing is implied."""
    given = read_given(options.targets, versioned=True)
    if against is None:
        if not given.targets:
            raise InputError(
                "there is nothing to compare with. Give --against REF, one --target to try an upgrade, "
                "or two targets."
            )
        if LOCKED in given.targets and len(given.targets) == 1:
            raise InputError(f'--target: "{LOCKED}" is the name of the reference. Choose another name.')
        return {LOCKED: Target(LOCKED, locked=True), **given.targets} if len(given.targets) == 1 else {}
    if len(given.targets) > 1:
        raise InputError("--against takes one --target at most, which both sides then run on.")
    if against in ("", WORKING_TREE):
        raise InputError("--against needs a branch, a tag or a commit, as in: --against main")
    both = next(iter(given.targets.values()), Target("", locked=True))
    if both.interpreter or both.folder:
        raise InputError(
            "with --against, --target must be a requirement. A folder or an existing environment could give "
            "both sides the working tree's code."
        )
    return {against: replace(both, name=against, ref=against), WORKING_TREE: replace(both, name=WORKING_TREE)}


def find_project(graph: str | None) -> Path:
    """Return the working folder, or the only folder below it whose settings file has the graph."""
    here = Path.cwd()
    if read_settings(here):
        return here
    found = [folder for folder in _apps_below(here) if graph is None or _has_graph(folder, graph)]
    if len(found) > 1:
        raise InputError(f"there are apps in {', '.join(map(shown, found))}. Choose one with --project DIR.")
    return found[0] if found else here


def _apps_below(top: Path) -> Iterator[Path]:
    for here, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        if "pyvenv.cfg" in names or (here != str(top) and Path(here, ".git").exists()):
            folders.clear()
        elif read_settings(Path(here)):
            yield Path(here)


def _has_graph(folder: Path, graph: str) -> bool:
    file = Path(graph.rpartition(":")[0]).resolve()
    return graph in listed_graphs(folder) or (file.is_file() and file.is_relative_to(folder))


def listed_graphs(project: Path) -> list[str]:
    return list(settings.graphs) if (settings := read_settings(project)) else []


def graphs_of_both(project: Path, ref: str) -> list[str]:
    """Return the graphs that the app's settings file lists, in the working tree or at the ref."""
    earlier = AtRef.read(ref, Location("", project, project, None)).tree.of(project)
    if graphs := list(dict.fromkeys([*listed_graphs(project), *listed_graphs(earlier)])):
        return graphs
    raise InputError(
        f"no langgraph.json in {project} lists a graph.{likely_graphs.hint(project)} Name the graph, as in: "
        f"verify-claims compare app.py:graph --against {ref}"
    )


def describe_idle_upgrade(targets: dict[str, Target], results: Results) -> str | None:
    """Return a note if the only `--target` asks for versions that the app already has."""
    if LOCKED not in targets:
        return None
    (upgrade,) = (target for name, target in targets.items() if name != LOCKED)
    before, after = (results.targets[name].packages for name in (LOCKED, upgrade.name))
    names = [item.distribution or "" for item in upgrade.install if not item.path and "://" not in item.text]
    if not names or any(name not in before or before[name] != after.get(name) for name in names):
        return None
    has = " and ".join(f"{name} {before[name]}" for name in names)
    return f"The app already has {has}, so nothing was upgraded. Give --target another version."
