"""A throwaway PostgreSQL server on loopback."""

import contextlib
import os
import secrets
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify_claims._databases.local_server import LocalServer, free_port, program_folders

_NOBODY = 65534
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
    folders = [*program_folders(), *debian]
    return next((one for one in folders if (one / "initdb").is_file() and (one / "postgres").is_file()), None)


@contextlib.contextmanager
def running(programs: Path) -> Iterator[str]:
    """Yield the superuser's connection string."""
    from psycopg import pq

    # PostgreSQL refuses to run as root, and root's own temporary folder may be closed to other users.
    is_root = os.geteuid() == 0
    with LocalServer("PostgreSQL", "postgres", "/tmp" if is_root else None) as local:
        folder, port = local.folder, free_port()
        env = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        options: dict[str, Any] = {"env": env}
        (folder / "password").write_text(password := secrets.token_hex(16))
        if is_root:
            options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            for path in (folder, folder / "password"):
                os.chown(path, _NOBODY, _NOBODY)
        create = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync"
        with local.started([str(programs / "initdb"), *create.split()], **options) as initdb:
            if initdb.wait():
                raise local.failure()
        settings = [f"--{name}={value}" for name, value in _SETTINGS.items()]
        command = [str(programs / "postgres"), "-D", str(folder / "data"), "-p", str(port), *settings]
        server = local.enter_context(local.started(command, **options))
        local.callback(_stop, server)
        url = f"postgresql://postgres:{password}@127.0.0.1:{port}/postgres?sslmode=disable&gssencmode=disable"
        local.await_start(server, lambda: pq.PGconn.ping(url.encode()) == pq.Ping.OK)
        yield url


def _stop(server: "subprocess.Popen[bytes]") -> None:
    server.send_signal(signal.SIGQUIT)  # unlike SIGKILL, this lets it free its shared memory
    with contextlib.suppress(subprocess.TimeoutExpired):
        server.wait(10)
