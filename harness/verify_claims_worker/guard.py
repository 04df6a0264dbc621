"""Refuses and counts each connection and DNS look-up that the run did not allow.

This prevents accidents and is no sandbox: it sees neither C clients nor subprocesses.
"""

import functools
import ipaddress
import os
import socket
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from verify_claims_worker import journal

refused: list[str] = []
_allowed: list[tuple[str, int]] = []
_resolved: dict[str, set[str]] = {}
_scratch: list[Path] = []


class NetworkRefused(PermissionError):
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


def _refuse(attempt: str) -> None:
    refused.append(attempt)
    journal.write("refused", attempt=attempt)
    raise NetworkRefused(f"checks run offline, so {attempt} was refused")
