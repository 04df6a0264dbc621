"""Listeners and files to try the sandbox against, and kernels that lack a part of it."""

import ctypes
import errno
import select
import socket
import struct

from verify_claims_worker import landlock


def listening(address=("127.0.0.1", 0), kind=socket.SOCK_STREAM):
    listener = socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET, kind)
    listener.bind(address)
    if kind == socket.SOCK_STREAM:
        listener.listen(64)
    return listener


def heard(listener):
    return bool(select.select([listener], [], [], 0)[0])


def snapshot(folder):
    """All that a write could change under `folder`, but for the report."""
    found = {
        path: path.lstat() for path in folder.rglob("*") if "reports" not in path.relative_to(folder).parts
    }
    return {path: (facts.st_mode, facts.st_size, facts.st_mtime_ns) for path, facts in found.items()}


def _answer(syscall, error):
    """From now on the kernel answers `syscall` with `error`, and does not carry it out."""
    code = [(0x20, 0, 0, 0), (0x15, 0, 1, syscall), (0x06, 0, 0, 0x50000 | error), (0x06, 0, 0, 0x7FFF0000)]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in code))
    assert landlock.libc.prctl(38, 1, 0, 0, 0) == 0
    assert landlock.libc.prctl(22, 2, struct.pack("HP", len(code), ctypes.addressof(program))) == 0


def without_landlock():
    _answer(444, errno.ENOSYS)


def with_a_landlock_that_does_nothing():
    _answer(446, 0)
