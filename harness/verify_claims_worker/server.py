"""The fork server: it imports the framework once, and forks a child for each job."""

import contextlib
import gc
import json
import os
import select
import signal
import threading
from pathlib import Path
from typing import Any

from verify_claims_worker import guard, job, protocol
from verify_claims_worker.introspection import importer


def serve() -> None:
    _Server().serve()


class _Server:
    def __init__(self) -> None:
        # Move the protocol to private descriptors, so that a framework can use stdin and stdout freely.
        self._requests, self._replies = os.dup(0), os.dup(1)
        devnull = os.open(os.devnull, os.O_RDWR)
        os.dup2(devnull, 0)
        os.dup2(devnull, 1)
        os.dup2(devnull, 2)
        self._woken, self._wake = os.pipe()
        self._children: dict[int, str] = {}
        self._on_child_exit: Any = signal.SIG_DFL

    def serve(self) -> None:
        pending = b""
        try:
            while True:
                ready, _, _ = select.select([self._requests, self._woken], [], [])
                if self._woken in ready:
                    os.read(self._woken, 4096)
                    self._reap()
                if self._requests in ready:
                    if not (data := os.read(self._requests, 65536)):
                        return
                    *lines, pending = (pending + data).split(b"\n")
                    for line in lines:
                        self._handle(json.loads(line))
        finally:  # the host has finished or died
            for child in self._children:
                _kill_group(child)
            os._exit(0)

    def _reply(self, **message: Any) -> None:
        os.write(self._replies, json.dumps(message).encode() + b"\n")

    def _handle(self, request: protocol.Message) -> None:
        if "preload" in request:
            if readable := request.get("readable"):
                guard.refuse_reads_outside(tuple(readable))
            self._preload(request["preload"])
        else:
            self._fork(request["job"])

    def _preload(self, modules: list[str]) -> None:
        gc.disable()
        for module in modules:
            self._reply(preloading=module)
            # A check that needs this module hits the same failure, and reports it.
            with contextlib.suppress(Exception):
                importer.load(module)
            if threading.active_count() > 1 or guard.refused:
                # Children would inherit the import's effects unnoticed. The host restarts without the module.
                os._exit(1)
        job.flush_output()
        gc.freeze()
        gc.enable()
        os.set_blocking(self._wake, False)
        self._on_child_exit = signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(self._wake, warn_on_full_buffer=False)
        self._reply(ready=protocol.VERSION)

    def _fork(self, folder: str) -> None:
        if child := os.fork():
            self._children[child] = folder
            self._reply(job=folder, pid=child)
            return
        os.setsid()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, self._on_child_exit)
        for descriptor in (self._requests, self._replies, self._woken, self._wake):
            os.close(descriptor)
        job.run(Path(folder))

    def _reap(self) -> None:
        for child in list(self._children):
            ended, status = os.waitpid(child, os.WNOHANG)
            if ended:
                self._reply(job=self._children.pop(child), exit=os.waitstatus_to_exitcode(status))


def _kill_group(leader: int) -> None:
    for kill in (os.kill, os.killpg):  # a new child may not lead its group yet
        with contextlib.suppress(OSError):
            kill(leader, signal.SIGKILL)
