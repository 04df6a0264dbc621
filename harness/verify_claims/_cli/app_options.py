"""A comparison of an app as the command line gives it, and the claim file that `--save` writes for it."""

import contextlib
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from verify_claims._apps import environment
from verify_claims._apps.claim_entries import describe_target, shorten
from verify_claims._apps.claim_schema import EVERY, WrittenComparison
from verify_claims._apps.comparison import locate, read_comparison
from verify_claims._apps.search_options import read_search
from verify_claims._checks.claim import Claim, Pack
from verify_claims._checks.plan import Plan
from verify_claims._cli import app_sides
from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._files.atomic import write_atomically
from verify_claims._files.text import read_text
from verify_claims._files.yaml_writer import as_yaml
from verify_claims._kinds.app_questions import AppEquivalent
from verify_claims._models.recording import RecordedRun, make_recording, read_recording
from verify_claims._naming import digest
from verify_claims._options import Options
from verify_claims._results import Result, Results
from verify_claims._targets.target import Target
from verify_claims._targets.target_options import read_given, split_name


@dataclass(frozen=True)
class Given:
    graph: str
    """Empty for every graph that the app lists."""
    call: bool = False
    """Whether `graph` names any function."""
    against: str | None = None
    graphs: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    input: str | None = None
    replies: str | None = None
    tools: str | None = None
    run_tools: bool = False
    env: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    unordered: tuple[str, ...] = ()
    tolerance: tuple[str, ...] = ()
    search: bool | None = None
    budget: str | None = None
    seed: int | None = None
    waive: tuple[str, ...] = ()
    record: Path | None = None
    save: Path | None = None

    @property
    def id(self) -> str:
        return re.sub(r"\W+", "-", self.graph.rpartition("/")[2].replace(".py:", "-")).strip("-")

    @property
    def title(self) -> str:
        return f"Comparing {self.graph or f'the working tree with {self.against}'}"

    def written(self) -> WrittenComparison:
        if self.input is None and self.search is False and not self.call:
            raise InputError("--no-search needs --input FILE: one state, or a list of steps.")
        tolerances = (text.rpartition("=") for text in self.tolerance)
        fields = {
            "call" if self.call else "graph": {EVERY: self.graph} | _by_name(self.graphs),
            "project": _by_name(self.projects),
            "input": self.input,
            "replies": self.replies,
            "tools": self.tools,
            "run-tools": self.run_tools,
            "tolerance": {path or EVERY: amount for path, _, amount in tolerances},
            "search": self.search,
            "budget": self.budget,
            "seed": self.seed or 0,
        }
        lists = {name: list(getattr(self, name)) for name in ("env", "allow", "ignore", "unordered", "waive")}
        return WrittenComparison.model_validate(fields | lists)


def _by_name(options: tuple[str, ...]) -> dict[str, str]:
    return {name or EVERY: value for name, value in map(split_name, options)}


def with_project(given: Given, options: Options) -> Given:
    """Fill in the project where the app itself is a side, or where the graph is a name that it lists."""
    if EVERY in _by_name(given.projects) or (given.projects and len(options.targets) > 1):
        return given
    if len(options.targets) > 1 and given.against is None and ":" in given.graph:
        return given
    project = app_sides.find_project(given.graph or None)
    if len(options.targets) > 1 and given.against is None and project == Path.cwd():
        return given
    return replace(given, projects=(f"./{shown(project)}", *given.projects))


def with_search(given: Given, options: Options) -> Given:
    """Search by default, unless generated data could reach something real."""
    is_confined = not (given.allow or options.no_sandbox)
    return replace(given, search=True) if given.search is None and is_confined else given


def _each_graph(given: Given) -> dict[str, Given]:
    """Return a comparison for each graph, by the id of its claim."""
    if given.graph or given.against is None:
        return {given.id: given}
    if given.graphs:
        raise InputError("--graph needs a GRAPH for the other side. Name it after compare.")
    project = Path(_by_name(given.projects)[EVERY]).expanduser().resolve()
    each = [replace(given, graph=name) for name in app_sides.graphs_of_both(project, given.against)]
    ids = Counter(one.id for one in each)
    return {one.id if ids[one.id] == 1 else f"{one.id}-{digest(one.graph, 4)}": one for one in each}


def pack_of(given: Given, options: Options) -> Pack:
    """Return the claims. The pack has targets of its own if the options imply them."""
    implied = app_sides.implied_targets(given.against, options)
    written, targets = given.written(), implied or read_given(options.targets).targets
    names = [EVERY, *targets, *(target.adapter.name for target in targets.values() if target.adapter)]
    for flag, values in (("--graph", written.references), ("--project", written.project)):
        for name in filter(lambda name: name not in names, values):
            raise InputError(f'{flag}: unknown target "{name}".{suggest(name, targets)}')
    if given.save and given.save.exists():
        raise InputError("exists already. Remove it, or choose another --save.", Place(given.save))
    if given.record:
        _check_replaceable(given.record, given.save)
    claims = [_claim(name, one) for name, one in _each_graph(given).items()]
    return Pack("compare", given.title, implied, claims)


