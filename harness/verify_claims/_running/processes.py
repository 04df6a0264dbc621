"""The processes that a run has started, so that none outlives it."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Iterator
from typing import Any

from verify_claims._errors import NoVerdict


def kill_group(leader: int) -> None:
    """Kills a process, and all that it started and left in its group."""
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(leader, signal.SIGKILL)
        else:
            os.kill(leader, signal.SIGTERM)


class Processes:
    def __init__(self) -> None:
        self.closed = False
        self._lock = threading.Lock()
        self._leaders: set[int] = set()

    @contextlib.contextmanager
    def started(self, command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
        """Starts a process in a group of its own, which ends with the block."""
        options.setdefault("stdin", subprocess.DEVNULL)
        with (
            subprocess.Popen(command, start_new_session=True, **options) as process,
            self.watched(process.pid),
        ):
            yield process

    @contextlib.contextmanager
    def watched(self, leader: int) -> Iterator[None]:
        try:
            with self._lock:
                if self.closed:
                    raise NoVerdict("the run was stopped")
                self._leaders.add(leader)
            yield
        finally:
            kill_group(leader)
            with self._lock:
                self._leaders.discard(leader)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for leader in self._leaders:
                kill_group(leader)
