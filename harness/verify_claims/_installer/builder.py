"""Building a target's environment, with uv or npm."""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from verify_claims._errors import InputError, NoVerdict
from verify_claims._files.requirements import without_credentials
from verify_claims._installer import bytecode, npm_install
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
        self._compiling = threading.Lock()

    def environment(self, target: Target, extras: Iterable[str]) -> Environment:
        """Return the environment, or raise NoVerdict. `extras` are requirements that the checks add."""
        if target.interpreter:
            return inspect_interpreter(target.interpreter)
        extras = sorted(set(extras))
        try:
            if newest_release.unpinned(target):
                target = self._pinned.get(target, functools.partial(self._pin_to_newest, target))
            slot, what = _slot(target, extras), " ".join(_requirements(target, extras))
            what = what or ("the app's dependencies" if target.project else "Python")
            environment = self._get(slot, target, what, lambda: self._install(slot, target, extras))
            if target.project:
                environment = self._with_checkout(slot, environment, target)
        except (OSError, InputError) as error:
            raise NoVerdict(f"the environment could not be built in {root()}: {error}") from error
        if target.project:  # another checkout may have built it
            return replace(environment, requirements=_requirements(target, extras))
        return environment

    def _with_checkout(self, shared: Slot, dependencies: Environment, target: Target) -> Environment:
        """Return the shared dependencies together with the local packages of this target's checkout."""
        from verify_claims._installer import checkouts, project_install

        if not (folders := project_install.local_packages(shared, target)):
            return dependencies
        slot = checkouts.slot_for(shared, dependencies, folders)

        def install() -> Environment:
            with shared.lock().acquire(cancel_check=lambda: self._processes.closed):
                checkouts.link(shared, slot)
            project_install.install_local(
                slot, target, folders, functools.partial(self.ask_uv, folder=slot.folder)
            )
            asked = _requirements(target, []) or tuple(map(str, folders))
            return replace(
                inspect_interpreter(slot.interpreter), requirements=asked, moved=dependencies.moved
            )

        return self._get(slot, target, "the app", install)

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

    def _get(self, slot: Slot, target: Target, what: str, install: Callable[[], Environment]) -> Environment:
        if (environment := self._read_cached(slot)) is None:
            self._progress(f"{target.name}: installing {what}")
            with slot.lock().acquire(cancel_check=lambda: self._processes.closed):
                # Another run may have built it meanwhile.
                environment = self._read_cached(slot) or self._build(slot, install)
            self._progress(f"{target.name}: ready, with {counted(len(environment.packages), 'package')}")
        slot.mark_used()
        return environment

    def _build(self, slot: Slot, install: Callable[[], Environment]) -> Environment:
        slot.clear()
        try:
            slot.mark_ready(environment := install())
        except BaseException:
            slot.clear()
            raise
        self._refreshed.add(slot)
        return environment

    def _install(self, slot: Slot, target: Target, extras: list[str]) -> Environment:
        if target.runtime == "node":
            return self._install_with_npm(slot, target, extras)
        options = self._options(target, slot.folder, self._make_venv(target, slot.folder))
        uv, moved = functools.partial(self.ask_uv, folder=slot.folder), tuple[str, ...]()
        if target.project or target.folder:
            from verify_claims._installer import project_install

            moved = project_install.install(slot, target, extras, uv, options)
            if not target.project:
                project_install.install_local(slot, target, project_install.local_packages(slot, target), uv)
        elif arguments := [*(item.text for item in target.install), *extras]:
            uv("pip", "install", *options, *arguments)
        # One at a time, so that the second side of a comparison finds the first one's bytecode.
        with self._compiling:
            bytecode.compile_all(slot, lambda command: self._run(command, slot.folder, dict(os.environ)))
        return replace(
            inspect_interpreter(slot.interpreter), requirements=_requirements(target, extras), moved=moved
        )

    def _make_venv(self, target: Target, folder: Path) -> Path:
        python = _python_for(target)
        options = [
            "--no-project",
            f"--python={python or sys.executable}",
            *["--relocatable"] * bool(target.project),
        ]
        try:
            self.ask_uv("venv", *options, str(folder), folder=folder.parent)
        except NoVerdict as error:
            if python is None:
                raise
            version = re.sub(r"^(?:.*,)?==([\d.]+)\.\*(?:,.*)?$", r"\1", python)
            advice = (
                "Install it, as with pyenv or conda, and put it on PATH: uv could not find or download it"
            )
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


def _python_for(target: Target) -> str | None:
    """Return what to ask uv for, or None for our own Python. uv prefers an installed one to a download."""
    if target.python or not target.project:
        return target.python
    from verify_claims._projects import pythons

    return pythons.request(target.project.python)


def _requirements(target: Target, extras: list[str]) -> tuple[str, ...]:
    return tuple(map(without_credentials, [*(item.text for item in target.install), *extras]))


def _slot(target: Target, extras: list[str]) -> Slot:
    python = _python_for(target) or f"{sys.base_prefix} {sys.version}"
    if target.runtime == "node":
        from verify_claims._installer.npm_install import find_node

        python = repr(find_node())  # a native module is built for one version of Node
    app = target.project
    # A target that is the app's folder adds nothing to the app's dependencies.
    named = [item.fingerprint() for item in target.install if not app or item.text != str(app.folder)]
    inputs = [named, extras, target.pins, str(target.as_of), python, *([app.fingerprint()] if app else [])]
    inputs += [target.resolved_with] if target.resolved_with else []
    return Slot(hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16])
