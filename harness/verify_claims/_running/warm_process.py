"""The host's end of a warm process: a job that loads an app once, and forks a child for each run."""

import contextlib
import json
import os
import selectors
import shutil
import socket
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._running import limits
from verify_claims._running.fork_server import WorkerDied
from verify_claims._running.job import FIRST_SEED, Job, Reply, permit_for, read_reply
from verify_claims._running.snapshot import Snapshot
from verify_claims._running.worker import Worker
from verify_claims._sandbox.sandbox import Sandbox
from verify_claims_worker import protocol
from verify_claims_worker.own import channel
from verify_claims_worker.protocol import Message

_KILL_SECONDS = 10
_LEARNING_SECONDS = 300
"""For importing, between two runs, the libraries that the first of them used."""


class WarmProcess:
    """It starts with its first run. If the app's import cannot be shared, the job takes that run itself."""

    def __init__(self, worker: Worker, sandbox: Sandbox, timeout: float, *, shares_import: bool) -> None:
        self.shares_import = shares_import
        """Whether the app is imported before the fork. Otherwise only its libraries are."""
        self.is_usable = True
        self._worker, self._sandbox, self._timeout = worker, sandbox, timeout
        self._stack = contextlib.ExitStack()
        self.work, self._folder = self._new_folder(), self._new_folder()
        self.listener = self._stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=128))
        """For each run's mock server, since the app keeps the address that it saw when it was imported."""
        self.listener.setblocking(False)
        self._run_folder = self._folder / channel.RUN
        self._run_folder.mkdir()
        self._requests = self._new_pipe(channel.REQUESTS)
        self._replies = self._new_pipe(channel.REPLIES)
        self._selector = self._stack.enter_context(selectors.DefaultSelector())
        self._selector.register(self._replies, selectors.EVENT_READ)
        self._unread = b""
        self._heard: Message = {}
        """The messages about the current run, merged."""
        self._status: int | None = None
        self._imported: Reply | None = None

    def run(self, job: Job) -> Reply:
        """Take one run, as `Worker.run` does. The `seconds` of its probes start once the app is loaded."""
        self.is_usable = False
        seconds = min((job.payload["probes"] or {}).get("seconds") or self._timeout, self._timeout)
        try:
            if self._imported is None and (reply := self._start(job, seconds)):
                return reply
            return self._fork(job, seconds)
        except OSError as error:
            raise NoVerdict(f"the check could not be run: {error}") from error

    def close(self) -> None:
        self._stack.close()

    def _start(self, job: Job, seconds: float) -> Reply | None:
        """Start the job. Return the reply if the job took the run itself."""
        warm = {
            "folder": str(self._folder),
            "work": str(self.work),
            "shares_import": self.shares_import,
            "scatter": job.seed != FIRST_SEED,
        }
        started = self._worker.started(self._folder, replace(job, payload=job.payload | {"warm": warm}))
        self._pid, self._wait = self._stack.enter_context(started)
        self._supervisor = self._worker.supervisor(job.seed)
        self._await("ready", self._pid, self._folder, self._timeout)
        if self._heard.get("ready"):
            self._imported = read_reply(self._folder, job, 0)
            self._snapshot = Snapshot(self.work, self._new_folder() / "work")
            return None
        self.shares_import = False
        self._await("exit", self._pid, self._folder, seconds)
        assert self._status is not None
        return read_reply(self._folder, job, self._status)

    def _fork(self, job: Job, seconds: float) -> Reply:
        folder, has_learned, self._heard = self._run_folder, self._heard.get("learns"), {}
        for name in (protocol.EVENT_LOG, protocol.OUTPUT):
            (folder / name).unlink(missing_ok=True)
        (self._folder / channel.VARYING).write_text(
            json.dumps({name: job.payload[name] for name in channel.VARYING_KEYS}), encoding="ascii"
        )
        with contextlib.ExitStack() as stack:
            permit = stack.enter_context(contextlib.closing(permit_for(folder, job)))
            if self._supervisor:
                stack.enter_context(self._supervisor.job(folder / protocol.EVENT_LOG, permit))
            os.write(self._requests, b"\n")
            self._await("pid", self._pid, self._folder, self._timeout + _LEARNING_SECONDS)
            if (child := self._heard.get("pid")) is None:
                raise WorkerDied
            try:
                with self._sandbox.processes.watched(child):
                    if has_learned:  # a library's import may log events too
                        self._imported = read_reply(self._folder, job, 0)
                    self._await("loaded", child, folder, self._timeout)
                    self._await("exit", child, folder, seconds)
            finally:
                self._clean_up()
        own = read_reply(folder, job, self._heard["exit"])
        assert self._imported
        return replace(own, log=self._imported.log + own.log, output=self._imported.output + own.output)

    def _clean_up(self) -> None:
        """Wait for the child, which has ended or was killed, and undo what it left behind."""
        self._await("exit", self._pid, self._folder, _KILL_SECONDS)
        if "exit" not in self._heard:
            raise WorkerDied
        if self._heard["strays"]:
            _kill_descendants(self._heard["parent"])
        with contextlib.suppress(OSError):  # the process then stays unusable, and is replaced
            if self._heard["changed"]:
                self._snapshot.restore()
            self._drop_connections()
            self.is_usable = True

    def _drop_connections(self) -> None:
        """Keep the requests that the run left waiting from the next run's mock server."""
        with contextlib.suppress(BlockingIOError):
            while True:
                self.listener.accept()[0].close()

    def _await(self, word: str, pid: int, folder: Path, seconds: float) -> None:
        """Hold the process to the limits until it says `word`, or its run or the job ends."""

        def has_come() -> bool:
            return word in self._heard or "exit" in self._heard or self._status is not None

        def wait(interval: float) -> int | None:
            if not has_come() and not self._listen(interval):
                self._status = self._wait(0)
            return 0 if has_come() else None

        limits.supervise(pid, wait, folder, seconds)

    def _listen(self, seconds: float) -> bool:
        if not self._selector.select(seconds):
            return False
        *lines, self._unread = (self._unread + os.read(self._replies, 4096)).split(b"\n")
        for line in lines:
            self._heard |= json.loads(line)
        return True

    def _new_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._sandbox.scratch)).resolve()
        self._stack.callback(shutil.rmtree, folder, ignore_errors=True)
        return folder

    def _new_pipe(self, name: str) -> int:
        os.mkfifo(self._folder / name)
        descriptor = os.open(self._folder / name, os.O_RDWR)  # any other mode waits for the other end
        self._stack.callback(os.close, descriptor)
        return descriptor


def _kill_descendants(pid: int) -> None:
    """Kill the processes that left the run's process group. The warm process has adopted them."""
    import psutil

    deadline = time.monotonic() + _KILL_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(psutil.Error):
            found = psutil.Process(pid).children(recursive=True)
            if not (alive := [one for one in found if one.status() != psutil.STATUS_ZOMBIE]):
                return
            for one in alive:
                one.kill()
    raise NoVerdict("the check left processes that could not be ended")
