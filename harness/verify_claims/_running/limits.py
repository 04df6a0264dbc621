"""Waiting for a process until it ends or passes a limit."""

import contextlib
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._running.fork_server import Wait
from verify_claims_worker import protocol

MAX_OUTPUT = 8 << 20
MAX_EVENT_LOG = 64 << 20
MAX_MEMORY = 4 << 30
_INTERVAL = 0.05


def supervise(pid: int, wait: Wait, folder: Path, timeout: float) -> int:
    """Return a job's exit status. Raise NoVerdict past a limit; the caller kills the process."""

    def check_limits(status: int | None) -> None:
        if _size(folder / protocol.EVENT_LOG) > MAX_EVENT_LOG:
            raise NoVerdict(f"the check's trace is larger than the limit of {MAX_EVENT_LOG >> 20} MB")
        if status is None and _memory(pid) > MAX_MEMORY:
            raise NoVerdict(f"the check took more than the limit of {MAX_MEMORY >> 30} GB of memory")

    return wait_for_exit("the check", wait, [folder / protocol.OUTPUT], timeout, "--timeout", check_limits)


def wait_for_exit(
    name: str,
    wait: Wait,
    outputs: Sequence[Path],
    timeout: float,
    setting: str,
    check_limits: Callable[[int | None], None] = lambda status: None,
) -> int:
    """Return a process's exit status. Raise NoVerdict if the process prints too much or takes too long.

    `name` is what the error calls the process, and `setting` is what the user changes to allow more time.
    """
    deadline = time.monotonic() + timeout
    while True:
        status = wait(_INTERVAL)
        if sum(map(_size, outputs)) > MAX_OUTPUT:
            raise NoVerdict(f"{name} printed more than the limit of {MAX_OUTPUT >> 20} MB. Print less.")
        check_limits(status)
        if status is not None:
            return status
        if time.monotonic() > deadline:
            raise NoVerdict(f"{name} timed out after {timeout:g} s. Raise {setting} if it needs longer.")


def poll(process: "subprocess.Popen[bytes]", seconds: float) -> int | None:
    """Wait up to `seconds` for the process, and return its exit status if it has ended."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode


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
