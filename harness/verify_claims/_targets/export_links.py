"""Links from an export to what git does not keep: ignored files, and the folders beside the repository.

Without them, a generated module or local data would look like a difference between the two sides.
"""

import contextlib
import itertools
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from verify_claims._files.atomic import write_atomically

PARENTS = 2
"""How many folders above the repository are mirrored, for a dependency such as `../library`."""
# Compiled code and build metadata describe the working tree's source, and not the commit's.
_NEVER_LINKED = re.compile(r"\.git|__pycache__|.*\.(pyc|egg-info)")
_MANY = 1000


def update_links(checkout: Path, top: Path, ignored: list[Path], record: Path) -> list[Path]:
    """Bring the links of the export at `top` up to date. Return the ignored paths that are linked."""
    beside, places = (
        dict(_neighbours(checkout, top)),
        {top / one.relative_to(checkout): one for one in ignored},
    )
    for old in map(Path, json.loads(record.read_bytes()) if record.exists() else []):
        is_wanted = old in beside or any(place in places for place in (old, *old.parents))
        if old.is_symlink() and not (is_wanted and old.exists()):
            old.unlink()
            with contextlib.suppress(OSError):  # an empty folder can be imported
                os.removedirs(old.parent)
    shared = dict(pair for link, real in places.items() for pair in _missing(real, link, top))
    write_atomically(record, json.dumps(list(map(str, beside | shared))))
    for link, real in (beside | shared).items():
        if not os.path.lexists(link):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(real)
    return list(shared.values())


def _missing(real: Path, link: Path, top: Path) -> Iterator[tuple[Path, Path]]:
    """Yield a link and its target for each part of `real` that the commit does not have."""
    above = [parent for parent in link.parents if parent.is_relative_to(top)]
    if _NEVER_LINKED.fullmatch(real.name) or top.is_relative_to(real):  # the cache may be in the checkout
        return
    if not os.access(real, os.R_OK) or any(parent.is_symlink() or parent.is_file() for parent in above):
        return
    if link.is_symlink():
        if link.readlink() == real:
            yield link, real
    # A small folder is linked file by file, so that a build which writes into it writes to its own copy.
    elif real.is_dir() and (link.is_dir() or _is_small(real)):
        yield from (pair for entry in real.iterdir() for pair in _missing(entry, link / entry.name, top))
    elif not link.exists():
        yield link, real


def _is_small(folder: Path) -> bool:
    if folder.is_symlink() or (folder / "pyvenv.cfg").exists():
        return False
    return 0 < len(list(itertools.islice(folder.rglob("*"), _MANY))) < _MANY


def _neighbours(checkout: Path, top: Path) -> Iterator[tuple[Path, Path]]:
    """Yield a link and its target for each folder beside the repository, and beside its parent."""
    for real, mirror in zip(checkout.parents[:PARENTS], top.parents, strict=False):
        with contextlib.suppress(OSError):
            for entry in real.iterdir():
                if not entry.name.startswith(".") and not checkout.is_relative_to(entry):
                    yield mirror / entry.name, entry
