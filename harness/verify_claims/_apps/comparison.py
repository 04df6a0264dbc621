"""A claim about an app, once it has been read and checked."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from verify_claims._apps.app import App
from verify_claims._apps.claim_schema import EVERY, WrittenComparison, WrittenGraph
from verify_claims._apps.environment import Variables, read_address, read_variables
from verify_claims._apps.folders import Location, resolve_location
from verify_claims._apps.functions import read_calls
from verify_claims._apps.launcher import AppStubs
from verify_claims._apps.model import NearestRecording
from verify_claims._apps.persistence import with_persistence
from verify_claims._apps.refs import AtRef
from verify_claims._apps.rules import Rules, Tolerance
from verify_claims._apps.served import with_framework
from verify_claims._apps.steps import AppStep, read_app_steps
from verify_claims._apps.tools import Tools, read_tools
from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._files.document import Document, Key, read_document
from verify_claims._files.json_paths import Pattern
from verify_claims._models.recording import Recording, read_recording
from verify_claims._models.script import Script, read_script
from verify_claims._targets.target import Target, is_project
from verify_claims_worker.own.function import NODE

REPLIES = "replies.yaml"
"""This file in the project's folder is used unless other replies are named."""


@dataclass(frozen=True, eq=False)
class Comparison:
    locations: dict[str, Location]
    """By the name of a target or of an adapter, or under EVERY."""
    own_projects: frozenset[str]
    """The names that are given a project of their own, which holds even for a target that is a folder."""
    steps: list[AppStep]
    has_input: bool
    file_store: bool
    script: Script | None
    recording: Recording | None
    terms: AppStubs
    record: bool
    process_per_step: bool
    """Whether each step has a process of its own, and the thread is kept in a file."""
    idempotent_sink: bool
    """Whether the effects' destination drops a call that it has had before."""
    rules: Rules
    place: Place | None
    written: dict[str, Any]
    """The claim's keys as plain data, for a reproducer. "steps" has the content of the input."""
    apps: dict[tuple[Location, str | None, bool], App] = field(default_factory=dict)
    """The apps found so far, by location and by the target's `ref` and kind. Planning finds them all."""
    refs: dict[tuple[Location, str | None], AtRef] = field(default_factory=dict)

    def app(self, target: Target) -> App:
        # Neither kind of target names a framework.
        is_served = target.locked or bool(target.folder and not is_project(target.folder))
        if (key := (self.locate_app(target), target.ref, is_served)) not in self.apps:
            app = (self.at_ref(target) or key[0]).app()
            self.apps[key] = replace(app, project=with_framework(app.project)) if is_served else app
            # Whether a server supplies the stores is known only with the apps.
            self.steps[:] = with_persistence(self.steps, self.apps.values(), file_store=self.file_store)
        return self.apps[key]

    def locate_app(self, target: Target) -> Location:
        """Return where the target's app is in the working tree."""
        given = self.locations[name := self._find_name(target)]
        if target.locked or target.ref:
            return replace(given, project=given.project or (given.base if target.locked else None))
        return given if name in self.own_projects else resolve_location(target, given)

    def at_ref(self, target: Target) -> AtRef | None:
        if target.ref and (key := (self.locate_app(target), target.ref)) not in self.refs:
            self.refs[key] = AtRef.read(target.ref, key[0])
        return self.refs[key] if target.ref else None

    def lacks_graph(self, target: Target) -> bool:
        """Tell whether the graph is only at a ref or only in the working tree, and the target has none."""
        current, own = self.locate_app(target), self.at_ref(target)
        if own:
            return not own.location.code() and bool(current.code())
        earlier = [one.location for one in self.refs.values() if one.current.reference == current.reference]
        return any(one.code() for one in earlier) and not current.code()

    def reads(self) -> list[Path]:
        """Return the folders and files that the apps need."""
        linked = [path for key, app in self.apps.items() if key[1] for path in self.refs[key[:2]].reads(app)]
        return [*linked, *(path for app in self.apps.values() for path in (app.root, *app.paths))]

    def _find_name(self, target: Target) -> str:
        names = (target.name, target.name.rpartition("/")[2], target.adapter and target.adapter.name, EVERY)
        for name in names:
            if name in self.locations:
                return name
        advice = f"There is one for: {', '.join(self.locations)}."
        raise InputError(f'no graph is given for the target "{target.name}". {advice}', self.place)


