"""Points an app's Postgres savers and stores at the run's scratch database."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
import traceback
import weakref
from typing import Any

from verify_claims_adapters.frameworks.langgraph import substitutes
from verify_claims_worker import event_log
from verify_claims_worker.own import places
from verify_claims_worker.own.import_hooks import around, when_imported
from verify_claims_worker.own.running import Setting

_MODULES = [f"langgraph.checkpoint.postgres{module}" for module in ("", ".aio", ".shallow")]
_MODULES += ["langgraph.store.postgres.base", "langgraph.store.postgres.aio"]
_CLIENT_OPTIONS = ("autocommit", "prepare_threshold", "context", "row_factory", "cursor_factory")


class PostgresConnections:
    """An app connects before it makes its saver. So all are redirected, and other uses are refused."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._addresses: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()
        """Where the app meant each redirected connection to go."""
        self._savers: list[Any] = []
        self._used_early: list[Any] = []
        substitutes.for_each_class(_MODULES, self._patch_saver)
        if self._server.get("needed"):
            when_imported("psycopg", self._patch_driver)

    @property
    def _server(self) -> Any:
        return self._setting.storage()["postgres"]

    def kind_of(self, saver: Any) -> str | None:
        return "postgres" if any(saver is one for one in self._savers) else None

    def report_other_connections(self) -> None:
        """Report each connection that the app used while it was loading, and then gave to no saver."""
        ours = [saver.conn for saver in self._savers]
        while self._used_early:
            connection, pool = self._used_early.pop()
            if connection not in ours and pool not in ours:
                self._report(connection)

    def _patch_driver(self, psycopg: Any) -> None:
        for kind in (psycopg.Connection, psycopg.AsyncConnection):
            around(kind, "cursor")(self._cursor)
        self._connect = real = psycopg.Connection.connect.__func__
        real_async = psycopg.AsyncConnection.connect.__func__

        def connect(cls: Any, /, conninfo: str = "", **options: Any) -> Any:
            if (address := self._redirected(conninfo, options)) is None:
                return real(cls, conninfo, **options)
            self._addresses[made := real(cls, self._server["url"], **_client_options(options))] = address
            return made

        async def connect_async(cls: Any, /, conninfo: str = "", **options: Any) -> Any:
            if (address := self._redirected(conninfo, options)) is None:
                return await real_async(cls, conninfo, **options)
            made = await real_async(cls, self._server["url"], **_client_options(options))
            self._addresses[made] = address
            return made

        psycopg.Connection.connect = classmethod(connect)
        psycopg.AsyncConnection.connect = classmethod(connect_async)
        psycopg.connect = psycopg.Connection.connect

    def _redirected(self, conninfo: Any, options: Any) -> str | None:
        """Return the address that the app gave, or None if the connection may go there."""
        address = _address(conninfo, options)
        if address in self._server["allowed"] and conninfo != self._server.get("url"):
            return None
        if "url" not in self._server:  # an exception would only make a pool try again
            event_log.write("serverless")
            os._exit(1)
        # libpq raises no audit event. With one, a warm process knows that it cannot share this import.
        sys.audit("socket.connect", None, tuple(self._server["address"]))
        return address

    def _cursor(self, real: Any, connection: Any, *arguments: Any, **keywords: Any) -> Any:
        if connection in self._addresses and not _is_called_by(*_MODULES, "psycopg_pool"):
            if places.current() is not None:
                attempt = self._report(connection)
                raise sys.modules["psycopg"].OperationalError(
                    f"checks run in a sandbox, so {attempt} was refused"
                )
            self._used_early.append((connection, getattr(connection, "_pool", None)))
        return real(connection, *arguments, **keywords)

    def _report(self, connection: Any) -> str:
        attempt = f"a connection to {self._addresses[connection]}"
        event_log.write("refused", attempt=attempt, client="psycopg")
        return attempt

    def _patch_saver(self, kind: Any) -> None:
        if "url" not in self._server:
            substitutes.replace(kind, self._server["why"], self._server["remedy"])
            return
        real_opener = kind.from_conn_string

        def from_conn_string(cls: Any, /, conn_string: Any, **keywords: Any) -> Any:
            return real_opener.__func__(cls, self._server["url"], **keywords)

        kind.from_conn_string = classmethod(from_conn_string)

        @around(kind, "__init__")
        def _(real: Any, saver: Any, conn: Any, *arguments: Any, **keywords: Any) -> None:
            real(saver, conn, *arguments, **keywords)
            if self._is_allowed_through(conn):
                saver.setup = substitutes.Done
                substitutes.report_allowed(saver)
                return
            self._savers.append(saver)
            self._create_tables(kind, keywords.get("index"))

    def _is_allowed_through(self, conn: Any) -> bool:
        if hasattr(conn, "pgconn"):
            return conn not in self._addresses
        conninfo = getattr(conn, "conninfo", "")
        if callable(conninfo) or callable(options := getattr(conn, "kwargs", None) or {}):
            return bool(self._server["allowed"])  # a pool that chooses the address for each connection
        return conninfo != self._server["url"] and _address(conninfo, options) in self._server["allowed"]

    def _create_tables(self, kind: Any, index: Any) -> None:
        """A deployment has its tables, whether or not the app itself calls `setup`."""
        psycopg = importlib.import_module("psycopg")
        package = importlib.import_module(".".join(kind.__module__.split(".")[:3]))
        plain = getattr(package, kind.__name__.removeprefix("Async"))
        options = {"autocommit": True, "row_factory": psycopg.rows.dict_row}
        sys.audit("socket.connect", None, tuple(self._server["address"]))
        # If this fails, so does the app's own use of the saver, and that failure is compared.
        with (
            self._connect(psycopg.Connection, self._server["url"], **options) as connection,
            contextlib.suppress(Exception),
        ):
            saver = object.__new__(plain)
            plain.__init__.__wrapped__(saver, connection, **({"index": index} if index else {}))
            saver.setup()


def _client_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in _CLIENT_OPTIONS}


def _address(conninfo: Any, options: dict[str, Any]) -> str:
    with contextlib.suppress(Exception):  # the text may be a dummy value
        options = sys.modules["psycopg"].conninfo.conninfo_to_dict(conninfo) | options
    return f"{options.get('host') or 'localhost'}:{options.get('port') or 5432}"


def _is_called_by(*packages: str) -> bool:
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    return any(module.startswith(packages) for module in modules)
