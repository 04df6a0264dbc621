"""The protocol between host and worker. docs/internals.md describes the messages."""

from typing import Any, Literal

VERSION = 1

# The files of a job's folder.
REQUEST = "request.json"
EVENT_LOG = "reply.jsonl"
OUTPUT = "output.log"

# Each operation is the function `observe(payload) -> answer` of its module.
OPERATIONS = {
    "docs": "verify_claims_worker.docs.pages",
    "import": "verify_claims_worker.introspection.imports",
    "readme": "verify_claims_worker.docs.readme",
    "own": "verify_claims_worker.own.running",
    "shape": "verify_claims_worker.introspection.shape",
    "snippet": "verify_claims_worker.snippet",
    "timing": "verify_claims_worker.timing",
    "workflow": "verify_claims_worker.program",
}

URL_HEADER, PLACE_HEADER = "x-verify-claims-url", "x-verify-claims-place"
"""On a request that the worker sent to the mock server: its own address, and its node. Both are quoted."""

UNKNOWN = "verify-claims-unknown"
"""The only key of a JSON object that stands for a value whose shape a search wants to learn."""

Message = dict[str, Any]

JudgedBy = Literal["signature", "fields", "extras", "text", "refusal"]
"""The evidence that shows that a function or model does not use a keyword."""

TRY_AS_OF = "If this is an old release, give the target an as-of date."
"""The advice to give when a package fails to import."""


class CannotObserve(Exception):
    """The environment or the request is at fault, so nothing can be said about the framework."""
