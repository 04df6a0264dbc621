"""Run a claim's own code, for the kinds `snippet` and `shape`."""

from dataclasses import replace

from verify_claims._checks.check import Check
from verify_claims._running.job import Job, Reply


def run_code(check: Check, job: Job) -> Reply:
    """Run the job, and again in a fresh interpreter if the fork may have hidden something.

    The code may owe its success to another claim's import, or be about to start a process, whose refused
    reads are reported only in a fresh interpreter.
    """
    reply = check.run(job)
    answer = reply.answer()
    if (answer.get("borrowed") or answer.get("starts_process")) and check.session.options.isolation == "fork":
        return check.run(replace(job, fresh=True))
    return reply
