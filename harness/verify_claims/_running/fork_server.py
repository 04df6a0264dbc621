"""The host's end of a worker's fork server."""

import contextlib
import json
import queue
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._processes.groups import Processes
from verify_claims._sandbox.permit import Permit
from verify_claims._sandbox.sandbox import Started
from verify_claims_worker.protocol import EVENT_LOG, VERSION, Message

Wait = Callable[[float], int | None]
"""Waits up to that many seconds for a process, and gives its exit status if it has ended."""

Start = Callable[[Callable[[str], None]], contextlib.AbstractContextManager[Started]]
"""Starts the server, given the function that hears of each refusal outside a job."""


class WorkerDied(NoVerdict):
    def __init__(self) -> None:
        super().__init__("the worker died")


class ForkServer:
    def __init__(self, start: Start, modules: list[str], timeout: float, processes: Processes) -> None:
        self._start = start
        self._modules = list(modules)
        self._timeout = timeout
        self._processes = processes
        self._lock = threading.Lock()
        self._connection: _Connection | None = None

    def warm(self) -> "_Connection":
        """Return a running server. Restart a dead server, and leave out each module that breaks it."""
        with self._lock:
            while self._connection is None or self._connection.ended:
                self.close()
                self._connection = connection = _Connection(self._start)
                if (culprit := connection.preload(self._modules, self._timeout)) is not None:
                    self._modules = [
                        name for name in self._modules if not f"{name}.".startswith(f"{culprit}.")
                    ]
            return self._connection

    @contextlib.contextmanager
    def fork(self, folder: Path, permit: Permit) -> Iterator[tuple[int, Wait]]:
        connection = self.warm()
        supervisor = connection.supervisor
        permitted = supervisor.job(folder / EVENT_LOG, permit) if supervisor else contextlib.nullcontext()
        with permitted, connection.listening(str(folder)) as replies:
            connection.send(job=str(folder))
            pid = connection.next(replies, self._timeout).get("pid")
            if pid is None:
                connection.ended = True
                raise WorkerDied

            def wait(seconds: float) -> int | None:
                reply = connection.next(replies, seconds)
                if "exit" not in reply and connection.ended:
                    raise WorkerDied
                return reply.get("exit")

            with self._processes.watched(pid):
                yield pid, wait

    def close(self) -> None:
        if self._connection:
            self._connection.close()


class _Connection:
    def __init__(self, start: Start) -> None:
        self.ended = False
        self._stack = contextlib.ExitStack()
        self._is_preloading = False
        self._process, self.supervisor = self._stack.enter_context(start(self._refused))
        self._listeners: dict[str | None, queue.SimpleQueue[Message]] = {None: queue.SimpleQueue()}
        threading.Thread(target=self._read, daemon=True).start()

    def preload(self, modules: list[str], timeout: float) -> str | None:
        """Return None once ready, or the module that hung, crashed, started a thread or met a refusal."""
        self._is_preloading = True
        self.send(preload=modules, readable=self.supervisor and self.supervisor.readable)
        current: str | None = None
        while "preloading" in (reply := self.next(self._listeners[None], timeout)):
            current = reply["preloading"]
        self._is_preloading = False
        if reply.get("ready") == VERSION:
            return None
        self.ended = True
        if current is None:
            raise NoVerdict("the worker did not start. Try --isolation spawn to see its output.")
        return current

    def _refused(self, _: str) -> None:
        """End a server whose import met a refusal. Each job then meets that refusal, and reports it."""
        if self._is_preloading:
            self._process.kill()

    def send(self, **request: object) -> None:
        assert self._process.stdin is not None
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        except (OSError, ValueError):
            self._end()

    @contextlib.contextmanager
    def listening(self, job: str) -> Iterator[queue.SimpleQueue[Message]]:
        self._listeners[job] = queue.SimpleQueue()
        try:
            yield self._listeners[job]
        finally:
            del self._listeners[job]

    def next(self, replies: queue.SimpleQueue[Message], seconds: float) -> Message:
        """Return the next reply, or an empty one if the time runs out or the server has ended."""
        try:
            return replies.get(block=not self.ended, timeout=seconds)
        except queue.Empty:
            return {}

    def close(self) -> None:
        self.ended = True
        with contextlib.suppress(OSError):
            self._stack.close()

    def _read(self) -> None:
        assert self._process.stdout is not None
        with contextlib.suppress(OSError, ValueError):
            for line in self._process.stdout:
                # A `sitecustomize` may print before the server takes the channel over.
                if line.startswith(b'{"') and (
                    listener := self._listeners.get((reply := json.loads(line)).get("job"))
                ):
                    listener.put(reply)
        self._end()

    def _end(self) -> None:
        self.ended = True
        for listener in list(self._listeners.values()):
            listener.put({})
