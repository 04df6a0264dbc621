"""The work that libraries do on first use. A child reports it, so that the warm process does it once."""

import contextlib
import importlib
import json
import os
import signal
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from verify_claims_worker import protocol
from verify_claims_worker.own import channel
from verify_claims_worker.protocol import Message

_LIBRARIES = tuple(f"{sysconfig.get_path(name)}{os.sep}" for name in ("stdlib", "purelib", "platlib"))
_TRIAL_SECONDS = 120
_EFFECTS = ("socket.connect", "socket.getaddrinfo", "os.mkdir", "os.remove", "os.rename", "sqlite3.connect")


class Lessons:
    def __init__(self, folder: Path, work: Path, is_safe: Callable[[], bool]) -> None:
        """`folder` is the warm process's own."""
        self._file, self._log = folder / channel.RUN / "lessons.json", folder / protocol.EVENT_LOG
        self._work, self._is_safe = work, is_safe
        self._tried: set[str] = set()
        self._built: list[str] = []
        self._note_built_models()
        self._settle()

    def _settle(self) -> None:
        self._known, self._variables = set(sys.modules), dict(os.environ)
        self._built.clear()

    def _note_built_models(self) -> None:
        """Note each Pydantic model whose building was deferred, as that of OpenAI's response types is."""
        model = getattr(sys.modules.get("pydantic"), "BaseModel", None)
        if model is None or not hasattr(model, "model_rebuild"):
            return
        rebuild = model.model_rebuild.__func__

        def noting(cls: Any, **keywords: Any) -> Any:
            # Pydantic looks for names in the caller's frame, which is now one further up.
            if depth := keywords.get("_parent_namespace_depth", 2):
                keywords["_parent_namespace_depth"] = depth + 1
            if (built := rebuild(cls, **keywords)) and cls.model_config.get("defer_build"):
                self._built.append(f"{cls.__module__}:{cls.__qualname__}")
            return built

        model.model_rebuild = classmethod(noting)

    def report(self) -> None:
        """Call it in a child, once the run has ended."""
        # Reading the name of each module would copy many pages of memory.
        loaded = list(sys.modules) if len(sys.modules) != len(self._known) else []
        names = [*(name for name in loaded if name not in self._known), *self._built]
        if new := [name for name in names if name not in self._tried and _is_library(name)]:
            changed = {name for name, _ in self._variables.items() ^ os.environ.items()}
            self._file.write_text(json.dumps({"names": new, "variables": list(changed)}))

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
        """Do the work of each package that has no other effect."""
        self._tried.update(report["names"])
        packages = defaultdict(list)
        for name in report["names"]:
            packages[name.partition(":")[0].partition(".")[0]].append(name)
        self._learn(list(packages.values()), set(report["variables"]))
        self._settle()

    def _learn(self, packages: list[list[str]], variables: set[str]) -> None:
        names = [name for package in packages for name in package]
        if self._is_harmless(names, variables):
            _load(names)
        elif half := len(packages) // 2:
            self._learn(packages[:half], variables)
            self._learn(packages[half:], variables)

    def _is_harmless(self, names: list[str], variables: set[str]) -> bool:
        """Try the work in a child, since it cannot be undone."""
        size = self._log.stat().st_size
        if child := os.fork():
            status, logged = os.waitpid(child, 0)[1], self._log.read_bytes()[size:]
            os.truncate(self._log, size)
            return status == 0 and b'"event": "refused"' not in logged
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(_TRIAL_SECONDS)
            self._exit_at_any_effect(variables)
            _load(names)
            os._exit(0 if self._is_safe() else 1)
        finally:
            os._exit(1)

    def _exit_at_any_effect(self, variables: set[str]) -> None:
        """Exit at a write, a request, a use of the app's files, or a read of a variable that the app sets."""
        work, read = str(self._work), type(os.environ).__getitem__

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "open" and isinstance(arguments[0], str) and arguments[0] != os.devnull:
                path = Path(arguments[0]).absolute()
                if arguments[2] & (os.O_WRONLY | os.O_RDWR) or (path.is_relative_to(work) and path.exists()):
                    os._exit(1)
            elif event in _EFFECTS:
                os._exit(1)

        def reading(environment: Any, name: str) -> Any:
            return os._exit(1) if name in variables else read(environment, name)

        sys.addaudithook(audit)
        type(os.environ).__getitem__ = reading  # type: ignore[method-assign,assignment]


def _is_library(name: str) -> bool:
    facts = getattr(sys.modules.get(name.partition(":")[0]), "__dict__", {})
    return isinstance(file := facts.get("__file__"), str) and file.startswith(_LIBRARIES)


def _load(names: list[str]) -> None:
    """Import each `module`, and build each `module:Model`."""
    for name in names:
        module, _, model = name.partition(":")
        with contextlib.suppress(Exception):  # a child that needs it meets the same failure
            found = importlib.import_module(module)
            if model:
                getattr(found, model).model_rebuild(_parent_namespace_depth=0)
