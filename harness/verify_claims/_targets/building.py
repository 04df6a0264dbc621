"""Building a target's environment, with uv or npm."""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from verify_claims._errors import InputError, NoVerdict
from verify_claims._running.processes import Processes
from verify_claims._targets.cache import Slot
from verify_claims._targets.environment import Environment, inspect_interpreter
from verify_claims._targets.target import Target
from verify_claims._wording import counted

_INSTALL_SECONDS = 1800
# These would send the packages to another environment, or change which are chosen.
_AMBIENT = ("VIRTUAL_ENV", "UV_PYTHON", "UV_SYSTEM_PYTHON", "UV_EXCLUDE_NEWER", "UV_PRERELEASE", "PYTHONPATH")


class Builder:
    def __init__(self, processes: Processes, progress: Callable[[str], None], *, refresh: bool) -> None:
        self._processes = processes
        self._progress = progress
        self._refresh = refresh
        self._refreshed: set[Slot] = set()

    def environment(self, target: Target, extras: Iterable[str]) -> Environment:
        """Raises NoVerdict if it cannot be built. `extras` are requirements that the checks add."""
        if target.interpreter:
            return inspect_interpreter(target.interpreter)
        extras = sorted(set(extras))
        slot = _slot(target, extras)
        environment = self._ready(slot)
        if environment is None:
            try:
                environment = self._build_once(slot, target, extras)
            except (OSError, InputError) as error:
                raise NoVerdict(f"the environment could not be built in {slot.folder}: {error}") from error
        slot.mark_used()
        return environment

    def _ready(self, slot: Slot) -> Environment | None:
        return None if self._refresh and slot not in self._refreshed else slot.read()

    def _build_once(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        what = " ".join(_requirements(target, extras)) or "Python"
        self._progress(f"{target.name}: installing {what}")
        lock = slot.lock()
        with lock.acquire(cancel_check=lambda: self._processes.closed):
            environment = self._ready(slot)  # another run may have built it meanwhile
            if environment is None:
                environment = self._build(slot, target, extras)
                self._refreshed.add(slot)
        self._progress(f"{target.name}: ready, with {counted(len(environment.packages), 'package')}")
        return environment

    def _build(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        slot.clear()
        try:
            install = self._with_npm if target.runtime == "node" else self._with_uv
            environment = install(slot, target, extras)
            slot.mark_ready(environment)
        except BaseException:
            slot.clear()
            raise
        return environment

    def _with_uv(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        if target.project:
            return self._with_project(slot, target, extras)
        python = target.python or sys.executable
        self._uv(slot, "venv", "--no-project", f"--python={python}", str(slot.folder))
        if arguments := [*(part for item in target.install for part in item.arguments), *extras]:
            self._uv(slot, "pip", "install", *self._install_options(slot, target), *arguments)
        return replace(inspect_interpreter(slot.interpreter), requirements=_requirements(target, extras))

    def _with_project(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        from verify_claims._projects import installing

        uv = functools.partial(self._uv, slot)
        uv("venv", "--no-project", f"--python={installing.python_for(target)}", str(slot.folder))
        moved = installing.install(slot, target, extras, uv, self._install_options(slot, target))
        return replace(
            inspect_interpreter(slot.interpreter), requirements=_requirements(target, extras), moved=moved
        )

    def _with_npm(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        from verify_claims._node import installing

        run = functools.partial(self._run, tidy=installing.complaint)
        return installing.install(slot.folder, target, extras, run, refresh=self._refresh)

    def _install_options(self, slot: Slot, target: Target) -> list[str]:
        options = [f"--python={slot.interpreter}", "--compile-bytecode"]
        if target.as_of:
            options.append(f"--exclude-newer={target.as_of}T23:59:59Z")
        if target.pins:
            (slot.folder / "pins.txt").write_text("\n".join(target.pins), encoding="utf-8")
            options.append(f"--constraints={slot.key}/pins.txt")  # uv splits this option at blanks
        return [*options, "--refresh"] if self._refresh else options

    def _uv(self, slot: Slot, *arguments: str) -> None:
        self.ask_uv(*arguments, folder=slot.folder.parent)

    def ask_uv(self, *arguments: str, folder: Path) -> str:
        """What uv prints, with the settings that installs have. Raises NoVerdict if it fails."""
        import uv

        # Run in the cache, so that the settings of a project in the working directory do not apply.
        env = {name: value for name, value in os.environ.items() if name not in _AMBIENT}
        return self._run([uv.find_uv_bin(), "--quiet", "--color=never", *arguments], folder, env)

    def _run(
        self, command: list[str], folder: Path, env: dict[str, str], tidy: Callable[[str], str] = str
    ) -> str:
        with self._processes.started(
            command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            try:
                output = process.communicate(timeout=_INSTALL_SECONDS)[0].decode(errors="replace")
            except subprocess.TimeoutExpired:
                raise NoVerdict(f"the install took more than {_INSTALL_SECONDS} s") from None
        if process.returncode:
            text = " ".join(re.sub(r"[\u00d7\u2500-\u25ff]", " ", tidy(output)).split())
            raise NoVerdict(f"the install failed: {without_credentials(text)[:1000]}")
        return output


def _requirements(target: Target, extras: list[str]) -> tuple[str, ...]:
    return tuple(map(without_credentials, [*(item.text for item in target.install), *extras]))


def _slot(target: Target, extras: list[str]) -> Slot:
    python = target.python or f"{sys.base_prefix} {sys.version}"
    if target.runtime == "node":
        from verify_claims._node.installing import find_node

        python = repr(find_node())  # a native module is built for one version of Node
    inputs = [[item.fingerprint() for item in target.install], extras, target.pins, str(target.as_of), python]
    inputs += [target.project.fingerprint()] if target.project else []
    return Slot(hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16])


def without_credentials(text: str) -> str:
    text = re.sub(r"(?i)([?&][\w-]*(?:token|key|secret|password|sig)[\w-]*=)[^&#\s`)]+", r"\1***", text)
    return re.sub(r"(https?://)[^/@\s]+@", r"\1", text)
