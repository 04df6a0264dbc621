"""The `snippet` operation: runs a claim's own code, and reports what it raises and prints."""

import contextlib
import os
import signal
import sys
import traceback
from collections.abc import Iterator

from verify_claims_worker import event_log, failures, guard, job
from verify_claims_worker.claim_code import Script
from verify_claims_worker.introspection import implicit_imports, missing
from verify_claims_worker.leftovers import Leftovers
from verify_claims_worker.protocol import CannotObserve, Message


def observe(payload: Message) -> Message:
    script = Script(payload["setup"], payload["code"])
    if guard.watches_reads:
        sys.addaudithook(_stop_before_child_process)
    script.set_up()
    facts = _run(script, payload)
    borrowed = implicit_imports.reads_unimported_submodule(
        [payload["setup"], payload["code"]], script.namespace
    )
    return {**facts, "borrowed": borrowed}


def _stop_before_child_process(event: str, _: object) -> None:
    """End the job, so that the host runs it in a fresh interpreter, where the supervisor sees every read."""
    if event in ("subprocess.Popen", "os.system", "os.posix_spawn"):
        event_log.write("answer", answer={"starts_process": True})
        os.killpg(0, signal.SIGKILL)


def _run(script: Script, payload: Message) -> Message:
    printed = bytearray()
    try:
        with _capturing(printed) if payload["capture"] else contextlib.nullcontext():
            leftovers = Leftovers(payload["code"])
            script.run(echo=payload["echo"])
            unfinished = leftovers.unfinished()
    except Exception as error:
        raised = error  # inspect it outside this block, or it becomes the context of every new error
    else:
        return {"raised": None, "printed": printed.decode(errors="replace"), "unfinished": unfinished}
    if not (importing := failures.module_raising(raised)):
        missing.check_failure(raised)
        _check_machine(raised)
    frames = (frame for frame, _ in traceback.walk_tb(raised.__traceback__))
    return {
        "raised": failures.describe(raised),
        "line": script.line_of(raised),
        "while_importing": importing,
        "in_thread": any(frame.f_code.co_name == "_bootstrap_inner" for frame in frames),
    }


@contextlib.contextmanager
def _capturing(printed: bytearray) -> Iterator[None]:
    """Capture stdout by reading it back from the job's log, whose size the host limits.

    Replacing `sys.stdout` would miss subprocesses, and handlers that the setup created.
    """
    job.flush_output()
    start, errors = os.fstat(1).st_size, os.dup(2)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # keep stderr out of the log
    try:
        yield
    finally:
        job.flush_output()
        os.dup2(errors, 2)
    with open(1, "rb", closefd=False) as log:
        log.seek(start)
        printed += log.read()


def _check_machine(error: Exception) -> None:
    """Raise CannotObserve if the code needs keyboard input or a program that is not installed."""
    if isinstance(error, EOFError) and "reading a line" in str(error):
        raise CannotObserve(
            'the snippet asks for input, and checks have none. Replace `input` under "setup".'
        )
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_start = frame.f_globals.get("__name__") == "subprocess"
    if isinstance(error, FileNotFoundError) and is_start and error.filename != frame.f_locals.get("cwd"):
        raise CannotObserve(f'the snippet starts the program "{error.filename}", which was not found')
