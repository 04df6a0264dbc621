"""Variants of a run that must not change its result: streaming, pausing, and killing with recovery."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from verify_claims._exploring.case import Case, SavedCase, Spec, pause_and_resume_steps
from verify_claims._workflows.language import END, START


@dataclass(frozen=True)
class Variant:
    words: str
    needs: tuple[str, ...]
    apply: Callable[[Case, Spec], SavedCase | None]
    """Takes the normal run's result as the expectation. Returns None if the variant does not apply."""


def _with_streaming(case: Case, normal: Spec) -> SavedCase:
    return SavedCase(case.data | {"steps": [{"stream": "values"}]}, "behaviour", {"expect": normal})


def _with_pause(case: Case, normal: Spec) -> SavedCase | None:
    mark, at = case.mark or "", (case.variant or "").removeprefix("pause-")
    if normal["runs"].get(mark) != 1 or "map" in case.nodes[mark]:
        return None
    following = [target for sources, target in case.edges if sources == (mark,) and target != END]
    if at == "after" and not any(normal["runs"].get(target) for target in following):
        return None
    paused = replace(case, nodes=case.nodes | {mark: case.nodes[mark] | {"pause": {"at": at}}})
    # Frameworks document that a node which pauses inside runs again from its first line.
    runs = {node: count for node, count in normal["runs"].items() if at != "inside" or node != mark}
    expect = normal | {"runs": runs, "steps": [{"outcome": "paused"}]}
    return SavedCase(paused.data | {"steps": pause_and_resume_steps(at)}, "behaviour", {"expect": expect})


def _with_kill(case: Case, normal: Spec) -> SavedCase | None:
    # In the first node there may be nothing to recover yet.
    if not normal["runs"].get(case.mark) or case.mark in case.after(START):
        return None
    steps = [{"run": {}, "kill": {"before": case.mark}}, "retry"]
    expect = {"outcome": "completed", "state": normal["state"]}
    mode = {"durability": "sync"} if case.variant == "kill-when-durable" else {}
    return SavedCase(case.data, "behaviour", {"steps": steps, "expect": expect, **mode})


VARIANTS = {
    "stream": Variant("it is streamed", ("stream-values",), _with_streaming),
    **{
        f"pause-{at}": Variant(
            f"it is paused {at} a node and resumed", (f"pause-{at}", "resume"), _with_pause
        )
        for at in ("before", "inside", "after")
    },
    "kill": Variant("it is killed and recovered", ("file-store",), _with_kill),
    "kill-when-durable": Variant("it is killed and recovered", ("file-store", "durability-sync"), _with_kill),
}


def supported_variants(features: set[str]) -> list[str]:
    """Return the supported variants. Prefer a kill under `sync` durability, where no loss is a race."""
    names = [name for name, variant in VARIANTS.items() if features.issuperset(variant.needs)]
    return [name for name in names if name != "kill" or "kill-when-durable" not in names]
