"""What the tests share. They use the real command, real frameworks, and the cache of environments."""

import json
import os
import subprocess
import sys
import sysconfig
import textwrap
import venv
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import click

from verify_claims._cli import main
from verify_claims._installer.builder import Builder
from verify_claims._processes.groups import Processes
from verify_claims._targets.target_options import dated, read_given

ROOT = Path(__file__).resolve().parent.parent
LANGGRAPH = "langgraph==1.3.6"
LOCUS = "locus-sdk==3.0.1"
OLD_LOCUS = "locus-sdk==0.2.0b19"
AS_OF = "2026-12-24"
"""The date of the bundled packs. A test that uses it shares their environments."""


def targets(*specs):
    """The options for these targets, with their dependencies pinned."""
    return [*(f"--target={spec}" for spec in specs), f"--as-of={AS_OF}"]


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    out: Path

    @cached_property
    def report(self):
        return json.loads((self.out / "results.json").read_text(encoding="utf-8"))

    @property
    def issues(self):
        return (self.out / "issues.md").read_text(encoding="utf-8")

    @property
    def statuses(self):
        """By claim, for a run in which each claim has one result."""
        statuses = {result["claim"]: result["status"] for result in self.report["results"]}
        assert len(statuses) == len(self.report["results"])
        return statuses

    def result(self, claim, target=None):
        (found,) = (
            result
            for result in self.report["results"]
            if result["claim"] == claim and target in (None, result["target"])
        )
        return found


def inherited():
    """Our variables, but those by which a child would report into the job or the pytest that runs us."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "PYTEST_"))}


def cli(*arguments, cwd, env=None, timeout=900, prepare=None):
    """Runs `verify-claims` in `cwd`, with the default report folder. `prepare` first runs in its process."""
    done = subprocess.run(
        [sys.executable, "-m", "verify_claims", *map(str, arguments)],
        cwd=cwd,
        env=inherited() | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        preexec_fn=prepare,
    )
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return Run(done.returncode, done.stdout, done.stderr, Path(cwd) / "reports" / "latest")


def pytest_in(folder, *arguments, env=None, plugins=("verify_claims",)):
    """Other plugins are left out, since some take seconds to load."""
    # pytest rewrites each module of a plugin's package, and on every start if it may not write bytecode.
    ours = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "", "COLUMNS": "200"}
    return subprocess.run(
        [sys.executable, "-m", "pytest", *(f"-p{name}" for name in plugins), "-rA", *arguments],
        cwd=folder,
        env=inherited() | ours | (env or {}),
        capture_output=True,
        text=True,
        timeout=600,
    )


def git(folder, *arguments):
    who = ["-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *who, *arguments], cwd=folder, text=True).strip()


def commands(command=main.cli, path=()):
    """Every command and subcommand, with the words that name it."""
    yield path, command
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), (*path, name))


def write(folder, files):
    """Writes each text, dedented, at its path under `folder`."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")


def toy_environment(folder, files, *, with_our_packages=False):
    """An interpreter whose site-packages holds `files`. It takes milliseconds, and no network."""
    venv.create(folder, symlinks=os.name != "nt")
    site = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
    write(site, files)
    if with_our_packages:  # for pydantic
        (site / "ours.pth").write_text(sysconfig.get_path("purelib"))
    return Path(sysconfig.get_path("scripts", vars={"base": str(folder)})) / "python"


@cache
def environment_of(requirement, *extras):
    """The cached environment for `requirement` and these others, as of AS_OF. It is built if need be."""
    (target,) = read_given([requirement]).targets.values()
    with closing(Processes()) as processes:
        builder = Builder(processes, lambda _: None, refresh=False)
        return builder.environment(dated(target, {None: AS_OF}), list(extras))


def interpreter_of(requirement, *features):
    """With what its adapter installs for these features."""
    (target,) = read_given([requirement]).targets.values()
    extras = [item for need in target.adapter.extras(features) for item in need.install] if features else []
    return environment_of(requirement, *extras).interpreter


def run_script(interpreter, script, cwd):
    """Runs a reproducer, with nothing of ours on its path."""
    return subprocess.run(
        [str(interpreter), "-I", str(script)], cwd=cwd, capture_output=True, encoding="utf-8", timeout=300
    )
