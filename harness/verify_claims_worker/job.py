"""Runs one job: a single operation in its own process."""

import contextlib
import importlib
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

from verify_claims_worker import event_log, failures, guard, heap_layout, landlock, protocol


def run(folder: Path) -> NoReturn:
    """Carry out the request in `folder`, and exit without waiting for threads that it started."""
    process = os.getpid()
    try:
        event_log.begin(folder / protocol.EVENT_LOG)
        request = json.loads((folder / protocol.REQUEST).read_bytes())
        _isolate(folder, request)
        if request["protocol"] != protocol.VERSION:
            raise protocol.CannotObserve(f"this worker does not speak protocol {request['protocol']}")
        if request.get("scatter"):
            heap_layout.scatter()
        operation = importlib.import_module(protocol.OPERATIONS[request["operation"]])
        if request["operation"] == "own":
            failures.app_folders[:] = map(Path, [request["payload"]["root"], *request["payload"]["paths"]])
        answer = operation.observe(request["payload"])
        if os.getpid() == process:  # the checked code may have forked
            event_log.write("answer", answer=answer)
    except protocol.CannotObserve as error:
        event_log.write("fault", message=str(error), **_of_app(error.__cause__))
    except SystemExit as error:
        event_log.write("fault", message=f"the checked code called exit({error.code!r})", **_of_app(error))
    except BaseException as error:
        event_log.write("fault", message=f"the check raised {failures.sentence(error)}", **_of_app(error))
    finally:
        flush_output()
        os._exit(0)


def _of_app(error: BaseException | None) -> protocol.Message:
    return {"error": failures.describe(error)} if error is not None and failures.app_folders else {}


def flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):  # the checked code may have closed or replaced it
            stream.flush()


def _isolate(folder: Path, request: protocol.Message) -> None:
    # Open it for reading too, so that a snippet's output can be checked.
    output = os.open(folder / protocol.OUTPUT, os.O_RDWR | os.O_APPEND | os.O_CREAT)
    os.dup2(output, 1)
    os.dup2(output, 2)
    work: str = request["work"]
    os.chdir(work)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), work))
    os.environ.update(request["env"])
    tempfile.tempdir = None
    guard.allow(request["allow"], Path(work))
    if limits := request.get("limits"):
        landlock.adopt_orphans()
        landlock.restrict(limits["writable"], None, limits["ports"])
    if request.get("guard_writes"):
        guard.refuse_writes_outside([folder, Path(work)])
