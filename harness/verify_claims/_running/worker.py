"""Runs jobs in one environment, each in a forked child or in a fresh interpreter."""

import contextlib
import functools
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import verify_claims_worker
from verify_claims._adapters import registry
from verify_claims._errors import NoVerdict
from verify_claims._options import Options
from verify_claims._running import limits
from verify_claims._running.fork_server import ForkServer, Wait
from verify_claims._running.job import FIRST_SEED, Job, Reply, permit_for, read_reply, write_request
from verify_claims._sandbox import paths
from verify_claims._sandbox.permit import Permit
from verify_claims._sandbox.sandbox import Sandbox, Started, request_for
from verify_claims._sandbox.supervisor import Supervisor
from verify_claims._targets.environment import Environment
from verify_claims_worker import protocol

_BOOT = Path(verify_claims_worker.__file__).with_name("boot.py")
_NODE_BOOT = _BOOT.parent / "node" / "boot.mjs"
# All that a worker inherits. It gets no credential, and no proxy.
_INHERITED = (
    "PATH",
    "LANG",
    "LC_ALL",
    "TZ",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
)
# However short --timeout is, importing a framework may take this long.
_PRELOAD_SECONDS = 15


def scrubbed(home: Path) -> dict[str, str]:
    """Return the variables that a check gets: none of the user's credentials."""
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(home)),
        "PYTHONUTF8": "1",
        "NO_COLOR": "1",
        "DO_NOT_TRACK": "1",
    }


class Worker:
    def __init__(
        self,
        environment: Environment,
        preload: list[str],
        env: Mapping[str, str],
        reads: list[Path],
        options: Options,
        sandbox: Sandbox,
        *,
        runs_apps: bool,
    ) -> None:
        """`reads` are the user's files that the jobs need, beside the environment."""
        boot = [_NODE_BOOT, environment.folder] if environment.node else ["-B", "-s", _BOOT]
        self._command = [str(part) for part in (environment.interpreter, *boot, registry.PACKAGE)]
        self._preload = preload
        self._options = options
        self._sandbox = sandbox
        self._scratch = sandbox.scratch
        self._is_node = environment.node is not None
        # In any other fork server, the guard reports Python's own refused reads at no cost.
        self._watches_reads = runs_apps or self._is_node
        self._reads = [
            *reads,
            *options.allow_read,
            *paths.installation(environment.interpreter),
            *paths.projects_in(environment.interpreter),
            *filter(None, [environment.folder, _BOOT.parent, registry.PACKAGE]),
        ]
        self._env = scrubbed(self._scratch) | dict(env)
        self._servers: dict[int, ForkServer] = {}
        self._lock = threading.Lock()
        self.created_ns = time.time_ns()
        """A time before any of its processes read a file."""

    @property
    def settings(self) -> object:
        """Return all that decides how a job is started, apart from the run's scratch folder."""
        env = {name: value for name, value in self._env.items() if value != str(self._scratch)}
        return self._command, self._preload, env, sorted(map(str, self._reads)), self._options

    def warm(self) -> None:
        if self._options.isolation == "fork":
            self._server(FIRST_SEED).warm()

    def run(self, job: Job) -> Reply:
        """Run the job. Raise NoVerdict if the job exceeds a limit or the worker dies."""
        folder = None
        try:
            folder = Path(tempfile.mkdtemp(dir=self._scratch))
            with self.started(folder, job) as (pid, wait):
                status = limits.supervise(pid, wait, folder, self._options.timeout)
            return read_reply(folder, job, status)
        except OSError as error:
            raise NoVerdict(f"the check could not be run: {error}") from error
        finally:
            if folder:
                shutil.rmtree(folder, ignore_errors=True)

    @contextlib.contextmanager
    def started(self, folder: Path, job: Job) -> Iterator[tuple[int, Wait]]:
        """Start the job in `folder`, and kill it when the block ends. The caller holds it to the limits."""
        permit = permit_for(folder, job)
        write_request(folder, job, **request_for(permit, self._sandbox))
        # Without a supervisor, a forked job has its server's limits, which leave no port open.
        needs_process = job.fresh or (
            job.allow and not self._sandbox.problem and not self._sandbox.is_supervised
        )
        if self._options.isolation == "fork" and not needs_process:
            running = self._server(job.seed).fork(folder, permit)
        else:
            running = self._spawn(folder, job, permit)
        with contextlib.closing(permit), running as process:
            yield process

    def supervisor(self, seed: int) -> Supervisor | None:
        """Return the supervisor of the jobs that are forked under this hash seed."""
        return self._server(seed).warm().supervisor if self._sandbox.is_supervised else None

    def close(self) -> None:
        for server in self._servers.values():
            server.close()

    def _server(self, seed: int) -> ForkServer:
        def start(report: Callable[[str], None]) -> contextlib.AbstractContextManager[Started]:
            # Node's server imports nothing itself, so it has no module to drop.
            permit, pipe = (
                Permit([self._scratch], (lambda _: None) if self._is_node else report),
                subprocess.PIPE,
            )
            streams = {"stdin": pipe, "stdout": pipe, "stderr": subprocess.DEVNULL}
            return self._start(["serve"], seed, permit, watch_reads=self._watches_reads, **streams)

        with self._lock:
            if seed not in self._servers:
                timeout = max(self._options.timeout, _PRELOAD_SECONDS)
                self._servers[seed] = ForkServer(start, self._preload, timeout, self._sandbox.processes)
            return self._servers[seed]

    @contextlib.contextmanager
    def _spawn(self, folder: Path, job: Job, permit: Permit) -> Iterator[tuple[int, Wait]]:
        arguments, watch = ["once", str(folder)], job.operation != "timing"
        with (
            (folder / protocol.OUTPUT).open("ab") as output,
            self._start(arguments, job.seed, permit, watch_reads=watch, stdout=output, stderr=output) as (
                process,
                _,
            ),
        ):
            yield process.pid, functools.partial(limits.poll, process)

    def _start(
        self, arguments: list[str], seed: int, permit: Permit, **options: Any
    ) -> contextlib.AbstractContextManager[Started]:
        env = self._env | {"PYTHONHASHSEED": str(seed)}
        command = [*self._command, *arguments]
        return self._sandbox.started(command, permit, self._reads, cwd=permit.writable[0], env=env, **options)
