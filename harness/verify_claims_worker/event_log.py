"""The event log, through which a job reports to the host.

Each event is one unsynced append. It survives a SIGKILL, and is too fast to change what a crash loses.
"""

import json
import os
from pathlib import Path
from typing import Any

_descriptor: int | None = None


def begin(path: Path) -> None:
    global _descriptor
    _descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0))


def write(event: str, **facts: Any) -> None:
    if _descriptor is None:
        return
    try:
        os.write(_descriptor, json.dumps({"event": event, **facts}).encode() + b"\n")
    except (OSError, MemoryError) as error:
        # A framework could swallow the error and be judged on an incomplete log, so exit with no answer.
        try:
            os.write(2, f"\nthe event log could not be written: {error!r}\n".encode())
        finally:
            os._exit(1)
