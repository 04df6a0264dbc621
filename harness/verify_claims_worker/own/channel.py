"""How the host and a warm process talk: through files in the job's folder. See docs/internals.md."""

REQUESTS, REPLIES = "requests", "replies"
"""Named pipes. Each byte that the host sends asks for a run, and each reply is a line of JSON."""

VARYING = "varying.json"
VARYING_KEYS = ("graph", "actions", "revisits", "probes", "storage")
"""The parts of the payload in which the runs of one warm process may differ."""

RUN = "run"
"""The folder for the current run's event log and output."""
