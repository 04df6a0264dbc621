"""Tool calls and HTTP requests that both sides make one after the other, but in opposite orders.

Calls are otherwise compared as multisets, since those of parallel nodes, threads and tasks have no order.
"""

import itertools
import json
from collections import Counter
from typing import Any

from verify_claims._apps.app_run import AppRun
from verify_claims._apps.lookalikes import Ignores
from verify_claims._engine.reader import split_by_step
from verify_claims._judging import wording
from verify_claims._results import Call, Difference, Finding
from verify_claims._results.values import brief, canonical

_PATH = "call_order"
_READS = ("GET ", "HEAD ")
_Position = list[list[Any]]
"""A `places.Position`, as JSON."""
_Calls = dict[tuple[str, str], _Position]
"""By each call's name, and by what it sent if other calls have that name."""


def find_swapped_calls(reference: list[AppRun], target: list[AppRun], ignores: Ignores) -> Finding | None:
    """Return two calls that every run of a side makes in one order, and every run of the other reverses."""
    if target[0].taken:  # the event log of steps that each have a process does not tell the step
        return None
    for step in range(len(target[0].results)):
        ours, theirs = ([_calls(run, step, ignores) for run in runs] for runs in (reference, target))
        shared = [key for key in ours[0] if all(key in calls for calls in (*ours, *theirs))]
        places = {key: index for index, key in enumerate(theirs[0])}
        for one, two in itertools.combinations(shared, 2):
            if (
                places[two] < places[one]
                and all(_precedes(calls[one], calls[two]) for calls in ours)
                and all(_precedes(calls[two], calls[one]) for calls in theirs)
                and not (one[0].startswith(_READS) and two[0].startswith(_READS))
                and not ignores((_PATH,))
            ):
                return _finding(step, (one, two), reference[0], target[0])
    return None


def _calls(run: AppRun, step: int, ignores: Ignores) -> _Calls:
    """Return the step's calls that can be told apart."""
    events = [event for event in split_by_step(run.log)[step] if event["event"] in ("gave", "http")]
    calls = [call for call in run.results[step].calls if call.kind in ("tool", "http")]
    names = Counter(map(_name, calls))
    keys = [(_name(call), canonical(call.sent) if names[_name(call)] > 1 else "") for call in calls]
    counts = Counter(keys)
    return {
        key: event.get("position", [])
        for key, call, event in zip(keys, calls, events, strict=True)
        if counts[key] == 1
        and not any(map(ignores, [("http",)] if call.kind == "http" else [("tools",), ("tools", call.name)]))
    }


def _name(call: Call) -> str:
    if call.kind == "tool":
        return f"the call of {call.name}"
    return f"{call.sent['method']} {call.sent['url'].partition('?')[0]}"


def _precedes(one: _Position, two: _Position) -> bool:
    """Return whether the positions part at an earlier and a later turn of one sequence."""
    return next((a[0] == b[0] and a[1] < b[1] for a, b in zip(one, two, strict=False) if a != b), False)


def _finding(step: int, keys: tuple[tuple[str, str], ...], reference: AppRun, target: AppRun) -> Finding:
    first, second = (f"{name} with {brief(json.loads(sent))}" if sent else name for name, sent in keys)
    expected, observed = f"{first} comes before {second}", f"{first} comes after {second}"
    lead = wording.in_step(target.observed, step)
    return Finding(
        id=f"step {step + 1}: {_PATH}",
        message=f"{lead}{expected} on {reference.target}, and after it on {target.target}. "
        f"If that is harmless, ignore {_PATH}",
        expected=f"As on {reference.target}: {lead}{expected}",
        observed=lead + observed,
        harm="silent",
        differences=[
            Difference(
                step=step, aspect="tool", name=_PATH, expected=[first, second], observed=[second, first]
            )
        ],
    )
