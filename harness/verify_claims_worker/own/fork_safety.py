"""Whether a forked child would behave as this process does, and leave this process as it is."""

import contextlib
import os
import random
import signal
import stat
import sys
import threading
import weakref
from pathlib import Path
from typing import Any

_HARMLESS_DEVICES = ("/dev/null", "/dev/urandom", "/dev/random")
_FORK_SAFE_THREADS = ("jemalloc_bg_thd",)
_PROCESS = Path("/proc/self")


class Inheritance:
    """What a child would inherit. Make it before the app is imported."""

    def __init__(self, work: Path) -> None:
        self._work = work
        self._descriptors = _descriptors()
        self._has_connected = False
        sys.addaudithook(self._audit)
        self._generators = _Generators()

    def _audit(self, event: str, _: object) -> None:
        if event in ("socket.connect", "socket.sendto"):
            self._has_connected = True

    def is_safe(self, ours: set[int]) -> bool:
        """`ours` are descriptors to ignore. A request is unsafe too, since each run may get another reply."""
        return not (
            self._has_connected
            or threading.active_count() > 1
            or signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL
            or any(signal.getitimer(signal.ITIMER_REAL))
            or has_children()
            or any(self._would_share(descriptor) for descriptor in _descriptors() - self._descriptors - ours)
            or _shares_memory()
            or _has_native_threads()
        )

    def _would_share(self, descriptor: int) -> bool:
        import fcntl  # Windows has none

        found = os.fstat(descriptor)
        if any(os.path.samestat(found, Path(device).stat()) for device in _HARMLESS_DEVICES):
            return False
        is_read_only = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
        if not (is_read_only and stat.S_ISREG(found.st_mode)):
            return True
        # A run may rewrite a file of the working folder, and the restored file is another.
        return any(os.path.samestat(found, file.lstat()) for file in self._work.rglob("*"))

    def settle(self) -> None:
        """Note the state from which each child is to start."""
        self._offsets = {}
        for descriptor in _descriptors() - self._descriptors:
            with contextlib.suppress(OSError):
                self._offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
        self._generators.settle()

    def renew(self) -> None:
        """Give a child what it would have had, had it imported the app itself."""
        for descriptor, offset in self._offsets.items():
            os.lseek(descriptor, offset, os.SEEK_SET)
        self._generators.renew()


class _Generators:
    """Random generators that were seeded by chance get a new seed in each child. The others go on."""

    def __init__(self) -> None:
        shared = random.random.__self__  # type: ignore[attr-defined]
        self._unseeded = weakref.WeakSet([shared])
        self._seed = random.Random.seed

        def seed(generator: random.Random, /, a: Any = None, version: int = 2) -> None:
            self._seed(generator, a, version)
            (self._unseeded.add if a is None else self._unseeded.discard)(generator)

        random.Random.seed = seed  # type: ignore[method-assign,assignment]
        random.seed = shared.seed

    def settle(self) -> None:
        self._state = random.getstate()  # Python reseeds this generator in each child

    def renew(self) -> None:
        random.setstate(self._state)
        for generator in self._unseeded:
            self._seed(generator)
        # NumPy's shared generator has a seed sequence until the app gives a seed.
        with contextlib.suppress(KeyError, AttributeError):
            numpy = sys.modules["numpy.random"]
            if numpy.get_bit_generator().seed_seq is not None:
                numpy.seed()


def has_children() -> bool:
    """Collect the child processes that have ended, and return whether any is left."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _descriptors() -> set[int]:
    found = set()
    for entry in list(Path("/dev/fd").iterdir()):
        with contextlib.suppress(OSError):  # the listing's own descriptor is closed by now
            os.fstat(int(entry.name))
            found.add(int(entry.name))
    return found


def _shares_memory() -> bool:
    return _PROCESS.exists() and b" rw-s " in (_PROCESS / "maps").read_bytes()


def _has_native_threads() -> bool:
    if not _PROCESS.exists():
        return False
    # A library that is ready for forks, such as OpenBLAS, ends its threads at the first.
    if not (child := os.fork()):
        os._exit(0)
    os.waitpid(child, 0)
    names = []
    for task in (_PROCESS / "task").iterdir():
        with contextlib.suppress(OSError):
            names.append((task / "comm").read_text().strip())
    return sum(name not in _FORK_SAFE_THREADS for name in names) > 1
