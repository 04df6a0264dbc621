"""Compiling an environment's modules. A job cannot write bytecode, so each job would compile them again."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from verify_claims._targets import cache

# Nothing imports a package's own tests, and they are half of pandas.
_NEVER_IMPORTED = r"site-packages[/\\].*[/\\]tests[/\\]"


def command(slot: cache.Slot) -> list[str]:
    """Return the command that compiles each module that has no current bytecode."""
    options = ["-qq", "-j0", "-x", _NEVER_IMPORTED]
    return [str(slot.interpreter), "-I", "-S", "-m", "compileall", *options, *map(str, sites(slot.folder))]


def sites(environment: Path) -> list[Path]:
    return [*environment.glob("lib/*/site-packages"), *environment.glob("Lib/site-packages")]


def borrow(slot: cache.Slot) -> None:
    """Link the bytecode that other environments have for the same files. Most of an upgrade is unchanged."""
    for site in sites(slot.folder):
        others = [one.folder / site.relative_to(slot.folder) for one in cache.slots() if one != slot]
        for record in site.glob("*.dist-info/RECORD"):
            modules = _modules(record)
            for other in others:
                with contextlib.suppress(OSError):  # it lacks the package, or is being removed
                    is_same = _modules(other / record.relative_to(site)) == modules
                    if is_same and _link(modules, other, site):
                        break


def _modules(record: Path) -> list[str]:
    """Return the lines that give each module's path and hash."""
    lines = record.read_text(encoding="utf-8", errors="replace").splitlines()
    return [line for line in lines if ".py,sha" in line and not line.startswith(("..", '"'))]


def _link(modules: list[str], source: Path, site: Path) -> bool:
    """Link these modules' bytecode. Return whether there was any."""
    found = list(_compiled(modules, source))
    for folder in {file.parent for file in found}:
        (site / folder).mkdir(exist_ok=True)
    for file in found:
        with contextlib.suppress(FileExistsError):
            os.link(source / file, site / file)
    return bool(found)


def _compiled(modules: list[str], site: Path) -> Iterator[Path]:
    stems = {line.partition(".py,")[0] for line in modules}
    for folder in {stem.rpartition("/")[0] for stem in stems}:
        for file in (site / folder).glob("__pycache__/*.pyc"):
            if f"{folder}/{file.name.partition('.')[0]}".removeprefix("/") in stems:
                yield Path(folder, "__pycache__", file.name)
