"""Decides the system calls that seccomp holds back, for one sandboxed process and all that it starts."""

import contextlib
import errno
import os
import select
import struct
import threading
from collections.abc import Iterator
from pathlib import Path

from verify_claims._sandbox import seccomp
from verify_claims._sandbox.calls import Call
from verify_claims._sandbox.permit import Permit, Refused, prefixes

_RECEIVE, _SEND, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
_NOTIFICATION, _RESPONSE = struct.Struct("=QIIiIQ6Q"), struct.Struct("=QqiI")
_CONTINUE = _WAKE_ON_SAME_CPU = 1


class Supervisor:
    """A thread of the host. It ends with the last sandboxed process."""

    def __init__(self, listener: int, leader: int, permit: Permit, readable: list[Path]) -> None:
        self._listener, self._leader = listener, leader
        self.readable = prefixes(readable)
        self._calls = seccomp.by_number(os.uname().machine)
        self._permits = {leader: permit}
        """By the session that the leader or a job leads."""
        self._expected: dict[str, Permit] = {}
        threading.Thread(target=self._serve, daemon=True).start()

    @contextlib.contextmanager
    def job(self, event_log: Path, permit: Permit) -> Iterator[None]:
        """Give `permit` to the process that first opens `event_log`, which a job does before all else.

        The job's process id would come too late: the job is running by the time that its server tells the id.
        """
        self._expected[path := str(event_log.resolve())] = permit
        try:
            yield
        finally:
            self._expected.pop(path, None)
            for pid in [pid for pid, given in list(self._permits.items()) if given is permit]:
                del self._permits[pid]

    def _serve(self) -> None:
        import fcntl  # Windows has none

        with contextlib.suppress(OSError):  # Linux 6.6 and later
            fcntl.ioctl(self._listener, _SET_FLAGS, _WAKE_ON_SAME_CPU)
        waiting = select.poll()
        waiting.register(self._listener, select.POLLIN)
        try:
            while waiting.poll()[0][1] & select.POLLIN:
                with contextlib.suppress(FileNotFoundError, InterruptedError):  # the caller was killed
                    fcntl.ioctl(self._listener, _RECEIVE, notification := bytearray(_NOTIFICATION.size))
                    key, pid, _, number, _, _, *arguments = _NOTIFICATION.unpack(notification)
                    allowed = self._decide(Call(pid, *self._calls[number], tuple(arguments)))
                    answer = (0, _CONTINUE) if allowed else (-errno.EACCES, 0)
                    fcntl.ioctl(self._listener, _SEND, _RESPONSE.pack(key, 0, *answer))
        finally:
            os.close(self._listener)

    def _decide(self, call: Call) -> bool:
        leader, permit = self._owner(call.pid)
        try:
            if call.syscall.kind == "kill":
                self._check_signal(call.integer(0), call.integer(1), leader)
            elif not call.syscall.paths:
                call.check_network(permit)
            for path in call.paths():
                if path in self._expected and call.syscall.kind == "open":
                    self._permits[os.getsid(call.pid)] = self._expected.pop(path)
                else:
                    call.check_file(path, permit, self.readable)
        except Refused as refusal:
            if refusal.attempt:
                permit.report(refusal.attempt)
            return False
        except (OSError, ValueError, OverflowError, struct.error):
            # The arguments are bad, or the caller's memory is closed to us. Landlock covers only these kinds.
            return call.syscall.kind in ("open", "open2", "execute", "create", "replace")
        return True

    def _owner(self, pid: int) -> tuple[int, Permit]:
        """Return the job that a process belongs to, or else the leader."""
        for session in _sessions_above(pid):
            if permit := self._permits.get(session):
                return session, permit
        return self._leader, self._permits[self._leader]

    def _check_signal(self, target: int, number: int, leader: int) -> None:
        if number == 0 or target == 0:
            return
        sessions = list(_sessions_above(abs(target)))
        if target == -1 or (sessions and leader not in sessions):
            raise Refused(f"a signal to process {target}")


def _sessions_above(pid: int) -> Iterator[int]:
    """Yield the session of a process, and then those of its ancestors."""
    with contextlib.suppress(OSError):
        while pid > 0:
            yield os.getsid(pid)
            pid = int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])
