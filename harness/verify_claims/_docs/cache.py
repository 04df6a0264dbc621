"""Keeps each page's answer from one run to the next, for as long as nothing that the job read has changed."""

import contextlib
import hashlib
import json
import os
import stat
import time
from collections.abc import Iterable

from verify_claims._errors import InputError
from verify_claims._files.atomic import write_atomically
from verify_claims._naming import digest
from verify_claims._results import Record
from verify_claims._targets.cache import root
from verify_claims_worker.protocol import Message

_SECOND = 10**9
_NAME_LENGTH = 32
_KEPT_SECONDS = 30 * 24 * 60 * 60


class Entry(Record):
    pages: list[Message]
    """The worker's record of each page. Only the worker reads them."""
    inputs: list[str]
    fingerprint: str


class PageCache:
    """One file outside the sandbox, for one list of pages on one target with one set of options."""

    def __init__(self, settings: object, started_ns: int) -> None:
        """`started_ns` is a time before the worker read anything."""
        self._file = root() / "docs" / digest((settings, __file__), _NAME_LENGTH)
        self._started_ns = started_ns

    def read(self) -> Entry | None:
        """Return the entry, unless it is missing, damaged or out of date."""
        with contextlib.suppress(OSError, ValueError):
            checksum, _, text = self._file.read_text(encoding="ascii").partition("\n")
            if checksum == self._checksum(text):
                entry = Entry(**json.loads(text))
                return entry if entry.fingerprint == self._fingerprint(entry.inputs) else None
        return None

    def write(self, pages: list[Message], inputs: Iterable[str]) -> None:
        paths = sorted({*inputs, __file__})
        with contextlib.suppress(OSError, ValueError, InputError):  # the cache may be read-only
            if fingerprint := self._fingerprint(paths):
                text = json.dumps({"pages": pages, "inputs": paths, "fingerprint": fingerprint})
                write_atomically(self._file, f"{self._checksum(text)}\n{text}")
                # VERIFY_CLAIMS_CACHE may name a folder that has docs of its own.
                for other in self._file.parent.glob("[0-9a-f]" * _NAME_LENGTH):
                    if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                        other.unlink()

    def _checksum(self, text: str) -> str:
        return hashlib.sha256(f"{self._file.name}{text}".encode()).hexdigest()

    def _fingerprint(self, paths: list[str]) -> str | None:
        """Return what any change to the paths alters. None if one may have changed under the worker."""
        stamps: list[object] = []
        for path in paths:
            try:
                found = os.stat(path)  # noqa: PTH116 (pathlib would take three times as long)
                names = os.listdir(path) if stat.S_ISDIR(found.st_mode) else None  # noqa: PTH208
            except OSError as error:
                stamps.append(error.errno)
                continue
            # File times lag the clock by a tick, and some file systems round them to two seconds.
            lag = _SECOND // 50 if found.st_ctime_ns % _SECOND else 2 * _SECOND
            if found.st_ctime_ns + lag >= self._started_ns:
                return None
            if names is None:  # unlike the mtime, the ctime cannot be set back
                stamps.append((found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))
            else:  # saving a page changes the times of its folder, which may be on the import path
                stamps.append(sorted(name for name in names if name != "__pycache__"))
        return digest(stamps, 64)
