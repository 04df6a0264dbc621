"""A reproducer's main: it takes the steps as the run did, and compares."""

import contextlib
import functools
import os
import subprocess
import sys
import tempfile
import types
import typing
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from verify_claims._durability import timeline
from verify_claims._durability.history import History, Taken
from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._judging import wording
from verify_claims._own.app import App
from verify_claims._own.effects import Actions
from verify_claims._own.environment import Variables
from verify_claims._own.launching import Framework, Launcher, Terms
from verify_claims._own.observing import Run
from verify_claims._own.reproducer.expecting import Expected, Sight
from verify_claims._own.reproducer.replies import Replied, Replier
from verify_claims._own.restarting import Restarts, Sink, missed_fault
from verify_claims._own.turns import Turn
from verify_claims._running.job import FIRST_SEED, Job, Reply, permit_for, read_reply, write_request
from verify_claims._running.processes import Processes
from verify_claims._running.worker import scrubbed
from verify_claims._sandbox.paths import installation, projects_in
from verify_claims._sandbox.sandbox import Sandbox, request_for
from verify_claims._targets.target import Target

CANNOT_TELL = 2
_ONE_STEP = """
import pathlib, sys
sys.path[0], folder = sys.argv.pop(1), sys.argv.pop(1)
from verify_claims_worker.guard import install
from verify_claims_worker.job import run
install()
run(pathlib.Path(folder))
"""


@dataclass(frozen=True)
class Venue:
    """An app on a target."""

    app: App
    framework: Framework
    env: dict[str, str] = field(default_factory=dict)
    pins: list[str] | None = None
    """The header from which uv builds its environment. None for the one that runs the script."""


@dataclass(frozen=True)
class Play:
    steps: Sequence[Turn]
    expected: Expected
    venue: Venue
    others: dict[str, Venue] = field(default_factory=dict)
    """By the name that steps give."""
    inverted: bool = False
    """The claim is that the run is otherwise than `expected`."""
    tries: int = 1
    """More than one where the result can depend on timing."""
    starts: bool = True
    """In the check, the app did not fail at once. If it does now, that says nothing about the issue."""
    apart: bool = True
    """Each step has a process of its own."""
    keyed: bool = False
    actions: Actions = field(default_factory=Actions)
    terms: Terms = field(default_factory=Terms)
    needs: tuple[str, ...] = ()
    """Variables that are passed on from your shell."""
    replied: list[Replied] = field(default_factory=list)
    timeout: float = 120
    sandbox: bool = True
    reads: tuple[Path, ...] = ()
    """What `--allow-read` gave."""


def main(play: Play, support: Path) -> int:
    """`support` is the folder of the embedded modules, and of the drivers."""
    try:
        with tempfile.TemporaryDirectory() as scratch, contextlib.closing(Processes()) as processes:
            sandbox = Sandbox(processes, Path(scratch).resolve(), enabled=play.sandbox)
            sandbox.require()
            sight = _Player(play, support, sandbox).sight()
    except (NoVerdict, Unsupported, OSError, subprocess.SubprocessError) as error:
        print("cannot tell:", error, file=sys.stderr)
        return CANNOT_TELL
    print("expected:", *["anything but"] * play.inverted, sight.expected)
    print("observed:", sight.observed)
    return int(sight.agrees == play.inverted)


class _Player:
    def __init__(self, play: Play, support: Path, sandbox: Sandbox) -> None:
        self._play, self._support, self._sandbox, self._scratch = play, support, sandbox, sandbox.scratch
        if unset := [name for name in play.needs if name not in os.environ]:
            raise NoVerdict(f"set {', '.join(unset)}, as for the run. No value was written into this script.")
        values = play.terms.variables.values | {name: os.environ[name] for name in play.needs}
        self._terms = replace(play.terms, variables=Variables(values))
        venues: dict[str | None, Venue] = {None: play.venue, **play.others}  # type: ignore[dict-item]
        roots = list(dict.fromkeys(venue.app.root for venue in venues.values()))
        self._launchers = {
            name: self._launcher(name, venue, roots.index(venue.app.root)) for name, venue in venues.items()
        }

    def sight(self) -> Sight:
        expected, runs = self._play.expected, list[Run]()
        for _ in range(expected.runs - 1):
            runs.append(self._perform()[1])
        for _ in range(self._play.tries):
            history, run = self._perform()
            runs.append(run)
            for number, line in enumerate(timeline.lines(history), 1):
                print(f"{number}. {line}")
            if self._play.starts and run.got_nowhere:
                raise NoVerdict(f"it {wording.ending(run.observed, 0)}, unlike in the check")
            if not (sight := expected.sight(history, runs)).agrees:
                return sight
        if missed := missed_fault(run.history):
            raise NoVerdict(missed)
        return sight

    def _perform(self) -> tuple[History, Run]:
        play = self._play
        replier = Replier(play.replied)
        for launcher in self._launchers.values():
            launcher.scripted = replier
        if play.apart:
            sink = Sink(play.keyed, play.actions)
            restarts = Restarts(play.steps, self._launchers.__getitem__, lambda: None, sink)
            history = restarts.stage.perform(play.steps)
            return history, restarts.run(history)
        run = self._launchers[None].in_one_process(play.steps, FIRST_SEED, None)
        steps = zip(play.steps, run.observed.steps, strict=True)
        return History([Taken(turn, turn, step) for turn, step in steps]), run

    def _launcher(self, name: str | None, venue: Venue, copy: int) -> Launcher:
        app = venue.app
        if not all(path.exists() for path in (app.file or app.root, *app.paths[:1])):
            advice = "Run this from the folder where the check ran, or give that folder as the argument."
            raise NoVerdict(f"{app.reference} is not in {app.root.absolute()}. {advice}")
        paths = tuple(path.resolve() for path in app.paths)
        interpreter = self._built(venue.pins) if venue.pins else Path(sys.executable)
        reads = [*self._play.reads, self._support, app.root, *paths]
        reads += [*installation(interpreter), *projects_in(interpreter)]
        launcher = Launcher(
            target=typing.cast("Target", types.SimpleNamespace(name=name)),  # steps show its name, no more
            app=replace(app, root=app.root.resolve(), file=app.file and app.file.resolve(), paths=paths),
            framework=replace(venue.framework, driver=self._support / venue.framework.driver),
            terms=self._terms,
            scripted=None,
            interpreter=interpreter,
            execute=functools.partial(self._execute, interpreter, venue.env, reads),
            scratch=self._scratch,
            copy=copy,
        )
        launcher.contents.require_protection(sandboxed=not self._sandbox.problem)
        return launcher

    def _built(self, pins: list[str]) -> Path:
        script = Path(tempfile.mkdtemp(dir=self._scratch), "target.py")
        script.write_text("\n".join([*pins, "import sys", "print(sys.executable)"]), encoding="utf-8")
        command = ["uv", "run", "--quiet", "--script", str(script)]
        return Path(subprocess.check_output(command, cwd=self._scratch, text=True).strip())

    def _execute(self, interpreter: Path, env: dict[str, str], reads: list[Path], job: Job) -> Reply:
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        permit = permit_for(folder, job)
        write_request(folder, job, **request_for(permit, self._sandbox))
        command = [str(interpreter), "-B", "-s", "-c", _ONE_STEP, str(self._support), str(folder)]
        env = scrubbed(folder) | env | {"PYTHONHASHSEED": str(job.seed)}
        with self._sandbox.started(command, permit, reads, cwd=folder, env=env) as (process, _):
            process.wait(self._play.timeout)
        return read_reply(folder, job, process.returncode)
