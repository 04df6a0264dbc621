"""Enters the sandbox on Linux, and then becomes the program that is to run in it.

The host sends the plan over a socket. It gets back the seccomp listener, and a message if anything fails.
Every worker waits for this script, so it uses the bare modules under `socket`, `signal` and `threading`.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import ctypes
import marshal
import os
import struct

from verify_claims_worker import landlock

_NO_NEW_PRIVILEGES = 38
_SET_FILTER = 1
# Keep speculation as it is, return a listener, and let no signal but a fatal one interrupt a reported call.
_FILTER_FLAGS = 4 | 8 | 32
# Root keeps CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_FOWNER: a container's checkout often has another owner.
_KEPT_CAPABILITIES = 0b1011
_CAPABILITIES_V3 = 0x20080522


def main(channel: int) -> None:
    os.set_inheritable(channel, False)
    with open(channel, "rb", closefd=False) as stream:
        plan = marshal.load(stream)
    os.get_exec_path()  # execvp imports a module through this, and the host's Python is about to be hidden
    try:
        _drop_privileges()
        landlock.restrict(plan["writable"], plan["readable"], None)
        _filter_calls(plan["seccomp"], plan["filter"], channel)
        # Python has changed these for its own use.
        for number in (_signal.SIGPIPE, _signal.SIGXFSZ):
            _signal.signal(number, _signal.SIG_DFL)
        if not plan["has_ctype"]:
            os.environ.pop("LC_CTYPE", None)
        os.execvp(plan["command"][0], plan["command"])
    except (OSError, ValueError) as error:
        os.write(channel, str(getattr(error, "strerror", None) or error).encode())
        os._exit(127)


def _drop_privileges() -> None:
    libc = landlock.libc
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, sets)
    kept = sets[1] & _KEPT_CAPABILITIES
    flag = [ctypes.c_ulong(value) for value in (1, 0, 0, 0)]
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)) or libc.prctl(_NO_NEW_PRIVILEGES, *flag):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _filter_calls(seccomp: int, code: bytes, channel: int) -> None:
    """Install the filter, and hand its listener to the host."""
    installed, sent = _thread.allocate_lock(), _thread.allocate_lock()
    installed.acquire()
    sent.acquire()
    host = _socket.socket(fileno=os.dup(channel))

    # From a thread without the filter, since a filtered send would wait for the listener that it carries.
    def send() -> None:
        installed.acquire()
        try:
            host.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", listener))])
        finally:
            sent.release()

    _thread.start_new_thread(send, ())
    buffer = ctypes.create_string_buffer(code)
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    listener = landlock.syscall(seccomp, _SET_FILTER, _FILTER_FLAGS, program)
    installed.release()
    sent.acquire()
