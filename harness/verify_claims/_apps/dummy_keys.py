"""Finds the keys whose dummy value stops an app from loading, as when a key turns an optional part on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from verify_claims._errors import NoVerdict
from verify_claims._running.job import Reply

Keys = frozenset[str]
# Without a pointer in the error, each key costs one more load of the app.
_MOST_TRIED = 8


@dataclass(frozen=True)
class Diagnosis:
    """How one side loads."""

    target: str
    named: Keys
    """The keys that its source names, and that get a dummy value."""
    failure: str | None
    """Why it does not load with all of them."""
    harmful: Keys = frozenset()
    """Without these it loads."""


def early_failure(reply: Reply) -> str | None:
    """Return why the first step failed, if it did before any request to the model."""
    for event in reply.log:
        if event["event"] in ("model", "answer"):
            return None
        if event["event"] == "fault":
            return str(event["message"])
        if event["event"] == "step":
            error = event["result"].get("error")
            return error and f"{error['type']}: {error['message']}"
    return reply.output.strip()[-200:] or "its process ended"


def load_failure(reply: Reply) -> str | None:
    """Return why the app did not load, or why settings that it reads on first use are invalid.

    Any other failure may be a fault in the code that uses the key. A run without the key would hide that.
    """
    failure, steps = early_failure(reply), reply.events("step")
    started = steps[0]["result"]["outcome"] != "rejected" if steps else reply.events("entered")
    return None if started and not (failure or "").startswith("ValidationError") else failure


def diagnose(target: str, named: Keys, first: Reply, run_without: Callable[[Keys], Reply]) -> Diagnosis:
    if (failure := load_failure(first)) is None:
        return Diagnosis(target, named, None)
    # Once the app has loaded, a key that it needs may be missed in any way.
    read = early_failure if first.events("entered") else load_failure
    return Diagnosis(
        target, named, failure, find_harmful(named, failure, lambda keys: read(run_without(keys)))
    )


def find_harmful(named: Keys, failure: str, failure_without: Callable[[Keys], str | None]) -> Keys:
    """Return keys without which the app loads, or none. No key is among them that the app loads with."""
    withheld = named
    # Give back the keys that each failure names: the app needs those.
    while withheld and (other := failure_without(withheld)):
        if other == failure:
            return frozenset()
        if not (needed := _mentioned(withheld, other)):
            suspects = sorted(named, key=lambda name: (not _mentioned({name}, failure), name))
            alone = (frozenset([name]) for name in suspects[:_MOST_TRIED])
            return next((keys for keys in alone if keys != withheld and not failure_without(keys)), Keys())
        withheld -= needed
    # A key may also be needed later, by a node or a tool.
    groups = [sorted(withheld)]
    while groups:  # by halves, since each try imports the app
        group = groups.pop()
        if (fewer := withheld - set(group)) and not failure_without(fewer):
            withheld = fewer
        elif half := len(group) // 2:
            groups += [group[half:], group[:half]]
    return withheld


def _mentioned(names: set[str] | Keys, text: str) -> Keys:
    return frozenset(name for name in names if re.search(rf"\b{name}\b", text, re.IGNORECASE))


def withheld_from_all(sides: Sequence[Diagnosis]) -> Keys:
    """Return the keys that no side gets. Raise NoVerdict if a side works with a key that stops another.

    Then the dummy value may be at fault, or the change under test, and either verdict could be wrong.
    """
    for broken in sides:
        for side in sides:
            if not side.failure and (keys := sorted(broken.harmful & side.named)):
                raise NoVerdict(
                    f"the app loads on {broken.target} only without the dummy value of {' and '.join(keys)}, "
                    f"which it accepts on {side.target}. To compare them, give a value with "
                    f"--env {keys[0]}=VALUE, or an empty one with --env {keys[0]}=. "
                    f"With the dummy value: {broken.failure}"
                )
    return frozenset().union(*(side.harmful for side in sides))