def read_comparison(
    written: WrittenGraph, base: Path, document: Document | None, *, record: bool = False
) -> Comparison:
    """`document` is None where it comes from the command line."""
    return _Reader(written, base, document).comparison(record)


def locate(name: str, base: Path, projects: list[Path], place: Place | None) -> Path:
    """Find a file that the user names: first from `base`, and then in the project."""
    for folder in (base, *projects):
        if (folder / name).is_file():
            return folder / name
    folders = [(folder / name).parent for folder in (base, *projects)]
    nearby = {
        str(Path(name).parent / file.name) for top in folders for file in top.glob(f"*{Path(name).suffix}")
    }
    also = f", nor in {shown(projects[0])}" if projects else ""
    raise InputError(f'there is no file "{name}"{also}.{suggest(name, sorted(nearby))}', place)


class _Reader:
    def __init__(self, written: WrittenGraph, base: Path, document: Document | None) -> None:
        self._written, self._base, self._document = written, base.resolve(), document
        self._projects = {name: self._folder("project", text) for name, text in written.project.items()}

    def comparison(self, record: bool) -> Comparison:
        written = self._written
        if bool(written.graph) == bool(written.call):
            raise InputError('give one of "graph" and "call", as in: graph: app.py:build', self._place())
        inputs = [key for key in ("input", "steps") if getattr(written, key) is not None]
        if len(inputs) > 1 or not (inputs or written.call or isinstance(written, WrittenComparison)):
            raise InputError(
                'give "input": a state, a list of steps, or a file that holds one.', self._place()
            )
        if written.replies is not None and written.recording:
            raise InputError('give "replies" or "recording", not both.', self._place("recording"))
        if written.sink == "keyed" and not written.effects:
            raise InputError(
                'nothing goes to the sink. List the tools that have an effect under "effects".',
                self._place("sink"),
            )
        if written.nearest_reply and not written.recording:
            raise InputError('"nearest-reply" needs a "recording". Give one.', self._place("nearest-reply"))
        steps, written_steps = self._steps(self._content(inputs[0]) if inputs else None)
        terms = self._terms()
        process_per_step = written.store or written.effects or any(step.needs_own_process for step in steps)
        return Comparison(
            locations=self._locations(),
            own_projects=frozenset(self._projects) - {EVERY},
            has_input=bool(inputs),
            file_store=bool(written.store),
            # Reports show a step's value, so the value holds labels. Only the job gets the secrets back.
            steps=[
                replace(
                    step,
                    value=terms.variables.blanked(step.value),
                    durability=step.durability or written.durability,
                )
                for step in steps
            ],
            process_per_step=bool(process_per_step),
            idempotent_sink=written.sink == "keyed",
            script=self._script(terms.variables),
            recording=self._recording(terms.variables),
            terms=terms,
            record=record,
            rules=self._rules(),
            place=self._place("call" if written.call else "graph"),
            written=written.model_dump(exclude_defaults=True) | {"steps": written_steps},
        )

    def _steps(self, content: Document | None) -> tuple[list[AppStep], Any]:
        """Return the steps, and the data that a reproducer gives for them."""
        if content and not self._written.call:
            return read_app_steps(content), content.data
        # With no input, this step only shows whether the app loads.
        calls = read_calls(content) if self._written.call else [AppStep("run", {})]
        return calls, [{"run": call.value} for call in calls]

    def _terms(self) -> AppStubs:
        written = self._written
        tools = Tools() if written.tools is None else read_tools(self._content("tools"))
        env = [(entry, self._place("env", index)) for index, entry in enumerate(written.env)]
        return AppStubs(
            effects=tuple(written.effects),
            stubs={name: [stub.model_dump() for stub in stubs] for name, stubs in tools.stubs.items()},
            recorded=None if tools.recorded is None else [call.model_dump() for call in tools.recorded],
            services=tools.services,
            traced=self._traced(),
            run_tools=written.run_tools,
            variables=read_variables(env, self._base),
            allow=tuple(read_address(text, self._place("allow", i)) for i, text in enumerate(written.allow)),
        )

    def _traced(self) -> tuple[str, ...]:
        names, nodes = self._written.trace, [NODE]
        if names and not self._written.call:
            raise InputError(
                '"trace" needs "call". A graph\'s nodes are traced anyway.', self._place("trace")
            )
        for index, name in enumerate(names):
            module, _, node = name.rpartition(".")
            if not module or node in nodes:
                problem = f'has the name of the node "{node}"' if module else "is not module.function"
                raise InputError(f'trace: "{name}" {problem}.', self._place("trace", index))
            nodes.append(node)
        return tuple(names)

    def _place(self, *keys: Key) -> Place | None:
        return self._document.place(*keys) if self._document else None

    def _folder(self, key: str, text: str) -> Path:
        if not (folder := (self._base / Path(text).expanduser()).resolve()).is_dir():
            raise InputError(f'{key}: the folder "{text}" does not exist.', self._place(key))
        return folder

    def _locations(self) -> dict[str, Location]:
        graphs, projects = self._written.references, self._projects
        names = [name for name in graphs | projects if name in graphs or EVERY in graphs]
        if EVERY not in projects and projects and len(projects) > 1:
            names = [name for name in names if name != EVERY]
        return {
            name: Location(
                graphs.get(name) or graphs[EVERY],
                projects.get(name) or projects.get(EVERY),
                self._folder("folder", self._written.folder),
                self._place("call" if self._written.call else "graph", name),
                call=bool(self._written.call),
            )
            for name in names
        }

    def _file(self, key: str) -> Path:
        return locate(getattr(self._written, key), self._base, [*self._projects.values()], self._place(key))

    def _content(self, key: str) -> Document:
        if isinstance(getattr(self._written, key), str):
            return read_document(self._file(key))
        assert self._document is not None
        return self._document.at(key)

    def _recording(self, variables: Variables) -> Recording | None:
        if not self._written.recording:
            return None
        recording = read_recording(self._file("recording"))
        if self._written.nearest_reply:
            return NearestRecording(runs=recording.runs, blank=variables.blanked)
        return recording

    def _script(self, variables: Variables) -> Script | None:
        if self._written.replies == []:
            return None
        if self._written.replies is not None:
            document = self._content("replies")
        elif found := [top / REPLIES for top in self._projects.values() if (top / REPLIES).is_file()]:
            document = read_document(found[0])
        else:
            return None
        # A reproducer's rules hold labels in place of secrets, and must match what the app really sends.
        return Script.model_validate(variables.restored(read_script(document).model_dump()))

    def _rules(self) -> Rules:
        def read(reader: Callable[[str], Any], text: str, *keys: Key) -> Any:
            try:
                return reader(text)
            except ValueError as error:
                raise InputError(f"{keys[0]}: {error}", self._place(*keys)) from None

        written = self._written
        tolerances = [
            Tolerance(
                read(Pattern.read, "**" if path == EVERY else path, "tolerance", path),
                *read(_amount, amount, "tolerance", path),
            )
            for path, amount in sorted(written.tolerance.items(), key=lambda item: item[0] == EVERY)
        ]
        return Rules(
            ignore=[read(Pattern.read, text, "ignore", i) for i, text in enumerate(written.ignore)],
            unordered=[read(Pattern.read, text, "unordered", i) for i, text in enumerate(written.unordered)],
            tolerances=tolerances,
        )


def _amount(text: str) -> tuple[float, bool]:
    try:
        amount = float(text.removesuffix("%"))
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise ValueError(f'"{text}" is not a tolerance. Write it as in 0.001, or 1%.')
    return (amount / 100, True) if text.endswith("%") else (amount, False)
