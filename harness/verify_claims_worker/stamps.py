"""Tells whether the files under a folder have changed, without reading them."""

# This runs after each run of an app, and pathlib would double its cost.
# ruff: noqa: PTH118

import os
import stat

Stamp = tuple[int, ...]


def stamp(path: str) -> Stamp | None:
    """Return what any change to the file alters, its mode first. None if there is no such file."""
    try:
        found = os.lstat(path)
    except OSError:
        return None
    return found.st_mode, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def stamps(path: str) -> dict[str, Stamp]:
    """Return the stamps of `path` and of all that is under it, each folder before its contents."""
    own = stamp(path)
    found = {path: own} if own else {}
    for name in os.listdir(path) if own and stat.S_ISDIR(own[0]) else ():  # noqa: PTH208
        found |= stamps(os.path.join(path, name))
    return found
