"""A warm process: a job that has loaded an app, and forks a child for each run that the host asks for."""

import asyncio
import contextlib
import gc
import json
import os
import selectors
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from verify_claims_worker import event_log, heap_layout, job, landlock, protocol
from verify_claims_worker.own import channel, loader, shortcuts
from verify_claims_worker.own.fork_safety import Inheritance, has_children
from verify_claims_worker.own.lessons import Lessons
from verify_claims_worker.protocol import Message
from verify_claims_worker.stamps import stamp, stamps


def new_event_loop(payload: Message) -> asyncio.AbstractEventLoop:
    """Return the run's event loop. The default has state in the kernel, which children would share."""
    if "warm" in payload:
        return asyncio.SelectorEventLoop(selectors.PollSelector())
    return asyncio.new_event_loop()


@contextlib.contextmanager
def each_run(payload: Message, load: Callable[[], bool]) -> Iterator[None]:
    """In a warm process, run the block in a child for each run, with `payload` changed to that run's.

    `load` imports the app, and returns whether that worked. In any other job, or if children could not share
    the import, the block runs once, in this process.
    """
    forker = _Forker(payload, load) if "warm" in payload else None
    is_child = forker is not None and forker.fork()
    process = os.getpid()
    yield
    if forker and is_child and os.getpid() == process:  # the app may have forked
        forker.lessons.report()
        event_log.write("answer", answer={})


class _Forker:
    def __init__(self, payload: Message, load: Callable[[], bool]) -> None:
        self._payload, self._load, self._warm = payload, load, payload["warm"]
        self._folder, self._work = Path(self._warm["folder"]), Path(self._warm["work"])
        self._requests = os.open(self._folder / channel.REQUESTS, os.O_RDONLY)
        self._replies = os.open(self._folder / channel.REPLIES, os.O_WRONLY)
        self._inheritance = Inheritance(self._work)
        shortcuts.wrap_sleeps()

    def fork(self) -> bool:
        """Return True in each child, or False if this process must take the run itself."""
        if self._warm["shares_import"] and not (self._load() and self._is_safe(set())):
            self._reply(ready=False)
            return False
        self._inheritance.settle()
        package = (self._payload["graph"]["module"] or "").partition(".")[0]
        self.lessons = Lessons(self._folder, self._work, package, self._is_safe)
        self._settle()
        self._reply(ready=True)
        folder, files, report = Path.cwd(), None, None
        while os.read(self._requests, 1):
            if report:  # only now, since the last run's lessons are of no use
                self.lessons.learn(report)
                self._settle()
            files = files or stamps(str(self._work))
            if not (child := os.fork()):
                self._begin_run(folder)
                return True
            status, strays = _wait_for(child)
            if strays or any(stamp(path) != before for path, before in files.items()):
                files = None
            report = self.lessons.take()
            self._reply(exit=status, strays=strays, changed=files is None, learns=report is not None)
        os._exit(0)

    def _begin_run(self, folder: Path) -> None:
        os.setsid()
        self._reply(pid=os.getpid(), parent=os.getppid())
        # The supervisor gives the run's own permit to the process that opens its event log.
        event_log.begin(self._folder / channel.RUN / protocol.EVENT_LOG)
        output = os.open(self._folder / channel.RUN / protocol.OUTPUT, os.O_RDWR | os.O_APPEND | os.O_CREAT)
        os.dup2(output, 1)
        os.dup2(output, 2)
        _adopt_orphans()
        os.chdir(folder)  # an earlier run may have removed it, and the restored folder is another
        self._inheritance.renew()
        if self._warm["scatter"]:
            heap_layout.scatter()
        varying = json.loads((self._folder / channel.VARYING).read_bytes())
        if (probes := varying.pop("probes")) is not None:
            self._payload["probes"].clear()  # in place, since the probes hold on to it
            self._payload["probes"].update(probes)
        self._payload.update(varying)
        if not (probes and probes.get("fresh")):
            shortcuts.skip_backoff()
        if not self._warm["shares_import"]:
            self._load()
        self._reply(loaded=True)
        os.close(self._requests)
        os.close(self._replies)

    def _is_safe(self, ours: set[int]) -> bool:
        gc.collect()  # closes the files that were dropped
        return self._inheritance.is_safe(ours)

    def _settle(self) -> None:
        _adopt_orphans()
        job.flush_output()
        loader.app_is_asynchronous(Path(self._payload["root"]))  # the answer is cached
        gc.freeze()  # a collection in a child would copy every page

    def _reply(self, **message: Any) -> None:
        os.write(self._replies, json.dumps(message).encode() + b"\n")


def _adopt_orphans() -> None:
    if sys.platform == "linux":
        landlock.adopt_orphans()


def _wait_for(child: int) -> tuple[int, bool]:
    """Return the child's exit status, and whether any process that it started may be left."""
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    return status, has_children()
