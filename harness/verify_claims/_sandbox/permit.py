"""What one job may do, and the decision on each thing that the job tries."""

import contextlib
import ipaddress
import os
import re
import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._sandbox.paths import SHARED_MEMORY

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_DNS = 53
_LOCALHOST = {ipaddress.ip_address("127.0.0.1"), ipaddress.ip_address("::1")}
# Programs try these in passing, and do the same without them.
_CACHES = re.compile(r"/(__pycache__|\.(pytest|mypy|ruff)_cache|pytest-cache-files-[^/]*)(/|$)")
_SYSTEM_SOCKETS = re.compile(r"/nscd/|/run/systemd/|/var/lib/sss/|^/dev/log$")


class Refused(Exception):
    """The call fails with EACCES. `attempt` is reported, unless it is empty."""

    def __init__(self, attempt: str = "") -> None:
        self.attempt = attempt


def prefixes(paths: Iterable[Path]) -> tuple[str, ...]:
    """Return the texts with which `f"{path}/"` starts exactly if `path` is one of these, or in one."""
    return tuple(f"{path}/" for path in paths)


@dataclass(eq=False)
class Permit:
    writable: list[Path]
    report: Callable[[str], None]
    allow: tuple[str, ...] | None = ()
    """Each `HOST:PORT` that may be reached. None leaves the network open."""
    secret_files: str | None = None
    """A pattern for the names of files that may not be read outside `writable`."""
    _shared_memory: set[str] = field(default_factory=set, init=False)
    _resolved: set[tuple[Address, int]] = field(default_factory=set, init=False)

    def __post_init__(self) -> None:
        self.writable = [path.resolve() for path in self.writable]
        self._own = prefixes(self.writable)
        pairs = (address.rpartition(":") for address in self.allow or ())
        self._hosts = [(host.strip("[]"), int(port)) for host, _, port in pairs]

    @property
    def ports(self) -> list[int]:
        return [port for _, port in self._hosts] + [_DNS] * self._needs_dns

    @property
    def _needs_dns(self) -> bool:
        return any(not re.fullmatch(r"localhost|[\d.]+|.*:.*", host) for host, _ in self._hosts)

    def check_read(self, path: str, readable: tuple[str, ...]) -> None:
        if f"{path}/".startswith(self._own):
            return
        is_secret = self.secret_files and re.fullmatch(self.secret_files, path.rpartition("/")[2])
        if (is_secret and Path(path).is_file()) or not f"{path}/".startswith(readable):
            raise Refused(f"a read of {path}")

    def check_write(self, path: str, *, opens: bool) -> None:
        if f"{path}/".startswith(self._own) or path in self._shared_memory:
            return
        if path.rpartition("/")[0] == SHARED_MEMORY:
            if not os.path.lexists(path):
                self._shared_memory.add(path)
                return
        elif opens and path.startswith(("/dev/", "/proc/")) and not path.startswith(SHARED_MEMORY):
            return  # Landlock lets only harmless devices and the job's own descriptors be opened
        raise Refused("" if _CACHES.search(path) else f"a write to {path}")

    def check_unix_socket(self, path: str) -> None:
        if not path.startswith(self._own):
            raise Refused("" if _SYSTEM_SOCKETS.search(path) else f"a connection to {path!r}")

    def check_connection(self, host: Address, port: int) -> None:
        host = getattr(host, "ipv4_mapped", None) or host
        if (host, port) not in self._resolved:
            self._resolve(port)  # again each time, since a large service rotates its addresses
        if (host, port) in self._resolved:
            return
        if port == _DNS:
            if not (self._needs_dns and host in _name_servers()):
                raise Refused("a DNS look-up")
            return
        # getaddrinfo connects to port 0 to sort addresses, and clients try both of localhost's in turn.
        is_probe = port == 0 or (
            host in _LOCALHOST and any((one, port) in self._resolved for one in _LOCALHOST)
        )
        raise Refused(
            "" if is_probe else f"a connection to {f'[{host}]' if host.version == 6 else host}:{port}"
        )

    def _resolve(self, port: int) -> None:
        for host in (host for host, allowed in self._hosts if allowed == port):
            with contextlib.suppress(OSError, UnicodeError):
                found = socket.getaddrinfo(host, port)
                self._resolved.update((ipaddress.ip_address(entry[4][0]), port) for entry in found)

    def close(self) -> None:
        """Remove the shared memory that the job left behind."""
        for path in list(self._shared_memory):
            with contextlib.suppress(OSError):
                Path(path).unlink()


def _name_servers() -> list[Address]:
    with contextlib.suppress(OSError, ValueError):
        listed = re.findall(r"(?m)^nameserver\s+([^\s%]+)", Path("/etc/resolv.conf").read_text())
        return [ipaddress.ip_address(address) for address in listed]
    return []
