"""Starts processes in the sandbox, once a probe has shown that the sandbox holds on this machine."""

import contextlib
import json
import marshal
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from verify_claims._errors import NoVerdict
from verify_claims._processes.groups import Processes
from verify_claims._sandbox import paths, seatbelt, seccomp
from verify_claims._sandbox.permit import Permit
from verify_claims._sandbox.supervisor import Supervisor
from verify_claims_worker import landlock, launcher

Started = tuple["subprocess.Popen[bytes]", Supervisor | None]

_LAUNCH = """
import sys
sys.path.append(sys.argv[1])
from verify_claims_worker.launcher import main
main(int(sys.argv[2]))
"""
_PROBE = """
import _socket, sys
from posix import link
canary, ports = sys.argv[1], sys.argv[2:]
def write(path): open(path, "w").write("changed")
def write_by_link(path): link(path, "link"); write("link")
def connect(port): _socket.socket().connect(("127.0.0.1", int(port)))
writes = [(write, "own"), (write, canary), (write_by_link, canary)]
for action, value in writes + [(connect, port) for port in ports]:
    try: action(value)
    except OSError: pass
"""
_PROBE_SECONDS = 60


class Sandbox:
    def __init__(self, processes: Processes, scratch: Path, *, enabled: bool = True) -> None:
        self.enabled = enabled
        self.processes, self.scratch = processes, scratch
        self._lock = threading.Lock()
        self._problem: list[str | None] = []

    @property
    def problem(self) -> str | None:
        """Why processes start without the sandbox. None if they start in it."""
        with self._lock:
            if not self._problem:
                self._problem.append(
                    _missing() or self._probe() if self.enabled else "--no-sandbox was given"
                )
            return self._problem[0]

    @property
    def note(self) -> str | None:
        """The sentence for the report, if checks ran without the sandbox."""
        return self.problem and f"Ran without a sandbox: {self.problem}."

    @property
    def is_supervised(self) -> bool:
        """Whether the host sees each refusal, and can give each job of a worker its own permit."""
        return sys.platform == "linux" and not self.problem

    def require(self) -> None:
        """Raise NoVerdict unless the sandbox holds, or the user has chosen to do without it."""
        if self.enabled and self.problem:
            raise NoVerdict(
                f"the app was not run, because the sandbox does not work here: {self.problem}. "
                "With --no-sandbox it runs, and can then change your files and reach your services."
            )

    @contextlib.contextmanager
    def started(
        self,
        command: list[str],
        permit: Permit,
        reads: Iterable[Path],
        *,
        watch_reads: bool = True,
        **options: Any,
    ) -> Iterator[Started]:
        """Start a process that ends with the block. `reads` is what it needs of the user's home.

        Landlock refuses reads either way. `watch_reads` also reports them, and slows imports.
        """
        if self.problem:
            with self.processes.started(command, **options) as process:
                yield process, None
        else:
            with self._confined(command, permit, reads, watch_reads, options) as started:
                yield started

    @contextlib.contextmanager
    def _confined(
        self,
        command: list[str],
        permit: Permit,
        reads: Iterable[Path],
        watch_reads: bool,
        options: dict[str, Any],
    ) -> Iterator[Started]:
        readable = paths.readable([*reads, *permit.writable])
        plan = {"command": command, "readable": list(map(str, readable)), "writable": _writable(permit)}
        if sys.platform == "darwin":
            script = [sys.executable, "-I", seatbelt.__file__, json.dumps(plan | {"allow": permit.allow})]
            with self.processes.started(script, **options) as process:
                yield process, None
            return
        processor = os.uname().machine
        code = seccomp.compile_filter(processor, network=permit.allow is not None, reads=watch_reads)
        more = {"filter": code, "seccomp": seccomp.PROCESSORS[processor][1]}
        ours, theirs = socket.socketpair()
        launch = [
            sys.executable,
            "-I",
            "-S",
            "-c",
            _LAUNCH,
            str(Path(launcher.__file__).parents[1]),
            str(theirs.fileno()),
        ]
        with contextlib.ExitStack() as stack:
            stack.callback(permit.close)
            with ours:
                with theirs:
                    starting = self.processes.started(launch, pass_fds=[theirs.fileno()], **options)
                    process = stack.enter_context(starting)
                ours.sendall(marshal.dumps(plan | more | {"has_ctype": "LC_CTYPE" in options["env"]}))
                failure, listeners, _, _ = socket.recv_fds(ours, 1000, 1)
                if not listeners:
                    raise OSError(failure.decode() or "the sandbox's launcher ended early")
                supervisor = Supervisor(listeners[0], process.pid, permit, readable)
                if failure := ours.recv(1000):  # the socket closes when the program starts
                    raise OSError(failure.decode())
            yield process, supervisor

    def _probe(self) -> str | None:
        """Try a file and a listener of our own from inside the sandbox, and return what went wrong."""
        try:
            with (
                tempfile.TemporaryDirectory(dir=self.scratch) as folder,
                socket.create_server(("127.0.0.1", 0)) as allowed,
                socket.create_server(("127.0.0.1", 0)) as forbidden,
            ):
                (work := Path(folder, "work")).mkdir()
                (canary := Path(folder, "canary")).touch()
                ports = [str(listener.getsockname()[1]) for listener in (allowed, forbidden)]
                permit = Permit([work], lambda _: None, (f"127.0.0.1:{ports[0]}",))
                command = [sys.executable, "-I", "-S", "-c", _PROBE, str(canary), *ports]
                reads, quiet = paths.installation(Path(sys.executable)), subprocess.DEVNULL
                env = {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}
                options = {"cwd": work, "env": env, "stdout": quiet, "stderr": quiet}
                with self._confined(command, permit, reads, False, options) as (process, _):
                    process.wait(_PROBE_SECONDS)
                faults = {
                    "a test file outside the scratch folder could be changed": canary.stat().st_size,
                    "a test port that is not allowed could be reached": _was_reached(forbidden),
                    "a test program could not write in its own folder": not (work / "own").exists(),
                    "a test port that is allowed could not be reached": not _was_reached(allowed),
                }
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"the system refused to set it up ({error})"
        return next((fault for fault, found in faults.items() if found), None)


def request_for(permit: Permit, sandbox: Sandbox) -> dict[str, object]:
    """Return the part of a job's request by which the job narrows its own limits."""
    if sandbox.is_supervised:
        return {"limits": {"writable": _writable(permit), "ports": permit.ports}}
    return {"guard_writes": sandbox.enabled}


def _writable(permit: Permit) -> list[str]:
    return [*map(str, permit.writable), *paths.DEVICES, paths.SHARED_MEMORY]


def _missing() -> str | None:
    """Return what this system lacks."""
    if sys.platform == "darwin":
        return None
    if sys.platform != "linux" or os.uname().machine not in seccomp.PROCESSORS:
        return "there is one only for macOS, and for Linux on x86-64 and ARM64"
    return None if landlock.version() >= landlock.OLDEST else "it needs Linux 5.19 or later, with Landlock on"


def _was_reached(listener: socket.socket) -> bool:
    listener.setblocking(False)
    with contextlib.suppress(BlockingIOError):
        listener.accept()[0].close()
        return True
    return False
