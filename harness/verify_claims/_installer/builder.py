"""Building a target's environment, with uv or npm."""

import contextlib
import functools
import hashlib
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from verify_claims._errors import InputError, NoVerdict
from verify_claims._files.requirements import without_credentials
from verify_claims._installer import npm_install
from verify_claims._memo import Memo
from verify_claims._processes.groups import Processes
from verify_claims._targets import newest_release
from verify_claims._targets.cache import Slot, root
from verify_claims._targets.environment import Environment, inspect_interpreter
from verify_claims._targets.target import Target
from verify_claims._wording import counted

_INSTALL_SECONDS = 1800
# These variables would send the packages to another environment, or change their versions.
_IGNORED_VARIABLES = (
    "VIRTUAL_ENV",
    "UV_PYTHON",
    "UV_SYSTEM_PYTHON",
    "UV_EXCLUDE_NEWER",
    "UV_PRERELEASE",
    "PYTHONPATH",
)


class Builder:
    def __init__(self, processes: Processes, progress: Callable[[str], None], *, refresh: bool) -> None:
        self._processes = processes
        self._progress = progress
        self._refresh = refresh
        self._refreshed: set[Slot] = set()
        self._pinned = Memo()

    def environment(self, target: Target, extras: Iterable[str]) -> Environment:
        """Return the environment, or raise NoVerdict. `extras` are requirements that the checks add."""
        if target.interpreter:
            return inspect_interpreter(target.interpreter)
        extras = sorted(set(extras))
        try:
            if newest_release.unpinned(target):
                target = self._pinned.get(target, functools.partial(self._pin_to_newest, target))
            slot = _slot(target, extras)
            environment = self._read_cached(slot) or self._build_once(slot, target, extras)
        except (OSError, InputError) as error:
            raise NoVerdict(f"the environment could not be built in {root()}: {error}") from error
        slot.mark_used()
        return environment

    def _pin_to_newest(self, target: Target) -> Target:
        def look_up() -> dict[str, str]:
            root().mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=root()) as folder:
                find = self._newest_on_npm if target.runtime == "node" else self._newest_with_uv
                return find(target, Path(folder))

        return newest_release.pinned(target, _slot(target, []).key, look_up, refresh=self._refresh)

    def _newest_with_uv(self, target: Target, folder: Path) -> dict[str, str]:
        from verify_claims._installer import project_install

        loose, uv = newest_release.unpinned(target), functools.partial(self.ask_uv, folder=folder)
        options = self._options(target, folder, self._make_venv(target, folder / "venv"))
        # Without this, uv may answer from its own cache.
        names = [f"--refresh-package={item.distribution}" for item in loose if item.distribution]
        with project_install.resolving(target, folder, uv, [*options, *names]) as resolver:
            resolved = resolver.resolve_alone(resolver.own)
        return {item.text: newest_release.pin_from(item.text, resolved) for item in loose}

    def _newest_on_npm(self, target: Target, folder: Path) -> dict[str, str]:

        versions = npm_install.newest(
            folder, target, functools.partial(self._run, tidy=npm_install.complaint)
        )
        loose = newest_release.unpinned(target)
        return {item.text: f"{item.distribution}@{versions[item.distribution or '']}" for item in loose}

    def _read_cached(self, slot: Slot) -> Environment | None:
        return None if self._refresh and slot not in self._refreshed else slot.read()

    def _build_once(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        what = " ".join(_requirements(target, extras)) or "Python"
        self._progress(f"{target.name}: installing {what}")
        lock = slot.lock()
        with lock.acquire(cancel_check=lambda: self._processes.closed):
            environment = self._read_cached(slot)  # another run may have built it meanwhile
            if environment is None:
                environment = self._build(slot, target, extras)
                self._refreshed.add(slot)
        self._progress(f"{target.name}: ready, with {counted(len(environment.packages), 'package')}")
        return environment

    def _build(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        slot.clear()
        try:
            install = self._install_with_npm if target.runtime == "node" else self._install_with_uv
            environment = install(slot, target, extras)
            slot.mark_ready(environment)
        except BaseException:
            slot.clear()
            raise
        return environment

    def _install_with_uv(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        options = self._options(target, slot.folder, self._make_venv(target, slot.folder))
        uv, moved = functools.partial(self.ask_uv, folder=slot.folder), tuple[str, ...]()
        if target.project or target.folder:
            from verify_claims._installer import project_install

            moved = project_install.install(slot, target, extras, uv, options)
        elif arguments := [*(item.text for item in target.install), *extras]:
            uv("pip", "install", "--compile-bytecode", *options, *arguments)
        return replace(
            inspect_interpreter(slot.interpreter), requirements=_requirements(target, extras), moved=moved
        )

    def _make_venv(self, target: Target, folder: Path) -> Path:
        python = _python_for(target)
        try:
            self.ask_uv("venv", "--no-project", f"--python={python}", str(folder), folder=folder.parent)
        except NoVerdict as error:
            if python == sys.executable:
                raise
            advice = 'Install it and put it on PATH, or give the target another "python" in a claim file'
            version = python.removeprefix("==").removesuffix(".*")
            raise NoVerdict(f"Python {version} is needed. {advice}. ({error})") from None
        return folder

    def _install_with_npm(self, slot: Slot, target: Target, extras: list[str]) -> Environment:

        run = functools.partial(self._run, tidy=npm_install.complaint)
        return npm_install.install(slot.folder, target, extras, run)

    def _options(self, target: Target, folder: Path, venv: Path) -> list[str]:
        """Return the options for resolving the target, when uv runs in `folder`."""
        options = [f"--python={venv}"]
        if target.as_of:
            options.append(f"--exclude-newer={target.as_of}T23:59:59Z")
        if target.pins:
            (folder / "pins.txt").write_text("\n".join(target.pins), encoding="utf-8")
            options.append("--constraints=pins.txt")  # uv splits this option at spaces
        return [*options, "--refresh"] if self._refresh else options

    def ask_uv(self, *arguments: str, folder: Path, hidden: Collection[str] = ()) -> str:
        """Run uv with the settings of an install, without the variables `hidden`, and return its output."""
        import uv

        # Run in the cache, so that the settings of a project in the working directory do not apply.
        env = {
            name: value for name, value in os.environ.items() if name not in (*_IGNORED_VARIABLES, *hidden)
        }
        if arguments[0] == "venv":  # uv sees only the active one of pyenv's versions
            versions = Path(env.get("PYENV_ROOT", "~/.pyenv")).expanduser().glob("versions/*/bin")
            env["PATH"] = os.pathsep.join([env.get("PATH", ""), *map(str, sorted(versions))])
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


def _python_for(target: Target) -> str:
    """Return what to ask uv for: the target's version, else our own Python if the app runs on that."""
    wanted = target.project.python if target.project else None
    with contextlib.suppress(InvalidSpecifier):
        if wanted and platform.python_version() not in SpecifierSet(wanted):
            return target.python or wanted
    return target.python or sys.executable


def _requirements(target: Target, extras: list[str]) -> tuple[str, ...]:
    return tuple(map(without_credentials, [*(item.text for item in target.install), *extras]))


def _slot(target: Target, extras: list[str]) -> Slot:
    python = target.python or f"{sys.base_prefix} {sys.version}"
    if target.runtime == "node":
        from verify_claims._installer.npm_install import find_node

        python = repr(find_node())  # a native module is built for one version of Node
    inputs = [[item.fingerprint() for item in target.install], extras, target.pins, str(target.as_of), python]
    inputs += [target.project.fingerprint()] if target.project else []
    return Slot(hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16])
