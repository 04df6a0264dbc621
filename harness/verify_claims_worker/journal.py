"""A job's channel to the host.

Each entry is one unsynced append. It survives a SIGKILL, and costs too little to change what a crash loses.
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
        # A framework could swallow this, and be judged on a trace with a gap. So the job ends unanswered.
        try:
            os.write(2, f"\nits trace could not be written: {error!r}\n".encode())
        finally:
            os._exit(1)
