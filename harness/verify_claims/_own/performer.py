"""Jobs that run a user's graph on one target, each with a copy of the app and a stand-in for its model."""

import contextlib
import json
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._models.chat import Answerer
from verify_claims._models.stand_in import StandIn
from verify_claims._own import environment, masking, workspace
from verify_claims._own.answering import Model
from verify_claims._own.comparison import Comparison
from verify_claims._own.turns import Turn
from verify_claims._running.job import Job, Reply
from verify_claims._running.session import Session
from verify_claims._targets.target import Target
from verify_claims_worker.protocol import Message


class Performer:
    """Raises Unsupported if the target's adapter cannot run a user's graph, or cannot take these turns."""

    def __init__(self, session: Session, comparison: Comparison, target: Target) -> None:
        self.app = comparison.app(target)
        self.target = replace(target, project=self.app.project)
        self.runner = session.runner(self.target)
        self.adapter = self.runner.adapter
        self._comparison, self.scratch = comparison, session.scratch
        self._copying = threading.Lock()
        self._driver = self.adapter.folder / "own.py"
        if not self._driver.is_file():
            raise Unsupported(f"the adapter {self.adapter.name} runs workflows only, not a graph of your own")
        self.contents = workspace.contents(self.app, session.scratch)
        sources = [file for file in self.contents.files or () if file.suffix == ".py" and file.is_file()]
        self._keys = environment.dummy_keys({*sources, *filter(None, [self.app.file])})

    def require(self, features: list[str]) -> None:
        self.adapter.require(features, self.runner.environment.packages)

    def offers(self, feature: str) -> bool:
        return self.adapter.offers(feature, self.runner.environment.packages)

    @contextlib.contextmanager
    def folder(self) -> Iterator[Path]:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def job(self, turns: Sequence[Turn], seed: int, runs: Mapping[str, int] | None = None) -> Job:
        comparison = self._comparison
        recorded = comparison.tools.recorded
        payload = {
            "driver": str(self._driver),
            "actions": [turn.message() for turn in turns],
            "revisits": len(turns) > 1 or turns[0].verb != "run",
            "store": None,
            "runs": dict(runs or {}),
            "disturbance": None,
            "control_flow": self.adapter.manifest.control_flow,
            "env_files": workspace.env_files(self.app),
            "allow": comparison.allow,
            "tools": {
                "stubs": {
                    name: [s.model_dump() for s in stubs] for name, stubs in comparison.tools.stubs.items()
                },
                "recorded": None if recorded is None else [call.model_dump() for call in recorded],
                "effects": comparison.effects,
                "generated": masking.GENERATED,
            },
        }
        return Job("own", payload, seed)

    def run(self, job: Job, source: Answerer | None) -> Reply:
        """In the job's working folder. The reply's journal has the model's requests too."""
        assert job.work is not None
        comparison, work = self._comparison, job.work.resolve()
        made_up = None if comparison.run_tools else work / "made-up-calls"
        model = Model(source, comparison.script, made_up)
        try:
            placed = self._placed(work)
            with StandIn(model.answer) as stand_in:
                more = {
                    "stand_in": int(stand_in.address.rpartition(":")[2]),
                    "made_up": made_up and str(made_up),
                }
                env = self._keys | stand_in.env | {"AZURE_OPENAI_ENDPOINT": stand_in.url}
                reply = self.runner.worker.run(
                    replace(
                        job,
                        payload=job.payload | placed | more,
                        work=work,
                        env=env | comparison.variables.values,
                        allow=(stand_in.address, *comparison.allow),
                    )
                )
        except OSError as error:
            raise NoVerdict(f"the app could not be copied for a run: {error}") from error
        failed = next((entry["at"] for entry in reply.journal if entry["event"] == "raised"), 0)
        unspoken = [why for why in stand_in.faults if why.startswith("the stand-in")]
        events = [*model.events, *({"event": "unserved", "why": why, "at": failed} for why in unspoken)]
        # These are new in each run, and are no part of what the app does.
        text = json.dumps(_merged(reply.journal, events))
        names = {placed["root"]: "<app>", str(work): "<scratch>", stand_in.address: "<model>"}
        if ((home := self.runner.environment.interpreter.parent.parent) / "pyvenv.cfg").is_file():
            names = {str(home): "<environment>"} | names
        for real, shown in names.items():
            text = text.replace(json.dumps(real)[1:-1], shown)
        blanked = comparison.variables.blanked
        return Reply(blanked(json.loads(text)), blanked(reply.output), reply.exit_status)

    def _placed(self, work: Path) -> Message:
        """Copies the app. Steps that share a folder share the copy, unless their targets' apps differ."""
        app, contents = self.app, self.contents
        roots = list(dict.fromkeys(other.root for other in self._comparison.apps.values()))
        copy = work / f"app-{roots.index(app.root)}" / (contents.root.name or "app")
        with self._copying if self._comparison.apart else contextlib.nullcontext():  # racers share one
            if contents.files is not None and not copy.exists():
                contents.copy(copy)
        return {
            "root": str(contents.within(copy, contents.root)),
            "copied": contents.files is not None,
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
