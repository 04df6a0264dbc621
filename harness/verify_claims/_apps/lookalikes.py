"""Differences that masked JSON data hides: Python types, and ids that two values share."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from verify_claims._apps.app_run import AppRun
from verify_claims._apps.masks import GENERATED, ID
from verify_claims._engine.reader import split_by_step
from verify_claims._files.json_paths import Path, written
from verify_claims._judging import wording
from verify_claims._results import Difference, Finding
from verify_claims_worker.protocol import Message

Ignores = Callable[[Path], bool]
_Facts = dict[str, list[str]]
"""What is true of the values at each path. A path stands for all items of its lists, in any order."""

_PLAIN = "plain JSON data"


def find_lookalike(
    reference: list[AppRun], target: list[AppRun], name: str, ignores: Ignores, *, one_framework: bool
) -> Finding | None:
    """Return a difference that every run shows. `name` is the reference's name. A port may change types."""
    steps = target[0].observed.steps
    # A type that one step shows may be lost in another, as when a checkpointer gives the state back.
    readers: list[tuple[Callable[[AppRun, Ignores], _Facts], int | None]] = [
        *[(_types, None)] * one_framework,
        (_shared_ids, None),
        *((functools.partial(_types, step=n), n) for n in range(len(steps)) if one_framework and steps[1:]),
    ]
    for read, step in readers:
        verb, lead = "has" if read is _shared_ids else "is", ""
        ours, theirs = ([read(run, ignores) for run in runs] for runs in (reference, target))
        for path in ours[0] | theirs[0]:
            one, two = ({" and ".join(facts.get(path, ())) for facts in side} for side in (ours, theirs))
            if len(one) > 1 or len(two) > 1 or one == two:
                continue
            (expected,), (observed,) = one, two
            # A record compares by value with a dict. Only two classes can differ.
            is_loose = "" in (expected, observed) and (read is _shared_ids or "class " in expected + observed)
            if is_loose and (
                step is None or any(path not in _types(r[0], ignores) for r in (reference, target))
            ):
                continue
            if step is not None:
                lead = wording.in_step(target[0].observed, step)
            a, b = (f"{path} {verb} {fact or _PLAIN}" for fact in (expected, observed))
            difference = Difference(
                step=len(steps) - 1 if step is None else step,
                aspect="state",
                name=path.removeprefix("state."),
                expected=expected,
                observed=observed,
            )
            return Finding(
                id=f"{path} {verb}",
                message=f"{lead}{a} on {name}, and {observed or _PLAIN} on {target[0].target}",
                expected=f"As on {name}: {a}",
                observed=b,
                harm="silent",
                differences=[difference],
            )
    return None


def _types(run: AppRun, ignores: Ignores, step: int | None = None) -> _Facts:
    log: list[Message] = run.log if step is None else next(iter(split_by_step(run.log)[step:]), [])
    found = defaultdict(set)
    set_aside = {key for step in run.observed.steps for key in step.set_aside}
    for event in (event for event in log if event["event"] == "types"):
        for inner, name in event["types"]:
            if set_aside.isdisjoint(inner[:1]) and (
                path := _format_compared_path(("state", *inner), ignores)
            ):
                found[path].add(f"of {name}" if name.startswith("class ") else f"of type {name}")
    return {path: sorted(names) for path, names in found.items()}


def _shared_ids(run: AppRun, ignores: Ignores) -> _Facts:
    """Return where else in the last state each generated id is."""
    assert run.unmasked is not None
    places: dict[str, Counter[str]] = defaultdict(Counter)
    for place, token in _ids(("state",), run.unmasked.state, run.observed.state):
        if path := _format_compared_path(place, ignores):
            places[token][path] += 1
    found = defaultdict(set)
    for paths in places.values():
        for path in paths:
            others = ", ".join(sorted(paths - Counter([path])))
            found[path].add(f"an id that is also in {others}" if others else "an id of its own")
    return {path: sorted(facts) for path, facts in found.items()}


def _ids(path: Path, value: Any, masked: Any) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict):
        for item, (key, other) in zip(value.values(), masked.items(), strict=True):
            yield from _ids((*path, key), item, other)
    elif isinstance(value, list):
        for index, pair in enumerate(zip(value, masked, strict=True)):
            yield from _ids((*path, index), *pair)
    elif isinstance(value, str) and f"<{ID}" in masked and "<time" not in masked:
        yield from ((path, token) for token in re.findall(GENERATED, value) if token not in masked)


def _format_compared_path(path: Path, ignores: Ignores) -> str | None:
    """Return the path as `ignore` takes it for all items of its lists, or None if the path is ignored."""
    if any(ignores(path[:length]) for length in range(1, len(path) + 1)):
        return None
    parts = ("*" if isinstance(part, int) or re.search(f"{GENERATED}|<{ID}", part) else part for part in path)
    return written(tuple(parts)).replace(".*", "[*]")
