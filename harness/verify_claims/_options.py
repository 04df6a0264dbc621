"""The options of a run, filled in by the command line, the pytest plugin or the Python API."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Isolation = Literal["fork", "spawn"]


def _default_jobs() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _default_isolation() -> Isolation:
    # macOS has fork, but its system libraries are not safe to use in the child.
    return "fork" if hasattr(os, "fork") and sys.platform != "darwin" else "spawn"


@dataclass(frozen=True)
class Options:
    targets: tuple[str, ...] = ()
    as_of: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    stand_in: bool = False
    temperature: float = 0.2
    keyword: str | None = None
    jobs: int = field(default_factory=_default_jobs)
    timeout: float = 60
    isolation: Isolation = field(default_factory=_default_isolation)
    no_sandbox: bool = False
    allow_read: tuple[Path, ...] = ()
    postgres: str | None = field(default=None, repr=False)
    redis: str | None = field(default=None, repr=False)
    refresh: bool = False
    shard: str | None = None
