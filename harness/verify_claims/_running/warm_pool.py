"""The warm processes of one worker, which are started on demand and kept for later runs."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Hashable, Iterator

from verify_claims._errors import NoVerdict
from verify_claims._options import Options
from verify_claims._running.warm_process import WarmProcess
from verify_claims._running.worker import Worker
from verify_claims._sandbox.sandbox import Sandbox

_IDLE_PER_JOB = 4
"""Enough for two apps under two hash seeds. Those of an earlier claim then make room."""


class WarmPool:
    def __init__(self, worker: Worker, sandbox: Sandbox, options: Options) -> None:
        self._worker, self._sandbox, self._timeout = worker, sandbox, options.timeout
        self.is_enabled = options.isolation == "fork"
        self._idle: list[tuple[Hashable, WarmProcess]] = []
        """The least recently used comes first."""
        self._turns: dict[Hashable, threading.Semaphore] = defaultdict(
            lambda: threading.Semaphore(options.jobs)
        )
        self._unshareable: set[Hashable] = set()
        self._room = _IDLE_PER_JOB * options.jobs
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def lease(self, app: Hashable, seed: int, *, fresh: bool) -> Iterator[WarmProcess]:
        """Lend a process for one run. With `fresh`, the run imports the app itself."""
        with self._lock:
            turns = self._turns[app, seed]
        with turns:
            shares_import = not fresh and app not in self._unshareable
            key = app, seed, shares_import
            process = self._take(key, shares_import=shares_import)
            try:
                yield process
            finally:
                if shares_import and not process.shares_import:
                    self._unshareable.add(app)
                self._give_back(key, process)

    def close(self) -> None:
        self._room = 0
        self._make_room()

    def _take(self, key: Hashable, *, shares_import: bool) -> WarmProcess:
        with self._lock:
            if found := [entry for entry in self._idle if entry[0] == key]:
                self._idle.remove(found[-1])
                return found[-1][1]
        try:
            return WarmProcess(self._worker, self._sandbox, self._timeout, shares_import=shares_import)
        except OSError as error:
            raise NoVerdict(f"the check could not be run: {error}") from error

    def _give_back(self, key: Hashable, process: WarmProcess) -> None:
        if not process.is_usable:
            process.close()
            return
        with self._lock:
            self._idle.append((key, process))
        self._make_room()

    def _make_room(self) -> None:
        with self._lock:
            excess = max(0, len(self._idle) - self._room)
            dropped, self._idle = self._idle[:excess], self._idle[excess:]
        for _, process in dropped:
            process.close()
