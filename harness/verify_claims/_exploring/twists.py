"""What is done to a run that should change nothing about how it ends."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from verify_claims._exploring.case import Case, Spec, Written, resuming
from verify_claims._workflows.language import END, START


@dataclass(frozen=True)
class Twist:
    words: str
    needs: tuple[str, ...]
    apply: Callable[[Case, Spec], Written | None]
    """It gets what the plain run showed, as an expectation, and gives None where it does not apply."""


def _streamed(case: Case, plain: Spec) -> Written:
    return Written(case.data | {"steps": [{"stream": "values"}]}, "behaviour", {"expect": plain})


def _paused(case: Case, plain: Spec) -> Written | None:
    mark, at = case.mark or "", (case.twist or "").removeprefix("pause-")
    if plain["runs"].get(mark) != 1 or "map" in case.nodes[mark]:
        return None
    following = [target for sources, target in case.edges if sources == (mark,) and target != END]
    if at == "after" and not any(plain["runs"].get(target) for target in following):
        return None
    paused = replace(case, nodes=case.nodes | {mark: case.nodes[mark] | {"pause": {"at": at}}})
    # Frameworks document that a node which pauses inside starts again from its top.
    runs = {node: count for node, count in plain["runs"].items() if at != "inside" or node != mark}
    expect = plain | {"runs": runs, "steps": [{"outcome": "paused"}]}
    return Written(paused.data | {"steps": resuming(at)}, "behaviour", {"expect": expect})


def _killed(case: Case, plain: Spec) -> Written | None:
    # In the first node there may be nothing to recover yet.
    if not plain["runs"].get(case.mark) or case.mark in case.after(START):
        return None
    steps = [{"run": {}, "kill": {"before": case.mark}}, "retry"]
    expect = {"outcome": "completed", "state": plain["state"]}
    mode = {"durability": "sync"} if case.twist == "kill-when-durable" else {}
    return Written(case.data, "behaviour", {"steps": steps, "expect": expect, **mode})


TWISTS = {
    "stream": Twist("it is streamed", ("stream-values",), _streamed),
    **{
        f"pause-{at}": Twist(f"it is paused {at} a node and resumed", (f"pause-{at}", "resume"), _paused)
        for at in ("before", "inside", "after")
    },
    "kill": Twist("it is killed and recovered", ("file-store",), _killed),
    "kill-when-durable": Twist("it is killed and recovered", ("file-store", "durability-sync"), _killed),
}


def twists_within(features: set[str]) -> list[str]:
    """Where a framework can save before each step, a kill is tried only so: what else it loses is a race."""
    names = [name for name, twist in TWISTS.items() if features.issuperset(twist.needs)]
    return [name for name in names if name != "kill" or "kill-when-durable" not in names]
