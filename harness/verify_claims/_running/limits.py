"""Watching a job until it ends or passes a limit."""

import contextlib
import time
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._running.fork_server import Wait
from verify_claims_worker import protocol

MAX_OUTPUT = 8 << 20
MAX_JOURNAL = 64 << 20
MAX_MEMORY = 4 << 30
_INTERVAL = 0.05


def supervise(pid: int, wait: Wait, folder: Path, timeout: float) -> int:
    """The job's exit status. Raises NoVerdict past a limit; the caller kills the process."""
    deadline = time.monotonic() + timeout
    while True:
        status = wait(_INTERVAL)
        if _size(folder / protocol.OUTPUT) > MAX_OUTPUT:
            raise NoVerdict(f"the check printed more than the limit of {MAX_OUTPUT >> 20} MB")
        if _size(folder / protocol.JOURNAL) > MAX_JOURNAL:
            raise NoVerdict(f"the check's trace is larger than the limit of {MAX_JOURNAL >> 20} MB")
        if status is not None:
            return status
        if _memory(pid) > MAX_MEMORY:
            raise NoVerdict(f"the check took more than the limit of {MAX_MEMORY >> 30} GB of memory")
        if time.monotonic() > deadline:
            raise NoVerdict(f"the check timed out after {timeout:g} s. Raise --timeout if it needs longer.")


def _size(path: Path) -> int:
    with contextlib.suppress(OSError):
        return path.stat().st_size
    return 0


def _memory(pid: int) -> int:
    """Return the process's resident bytes, or 0 if the process has ended."""
    import psutil

    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0
