"""The destination of a workflow's effects. It keeps its own record, apart from any graph."""

import contextlib
import json
import sqlite3
from pathlib import Path
from typing import Any

FILE = "sink.db"


def commit(folder: Path, action: str, value: Any, *, keyed: bool) -> tuple[str, bool]:
    """The receipt, and whether it is a new one. A keyed sink answers a repeated id with its first receipt."""
    with contextlib.closing(sqlite3.connect(folder / FILE, timeout=60, isolation_level=None)) as sink:
        sink.execute("BEGIN IMMEDIATE")
        sink.execute("CREATE TABLE IF NOT EXISTS attempts (id TEXT)")
        sink.execute("CREATE TABLE IF NOT EXISTS receipts (id TEXT, value TEXT)")
        sink.execute("INSERT INTO attempts VALUES (?)", [action])
        (count,) = sink.execute("SELECT count(*) FROM receipts WHERE id = ?", [action]).fetchone()
        if new := not (keyed and count):
            sink.execute("INSERT INTO receipts VALUES (?, ?)", [action, json.dumps(value)])
        sink.execute("COMMIT")
    return f"{action}#{count + new}", new


def read(folder: Path) -> tuple[int, list[tuple[str, str]]]:
    """The number of attempts, and each receipt's id and value, as JSON."""
    if not (folder / FILE).exists():
        return 0, []
    with contextlib.closing(sqlite3.connect(folder / FILE, timeout=60)) as sink:
        if not sink.execute("SELECT 1 FROM sqlite_master").fetchone():  # killed within the first commit
            return 0, []
        (attempts,) = sink.execute("SELECT count(*) FROM attempts").fetchone()
        return attempts, sink.execute("SELECT id, value FROM receipts ORDER BY rowid").fetchall()
