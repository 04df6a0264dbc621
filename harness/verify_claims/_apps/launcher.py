"""Run an app's steps in a job, with a copy of the app and a mock server for its model."""

import contextlib
import json
import os
import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import Adapter
from verify_claims._apps import masks
from verify_claims._apps.app import App
from verify_claims._apps.environment import Variables, dummy_keys
from verify_claims._apps.functions import driver_of
from verify_claims._apps.model import Model
from verify_claims._apps.steering import Steering
from verify_claims._apps.steps import AppStep
from verify_claims._apps.storage import AppStorage, Lease
from verify_claims._apps.tools import Services
from verify_claims._apps.web_services import WebServices, with_real_exchanges
from verify_claims._apps.workspace import contents, secret_files
from verify_claims._engine.runner import Runner
from verify_claims._engine.store import STORE
from verify_claims._engine.subject import Host, ProcessSetup
from verify_claims._errors import NoVerdict
from verify_claims._models.app_needs import AppNeeds
from verify_claims._models.chat import Answerer
from verify_claims._models.mock_server import UNSUPPORTED, MockServer
from verify_claims._models.script import Script
from verify_claims._running.job import Job, Reply
from verify_claims._running.warm_process import WarmProcess
from verify_claims_worker.protocol import Message

DRIVER = "own.py"
_NAMES = ("event", "node", "name", "names")
"""Event fields that are not blanked. Claims refer to them, and they hold a secret's text only by chance."""


@dataclass(frozen=True)
class AppStubs:
    """What each run of a claim is given, on whichever target."""

    effects: tuple[str, ...] = ()
    stubs: dict[str, list[Message]] = field(default_factory=dict)
    recorded: list[Message] | None = None
    run_tools: bool = False
    variables: Variables = field(default_factory=Variables)
    allow: tuple[str, ...] = ()
    services: Services = field(default_factory=Services)
    traced: tuple[str, ...] = ()
    warm: bool = False
    """Whether runs share the app's import and skip the waits between retries, as those of a search do."""


@dataclass(frozen=True)
class _Import:
    """Equal for the claims whose runs can share a warm process."""

    root: Path
    app: App = field(hash=False)
    terms: AppStubs = field(hash=False)
    copy: int


