"""What throwaway database servers share: where to look for one, and a folder that goes with it."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from verify_claims._errors import NoVerdict
from verify_claims._processes.groups import Processes

_START_SECONDS = 60


def program_folders() -> list[Path]:
    """Return the folders on PATH, and that of the active conda environment."""
    conda = [Path(prefix, "bin")] if (prefix := os.environ.get("CONDA_PREFIX")) else []
    return [*map(Path, os.get_exec_path()), *conda]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


class LocalServer(contextlib.ExitStack):
    """A server's programs and files, which go when the block ends, and also if this process is killed."""

    def __init__(self, name: str, option: str, parent: str | None = None) -> None:
        super().__init__()
        self._name, self._option = name, option
        self.folder = Path(tempfile.mkdtemp(prefix=f"verify-claims-{option}-", dir=parent))
        self.callback(shutil.rmtree, self.folder, ignore_errors=True)
        self._processes = self.enter_context(contextlib.closing(Processes(self.folder)))
        self._log = self.enter_context((self.folder / "log").open("w+"))

    def started(
        self, command: list[str], **options: Any
    ) -> contextlib.AbstractContextManager["subprocess.Popen[bytes]"]:
        return self._processes.started(
            command, cwd=self.folder, stdout=self._log, stderr=self._log, **options
        )

    def await_start(self, server: "subprocess.Popen[bytes]", is_up: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_up():
            if server.poll() is not None or time.monotonic() > deadline:
                raise self.failure()
            time.sleep(0.03)

    def failure(self) -> NoVerdict:
        last_words = " ".join((self.folder / "log").read_text(errors="replace").split())[-300:]
        return NoVerdict(
            f"{self._name} did not start: {last_words} To use a test server, give --{self._option} URL."
        )
