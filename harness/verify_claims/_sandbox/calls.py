"""One system call that waits for the supervisor: its paths and addresses, read from the caller's memory."""

# This runs for each file that a job opens, and pathlib would double its cost.
# ruff: noqa: PTH115, PTH118

import contextlib
import ctypes
import ipaddress
import os
import re
import socket
import struct
from collections.abc import Iterator
from dataclasses import dataclass

from verify_claims._sandbox.permit import Permit, Refused
from verify_claims._sandbox.seccomp import WRITE_FLAGS, Syscall

_WORKING_FOLDER, _NO_FOLLOW = -100, 0x100
_OWN_PROCESS = re.compile(r"^/proc/(?:thread-)?self(?=/)|^/dev(?=/fd/)")
_STREAMS = {"/dev/stdin": "/dev/fd/0", "/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}
_MESSAGE_SIZE, _MOST_MESSAGES = 64, 1024
_NETLINK, _TYPE_BITS = 16, 0xF


@dataclass(frozen=True)
class Call:
    pid: int
    name: str
    syscall: Syscall
    arguments: tuple[int, ...]

    def integer(self, position: int) -> int:
        return ctypes.c_int(self.arguments[position]).value

    def paths(self) -> Iterator[str]:
        """Yield the real path of each file that the call names. Raise OSError if that cannot be known."""
        syscall = self.syscall
        flags = self.arguments[syscall.flags] if syscall.flags and syscall.kind != "open" else 0
        for folder, position in syscall.paths:
            pointer = 0 if position is None else self.arguments[position]
            path = os.fsdecode(self._memory(pointer, 4096).partition(b"\0")[0]) if pointer else ""
            descriptor = _WORKING_FOLDER if folder is None else self.integer(folder)
            yield self._real(path, descriptor, follow=syscall.follows_link and not flags & _NO_FOLLOW)

    def check_file(self, path: str, permit: Permit, readable: tuple[str, ...]) -> None:
        """Raise Refused, unless the call is allowed or will fail as it would outside the sandbox."""
        kind, opens = self.syscall.kind, self.syscall.kind in ("open", "open2")
        flags = self._open_flags() if opens else 0
        if flags & os.O_PATH:
            return
        try:
            if kind == "execute" or (opens and not flags & WRITE_FLAGS):
                permit.check_read(path, readable)
            else:
                permit.check_write(path, opens=opens)
        except Refused:
            exists = os.path.lexists(path)
            if kind != "create" if exists else kind in ("create", "replace") or flags & os.O_CREAT:
                raise

    def check_network(self, permit: Permit) -> None:
        if self.syscall.kind == "socket":
            self._check_socket()
            return
        try:
            addresses = [
                self._memory(pointer, min(size, 128)) for pointer, size in self._addresses() if pointer
            ]
        except OSError:
            raise Refused("a connection to an unknown address") from None
        for address in addresses:
            family, port = int.from_bytes(address[:2], "little"), int.from_bytes(address[2:4], "big")
            if family == socket.AF_UNIX:
                name = os.fsdecode(address[2:] if address[2:3] == b"\0" else address[2:].partition(b"\0")[0])
                is_abstract = name.startswith("\0")
                permit.check_unix_socket(
                    name if is_abstract else self._real(name, _WORKING_FOLDER, follow=True)
                )
            elif family == socket.AF_INET6:
                permit.check_connection(ipaddress.IPv6Address(address[8:24]), port)
            elif family == socket.AF_INET or (family == socket.AF_UNSPEC and self.syscall.kind == "send"):
                permit.check_connection(ipaddress.IPv4Address(address[4:8]), port)

    def _check_socket(self) -> None:
        """Allow only the kinds of socket whose every destination is checked."""
        family, kind, protocol = self.integer(0), self.integer(1) & _TYPE_BITS, self.integer(2)
        is_usual = kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM) and protocol in (0, 6, 17)
        if family not in (socket.AF_UNIX, _NETLINK) and not (
            family in (socket.AF_INET, socket.AF_INET6) and is_usual
        ):
            raise Refused("a connection by another protocol than TCP or UDP")

    def _addresses(self) -> Iterator[tuple[int, ...]]:
        """Yield the pointer and the size of each destination."""
        if self.name in ("connect", "sendto"):
            first = 1 if self.name == "connect" else 4
            yield self.arguments[first], self.integer(first + 1)
            return
        for index in range(min(self.arguments[2], _MOST_MESSAGES) if self.name == "sendmmsg" else 1):
            yield struct.unpack("=QI", self._memory(self.arguments[1] + index * _MESSAGE_SIZE, 12))

    def _open_flags(self) -> int:
        if self.syscall.flags:
            return self.arguments[self.syscall.flags]
        return int.from_bytes(self._memory(self.arguments[2], 8), "little")

    def _real(self, path: str, descriptor: int, *, follow: bool) -> str:
        own = f"/proc/{self.pid}"
        if not path.startswith("/"):
            folder = os.readlink(f"{own}/cwd" if descriptor == _WORKING_FOLDER else f"{own}/fd/{descriptor}")
            if not folder.startswith("/"):  # a pipe or a socket
                return f"{own}/{folder}"
            path = f"{folder}/{path}" if path else folder
        path = _OWN_PROCESS.sub(own, _STREAMS.get(path, path))
        if follow:
            with contextlib.suppress(OSError):  # the kernel resolves a path that exists faster than realpath
                file = os.open(path, os.O_PATH)
                try:
                    real = os.readlink(f"/proc/self/fd/{file}")
                finally:
                    os.close(file)
                return real if real.startswith("/") and not real.endswith(" (deleted)") else f"{own}/{real}"
            return os.path.realpath(path)
        folder, name = os.path.split(path.rstrip("/"))
        return os.path.normpath(os.path.join(os.path.realpath(folder or "/"), name))

    def _memory(self, pointer: int, size: int) -> bytes:
        memory = os.open(f"/proc/{self.pid}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, pointer)
        finally:
            os.close(memory)
