"""What the kinds that run a claim's own code share."""

from dataclasses import replace
from typing import TYPE_CHECKING

from verify_claims._running.job import Job, Reply

if TYPE_CHECKING:
    from verify_claims._running.check import Check


def run_code(check: "Check", job: Job) -> Reply:
    """Code that may owe its success to another claim's import is run again, in a fresh interpreter."""
    reply = check.run(job)
    if reply.answer().get("borrowed") and check.session.options.isolation == "fork":
        return check.run(replace(job, fresh=True))
    return reply
