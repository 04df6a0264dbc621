"""The command as a process that a test signals, and the processes that it leaves."""

import contextlib
import subprocess
import sys
import time
from pathlib import Path

from support import Run, inherited


@contextlib.contextmanager
def running(cwd, *arguments, before="", env=None):
    """The command, after the code in `before`. A test may itself run where SIGINT is ignored."""
    code = f"import signal\nsignal.signal(2, signal.default_int_handler)\n{before}\n"
    code += "import verify_claims.__main__"
    (cwd / "tmp").mkdir(exist_ok=True)
    with subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        cwd=cwd,
        env=inherited() | {"TMPDIR": str(cwd / "tmp")} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def ended(process, cwd):
    stdout, stderr = process.communicate(timeout=300)
    assert "Traceback" not in stderr, stderr
    return Run(process.returncode, stdout, stderr, cwd / "reports" / "latest")


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    return True


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            found += [link] * str(link.readlink()).startswith(str(folder))
    return found
