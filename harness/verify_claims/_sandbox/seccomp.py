"""The seccomp filter: which system calls wait for the supervisor's decision."""

import errno
import os
import struct
from dataclasses import dataclass
from typing import Literal

Kind = Literal["open", "open2", "execute", "create", "change", "replace", "socket", "connect", "send", "kill"]


@dataclass(frozen=True)
class Syscall:
    kind: Kind
    """`create` fails on a path that exists, `change` on one that does not, and `replace` on neither."""
    x86_64: int
    aarch64: int | None
    paths: tuple[tuple[int | None, int | None], ...] = ()
    """The positions of each folder descriptor and path among the arguments."""
    follows_link: bool = False
    flags: int | None = None
    """The position of the flags."""


_PATH, _AT, _DESCRIPTOR = ((None, 0),), ((0, 1),), ((0, None),)

FILE_CALLS = {
    "open": Syscall("open", 2, None, _PATH, True, flags=1),
    "openat": Syscall("open", 257, 56, _AT, True, flags=2),
    "openat2": Syscall("open2", 437, 437, _AT, True),
    "creat": Syscall("replace", 85, None, _PATH, True),
    "execve": Syscall("execute", 59, 221, _PATH, True),
    "truncate": Syscall("change", 76, 45, _PATH, True),
    "rename": Syscall("replace", 82, None, ((None, 0), (None, 1))),
    "renameat": Syscall("replace", 264, 38, ((0, 1), (2, 3))),
    "renameat2": Syscall("replace", 316, 276, ((0, 1), (2, 3))),
    "mkdir": Syscall("create", 83, None, _PATH),
    "mkdirat": Syscall("create", 258, 34, _AT),
    "mknod": Syscall("create", 133, None, _PATH),
    "mknodat": Syscall("create", 259, 33, _AT),
    "link": Syscall("create", 86, None, ((None, 1),)),
    "linkat": Syscall("create", 265, 37, ((2, 3),)),
    "symlink": Syscall("create", 88, None, ((None, 1),)),
    "symlinkat": Syscall("create", 266, 36, ((1, 2),)),
    "rmdir": Syscall("change", 84, None, _PATH),
    "unlink": Syscall("change", 87, None, _PATH),
    "unlinkat": Syscall("change", 263, 35, _AT),
    # Landlock does not cover a file's mode, owner, times or attributes.
    "chmod": Syscall("change", 90, None, _PATH, True),
    "fchmod": Syscall("change", 91, 52, _DESCRIPTOR),
    "fchmodat": Syscall("change", 268, 53, _AT, True),
    "fchmodat2": Syscall("change", 452, 452, _AT, True, flags=3),
    "chown": Syscall("change", 92, None, _PATH, True),
    "fchown": Syscall("change", 93, 55, _DESCRIPTOR),
    "lchown": Syscall("change", 94, None, _PATH),
    "fchownat": Syscall("change", 260, 54, _AT, True, flags=4),
    "utime": Syscall("change", 132, None, _PATH, True),
    "utimes": Syscall("change", 235, None, _PATH, True),
    "futimesat": Syscall("change", 261, None, _AT, True),
    "utimensat": Syscall("change", 280, 88, _AT, True, flags=3),
    "setxattr": Syscall("change", 188, 5, _PATH, True),
    "lsetxattr": Syscall("change", 189, 6, _PATH),
    "fsetxattr": Syscall("change", 190, 7, _DESCRIPTOR),
    "setxattrat": Syscall("change", 463, 463, _AT, True, flags=2),
    "removexattr": Syscall("change", 197, 14, _PATH, True),
    "lremovexattr": Syscall("change", 198, 15, _PATH),
    "fremovexattr": Syscall("change", 199, 16, _DESCRIPTOR),
    "removexattrat": Syscall("change", 466, 466, _AT, True, flags=2),
    "file_setattr": Syscall("change", 469, 469, _AT, True, flags=4),
    "kill": Syscall("kill", 62, 129),
}
NETWORK_CALLS = {
    "socket": Syscall("socket", 41, 198),
    "connect": Syscall("connect", 42, 203),
    "sendto": Syscall("send", 44, 206),
    "sendmsg": Syscall("send", 46, 211),
    "sendmmsg": Syscall("send", 307, 269),
}
WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

PROCESSORS = {"x86_64": (0xC000003E, 317), "aarch64": (0xC00000B7, 277)}
"""For each, the mark that seccomp gives its calls, and the number of the call `seccomp`."""

# io_uring opens files and connects without a system call for each. Programs do without it on ENOSYS.
_IO_URING_SETUP = 425
_FIRST_X32_CALL = 0x40000000
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_ALLOW, _NOTIFY, _NO_SUCH_CALL = 0x7FFF0000, 0x7FC00000, 0x00050000 | errno.ENOSYS
_NUMBER, _PROCESSOR, _ARGUMENTS = 0, 4, 16


def by_number(processor: str, *, network: bool = True) -> dict[int, tuple[str, Syscall]]:
    calls = FILE_CALLS | (NETWORK_CALLS if network else {})
    numbered = {getattr(call, processor): (name, call) for name, call in calls.items()}
    return {number: named for number, named in numbered.items() if number is not None}


def compile_filter(processor: str, *, network: bool, reads: bool) -> bytes:
    """Return the BPF program. Without `reads`, opening a file to read it is left to Landlock alone."""
    code = [
        (_LOAD, 0, 0, _PROCESSOR),
        (_IF_EQUAL, 0, 3, PROCESSORS[processor][0]),
        (_LOAD, 0, 0, _NUMBER),
        (_IF_AT_LEAST, 1, 0, _FIRST_X32_CALL),
        (_IF_EQUAL, 0, 1, _IO_URING_SETUP),
        (_RETURN, 0, 0, _NO_SUCH_CALL),
    ]
    for number, (name, call) in by_number(processor, network=network).items():
        decision = [(_RETURN, 0, 0, _NOTIFY)]
        if name == "sendto":  # with no address, it sends on a socket that was checked when it connected
            decision = _notify_if_any(5, 0xFFFFFFFF)
        elif call.kind == "open" and call.flags and not reads:
            decision = _notify_if_any(call.flags, WRITE_FLAGS)
        code += [(_IF_EQUAL, 0, len(decision), number), *decision]
    return b"".join(struct.pack("=HBBI", *line) for line in [*code, (_RETURN, 0, 0, _ALLOW)])


def _notify_if_any(argument: int, bits: int) -> list[tuple[int, int, int, int]]:
    test = [(_LOAD, 0, 0, _ARGUMENTS + 8 * argument), (_IF_ANY_BIT, 0, 1, bits)]
    return [*test, (_RETURN, 0, 0, _NOTIFY), (_RETURN, 0, 0, _ALLOW)]
