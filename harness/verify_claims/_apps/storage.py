"""The scratch storage that a process gets for the app's own checkpointer and store."""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from verify_claims._apps.environment import Variables
from verify_claims._apps.settings import read_settings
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
_USES_REDIS = re.compile(rb"langgraph\.(checkpoint|store)(\.| import )redis")
_NO_SERVER = "no PostgreSQL server was found"


@dataclass(frozen=True)
class Lease:
    """One process's storage."""

    message: Message
    env: dict[str, str]
    database: Database | None
    handover: Handover | None

    def given_to(self, job: Job) -> Job:
        server = [self.database.address] if self.database else []
        payload = job.payload | {"storage": self.message}
        return replace(job, payload=payload, env=self.env | dict(job.env), allow=(*job.allow, *server))

    def taken_from(self, reply: Reply) -> Reply:
        """Keep what the process saved for the next one, and return the reply without it."""
        if reply.events("serverless"):
            raise Inconclusive(f"the app connects to PostgreSQL, and {_NO_SERVER}. {HOW_TO_GET}")
        if self.handover:
            self.handover.saved = {event["name"]: event["data"] for event in reply.events("saved")}
        log = [event for event in reply.log if event["event"] != "saved"]
        if self.database is None:
            return replace(reply, log=log)
        hidden = {"POSTGRES_PASSWORD": self.database.password, "SCRATCH_DATABASE": self.database.name}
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
        self._postgres, self._allow = host.postgres, list(allow)
        self._needs_postgres = "langgraph-checkpoint-postgres" in packages and bool(
            host.options.postgres or _USES_POSTGRES.search(text)
        )
        self._serde = table(settings.data, "checkpointer", "serde") if settings else {}
        self._is_confined = not (allow or host.sandbox.problem)
        # The saver's address is never used, so the user need not give one.
        names = _REQUIRED_ADDRESS.findall(text) if self._needs_postgres or _USES_REDIS.search(text) else []
        self._env = {
            name.decode(): f"{'redis' if b'REDIS' in name else 'postgresql'}://database.invalid"
            for name in names
        }

    @contextlib.contextmanager
    def lease(self, process: ProcessSetup) -> Iterator[Lease]:
        """Processes that share a folder or a handover share a database, which their caller drops."""
        handover, shared = process.handover, process.folder or process.handover
        owner = shared or object()
        has_server = self._needs_postgres and self._postgres.is_available
        database = self._postgres.database(owner) if has_server else None
        message = {
            "confined": self._is_confined,
            "serde": self._serde,
            "postgres": {"needed": self._needs_postgres, "allowed": self._allow} | self._server(database),
            "saves": bool(handover and handover.saved is None),
            "saved": (handover and handover.saved) or {},
        }
        try:
            yield Lease(message, self._env, database, handover)
        finally:
            if not shared:
                self._postgres.drop(owner)

    def _server(self, database: Database | None) -> Message:
        if database:
            return {"url": database.url, "address": [database.host, database.port]}
        if self._needs_postgres:
            return {"why": _NO_SERVER, "remedy": HOW_TO_GET}
        return {"why": "the app's own source does not import it", "remedy": "Give --postgres URL."}
