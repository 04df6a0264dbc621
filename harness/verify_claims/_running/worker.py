"""Runs jobs in one environment, each in a forked child or in a fresh interpreter."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import verify_claims_worker
from verify_claims._adapters import registry
from verify_claims._errors import NoVerdict
from verify_claims._options import Options
from verify_claims._running import limits
from verify_claims._running.fork_server import ForkServer, Wait
from verify_claims._running.job import FIRST_SEED, Job, Reply, read_reply, write_request
from verify_claims._running.processes import Processes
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
    """The environment of whatever runs a check."""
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
        options: Options,
        scratch: Path,
        processes: Processes,
    ) -> None:
        boot = [_NODE_BOOT, environment.folder] if environment.node else ["-B", "-s", _BOOT]
        self._command = [str(part) for part in (environment.interpreter, *boot, registry.PACKAGE)]
        self._preload = preload
        self._options = options
        self._scratch = scratch
        self._processes = processes
        self._env = scrubbed(scratch) | dict(env)
        self._servers: dict[int, ForkServer] = {}
        self._lock = threading.Lock()

    def warm(self, seed: int = FIRST_SEED) -> None:
        if self._options.isolation == "fork":
            self._server(seed).warm()

    def run(self, job: Job) -> Reply:
        """Raises NoVerdict if the job passes a limit or the worker dies."""
        folder = None
        try:
            folder = Path(tempfile.mkdtemp(dir=self._scratch))
            write_request(folder, job)
            forks = self._options.isolation == "fork" and not job.fresh
            with (
                self._server(job.seed).fork(folder) if forks else self._spawn(folder, job.seed) as (pid, wait)
            ):
                status = limits.supervise(pid, wait, folder, self._options.timeout)
            return read_reply(folder, job, status)
        except OSError as error:
            raise NoVerdict(f"the check could not be run: {error}") from error
        finally:
            if folder:
                shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        for server in self._servers.values():
            server.close()

    def _server(self, seed: int) -> ForkServer:
        def start() -> contextlib.AbstractContextManager["subprocess.Popen[bytes]"]:
            pipe = subprocess.PIPE
            return self._start(["serve"], seed, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

        with self._lock:
            if seed not in self._servers:
                timeout = max(self._options.timeout, _PRELOAD_SECONDS)
                self._servers[seed] = ForkServer(start, self._preload, timeout, self._processes)
            return self._servers[seed]

    @contextlib.contextmanager
    def _spawn(self, folder: Path, seed: int) -> Iterator[tuple[int, Wait]]:
        with (
            (folder / protocol.OUTPUT).open("ab") as output,
            self._start(["once", str(folder)], seed, stdout=output, stderr=output) as process,
        ):

            def wait(seconds: float) -> int | None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(seconds)
                return process.returncode

            yield process.pid, wait

    def _start(
        self, arguments: list[str], seed: int, **streams: Any
    ) -> contextlib.AbstractContextManager["subprocess.Popen[bytes]"]:
        env = self._env | {"PYTHONHASHSEED": str(seed)}
        return self._processes.started([*self._command, *arguments], cwd=self._scratch, env=env, **streams)
