"""A request to a worker, and what came back."""

import contextlib
import json
import signal
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._running.events import Refused, parse_log, select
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
    """Whether the job gets a new interpreter, whatever `--isolation` says."""


@dataclass(frozen=True)
class Reply:
    log: list[Message]
    output: str
    exit_status: int
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """The texts that were blanked out of `log` and `output`."""

    def events(self, kind: str) -> list[Message]:
        return [event for event in self.log if event["event"] == kind]

    @property
    def refused(self) -> list[str]:
        return [event["attempt"] for event in select(self.log, Refused)]

    def answer(self) -> Message:
        """Return the job's answer. Raise NoVerdict if the job ended without one."""
        if faults := self.events("fault"):
            if faults[0].get("unsupported"):
                raise Unsupported(faults[0]["message"])
            raise NoVerdict(faults[0]["message"], faults[0].get("error"))
        if answers := self.events("answer"):
            answer: Message = answers[0]["answer"]
            return answer
        last_words = self.output.strip().rpartition("\n")[2][-200:]
        ending = f"the check's process {_describe_exit(self.exit_status)} before it answered"
        raise NoVerdict(f"{ending}: {last_words}" if last_words else ending)


def _describe_exit(status: int) -> str:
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
        with contextlib.suppress(OSError), (folder / protocol.EVENT_LOG).open("ab", buffering=0) as log:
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

    # What follows the last line end is an event that a kill cut short.
    *lines, _ = text(protocol.EVENT_LOG).split("\n")
    return Reply(list(parse_log(lines)), text(protocol.OUTPUT), exit_status, job.secrets)
