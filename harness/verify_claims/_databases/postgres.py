"""Scratch databases, on the test server that --postgres names or on a server of the run's own."""

import contextlib
import functools
import secrets
import threading
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify_claims._databases import local_postgres
from verify_claims._errors import NoVerdict
from verify_claims._memo import Memo

HOW_TO_GET = (
    "Install one with `apt-get install postgresql` or `conda install -c conda-forge postgresql`, "
    "or give --postgres URL."
)
_ROLE = "verify_claims"


@dataclass(frozen=True)
class Database:
    name: str
    host: str
    port: int
    url: str = field(repr=False)
    password: str = field(repr=False)

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True, repr=False)
class _Server:
    url: str
    admin: Any
    """A connection that may create and drop databases."""
    login: dict[str, Any]
    """How the checked code connects."""


class Postgres:
    """No server is started or contacted until a database is asked for."""

    def __init__(self, url: str | None) -> None:
        self._url = url or None
        self._stack, self._memo, self._lock = contextlib.ExitStack(), Memo(), threading.Lock()
        self._databases: dict[Hashable, Database] = {}
        self._emptied: list[Database] = []
        self._is_closed = False

    @property
    def is_available(self) -> bool:
        return bool(self._url or self._programs)

    @functools.cached_property
    def _programs(self) -> Path | None:
        return local_postgres.find_programs()

    def database(self, owner: Hashable) -> Database:
        """Return the owner's database, which is empty at first and lasts until `drop`."""
        from psycopg.conninfo import make_conninfo

        with self._lock, self._reported():
            if self._is_closed:
                raise NoVerdict("the run was stopped")
            if owner not in self._databases and self._emptied:
                self._databases[owner] = self._emptied.pop()
            elif owner not in self._databases:
                server = self._memo.get(_Server, self._start)
                name, login, info = f"verify_claims_{secrets.token_hex(8)}", server.login, server.admin.info
                server.admin.execute(f"CREATE DATABASE {name}{f' OWNER {_ROLE}' * (not self._url)}")
                url = make_conninfo(**login | {"dbname": name})
                self._databases[owner] = Database(name, info.host, info.port, url, login.get("password", ""))
            return self._databases[owner]

    def drop(self, owner: Hashable) -> None:
        with self._lock:
            if (database := self._databases.pop(owner, None)) is None:
                return
            server = self._memo.get(_Server, self._start)
            if self._url:
                with self._reported():
                    server.admin.execute(f"DROP DATABASE {database.name} WITH (FORCE)")
        if not (self._url or self._is_closed):
            self._empty(database, server.url)

    def _empty(self, database: Database, url: str) -> None:
        """Make the database ready for another owner. A new one would cost a copy of some hundred files."""
        import psycopg

        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        with contextlib.suppress(psycopg.Error), psycopg.connect(url, dbname=database.name) as connection:
            connection.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}")
            connection.execute(f"DROP OWNED BY {_ROLE} CASCADE")
            connection.commit()
            self._emptied.append(database)

    def close(self) -> None:
        self._is_closed = True
        for owner in list(self._databases):
            with contextlib.suppress(NoVerdict):
                self.drop(owner)
        with self._lock:
            self._stack.close()

    def _start(self) -> _Server:
        import psycopg  # the import takes time

        if (url := self._url) is None:
            assert self._programs
            url = self._stack.enter_context(local_postgres.running(self._programs))
        try:
            login: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(url)
        except psycopg.Error:  # its message would quote the password
            raise NoVerdict(
                "--postgres takes a URL such as postgresql://USER:PASSWORD@HOST:PORT/DB."
            ) from None
        admin = self._stack.enter_context(psycopg.connect(url, autocommit=True, connect_timeout=10))
        # The sandbox hides the variables and files from which libpq may have taken these.
        login |= {key: getattr(admin.info, key) for key in ("host", "port", "user", "password")}
        if login["host"].startswith(("/", "@")):
            raise NoVerdict("--postgres needs a host and a port, since checks cannot reach a Unix socket.")
        if self._url:
            return _Server(url, admin, login)
        # A superuser can run programs, and so would take the checked code out of its sandbox.
        password = secrets.token_hex(16)
        admin.execute(f"CREATE ROLE {_ROLE} LOGIN PASSWORD '{password}'")
        with psycopg.connect(url, dbname="template1") as template, contextlib.suppress(psycopg.Error):
            template.execute("CREATE EXTENSION vector")  # for a store with an index, if pgvector is there
        return _Server(url, admin, login | {"user": _ROLE, "password": password})

    @contextlib.contextmanager
    def _reported(self) -> Iterator[None]:
        import psycopg

        try:
            yield
        except (psycopg.Error, OSError) as error:
            problem = " ".join(str(error).split())
            raise NoVerdict(f"the scratch database on PostgreSQL could not be managed: {problem}") from None
