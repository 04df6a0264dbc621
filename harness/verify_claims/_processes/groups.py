"""Tracking the processes that a run has started, so that no process outlives the run."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify_claims._errors import NoVerdict
from verify_claims._processes import warden
from verify_claims._processes.warden import kill_group


class Processes:
    def __init__(self, scratch: Path | None = None) -> None:
        """`scratch` is the run's own folder. It is removed if the host is killed."""
        self.closed = False
        self._lock = threading.Lock()
        self._leaders: set[int] = set()
        self._mark = os.urandom(16).hex()
        self._scratch = scratch
        self._warden: subprocess.Popen[bytes] | None = None

    @contextlib.contextmanager
    def started(self, command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
        """Start a process in a group of its own, and kill the group when the block ends."""
        options.setdefault("stdin", subprocess.DEVNULL)
        options["env"] = {**options.get("env", os.environ), warden.VARIABLE: self._mark}
        with self._lock:
            self._require_open()
            self._warden = self._warden or self._start_warden()
        with (
            subprocess.Popen(command, start_new_session=True, **options) as process,
            self.watched(process.pid),
        ):
            yield process

    @contextlib.contextmanager
    def watched(self, leader: int) -> Iterator[None]:
        try:
            with self._lock:
                self._require_open()
                self._leaders.add(leader)
                self._notify_warden(f"+{leader}")
            yield
        finally:
            kill_group(leader)
            with self._lock:
                self._leaders.discard(leader)
                self._notify_warden(f"-{leader}")

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for leader in self._leaders:
                kill_group(leader)
            self._notify_warden("end")
            ending, self._warden = self._warden, None
        if ending:
            ending.communicate()

    def _require_open(self) -> None:
        if self.closed:
            raise NoVerdict("the run was stopped")

    def _start_warden(self) -> "subprocess.Popen[bytes]":
        scratch = [str(self._scratch)] if self._scratch else []
        return subprocess.Popen(
            [sys.executable, "-I", "-S", warden.__file__, self._mark, *scratch],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            # If this run is a check of another run, the outer run's warden must not kill this warden.
            env={name: value for name, value in os.environ.items() if name != warden.VARIABLE},
            start_new_session=True,
        )

    def _notify_warden(self, line: str) -> None:
        if self._warden and self._warden.stdin:
            with contextlib.suppress(OSError):  # without a warden, the groups are still killed from here
                self._warden.stdin.write(f"{line}\n".encode())
