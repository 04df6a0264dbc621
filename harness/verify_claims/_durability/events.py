"""A job's journal as a step's timeline."""

from collections.abc import Collection, Iterator
from typing import Any

from verify_claims._results import Event
from verify_claims._running.job import Reply
from verify_claims._workflows.scenario import Action


def timeline_of(reply: Reply, action: Action, waiting: Collection[str]) -> list[Event]:
    """`waiting` has the nodes that the thread's previous step left unfinished."""
    events = list(_events(reply, action))
    if reply.events("step")[0]["result"]["outcome"] == "paused":
        for index in _asking_by_return(events, action, waiting):
            events[index] = Event(what="asked", node=events[index].node)
    return events


def _events(reply: Reply, action: Action) -> Iterator[Event]:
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


def _asking_by_return(events: list[Event], action: Action, waiting: Collection[str]) -> Iterator[int]:
    """In some frameworks a node asks its question and returns. Such a return does not finish it."""
    for level in action.workflow.levels:
        nodes = level.graph.nodes
        for name in (name for name, node in nodes.items() if node.pauses("inside")):
            own = [index for index, event in enumerate(events) if event.node == level.path_of(name)]
            if not own or events[own[-1]].what != "finished":
                continue
            following = {level.path_of(other) for other in level.links.reachable([name])}
            went_on = any(event.node in following for event in events[own[-1] + 1 :])
            once = sum(events[index].what == "entered" for index in own) == 1
            # It took the answer if the pause was its own, or if no node was entered for that pause.
            was_asked = level.path_of(name) in waiting or (not waiting and own[0] == 0)
            answered = action.verb in ("resume", "rewind") and action.value is not None and once and was_asked
            held = any(nodes[other].pauses("before") for other in level.links.after(name) if other in nodes)
            if not (went_on or answered or (held and action.verb == "recover")):
                yield own[-1]
