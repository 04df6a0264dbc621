"""A watchdog script that kills a run's processes, even if the host is killed: `warden.py MARK [SCRATCH]`.

It reads `+PID` and `-PID` as process groups come and go, and acts on `end`, or when its input closes because
the host was killed. It imports little, since every run waits for it.
"""

# Importing pathlib would double its cost.
# ruff: noqa: PTH112, PTH115, PTH123, PTH208

import contextlib
import os
import signal
import sys

VARIABLE = "VERIFY_CLAIMS_RUN"
"""Set for every process that a run starts. A process that leaves its group still inherits it."""
_ROUNDS = 20


def kill_group(leader: int) -> None:
    """Kill a process and its process group."""
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(leader, signal.SIGKILL)
        else:
            os.kill(leader, signal.SIGTERM)


def _is_of_run(pid: str, mark: str, scratch: str | None) -> bool:
    """Return whether the process has the run's mark in its environment, or prints to a job's log."""
    with contextlib.suppress(OSError), open(f"/proc/{pid}/environ", "rb") as environment:
        if f"{VARIABLE}={mark}".encode() in environment.read().split(b"\0"):
            return True
        return scratch is not None and os.readlink(f"/proc/{pid}/fd/2").startswith(f"{scratch}/")
    return False


def _kill_strays(mark: str, scratch: str | None) -> None:
    """Kill the run's remaining processes, if there is a /proc. Scan again, as a process may have forked."""
    killed: set[str] = set()
    for _ in range(_ROUNDS if os.path.isdir("/proc/self") else 0):
        others = (pid for pid in os.listdir("/proc") if pid.isdigit() and pid not in killed)
        if not (strays := [pid for pid in others if _is_of_run(pid, mark, scratch)]):
            return
        killed.update(strays)
        for pid in strays:
            with contextlib.suppress(OSError):
                os.kill(int(pid), signal.SIGKILL)


def _watch(mark: str, scratch: str | None = None) -> None:
    leaders: set[int] = set()
    orderly = False
    for line in sys.stdin:
        if orderly := line == "end\n":
            break
        (leaders.add if line[0] == "+" else leaders.discard)(int(line[1:]))
    for leader in leaders:
        kill_group(leader)
    _kill_strays(mark, scratch and os.path.realpath(scratch))
    if scratch and not orderly:
        import shutil

        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    _watch(*sys.argv[1:])
