"""A scenario's step as a sentence."""

from typing import Any

from verify_claims._apps.step_options import as_list
from verify_claims._results.values import brief

_WIDTH = 240
_VIEWS = {"history": "the history", "interrupts": "the pause object", "drawing": "the drawn graph"}
_TOLD = ("run", "resume", "edit", "inspect", "stream", "subgraphs", "checkpoint", "if-used")


def sentence(step: Any, index: int) -> str:
    if isinstance(step, str):
        return "The run is resumed." if step == "resume" else "The state is read."
    if "inspect" in step:
        views = [_VIEWS[name] for name in as_list(step["inspect"])]
        return f"The caller reads {' and '.join(views)}." if views else "The state is read."
    settings = [f"{name} {brief(part, _WIDTH)}" for name, part in step.items() if name not in _TOLD]
    clauses = [_action(step, index), *[f"with {' and '.join(settings)}"] * bool(settings)]
    if checkpoint := step.get("checkpoint"):
        is_latest = checkpoint == "latest"
        clauses.append(
            "with the latest checkpoint's id"
            if is_latest
            else f"at the checkpoint before {checkpoint['before']}"
        )
    if modes := as_list(step.get("stream")):
        how = "with astream_events" if modes == ["events"] else f"as {', '.join(modes)}"
        clauses.append(f"streamed {how}{' with subgraphs' * bool(step.get('subgraphs'))}")
    return f"{', '.join(clauses)}."


def _action(step: dict[str, Any], index: int) -> str:
    if "resume" in step:
        return f"The pause is answered with {brief(step['resume'], _WIDTH)}"
    if "edit" in step:
        return f"The state is edited: {brief(step['edit'], _WIDTH)}"
    if step["run"] is None and index:
        return "The run is replayed" if isinstance(step.get("checkpoint"), dict) else "The run is resumed"
    return f"The {'next ' * bool(index)}input is {brief(step['run'], _WIDTH)}"
