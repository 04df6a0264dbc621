"""The work that libraries do on first use. A child reports it, so that the warm process does it once."""

import contextlib
import importlib
import json
import os
import signal
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from verify_claims_worker import protocol
from verify_claims_worker.own import channel, first_uses
from verify_claims_worker.protocol import Message

_LIBRARIES = tuple(f"{sysconfig.get_path(name)}{os.sep}" for name in ("stdlib", "purelib", "platlib"))
_TRIAL_SECONDS = 120
_EFFECTS = ("socket.connect", "socket.getaddrinfo", "os.mkdir", "os.remove", "os.rename", "sqlite3.connect")


class Lessons:
    def __init__(self, folder: Path, work: Path, package: str, is_safe: Callable[[set[int]], bool]) -> None:
        """`folder` is the warm process's own. `package` is the app's, which may be in site-packages."""
        self._file, self._log = folder / channel.RUN / "lessons.json", folder / protocol.EVENT_LOG
        self._work, self._package, self._is_safe = work, package, is_safe
        self._tried: set[str] = set()
        self._settle()

    def _settle(self) -> None:
        self._known, self._variables = set(sys.modules), dict(os.environ)
        first_uses.watch()

    def report(self) -> None:
        """Call it in a child, once the run has ended."""
        # Reading the name of each module would copy many pages of memory.
        loaded = list(sys.modules) if len(sys.modules) != len(self._known) else []
        modules = [name for name in loaded if name not in self._known and name not in self._tried]
        modules = [name for name in modules if _is_library(name) and name.split(".")[0] != self._package]
        calls = [call for call in first_uses.noted() if call not in self._tried]
        if modules or calls:
            changed = {name for name, _ in self._variables.items() ^ os.environ.items()}
            self._file.write_text(
                json.dumps({"modules": modules, "calls": calls, "variables": list(changed)})
            )

    def take(self) -> Message | None:
        """Return what the last child reported."""
        try:
            if not self._file.exists():
                return None
            report: Message = json.loads(self._file.read_bytes())
        except ValueError:  # the child was killed as it wrote
            return None
        self._file.unlink()
        return report

    def learn(self, report: Message) -> None:
        """Do the work of each package that has no other effect. It may return in another process."""
        self._tried.update(report["modules"], report["calls"])
        packages = defaultdict(list)
        for name in report["modules"]:
            packages[name.partition(".")[0]].append(name)
        if packages:
            self._learn(list(packages.values()), set(report["variables"]))
        for call in report["calls"]:
            first_uses.repeat(call)
        self._settle()

    def _learn(self, packages: list[list[str]], variables: set[str]) -> None:
        names = [name for package in packages for name in package]
        if not self._import(names, variables) and (half := len(packages) // 2):
            self._learn(packages[:half], variables)
            self._learn(packages[half:], variables)

    def _import(self, names: list[str], variables: set[str]) -> bool:
        """Import in a child, since an import cannot be undone. If no harm is done, the child takes over."""
        size, (outcome, success) = self._log.stat().st_size, os.pipe()
        if child := os.fork():
            os.close(success)
            has_taken_over = os.read(outcome, 1)
            os.close(outcome)
            os.waitpid(child, 0)  # the job lasts as long as its first process
            if has_taken_over:
                os._exit(0)
            os.truncate(self._log, size)
            return False
        os.close(outcome)
        try:
            with _exiting_at_any_effect(str(self._work), variables):
                _load(names)
            if not self._is_safe({success}) or b'"event": "refused"' in self._log.read_bytes()[size:]:
                os._exit(1)
            os.write(success, b".")
        except BaseException:
            os._exit(1)
        os.close(success)
        return True


@contextlib.contextmanager
def _exiting_at_any_effect(work: str, variables: set[str]) -> Iterator[None]:
    """Exit at a write, a request, a hang, or a read of the app's files or of a variable that it sets."""
    environment: Any = type(os.environ)
    read, is_watching = environment.__getitem__, True

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if not is_watching:
            return
        if event == "open" and isinstance(arguments[0], str) and arguments[0] != os.devnull:
            path = Path(arguments[0]).absolute()
            if arguments[2] & (os.O_WRONLY | os.O_RDWR) or (path.is_relative_to(work) and path.exists()):
                os._exit(1)
        elif event in _EFFECTS:
            os._exit(1)

    sys.addaudithook(audit)
    environment.__getitem__ = lambda self, name: os._exit(1) if name in variables else read(self, name)
    handler = signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(_TRIAL_SECONDS)
    yield
    signal.alarm(0)
    signal.signal(signal.SIGALRM, handler)
    environment.__getitem__, is_watching = read, False


def _is_library(name: str) -> bool:
    facts = getattr(sys.modules.get(name), "__dict__", {})
    return isinstance(file := facts.get("__file__"), str) and file.startswith(_LIBRARIES)


def _load(names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(Exception):  # a child that needs it meets the same failure
            importlib.import_module(name)
