"""Running a program in a scratch folder, with none of the user's credentials."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._running.limits import poll, wait_for_exit
from verify_claims._running.worker import scrubbed
from verify_claims._sandbox import paths
from verify_claims._sandbox.permit import Permit
from verify_claims._sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class ProcessResult:
    exit: int
    """Negative for a signal."""
    stdout: str
    stderr: str

    @property
    def last_words(self) -> str:
        return (self.stderr.strip() or self.stdout.strip()).rpartition("\n")[2][-200:]


@dataclass(frozen=True)
class Launcher:
    sandbox: Sandbox
    reads: list[Path]
    streams: Path
    work: Path
    env: Mapping[str, str]
    timeout: float
    refused: list[str] = field(default_factory=list)
    """What the sandbox has refused so far. It limits the programs' file access, but not their network."""

    def run(self, arguments: list[str], stdin: str = "") -> ProcessResult:
        """Run a program, then end its children. Raise NoVerdict if it cannot start or passes a limit."""
        given, out, err = (self.streams / name for name in ("stdin", "stdout", "stderr"))
        given.write_text(stdin, encoding="utf-8")
        env, name = scrubbed(self.work) | dict(self.env), Path(arguments[0]).name
        permit = Permit([self.streams], self.refused.append, allow=None)
        program = shutil.which(arguments[0], path=env.get("PATH"))
        reads = [*self.reads, *(paths.installation(Path(program).absolute()) if program else ())]
        try:
            # Files, not pipes: a daemon that the program leaves behind would keep a pipe open.
            with (
                given.open("rb") as input_,
                out.open("wb") as output,
                err.open("wb") as errors,
                self.sandbox.started(
                    arguments,
                    permit,
                    reads,
                    cwd=self.work,
                    env=env,
                    stdin=input_,
                    stdout=output,
                    stderr=errors,
                ) as (process, _),
            ):
                status = wait_for_exit(name, partial(poll, process), (out, err), self.timeout, "the timeout")
        except (OSError, ValueError) as error:
            raise NoVerdict(
                f"{name} could not be started: {getattr(error, 'strerror', None) or error}"
            ) from None
        return ProcessResult(status, *(_text(path) for path in (out, err)))


def _text(path: Path) -> str:
    return path.read_bytes().decode("utf-8", "replace").replace(os.linesep, "\n")
