"""The sink, which receives a workflow's side effects and records them independently of any graph."""

import contextlib
import json
import sqlite3
from pathlib import Path
from typing import Any

FILE = "sink.db"
LOG = "sink.jsonl"
"""The sink's file for Node targets, with one line for each attempt."""


def commit(folder: Path, action: str, value: Any, *, keyed: bool) -> tuple[str, bool]:
    """Return the receipt and whether it is new. An idempotent (`keyed`) sink reuses an id's receipt."""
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
    """Return the number of attempts, and each receipt's id and JSON value."""
    (attempts, receipts), (logged, more) = _read_database(folder), _read_log(folder)
    return attempts + logged, receipts + more


def _read_log(folder: Path) -> tuple[int, list[tuple[str, str]]]:
    lines = (folder / LOG).read_bytes().splitlines() if (folder / LOG).exists() else []
    receipts: list[tuple[str, str]] = []
    for entry in map(json.loads, lines):
        if not entry["keyed"] or all(entry["id"] != action for action, _ in receipts):
            receipts.append((entry["id"], json.dumps(entry["value"])))
    return len(lines), receipts


def _read_database(folder: Path) -> tuple[int, list[tuple[str, str]]]:
    if not (folder / FILE).exists():
        return 0, []
    with contextlib.closing(sqlite3.connect(folder / FILE, timeout=60)) as sink:
        if not sink.execute("SELECT 1 FROM sqlite_master").fetchone():  # killed during the first commit
            return 0, []
        (attempts,) = sink.execute("SELECT count(*) FROM attempts").fetchone()
        return attempts, sink.execute("SELECT id, value FROM receipts ORDER BY rowid").fetchall()
