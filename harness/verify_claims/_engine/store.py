"""The files that the steps share: the framework's store, which can be damaged, and the sink."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._results import Receipt
from verify_claims._scenarios.faults import Damage
from verify_claims_worker import sink

STORE = "store"


def damage(folder: Path, how: Damage) -> int:
    """Cut each file of the store by half, or empty it. Return the number of files."""
    # A job ends without closing its connections. An application would close them, and leave one file.
    for log in list((folder / STORE).rglob("*-wal")):
        with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(str(log)[:-4])) as store:
            store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    files = [path for path in (folder / STORE).rglob("*") if path.is_file() and not path.is_symlink()]
    for path in files:
        os.truncate(path, path.stat().st_size // 2 if how == "truncate" else 0)
    return len(files)


def read_sink(folder: Path, secrets: Iterable[str]) -> tuple[int, list[Receipt]]:
    """Return the sink's own count of attempts, and its receipts."""
    try:
        attempts, rows = sink.read(folder)
    except sqlite3.Error as error:
        raise NoVerdict(f"the sink could not be read: {error}") from error
    for secret in secrets:
        escaped = json.dumps(secret)[1:-1]
        rows = [(effect.replace(secret, "***"), value.replace(escaped, "***")) for effect, value in rows]
    return attempts, [Receipt(id=effect, value=json.loads(value)) for effect, value in rows]
