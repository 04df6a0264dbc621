"""Points an app's savers, stores and caches that use redis-py at the run's scratch database."""

from __future__ import annotations

import asyncio
import contextlib
import importlib
import inspect
import os
import re
import socket
import sys
import traceback
import weakref
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any

from verify_claims_adapters.frameworks.langgraph import substitutes
from verify_claims_worker import event_log
from verify_claims_worker.own import places
from verify_claims_worker.own.import_hooks import around, when_imported
from verify_claims_worker.own.redis_names import digest
from verify_claims_worker.own.running import Setting

_MODULES = [f"langgraph.checkpoint.redis{module}" for module in ("", ".aio", ".shallow", ".ashallow")]
_MODULES += ["langgraph.store.redis", "langgraph.store.redis.aio"]
_ROLES = {"BaseCheckpointSaver", "BaseStore", "BaseCache"}
_ABOUT_THE_CONNECTION = {"AUTH", "HELLO", "CLIENT", "PING", "ECHO", "INFO", "MODULE", "QUIT", "SELECT"}
_BEYOND_OUR_KEYS = {"FLUSHALL", "FLUSHDB", "SWAPDB", "MOVE", "MIGRATE", "SELECT", "CONFIG", "SHUTDOWN"}
_CANNOT_SERVE = re.compile(r"(?i)unknown command|no permissions(?!.*'client)|index on db != 0")
_ANY_ADDRESS = "redis://database.invalid"


class RedisConnections:
    """An app may connect before it makes its saver. So all are redirected, and other uses are refused."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._redirected: weakref.WeakSet[Any] = weakref.WeakSet()
        self._named: set[str] = set()
        self.is_loading = True
        substitutes.for_each_class(_MODULES, self._patch_saver)
        if "address" in self._server:
            when_imported("redis.connection", lambda module: self._patch_driver(module, self._connect))
            when_imported("redis.asyncio.connection", lambda module: self._patch_driver(module, self._open))
            when_imported(
                "redis.exceptions", lambda module: around(module.ResponseError, "__init__")(self._failed)
            )

    @property
    def _server(self) -> Any:
        return self._setting.storage()["redis"]

    def kind_of(self, saver: Any) -> str | None:
        """Return "redis" if the saver, store or cache can write only to the scratch database."""
        if "address" not in self._server or substitutes.is_replaced(saver):
            return None
        # Any other class may write to other places too, and only the sandbox would stop it.
        is_known = type(saver).__module__ in (*_MODULES, "langgraph.cache.redis")
        is_contained = self._setting.storage()["confined"] or (
            is_known and not self._is_allowed_through(saver)
        )
        return "redis" if is_contained and _uses_redis(saver) else None

    def reasons(self, saver: Any) -> dict[str, str]:
        """Return why the saver or store has no server, and the remedy, if it would use one."""
        has_reasons = "address" not in self._server and _uses_redis(saver)
        return {key: self._server[key] for key in ("why", "remedy")} if has_reasons else {}

    def _patch_driver(self, module: Any, connect: Any) -> None:
        for kind in (module.Connection, module.SSLConnection, module.UnixDomainSocketConnection):
            if "_connect" in vars(kind):
                around(kind, "_connect")(connect)
        for kind in (module.Connection, module.UnixDomainSocketConnection):

            @around(kind, "send_command")
            def _(real: Any, connection: Any, *command: Any, **keywords: Any) -> Any:
                self._check(connection, command)
                return real(connection, *command, **keywords)

            @around(kind, "pack_commands")
            def _(real: Any, connection: Any, commands: Any) -> Any:
                for command in (commands := list(commands)):
                    self._check(connection, command)
                return real(connection, commands)

    def _connect(self, real: Any, connection: Any) -> Any:
        if not self._redirect(connection):
            return real(connection)
        made = socket.create_connection(tuple(self._server["address"]), connection.socket_timeout)
        made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return made

    async def _open(self, real: Any, connection: Any) -> None:
        if self._redirect(connection):
            connection._reader, connection._writer = await asyncio.open_connection(*self._server["address"])
        else:
            await real(connection)

    def _redirect(self, connection: Any) -> bool:
        # One server cannot stand for a cluster or its sentinels, so the sandbox refuses those.
        is_one_of_several = any(
            re.match(r"redis\..*(cluster|sentinel)", frame.f_globals.get("__name__", ""))
            for frame in _stack()
        )
        if is_one_of_several or _address(vars(connection)) in self._server["allowed"]:
            return False
        connection.db, connection.credential_provider = self._server["number"], None
        connection.username, connection.password = self._server["login"]
        self._redirected.add(connection)
        return True

    def _check(self, connection: Any, command: Sequence[Any]) -> None:
        if connection not in self._redirected:
            return
        words = [bytes(connection.encoder.encode(word)) for word in command]
        name = words[0].split()[0].decode().upper()
        if name in _BEYOND_OUR_KEYS and (name, words[1:]) != ("SELECT", [b"%d" % connection.db]):
            _refuse(f"the Redis command {name}")
        if name in _ABOUT_THE_CONNECTION:
            return
        # What the app itself reads would be missing here, and what it writes would not be compared.
        if (self.is_loading or places.current()) and not any(map(_is_of_a_saver, _stack())):
            _refuse(f"a connection to {_address(vars(connection))}")
        if self._server["notes_names"] and (new := set(map(digest, words)) - self._named):
            self._named |= new
            event_log.write("named", digests=sorted(new))

    def _failed(self, real: Any, error: Any, *arguments: Any, **keywords: Any) -> None:
        real(error, *arguments, **keywords)
        # Both sides would fail alike, for a reason that is not theirs.
        if self._redirected and _CANNOT_SERVE.search(str(error)):
            event_log.write("serverless", answer=str(error).partition(", with args")[0])
            os._exit(1)

    def _patch_saver(self, kind: Any) -> None:
        """Patch a class of langgraph-checkpoint-redis, which needs JSON and search indexes."""
        if "why" in self._server:
            substitutes.replace(kind, self._server["why"], self._server["remedy"])
            return
        real_opener = kind.from_conn_string

        def from_conn_string(cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
            arguments, keywords = _without_address(arguments, keywords)
            return real_opener.__func__(cls, *arguments, **keywords)

        kind.from_conn_string = classmethod(from_conn_string)

        @around(kind, "__init__")
        def _(real: Any, saver: Any, *arguments: Any, **keywords: Any) -> None:
            arguments, keywords = _without_address(arguments, keywords)
            real(saver, *arguments, **keywords)
            if self._is_allowed_through(saver):
                saver.setup = saver.asetup = substitutes.Done
                substitutes.report_allowed(saver)
            else:
                _create_indexes(saver)

    def _is_allowed_through(self, saver: Any) -> bool:
        pools = (getattr(client, "connection_pool", client) for client in _clients(saver))
        # A cluster has no single address.
        addresses = (hasattr(one, "connection_kwargs") and _address(one.connection_kwargs) for one in pools)
        allowed = self._server["allowed"]
        return bool(allowed) and any(not address or address in allowed for address in addresses)


def _create_indexes(saver: Any) -> None:
    """A deployment has its indexes, whether or not the app itself calls `setup`."""
    indexes = importlib.import_module("redisvl.index")
    # If this fails, so does the app's own use of the saver, and that failure is compared.
    with contextlib.suppress(Exception), sys.modules["redis"].Redis.from_url(_ANY_ADDRESS) as client:
        for value in vars(saver).values():
            if isinstance(value, (indexes.SearchIndex, indexes.AsyncSearchIndex)):
                indexes.SearchIndex(value.schema, redis_client=client).create(overwrite=False)


def _without_address(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, Any]:
    """Replace a saver's URL, which may be a dummy value, name sentinels, or be under --allow."""
    if arguments and isinstance(arguments[0], str):
        arguments = (_ANY_ADDRESS, *arguments[1:])
    return arguments, keywords | {
        key: _ANY_ADDRESS for key in ("redis_url", "conn_string") if keywords.get(key)
    }


