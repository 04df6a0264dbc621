"""Jobs that run a user's graph, each with a copy of the app and a stand-in for its model.

A reproducer embeds this, so it knows nothing of the session.
"""

import contextlib
import json
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._models.chat import Answerer
from verify_claims._models.stand_in import StandIn
from verify_claims._own import masking
from verify_claims._own.answering import Model, Scripted
from verify_claims._own.app import App
from verify_claims._own.environment import Variables, dummy_keys
from verify_claims._own.observing import Run, read_run
from verify_claims._own.turns import Turn
from verify_claims._own.workspace import contents, secret_files
from verify_claims._running.job import Job, Reply
from verify_claims._targets.target import Target
from verify_claims_worker.protocol import Message

_NAMES = ("event", "node", "name", "names")
"""In a journal's entry. Claims refer to these, and they hold a secret's text only by chance."""


@dataclass(frozen=True)
class Terms:
    """What each run of a claim is given, on whichever target."""

    effects: tuple[str, ...] = ()
    stubs: dict[str, list[Message]] = field(default_factory=dict)
    recorded: list[Message] | None = None
    run_tools: bool = False
    variables: Variables = field(default_factory=Variables)
    allow: tuple[str, ...] = ()


@dataclass(frozen=True)
class Framework:
    """What a run needs to know of the target's adapter."""

    driver: Path
    control_flow: list[str]
    bookkeeping: str | None
    recovers: bool


@dataclass(eq=False)
class Launcher:
    target: Target
    app: App
    framework: Framework
    terms: Terms
    scripted: Scripted | None
    interpreter: Path
    execute: Callable[[Job], Reply]
    scratch: Path
    copy: int
    """Steps with one working folder share the copy of this number. Another app has another."""

    def __post_init__(self) -> None:
        self.contents = contents(self.app, self.scratch)
        sources = [file for file in self.contents.files if file.suffix == ".py"]
        self._keys = dummy_keys({*sources, *filter(None, [self.app.file])})
        self._copying = threading.Lock()

    def in_one_process(self, turns: Sequence[Turn], seed: int, source: Answerer | None) -> Run:
        work = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            reply = self.run(replace(self.job(turns, seed), work=work), source)
        finally:
            shutil.rmtree(work, ignore_errors=True)
        reply.answer()
        return read_run(reply.journal, [str(turn) for turn in turns], self.framework.bookkeeping)

    def job(self, turns: Sequence[Turn], seed: int, runs: Mapping[str, int] | None = None) -> Job:
        terms = self.terms
        payload = {
            "driver": str(self.framework.driver),
            "actions": [turn.message() for turn in turns],
            # A mode of durability needs a checkpointer: without one, "sync" crashes LangGraph 1.3.6.
            "revisits": len(turns) > 1 or turns[0].verb != "run" or bool(turns[0].durability),
            "store": None,
            "runs": dict(runs or {}),
            "disturbance": None,
            "control_flow": self.framework.control_flow,
            "env_files": secret_files(self.app),
            "allow": terms.allow,
            "tools": {
                "stubs": terms.stubs,
                "recorded": terms.recorded,
                "effects": terms.effects,
                "generated": masking.GENERATED,
            },
        }
        return Job("own", payload, seed, secret_files=secret_files(self.app))

    def run(self, job: Job, source: Answerer | None) -> Reply:
        """In the job's working folder. The reply's journal has the model's requests too."""
        assert job.work is not None
        terms, work = self.terms, job.work.resolve()
        made_up = None if terms.run_tools else work / "made-up-calls"
        model = Model(source, self.scripted, made_up, terms.variables)
        placed = self._placed(work, shared=job.payload["store"] is not None)
        with StandIn(model.answer) as stand_in:
            more = {"stand_in": int(stand_in.address.rpartition(":")[2]), "made_up": made_up and str(made_up)}
            env = self._keys | self.app.env | stand_in.env | {"AZURE_OPENAI_ENDPOINT": stand_in.url}
            env |= self._for_child_processes(placed["paths"])
            reply = self.execute(
                replace(
                    job,
                    payload=terms.variables.restored(job.payload) | placed | more,
                    work=work,
                    env=env | terms.variables.values,
                    allow=(stand_in.address, *terms.allow),
                )
            )
        failed = next((entry["at"] for entry in reply.journal if entry["event"] == "raised"), 0)
        unspoken = [why for why in stand_in.faults if why.startswith("the stand-in")]
        events = [*model.events, *({"event": "unserved", "why": why, "at": failed} for why in unspoken)]
        # These are new in each run, and are no part of what the app does.
        text = json.dumps(_merged(reply.journal, events))
        names = {placed["root"]: "<app>", str(work): "<scratch>", stand_in.address: "<model>"}
        if ((home := self.interpreter.parent.parent) / "pyvenv.cfg").is_file():
            names = {str(home): "<environment>"} | names
        for real, shown in names.items():
            text = text.replace(json.dumps(real)[1:-1], shown)
        blanked = terms.variables.blanked
        journal = [
            blanked(entry) | {key: entry[key] for key in _NAMES if key in entry} for entry in json.loads(text)
        ]
        return Reply(journal, blanked(reply.output), reply.exit_status)

    def _for_child_processes(self, paths: list[str]) -> dict[str, str]:
        """Return the variables by which the app's child processes use its copy and the target's programs."""
        # A package's own folder could hide a module of the standard library while Python starts.
        imported = [path for path in paths if not Path(path, "__init__.py").exists()]
        programs = [str(self.interpreter.parent), *os.get_exec_path()]
        return {"PYTHONPATH": os.pathsep.join(imported), "PATH": os.pathsep.join(programs)}

    def _placed(self, work: Path, *, shared: bool) -> Message:
        """Copies the app, unless an earlier step or another racer has."""
        app, contents = self.app, self.contents
        copy = work / f"app-{self.copy}" / (contents.root.name or "app")
        try:
            with self._copying if shared else contextlib.nullcontext():
                if not copy.exists():
                    contents.copy(copy)
        except OSError as error:
            raise NoVerdict(f"the app could not be copied for a run: {error}") from error
        return {
            "root": str(contents.within(copy, contents.root)),
            "copied": True,
            "paths": [os.fspath(contents.within(copy, path)) for path in app.paths],
            "graph": {
                "file": app.file and str(contents.within(copy, app.file)),
                "module": app.module,
                "name": app.name,
                "shown": app.reference,
            },
        }


def _merged(journal: list[Message], events: list[Message]) -> list[Message]:
    """By the clock. An entry with no time keeps its place after the one before it."""
    timed, latest = [], 0.0
    for entry in journal:
        timed.append((latest := max(latest, entry.get("at", 0)), entry))
    timed += [(event.get("at", 0), event) for event in events]
    return [entry for _, entry in sorted(timed, key=lambda item: item[0])]
