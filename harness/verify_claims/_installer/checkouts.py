"""Checkouts with the same dependencies share one installation of those.

Each checkout gets hard links to its files, and its own local packages on top. One set of editable installs
would let a checkout import the other's code, such as a module that it has deleted.
"""

import os
import shutil
from pathlib import Path

from verify_claims._naming import digest
from verify_claims._projects.project import build_files
from verify_claims._targets.cache import MARKER, Slot
from verify_claims._targets.environment import Environment


def slot_for(shared: Slot, dependencies: Environment, folders: list[Path]) -> Slot:
    # The versions count, since the shared environment may be built anew with others.
    versions = dependencies.python, dependencies.packages
    return Slot(digest((shared.key, versions, [build_files(folder) for folder in folders]), 16))


def link(shared: Slot, slot: Slot) -> None:
    def skipped(folder: str, _: list[str]) -> list[str]:
        return [MARKER, ".lock"] if folder == str(shared.folder) else []

    shutil.copytree(shared.folder, slot.folder, symlinks=True, ignore=skipped, copy_function=_link_or_copy)


def _link_or_copy(source: str, destination: str) -> None:
    try:
        os.link(source, destination)
    except OSError:  # some file systems have no hard links
        shutil.copy2(source, destination)