@dataclass(eq=False)
class Launcher:
    runner: Runner
    app: App
    terms: AppStubs
    script: Script | None
    host: Host
    copy: int
    """Steps with one working folder share the copy of this number. Another app has another."""

    def __post_init__(self) -> None:
        self.contents = contents(self.app, self.host.scratch)
        sources = [file for file in self.contents.files if file.suffix == ".py"]
        self._keys = dummy_keys({*sources, *filter(None, [self.app.file])}, self.app.withheld)
        self._needs = AppNeeds(sources, [*self.app.env.values(), *self.terms.variables.values.values()])
        packages = self.runner.environment.packages
        self._storage = AppStorage(self.host, self.app.root, sources, packages, self.terms.allow)
        self._copying = threading.Lock()

    def run(
        self,
        steps: Sequence[AppStep],
        process: ProcessSetup,
        source: Answerer | None,
        steering: Steering | None = None,
    ) -> Reply:
        """Take the steps in one process. The reply's event log has the model's requests too."""
        job, pool = self._make_job(steps, process, steering), self.runner.pool
        with contextlib.ExitStack() as stack:
            storage = stack.enter_context(self._storage.lease(process))
            if (steering or self.terms.warm) and process.folder is None and pool.is_enabled:
                fresh = bool(steering and steering.probes.get("fresh"))
                warm = stack.enter_context(pool.lease(self._warm_key(steering), job.seed, fresh=fresh))
                return self._run_job(job, warm.work, source, steering, warm, storage)
            work = process.folder
            if work is None:
                work = Path(tempfile.mkdtemp(dir=self.host.scratch))
                stack.callback(shutil.rmtree, work, ignore_errors=True)
            return self._run_job(job, work.resolve(), source, steering, None, storage)

    def _warm_key(self, steering: Steering | None) -> Hashable:
        app = self.app
        if steering:
            return self, steering.runs_tools, bool(steering.probes)
        if app.call and app.name.isidentifier():  # any function of the module can be taken after the fork
            return _Import(app.root, replace(app, name="", reference=""), self.terms, self.copy)
        return self

    def _make_job(self, steps: Sequence[AppStep], process: ProcessSetup, steering: Steering | None) -> Job:
        terms, adapter, shares_store = (
            self.terms,
            driver_of(self.app, self.runner),
            process.folder is not None,
        )
        is_continued = shares_store or len(steps) > 1 or process.handover is not None
        payload = {
            "driver": str(adapter.folder / DRIVER),
            "actions": [step.message() for step in steps],
            # A mode of durability needs a checkpointer: without one, "sync" crashes LangGraph 1.3.6.
            "revisits": is_continued or steps[0].verb != "run" or bool(steps[0].durability),
            "store": STORE if shares_store else None,
            "runs": process.node_runs,
            "disturbance": process.faults,
            "control_flow": adapter.manifest.control_flow,
            "env_files": secret_files(self.app),
            "allow": terms.allow,
            "probes": steering and steering.probes,
            "framework_packages": _framework_packages(adapter),
            "tools": {
                "stubs": terms.stubs,
                "recorded": terms.recorded,
                "functions": terms.services.functions,
                "traced": terms.traced,
                "effects": terms.effects,
                "generated": masks.GENERATED,
            },
        }
        return Job("own", payload, process.seed, secret_files=secret_files(self.app))

    def _run_job(
        self,
        job: Job,
        work: Path,
        source: Answerer | None,
        steering: Steering | None,
        warm: WarmProcess | None,
        storage: Lease,
    ) -> Reply:
        terms = self.terms
        made_up = None if terms.run_tools or (steering and steering.runs_tools) else work / "made-up-calls"
        scripted = partial(self.script.find, used=Counter()) if self.script else None
        model = Model(source, scripted, made_up, terms.variables, steering)
        placed = self._copy_app(work, shared=job.payload["store"] is not None)
        web = WebServices(terms.services.http, terms.services.recorded, terms.variables, steering)
        with MockServer(
            model.answer,
            other=web.respond,
            mentioned=self._needs.local_models,
            listener=warm.listener if warm else None,
        ) as server:
            more = {"stand_in": int(server.address.rpartition(":")[2]), "made_up": made_up and str(made_up)}
            env = self._keys | self.app.env | server.env | {"AZURE_OPENAI_ENDPOINT": server.url}
            env |= self._env_for_children(placed["paths"]) | self._needs.env(work)
            job = replace(
                job,
                payload=terms.variables.restored(job.payload) | placed | more,
                work=work,
                env=env | terms.variables.values,
                allow=(server.address, *terms.allow),
            )
            reply = storage.taken_from((warm or self.runner.worker).run(storage.given_to(job)))
        failed = next((event["at"] for event in reply.log if event["event"] == "raised"), 0)
        unserved = [why for why in server.faults if why.startswith(UNSUPPORTED)]
        events = [*model.events, *({"event": "unserved", "why": why, "at": failed} for why in unserved)]
        # These are new in each run, and are no part of what the app does.
        text = json.dumps(_merge_by_time(with_real_exchanges(reply.log), [*events, *web.events]))
        names = {placed["root"]: "<app>", str(work): "<scratch>", server.address: "<model>"}
        if ((home := self.runner.environment.interpreter.parent.parent) / "pyvenv.cfg").is_file():
            names = {str(home): "<environment>"} | names
        for real, shown in names.items():
            text = text.replace(json.dumps(real)[1:-1], shown)
        blanked = terms.variables.blanked
        log = [
            blanked(event) | {key: event[key] for key in _NAMES if key in event} for event in json.loads(text)
        ]
        return Reply(log, blanked(reply.output), reply.exit_status)

    def _env_for_children(self, paths: list[str]) -> dict[str, str]:
        """Return the variables by which the app's child processes use its copy and the target's programs."""
        # A package's own folder could hide a module of the standard library while Python starts.
        imported = [path for path in paths if not Path(path, "__init__.py").exists()]
        programs = [str(self.runner.environment.interpreter.parent), *os.get_exec_path()]
        return {"PYTHONPATH": os.pathsep.join(imported), "PATH": os.pathsep.join(programs)}

    def _copy_app(self, work: Path, *, shared: bool) -> Message:
        """Copy the app, unless an earlier step or another racer has."""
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
            "paths": [os.fspath(contents.within(copy, path)) for path in app.paths],
            "graph": {
                "file": app.file and str(contents.within(copy, app.file)),
                "module": app.module,
                "name": app.name,
                "shown": app.reference,
                "call": app.call,
            },
        }


def _merge_by_time(log: list[Message], events: list[Message]) -> list[Message]:
    """Merge the events into the log. An event with no time keeps its place after the one before it."""
    timed, latest = [], 0.0
    for event in log:
        timed.append((latest := max(latest, event.get("at", 0)), event))
    timed += [(event.get("at", 0), event) for event in events]
    return [event for _, event in sorted(timed, key=lambda item: item[0])]


def _framework_packages(driver: Adapter) -> list[str]:
    """Return those of every framework that runs apps, since a function under `call` may use any of them."""
    adapters = [one for one in (driver, *registry.bundled().values()) if (one.folder / DRIVER).exists()]
    return sorted({module.partition(".")[0] for one in adapters for module in one.manifest.preload})