def _claim(name: str, given: Given) -> Claim:
    written = given.written()
    comparison = read_comparison(written, Path.cwd(), None, record=bool(given.record))
    question = AppEquivalent(comparison, read_search(written, None))
    says = f"Does {given.graph} do the same on each target?"
    return Claim("compare", name, "equivalent", question, says=says, show=True)


def _check_replaceable(path: Path, saved: Path | None = None) -> None:
    """Refuse a file that holds anything but a recording."""
    if saved and saved.resolve() == path.resolve():
        raise InputError("is given to both --save and --record. Choose another for one of them.", Place(path))
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    with contextlib.suppress(InputError):
        # Reading ignores unknown keys, so other JSON with a key "runs" would be taken for a recording.
        if path.is_file() and read_recording(path):
            content = json.loads(read_text(path))
            known = set(RecordedRun.model_fields)
            if set(content) == {"format", "runs"} and all(set(run) <= known for run in content["runs"]):
                return
    raise InputError("exists, and is not a recording. Remove it, or choose another --record.", Place(path))


def keep_recording(results: Results, path: Path) -> None:
    """Write the run's recording. A run that recorded nothing does not replace an earlier recording."""
    if (recording := make_recording(results)).runs:
        _check_replaceable(path)
        write_atomically(path, recording.text())


def save(given: Given, plan: Plan, options: Options, path: Path, results: Sequence[Result] = ()) -> None:
    """Write the claim file, with paths from its folder. A secret is written as its variable's name.

    The scenarios that a search kept take the place of that search.
    """

    def fields(name: str, one: Given) -> dict[str, object]:
        searches = [result.search for result in results if result.claim == name and result.search]
        if kept := {repr(scenario): scenario for search in searches for scenario in search.kept}:
            one = replace(one, search=None, budget=None, seed=None, waive=())
        return _fields(one, options, relative) | ({"scenarios": list(kept.values())} if kept else {})

    def relative(file: Path) -> str:
        return Path(os.path.relpath(file.absolute(), path.absolute().parent)).as_posix()

    content = {
        "title": given.title,
        "targets": {target.name: _target(target, relative) for target in plan.targets},
        "claims": [
            {"id": name, "show": True, "equivalent": fields(name, one)}
            for name, one in _each_graph(given).items()
        ],
    }
    write_atomically(path, as_yaml(content))


def _fields(given: Given, options: Options, relative: Callable[[Path], str]) -> dict[str, object]:
    written, here = given.written(), Path.cwd()
    projects = [here / folder for folder in written.project.values()]

    def file(name: str | None) -> str | None:
        return name and relative(locate(name, here, projects, None))

    def variable(entry: str) -> str:
        if environment.is_file(entry, here):
            return f"./{relative(here / entry)}"
        return entry.partition("=")[0] if environment.is_secret(entry) else entry

    files = [here / graph.rpartition(":")[0] for graph in written.references.values()]
    is_elsewhere = any(project.resolve() != here for project in projects)
    uses_folder = EVERY not in written.project or (is_elsewhere and any(map(Path.is_file, files)))
    replays = [model.removeprefix("replay:") for model in options.models if model.startswith("replay:")]
    fields = written.model_dump(exclude_defaults=True) | {
        "graph": shorten(written.graph),
        "call": shorten(written.call),
        "project": shorten({name: relative(here / folder) for name, folder in written.project.items()}),
        "folder": relative(here) if uses_folder and relative(here) != "." else None,
        "input": file(written.input),
        "replies": None if replays else file(written.replies),
        "recording": file(replays[0]) if replays else None,
        "tools": file(written.tools),
        "env": [variable(entry) for entry in written.env],
        "tolerance": shorten(written.tolerance),
    }
    return {key: value for key, value in fields.items() if value}


def left_out(given: Given) -> list[str]:
    """Return the names of the variables whose values `save` does not write."""
    return [entry.partition("=")[0] for entry in given.env if environment.is_secret(entry)]


def _target(target: Target, relative: Callable[[Path], str]) -> object:
    """Return the target's entry in its shortest form, with paths from the claim file's folder."""
    entry = describe_target(target, relative)
    if target.interpreter:
        return entry | {"python": relative(target.interpreter)}
    match entry:
        case {"install": [only], **rest}:
            return entry | {"install": only} if rest else only
    return entry