def _address(options: dict[str, Any]) -> str:
    host = options.get("host") or options.get("_host") or "localhost"
    return str(options.get("path") or f"{host}:{options.get('port') or 6379}")


def _clients(saver: Any) -> list[Any]:
    values = getattr(saver, "__dict__", {}).values()
    return [one for one in values if any(kind.__module__.startswith("redis.") for kind in type(one).__mro__)]


def _uses_redis(saver: Any) -> bool:
    """A class may hold a client, make one when it needs one, or use that of its module."""
    return bool(_clients(saver)) or any(map(_mentions_redis, type(saver).__mro__))


def _mentions_redis(kind: type) -> bool:
    # To find a class's source, Python parses its whole module.
    if kind.__module__.partition(".")[0] not in ("langgraph", *sys.stdlib_module_names):
        with contextlib.suppress(OSError, TypeError):
            return "redis" in inspect.getsource(kind).lower()
    return False


def _stack() -> Iterator[FrameType]:
    return (frame for frame, _ in traceback.walk_stack(sys._getframe()))


def _is_of_a_saver(frame: FrameType) -> bool:
    if (first := frame.f_code.co_varnames[:1]) not in (("self",), ("cls",)):
        return frame.f_code is _create_indexes.__code__
    owner = frame.f_locals.get(first[0])
    return any(
        kind.__name__ in _ROLES for kind in (owner if isinstance(owner, type) else type(owner)).__mro__
    )


def _refuse(attempt: str) -> None:
    event_log.write("refused", attempt=attempt, client="redis")
    raise sys.modules["redis"].RedisError(f"checks run in a sandbox, so {attempt} was refused")
