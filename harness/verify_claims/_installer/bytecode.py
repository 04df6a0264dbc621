"""Compiling an environment's modules. A job cannot write bytecode, so each job would compile them again."""

import contextlib
import math
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._targets import cache

_FILES_FOR_A_PROCESS = 200


def compile_all(slot: cache.Slot, run: Callable[[list[str]], object]) -> None:
    """Give each module current bytecode. `run` runs a command, or raises NoVerdict."""
    _borrow(slot)
    files = [file for site in _sites(slot.folder) for file in _importable(site)]
    # compileall's own pool sends each file alone, which costs more than finding that the file is current.
    count = min(os.cpu_count() or 1, math.ceil(len(files) / _FILES_FOR_A_PROCESS))
    with tempfile.TemporaryDirectory(dir=slot.folder) as work, ThreadPoolExecutor(count or 1) as pool:

        def compile_share(number: int) -> None:
            (listing := Path(work, str(number))).write_bytes(
                b"\n".join(map(os.fsencode, files[number::count]))
            )
            with contextlib.suppress(NoVerdict):  # a package may hold a file that is not valid Python
                run([str(slot.interpreter), "-I", "-S", "-m", "compileall", "-qq", "-i", str(listing)])

        list(pool.map(compile_share, range(count)))


def _importable(site: Path) -> Iterator[str]:
    for here, folders, names in os.walk(site):
        # Nothing imports a package's own tests, and they are half of pandas.
        folders[:] = [name for name in folders if name not in ("tests", "__pycache__")]
        yield from (f"{here}{os.sep}{name}" for name in names if name.endswith(".py"))


def _sites(environment: Path) -> list[Path]:
    return [*environment.glob("lib/*/site-packages"), *environment.glob("Lib/site-packages")]


def _borrow(slot: cache.Slot) -> None:
    """Link the bytecode that other environments have for the same files. Most of an upgrade is unchanged."""
    for site in _sites(slot.folder):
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
