"""The scratch storage that a process gets for the app's own checkpointer and store."""

import contextlib
import re
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from verify_claims._apps.environment import Variables
from verify_claims._apps.settings import read_settings
from verify_claims._databases import redis
from verify_claims._databases.postgres import HOW_TO_GET, Database
from verify_claims._engine.subject import Handover, Host, ProcessSetup
from verify_claims._errors import Inconclusive
from verify_claims._files.toml import table
from verify_claims._running.job import Job, Reply
from verify_claims_worker.protocol import Message

_USES_POSTGRES = re.compile(rb"langgraph\.(checkpoint|store)(\.| import )postgres")
_REQUIRED_ADDRESS = re.compile(
    rb"""environ\[["'](\w*(?:DB|DATABASE|POSTGRES|PG|REDIS)\w*(?:URL|URI|DSN|CONN)\w*)["']\]"""
)
_SEARCHES_REDIS = re.compile(rb"langgraph\.(checkpoint|store)(\.| import )redis")
"""These savers and stores need the modules for JSON and search."""
_NAMES_REDIS_SAVER = re.compile(rb"(?i:redis)\w*(Saver|Store|Checkpoint)|langgraph\.cache\.redis")
_IMPORTS_REDIS = re.compile(rb"(?m)^\s*(from|import) redis\b")
_DEFINES_SAVER = re.compile(rb"class \w+\([^)]*(Saver|BaseStore)\b")
_NOT_IMPORTED = "the app's own source does not import it"
_NO_SERVER = "no PostgreSQL server was found"


@dataclass(frozen=True)
class Lease:
    """One process's storage."""

    message: Message
    env: dict[str, str]
    database: Database | None
    keyspace: redis.Database | None
    handover: Handover | None

    def given_to(self, job: Job) -> Job:
        servers = [one.address for one in (self.database, self.keyspace) if one]
        payload = job.payload | {"storage": self.message}
        return replace(job, payload=payload, env=self.env | dict(job.env), allow=(*job.allow, *servers))

    def taken_from(self, reply: Reply) -> Reply:
        """Keep what the process saved for the next one, and return the reply without it."""
        if self.keyspace and self.keyspace.named is not None:
            self.keyspace.named.update(*(event["digests"] for event in reply.events("named")))
        for event in reply.events("serverless"):
            if "answer" in event:
                problem = f'the Redis server cannot run what the app sends, and answers "{event["answer"]}"'
                raise Inconclusive(f"{problem}. {redis.HOW_TO_GET_MODULES}")
            raise Inconclusive(f"the app connects to PostgreSQL, and {_NO_SERVER}. {HOW_TO_GET}")
        if self.handover:
            self.handover.saved = {event["name"]: event["data"] for event in reply.events("saved")}
        log = [event for event in reply.log if event["event"] not in ("saved", "named")]
        if not (self.database or self.keyspace):
            return replace(reply, log=log)
        hidden = {"REDIS_PASSWORD": self.keyspace.password} if self.keyspace else {}
        if self.database:
            hidden |= {"POSTGRES_PASSWORD": self.database.password, "SCRATCH_DATABASE": self.database.name}
        blanked = Variables({name: text for name, text in hidden.items() if text}).blanked
        log = [
            event if event["event"] == "storage" else blanked(event) | {"event": event["event"]}
            for event in log
        ]
        return replace(reply, log=log, output=blanked(reply.output))


class AppStorage:
    def __init__(
        self,
        host: Host,
        root: Path,
        sources: Iterable[Path],
        packages: Collection[str],
        allow: Collection[str],
    ) -> None:
        text, settings = b"\n".join(file.read_bytes() for file in sources), read_settings(root)
        self._servers, self._allow = host.servers, list(allow)
        self._needs_postgres = "langgraph-checkpoint-postgres" in packages and bool(
            host.options.postgres or _USES_POSTGRES.search(text)
        )
        is_plain = _NAMES_REDIS_SAVER.search(text) or (
            _IMPORTS_REDIS.search(text) and _DEFINES_SAVER.search(text)
        )
        self._searches_redis = "langgraph-checkpoint-redis" in packages and bool(
            _SEARCHES_REDIS.search(text) or (host.options.redis and not is_plain)
        )
        self._needs_redis = "redis" in packages and bool(
            self._searches_redis or is_plain or host.options.redis
        )
        self._serde = table(settings.data, "checkpointer", "serde") if settings else {}
        self._is_confined = not (allow or host.sandbox.problem)
        # The saver's address is never used, so the user need not give one.
        names = _REQUIRED_ADDRESS.findall(text) if self._needs_postgres or self._needs_redis else []
        self._env = {
            name.decode(): f"{'redis' if b'REDIS' in name else 'postgresql'}://database.invalid"
            for name in names
        }

    @contextlib.contextmanager
    def lease(self, process: ProcessSetup) -> Iterator[Lease]:
        """Processes that share a folder or a handover share a database, which their caller drops."""
        handover, shared = process.handover, process.folder or process.handover
        owner = shared or object()
        postgres = self._servers.postgres
        try:
            database = postgres.database(owner) if self._needs_postgres and postgres.is_available else None
            keyspace, about_redis = self._redis(owner)
            message = {
                "confined": self._is_confined,
                "serde": self._serde,
                "postgres": {"needed": self._needs_postgres, "allowed": self._allow} | self._server(database),
                "redis": about_redis,
                "saves": bool(handover and handover.saved is None),
                "saved": (handover and handover.saved) or {},
            }
            yield Lease(message, self._env, database, keyspace, handover)
        finally:
            if not shared:
                self._servers.drop(owner)

    def _redis(self, owner: Hashable) -> tuple[redis.Database | None, Message]:
        """Return the database, and what the job is told. `why` is for the savers that cannot run on it."""
        server, told = self._servers.redis, {"why": _NOT_IMPORTED, "remedy": "Give --redis URL."}
        if not self._needs_redis:
            return None, told
        if problem := server.problem(searches=self._searches_redis):
            return None, {"why": problem[0], "remedy": problem[1]}
        database = server.database(owner, searches=self._searches_redis)
        return database, ({} if self._searches_redis else told) | {
            "address": [database.host, database.port],
            "number": database.number,
            "login": [database.username, database.password],
            "notes_names": database.named is not None,
            "allowed": self._allow,
        }

    def _server(self, database: Database | None) -> Message:
        if database:
            return {"url": database.url, "address": [database.host, database.port]}
        if self._needs_postgres:
            return {"why": _NO_SERVER, "remedy": HOW_TO_GET}
        return {"why": _NOT_IMPORTED, "remedy": "Give --postgres URL."}
