"""Ctrl-C, SIGTERM and SIGHUP. The first stops the work; none cuts short the saving of what was finished."""

import os
import signal
import time

INTERRUPTED = 130
_PATIENCE = 5
"""Seconds after the first signal, from which another one ends the command at once."""


class _Handler:
    def __init__(self) -> None:
        self.held = False
        self._first: float | None = None

    def __call__(self, *_: object) -> None:
        if self._first is None:
            self._first = time.monotonic()
            if not self.held:
                raise KeyboardInterrupt
        elif time.monotonic() - self._first > _PATIENCE:
            os._exit(INTERRUPTED)  # the warden ends the run's processes


_HANDLER = _Handler()


def install() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _HANDLER)


def hold() -> None:
    """From here on the command only saves and shows its results, and a signal lets it finish."""
    _HANDLER.held = True
