"""Landlock: Linux limits which files and TCP ports a process and all its children may use."""

import ctypes
import os
import stat
import struct

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_RULE, _PORT_RULE = 1, 2

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_READ = _EXECUTE | _READ_FILE | _READ_FOLDER
_WRITE = (_TRUNCATE - 1) & ~_READ
_FOR_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_CONNECT_TCP = 2
_OWN_SIGNALS_ONLY = 2

# The version of Landlock that brought each right. The host's supervisor covers what an older one lacks.
# Version 1 forbids every rename between two folders, which would change what programs do.
OLDEST, _HAS_TRUNCATE, _HAS_TCP, _HAS_SIGNALS = 2, 3, 4, 6

_SUBREAPER = 36


libc = ctypes.CDLL(None, use_errno=True) if os.name == "posix" else ctypes.cdll.msvcrt


def syscall(number: int, *arguments: int | bytes | None) -> int:
    """Make a system call and return its result. Raise OSError if it fails."""
    result: int = libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in (number, *arguments)))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def version() -> int:
    """Return the kernel's version of Landlock, or 0 if Landlock is missing or switched off."""
    try:
        return syscall(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def restrict(writable: list[str], readable: list[str] | None, ports: list[int] | None) -> None:
    """Limit this thread and its future children for good. None leaves reads or ports as they are."""
    known = version()
    files = _WRITE | (_TRUNCATE if known >= _HAS_TRUNCATE else 0) | (0 if readable is None else _READ)
    network = _CONNECT_TCP if ports is not None and known >= _HAS_TCP else 0
    handled = struct.pack("=QQQ", files, network, _OWN_SIGNALS_ONLY if known >= _HAS_SIGNALS else 0)
    ruleset = syscall(_CREATE_RULESET, handled, len(handled), 0)
    try:
        for path in writable:
            _grant(ruleset, path, files)
        for path in readable or ():
            _grant(ruleset, path, _READ)
        for port in (ports or ()) if network else ():
            syscall(_ADD_RULE, ruleset, _PORT_RULE, struct.pack("=QQ", network, port), 0)
        syscall(_RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def adopt_orphans() -> None:
    """Stay the ancestor of every process started from here, since the supervisor tells jobs apart by that."""
    libc.prctl(_SUBREAPER, ctypes.c_ulong(1))


def _grant(ruleset: int, path: str, rights: int) -> None:
    try:
        file = os.open(path, os.O_PATH)
    except OSError:  # what is missing or out of reach needs no rule
        return
    try:
        rights &= ~0 if stat.S_ISDIR(os.fstat(file).st_mode) else _FOR_FILES
        syscall(_ADD_RULE, ruleset, _PATH_RULE, struct.pack("=Qi", rights, file), 0)
    finally:
        os.close(file)
