"""A request to a worker, and what came back."""

import contextlib
import json
import signal
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._sandbox.permit import Permit
from verify_claims_worker import protocol
from verify_claims_worker.protocol import Message

FIRST_SEED, SECOND_SEED = 1, 2


@dataclass(frozen=True)
class Job:
    operation: str
    payload: Message
    seed: int = FIRST_SEED
    """PYTHONHASHSEED."""
    work: Path | None = None
    """A working folder that several jobs share. Without one, the job gets its own."""
    env: Mapping[str, str] = field(default_factory=dict)
    allow: tuple[str, ...] = ()
    """Each `HOST:PORT` that the job may reach."""
    secret_files: str | None = None
    """A pattern for the names of the user's files that the job may not read."""
    secrets: tuple[str, ...] = ()
    """Text that is blanked out of all that the job reports."""
    fresh: bool = False
    """It gets an interpreter of its own, whatever the isolation."""


@dataclass(frozen=True)
class Reply:
    journal: list[Message]
    output: str
    exit_status: int

    def events(self, name: str) -> list[Message]:
        return [entry for entry in self.journal if entry["event"] == name]

    @property
    def refused(self) -> list[str]:
        return [entry["attempt"] for entry in self.events("refused")]

    def answer(self) -> Message:
        """Raises NoVerdict if the job did not come to one."""
        if faults := self.events("fault"):
            raise (Unsupported if faults[0].get("unsupported") else NoVerdict)(faults[0]["message"])
        if answers := self.events("answer"):
            answer: Message = answers[0]["answer"]
            return answer
        last_words = self.output.strip().rpartition("\n")[2][-200:]
        ending = f"the check's process {_ending(self.exit_status)} before it answered"
        raise NoVerdict(f"{ending}: {last_words}" if last_words else ending)


def _ending(status: int) -> str:
    with contextlib.suppress(ValueError):
        return f"was killed by {signal.Signals(-status).name}"
    return f"exited with status {status}"


def write_request(folder: Path, job: Job, **more: object) -> None:
    work = job.work or folder / "work"
    work.mkdir(parents=True, exist_ok=True)
    request = {
        "protocol": protocol.VERSION,
        "operation": job.operation,
        "payload": job.payload,
        "work": str(work),
        "env": dict(job.env),
        "allow": job.allow,
        "scatter": job.seed != FIRST_SEED,
        **more,
    }
    (folder / protocol.REQUEST).write_text(json.dumps(request), encoding="ascii")


def permit_for(folder: Path, job: Job) -> Permit:
    """Return what the job in `folder` may do. Each refusal goes into the job's event log, in its turn."""

    def report(attempt: str) -> None:
        with contextlib.suppress(OSError), (folder / protocol.JOURNAL).open("ab", buffering=0) as log:
            log.write(json.dumps({"event": "refused", "attempt": attempt}).encode() + b"\n")

    return Permit([folder, *filter(None, [job.work])], report, job.allow, job.secret_files)


def read_reply(folder: Path, job: Job, exit_status: int) -> Reply:
    def text(name: str) -> str:
        try:
            content = (folder / name).read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return ""
        for secret in job.secrets:
            content = content.replace(json.dumps(secret)[1:-1], "***").replace(secret, "***")
        return content

    # What follows the last line end is an entry that a kill cut short.
    *lines, _ = text(protocol.JOURNAL).split("\n")
    return Reply(list(_entries(lines)), text(protocol.OUTPUT), exit_status)


def _entries(lines: list[str]) -> Iterator[Message]:
    latest: dict[str, list[object]] = {}
    for line in lines:
        try:
            entry = json.loads(line)
        except ValueError:
            entry = None
        if not isinstance(entry, dict) or "event" not in entry:
            raise NoVerdict("the worker's reply is garbled")
        if entry["event"] == "entered" and isinstance(state := entry.get("state"), dict):
            _share_lists(state, latest)
        yield entry


def _share_lists(state: Message, latest: dict[str, list[object]]) -> None:
    """Every node is given the list that the ones before it have grown. Its items are kept once."""
    for key, items in state.items():
        if isinstance(items, list):
            known = latest.get(key, [])
            if json.dumps(items[: len(known)]) == json.dumps(known):  # `==` would take true for 1
                items[: len(known)] = known
            latest[key] = items
