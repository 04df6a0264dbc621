"""Points an app's SQLite savers and stores at scratch files."""

from __future__ import annotations

import functools
import importlib
import inspect
import os
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from langgraph.store.base import BaseStore

from verify_claims_adapters.frameworks.langgraph import handover, substitutes
from verify_claims_worker.own.import_hooks import around
from verify_claims_worker.own.running import Setting

_MODULES = [
    "langgraph.checkpoint.sqlite",
    "langgraph.checkpoint.sqlite.aio",
    "langgraph.store.sqlite.base",
    "langgraph.store.sqlite.aio",
]
_IN_MEMORY = ("", ":memory:")


class SqliteFiles:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._paths: dict[tuple[str, str], str] = {}
        self._kinds: list[tuple[Any, str]] = []
        substitutes.for_each_class(_MODULES, self._patch)

    def kind_of(self, saver: Any) -> str | None:
        """Return "sqlite", "memory" for a database that ends with its process, or None for other savers."""
        return next((kind for one, kind in self._kinds if one is saver), None)

    def path(self, role: str, given: str = "") -> str:
        """Return the scratch file for the app's file. Files are numbered, since a name may be random."""
        if given in self._paths.values():
            return given
        if (role, given) not in self._paths:
            number = sum(role == known for known, _ in self._paths)
            path = self._folder / f"{role}{number or ''}.db"
            handover.carry_database(self._setting, path)
            # With a file open, a warm process shares no import, and so each run gets files of its own.
            os.open(self._folder, os.O_RDONLY)
            self._paths[role, given] = str(path)
        return self._paths[role, given]

    @functools.cached_property
    def _folder(self) -> Path:
        return (self._setting.store or Path(tempfile.mkdtemp())).resolve()

    def _patch(self, kind: Any) -> None:
        role, real_opener = "store" if issubclass(kind, BaseStore) else "checkpoints", kind.from_conn_string

        def redirected(given: Any) -> str:
            stays = given in _IN_MEMORY and self._setting.store is None
            return str(given) if stays else self.path(role, os.path.realpath(given))

        def from_conn_string(cls: Any, /, conn_string: Any, **keywords: Any) -> Any:
            return real_opener.__func__(cls, redirected(conn_string), **keywords)

        kind.from_conn_string = classmethod(from_conn_string)

        @around(kind, "__init__")
        def _(real: Any, saver: Any, conn: Any, *arguments: Any, **keywords: Any) -> None:
            # `from_conn_string` gives a context manager, which apps pass on by mistake. Let that fail.
            if (given := _file_of(conn)) is not None and (path := redirected(given)) != given:
                conn = _reopened(conn, path)
            real(saver, conn, *arguments, **keywords)
            self._kinds.append((saver, "memory" if given in _IN_MEMORY else "sqlite"))


def _file_of(connection: Any) -> str | None:
    if isinstance(connection, sqlite3.Connection):
        cursor = connection.cursor()
        cursor.row_factory = None
        return str(cursor.execute("PRAGMA database_list").fetchall()[0][2])
    if connector := getattr(connection, "_connector", None):  # aiosqlite
        return os.fsdecode(inspect.getclosurevars(connector).nonlocals["database"])
    return None


def _reopened(connection: Any, path: str) -> Any:
    """Return a connection to `path` that has the settings of the app's."""
    if isinstance(connection, sqlite3.Connection):
        with ThreadPoolExecutor(1) as pool:
            is_bound = pool.submit(connection.cursor).exception() is not None
        level: Any = connection.isolation_level
        made = sqlite3.connect(path, isolation_level=level, check_same_thread=is_bound)
        made.row_factory = connection.row_factory
        return made
    # The app may start this connection later, and closes it, so it must stay the same object.
    options = inspect.getclosurevars(connection._connector).nonlocals["kwargs"] | {"check_same_thread": False}
    connection._connector = importlib.import_module("aiosqlite").connect(path, **options)._connector
    if connection._connection is not None:
        connection._connection = connection._connector()
    return connection
