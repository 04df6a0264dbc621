"""Enters the sandbox on Linux, and then becomes the program that is to run in it.

The host sends the plan over a socket. It gets back the seccomp listener, and a message if anything fails.
"""

import ctypes
import json
import os
import signal
import socket
import struct
import threading
from typing import Any

from verify_claims_worker import landlock

_NO_NEW_PRIVILEGES = 38
_SET_FILTER = 1
# Keep speculation as it is, return a listener, and let no signal but a fatal one interrupt a reported call.
_FILTER_FLAGS = 4 | 8 | 32
# Root keeps CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_FOWNER: a container's checkout often has another owner.
_KEPT_CAPABILITIES = 0b1011
_CAPABILITIES_V3 = 0x20080522


def main(descriptor: int) -> None:
    channel = socket.socket(fileno=descriptor)
    channel.set_inheritable(False)
    plan = json.loads(channel.makefile("rb").readline())
    os.get_exec_path()  # execvp imports a module through this, and the host's Python is about to be hidden
    try:
        _drop_privileges()
        landlock.restrict(plan["writable"], plan["readable"], None)
        _filter_calls(plan, channel)
        # Python has changed these for its own use.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        if not plan["has_ctype"]:
            os.environ.pop("LC_CTYPE", None)
        os.execvp(plan["command"][0], plan["command"])
    except (OSError, ValueError) as error:
        channel.sendall(str(getattr(error, "strerror", None) or error).encode())
        os._exit(127)


def _drop_privileges() -> None:
    libc = landlock.libc()
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, sets)
    kept = sets[1] & _KEPT_CAPABILITIES
    flag = [ctypes.c_ulong(value) for value in (1, 0, 0, 0)]
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)) or libc.prctl(_NO_NEW_PRIVILEGES, *flag):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _filter_calls(plan: dict[str, Any], channel: socket.socket) -> None:
    """Install the filter, and hand its listener to the host."""
    listener: list[int] = []
    installed = threading.Event()

    # From a thread without the filter, since a filtered send would wait for the listener that it carries.
    def send() -> None:
        installed.wait()
        socket.send_fds(channel, [b"."], listener)

    sender = threading.Thread(target=send, daemon=True)
    sender.start()
    code = ctypes.create_string_buffer(bytes.fromhex(plan["filter"]))
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(code))
    listener.append(landlock.syscall(plan["seccomp"], _SET_FILTER, _FILTER_FLAGS, program))
    installed.set()
    sender.join()
