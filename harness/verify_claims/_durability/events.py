"""A job's journal as a step's timeline."""

from collections.abc import Iterator
from typing import Any

from verify_claims._results import Event
from verify_claims._running.job import Reply
from verify_claims._workflows.scenario import Action


def timeline_of(reply: Reply, action: Action) -> Iterator[Event]:
    for entry in reply.journal:
        match entry["event"]:
            case "entered" | "finished":
                yield Event(what=entry["event"], node=entry["node"])
            case "raised":
                yield Event(what="raised", node=entry["node"], detail=entry["error"]["type"])
            case "effect":
                what: Any = "committed" if entry["new"] else "deduplicated"
                yield Event(what=what, node=entry["node"], detail=entry["receipt"])
            case "struck" if action.fault:
                what = "killed" if action.fault.how == "kill" else "faulted"
                yield Event(what=what, node=entry["node"], detail=str(action.fault))
