"""A throwaway PostgreSQL server on loopback."""

import contextlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify_claims._errors import NoVerdict
from verify_claims._processes.groups import Processes

_NOBODY = 65534
_START_SECONDS = 60
_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "max_connections": "500",
    "shared_buffers": "32MB",
    # The data need outlive only the app's processes, and a killed server should leave nothing in /dev/shm.
    "fsync": "off",
    "full_page_writes": "off",
    "dynamic_shared_memory_type": "mmap",
}


def find_programs() -> Path | None:
    """Return the folder that has the server: on PATH, in the active conda environment, or Debian's newest."""
    debian = sorted(Path("/usr/lib/postgresql").glob("[0-9]*/bin"), key=lambda one: -float(one.parent.name))
    conda = [Path(prefix, "bin")] if (prefix := os.environ.get("CONDA_PREFIX")) else []
    folders = [*map(Path, os.get_exec_path()), *conda, *debian]
    return next((one for one in folders if (one / "initdb").is_file() and (one / "postgres").is_file()), None)


@contextlib.contextmanager
def running(programs: Path) -> Iterator[str]:
    """Yield the superuser's connection string. The server and its files go even if this process is killed."""
    # PostgreSQL refuses to run as root, and root's own temporary folder may be closed to other users.
    is_root = os.geteuid() == 0
    folder = Path(tempfile.mkdtemp(prefix="verify-claims-postgres-", dir="/tmp" if is_root else None))
    with contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        processes = stack.enter_context(contextlib.closing(Processes(folder)))
        log = stack.enter_context((folder / "log").open("w+"))
        env = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        options: dict[str, Any] = {"cwd": folder, "stdout": log, "stderr": log, "env": env}
        (folder / "password").write_text(password := secrets.token_hex(16))
        if is_root:
            options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            for path in (folder, folder / "password"):
                os.chown(path, _NOBODY, _NOBODY)
        create = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync"
        with processes.started([str(programs / "initdb"), *create.split()], **options) as initdb:
            if initdb.wait():
                raise _failure(folder)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        settings = [f"--{name}={value}" for name, value in _SETTINGS.items()]
        command = [str(programs / "postgres"), "-D", str(folder / "data"), "-p", str(port), *settings]
        server = stack.enter_context(processes.started(command, **options))
        stack.callback(_stop, server)
        url = f"postgresql://postgres:{password}@127.0.0.1:{port}/postgres?sslmode=disable&gssencmode=disable"
        _await_start(server, url, folder)
        yield url


def _await_start(server: "subprocess.Popen[bytes]", url: str, folder: Path) -> None:
    from psycopg import pq

    deadline = time.monotonic() + _START_SECONDS
    while pq.PGconn.ping(url.encode()) != pq.Ping.OK:
        if server.poll() is not None or time.monotonic() > deadline:
            raise _failure(folder)
        time.sleep(0.03)


def _stop(server: "subprocess.Popen[bytes]") -> None:
    server.send_signal(signal.SIGQUIT)  # unlike SIGKILL, this lets it free its shared memory
    with contextlib.suppress(subprocess.TimeoutExpired):
        server.wait(10)


def _failure(folder: Path) -> NoVerdict:
    last_words = " ".join((folder / "log").read_text(errors="replace").split())[-300:]
    return NoVerdict(f"PostgreSQL did not start: {last_words} To use a test server, give --postgres URL.")
