"""Handle Ctrl-C, SIGTERM and SIGHUP: stop the checks, but still save the finished results."""

import os
import signal
import time

INTERRUPTED = 130
_GRACE_SECONDS = 5
"""A second signal this many seconds after the first ends the command immediately."""


class _Handler:
    def __init__(self) -> None:
        self.held = False
        self._first: float | None = None

    def __call__(self, *_: object) -> None:
        if self._first is None:
            self._first = time.monotonic()
            if not self.held:
                raise KeyboardInterrupt
        elif time.monotonic() - self._first > _GRACE_SECONDS:
            os._exit(INTERRUPTED)  # the warden ends the run's processes


_HANDLER = _Handler()


def install() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _HANDLER)


def hold() -> None:
    """Ignore the first signal from now on, so that the command can save and show its results."""
    _HANDLER.held = True
