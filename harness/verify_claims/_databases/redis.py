"""Scratch databases, on the test server that --redis names or on a server of the run's own."""

import contextlib
import functools
import secrets
import threading
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify_claims._databases import local_redis
from verify_claims._errors import NoVerdict
from verify_claims._memo import Memo
from verify_claims_worker.own.redis_names import digest

HOW_TO_GET = (
    "Install one with `apt-get install redis-server` or `conda install -c conda-forge redis-server`, "
    "or give --redis URL."
)
HOW_TO_GET_MODULES = (
    "Install Redis 8 from redis.io, which has the modules, or start it with "
    "`docker run -p 127.0.0.1:6379:6379 redis:8` and give --redis redis://localhost:6379."
)
_USER = "verify_claims"
_CLAIM = b"verify_claims:in-use"
"""The key that keeps other runs out of a database that is still empty."""
_PROBES = {"RedisJSON": ("JSON.TYPE", _CLAIM), "RediSearch": ("FT._LIST",)}
_USUAL_DATABASES = 16
_TURN_SECONDS = 900


@dataclass(frozen=True)
class Database:
    host: str
    port: int
    number: int
    username: str | None
    password: str | None = field(repr=False)
    named: set[str] | None = field(repr=False)
    """On a test server, the digests of what the app sent. Keys and indexes that it never named are kept."""

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True, repr=False)
class _Server:
    admin: dict[str, Any]
    login: tuple[str | None, str | None]
    """The name and password with which the checked code connects."""
    numbers: list[int]
    """The databases to try. Database 0 is the last, since search indexes work only there."""
    lacking: list[str]
    is_zero_empty: bool


class Redis:
    """No server is started or contacted until it is asked about."""

    def __init__(self, url: str | None) -> None:
        self._url = url or None
        self._stack, self._memo, self._turn = contextlib.ExitStack(), Memo(), threading.Condition()
        self._databases: dict[Hashable, Database] = {}
        self._is_closed = False

    @functools.cached_property
    def _program(self) -> Path | None:
        return local_redis.find_program()

    def problem(self, *, searches: bool) -> tuple[str, str] | None:
        """Return why no database can be had, and the remedy. `searches` asks for JSON and search indexes."""
        if not (self._url or self._program):
            return "no Redis server was found", HOW_TO_GET_MODULES if searches else HOW_TO_GET
        if not searches:
            return None
        with self._turn, self._reported():
            server = self._server
        if server.lacking:
            return f"the Redis server lacks {' and '.join(server.lacking)}", HOW_TO_GET_MODULES
        if not server.is_zero_empty:
            why = "search indexes work only in database 0, and --redis does not name an empty database 0"
            return why, "Give --redis a server that holds nothing."
        return None

    def database(self, owner: Hashable, *, searches: bool = False) -> Database:
        """Return the owner's database, once one is free. It is empty at first and lasts until `drop`."""
        with self._turn, self._reported():
            while owner not in self._databases:
                server = self._server
                numbers = [0] if searches else server.numbers
                taken = {one.number for one in self._databases.values()}
                claimed = next((one for one in numbers if one not in taken and self._claim(one)), None)
                if claimed is not None:
                    place = server.admin["host"], server.admin["port"], claimed
                    self._databases[owner] = Database(*place, *server.login, set() if self._url else None)
                elif taken.isdisjoint(numbers) or not self._turn.wait(_TURN_SECONDS):
                    raise NoVerdict(
                        "checks need an empty database on the Redis server, and found none. "
                        "Empty one, or leave the database's number out of --redis."
                    )
            return self._databases[owner]

    def drop(self, owner: Hashable) -> None:
        with self._turn:
            if (database := self._databases.pop(owner, None)) is None:
                return
            self._turn.notify_all()
            if self._url or not self._is_closed:
                with self._reported():
                    self._empty(database)

    def close(self) -> None:
        self._is_closed = True
        for owner in list(self._databases):
            with contextlib.suppress(NoVerdict):
                self.drop(owner)
        with self._turn:
            self._stack.close()

    def _claim(self, number: int) -> bool:
        import redis

        server = self._server
        # A server may have fewer databases than is usual.
        with contextlib.suppress(redis.ResponseError), _connect(server.admin, number) as client:
            return _is_empty(client, number, server.lacking) and bool(client.set(_CLAIM, "", nx=True))
        return False

    def _empty(self, database: Database) -> None:
        """FLUSHDB would take what others wrote meanwhile, and the search indexes of database 0 with it."""
        server = self._memo.get(_Server, self._start)

        def ours(names: Iterable[bytes]) -> list[bytes]:
            return [name for name in names if database.named is None or digest(name) in database.named]

        with _connect(server.admin, database.number) as client:
            for index in ours(_indexes(client, database.number, server.lacking)):
                client.execute_command("FT.DROPINDEX", index)
            client.delete(_CLAIM, *ours(client.scan_iter(count=1000)))

    @property
    def _server(self) -> _Server:
        if self._is_closed:
            raise NoVerdict("the run was stopped")
        return self._memo.get(_Server, self._start)

    def _start(self) -> _Server:
        import redis  # the import takes time

        if (url := self._url) is None:
            assert self._program
            url = self._stack.enter_context(local_redis.running(self._program))
        given = _parsed(url)
        admin = {"host": "localhost", "port": 6379, "username": None, "password": None}
        admin |= {key: given[key] for key in admin if key in given}
        count = _USUAL_DATABASES if self._url else local_redis.DATABASES
        numbers = [given["db"]] if "db" in given else list(reversed(range(count)))
        with _connect(admin, 0) as client:
            client.ping()
            lacking = list(_PROBES)
            for module, probe in _PROBES.items():
                with contextlib.suppress(redis.ResponseError):
                    client.execute_command(*probe)
                    lacking.remove(module)
            login: Any = (admin["username"], admin["password"])
            if not self._url:
                # An administrator can write files and connect out, and so would leave the sandbox.
                login = (_USER, secrets.token_hex(16))
                rules = ["on", f">{login[1]}", "~*", "&*", "+@all", "-@admin", "-migrate", "+module|list"]
                rules += ["+ft._list"] * ("RediSearch" not in lacking)
                client.execute_command("ACL", "SETUSER", _USER, *rules)
            return _Server(admin, login, numbers, lacking, 0 in numbers and _is_empty(client, 0, lacking))

    @contextlib.contextmanager
    def _reported(self) -> Iterator[None]:
        import redis

        try:
            yield
        except (redis.RedisError, OSError) as error:
            raise NoVerdict(f"the scratch database on Redis could not be managed: {error}") from None


def _parsed(url: str) -> dict[str, Any]:
    import redis

    with contextlib.suppress(ValueError):  # its message may quote the password
        if url.startswith("redis://"):
            return dict(redis.connection.parse_url(url))  # type: ignore[no-untyped-call]
    raise NoVerdict("--redis takes a URL such as redis://USER:PASSWORD@HOST:PORT, without TLS.")


def _connect(admin: dict[str, Any], number: int) -> Any:
    import redis

    return redis.Redis(**admin, db=number, protocol=2, socket_timeout=30)


def _indexes(client: Any, number: int, lacking: list[str]) -> list[bytes]:
    return [] if number or "RediSearch" in lacking else list(client.execute_command("FT._LIST"))


def _is_empty(client: Any, number: int, lacking: list[str]) -> bool:
    return not (client.dbsize() or _indexes(client, number, lacking))
