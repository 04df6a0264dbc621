"""Refuses and reports the connections and DNS look-ups that Python code makes and the run did not allow.

The sandbox enforces the limits. This guard adds the host's name to the report, which the sandbox never sees,
and is all that is left where there is no sandbox.
"""

import functools
import ipaddress
import os
import socket
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from verify_claims_worker import event_log

refused: list[str] = []
watches_reads = False
"""Whether this guard reports refused reads in the supervisor's place. It cannot see a child process's."""
_allowed: list[tuple[str, int]] = []
_resolved: dict[str, set[str]] = {}
_scratch: list[Path] = []


# For each audit event, the positions of each path that it changes and of that path's folder descriptor.
_WRITES: dict[str, list[tuple[int, int | None]]] = {
    "open": [(0, None)],
    "sqlite3.connect": [(0, None)],
    "shutil.rmtree": [(0, None)],
    "os.truncate": [(0, None)],
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "os.mkdir": [(0, 2)],
    "os.rename": [(0, 2), (1, 3)],
}


class Refused(PermissionError):
    pass


def install() -> None:
    sys.addaudithook(_audit)
    # These resolve a host name before they raise their audit event.
    for name in ("connect", "connect_ex"):
        setattr(socket.socket, name, _checked_first(getattr(socket.socket, name)))


def allow(addresses: Iterable[str], scratch: Path) -> None:
    """Permits each `HOST:PORT`, and Unix sockets under `scratch`."""
    for address in addresses:
        host, _, port = address.rpartition(":")
        _allowed.append((host.strip("[]").lower(), int(port)))
    _scratch.append(scratch.resolve())


def refuse_reads_outside(readable: tuple[str, ...]) -> None:
    """Report Python's reads that Landlock would refuse silently. Each of `readable` ends in a slash."""
    global watches_reads
    watches_reads = True

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or not isinstance(
            arguments[0], (str, os.PathLike)
        ):
            return
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if not is_write and not f"{arguments[0]}/".startswith(readable):
            path = Path(arguments[0]).resolve()
            if not f"{path}/".startswith(readable) and os.access(path, os.F_OK):
                _refuse(f"a read of {path}")

    sys.addaudithook(audit)


def refuse_writes_outside(folders: list[Path]) -> None:
    """Refuse and report Python's own writes, on a system where no supervisor does."""
    own = [Path("/dev"), *(folder.resolve() for folder in folders)]

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return
        for position, folder in _WRITES.get(event, ()):
            given = arguments[position]
            if (
                isinstance(given, int)
                or given == os.devnull
                or (folder and arguments[folder] not in (None, -1))
            ):
                continue
            path = Path(os.fsdecode(given)).absolute()
            path = path.resolve() if event == "open" else path.parent.resolve() / path.name
            if not any(map(path.is_relative_to, own)) and not (event == "os.mkdir" and path.exists()):
                _refuse(f"a write to {path}")

    sys.addaudithook(audit)


def _checked_first(connect: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(connect)
    def checked(self: socket.socket, address: Any) -> Any:
        _check_connection(address)
        return connect(self, address)

    return checked


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        _check_connection(arguments[1])
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = _text(arguments[0] or "")
        if host and not _is_numeric(host) and all(host != name for name, _ in _allowed):
            _refuse(f"a look-up of {host}")
    elif event in ("socket.gethostbyaddr", "socket.getnameinfo"):
        _refuse(f"a reverse look-up of {arguments[0]}")


def _check_connection(address: Any) -> None:
    if isinstance(address, tuple):
        host, port = _text(address[0]), address[1]
        names = [name for name, allowed_port in _allowed if allowed_port == port]
        if host not in names and not any(host in _addresses_of(name) for name in names):
            _refuse(f"a connection to {host}:{port}")
    elif address is not None:
        path = os.fsdecode(address if isinstance(address, (str, os.PathLike)) else bytes(address))
        if "\0" in path or not any(Path(path).resolve().is_relative_to(folder) for folder in _scratch):
            _refuse(f"a connection to {path!r}")


def _addresses_of(name: str) -> set[str]:
    """Every address that an allowed name has resolved to; a large service rotates them."""
    known = _resolved.setdefault(name, set())
    known.update(str(entry[4][0]) for entry in socket.getaddrinfo(name, None))
    return known


def _text(host: object) -> str:
    return (host.decode("ascii", "replace") if isinstance(host, bytes) else str(host)).lower()


def _is_numeric(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _find_client() -> str:
    """Return the library that makes the attempt, or "" if the stack shows none."""
    outermost = ""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in sys.stdlib_module_names:
            outermost = package
        elif package not in ("verify_claims_worker", "anyio"):
            return str(package) if "site-packages" in frame.f_code.co_filename else outermost
    return ""


def _refuse(attempt: str) -> None:
    refused.append(attempt)
    event_log.write("refused", attempt=attempt, client=_find_client())
    raise Refused(f"checks run in a sandbox, so {attempt} was refused")
