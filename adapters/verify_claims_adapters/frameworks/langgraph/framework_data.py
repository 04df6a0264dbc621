"""LangGraph's own records, such as debug events and snapshots, as data that is the same in every run."""

from __future__ import annotations

import json
import re
from typing import Any

from verify_claims_adapters.frameworks.langgraph.routes import EDGES
from verify_claims_worker.protocol import Message

_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{32}\b")
_TIMES = ("timestamp", "created_at")
# These repeat the state, which is compared elsewhere, or hold the run's own settings.
_OUTLINED = ("input", "values", "state", "config", "parent_config")


def without_ids(text: str) -> str:
    return _ID.sub("<id>", text)


def steady(data: Any) -> Any:
    """Return JSON data without the ids that LangGraph generates."""
    return json.loads(without_ids(json.dumps(data)))


def outline(data: Any) -> Any:
    """Return the keys of a mapping with the type of each value, or the type of anything else."""
    if isinstance(data, dict):
        return {key: f"<{type(part).__name__}>" for key, part in data.items() if key != EDGES}
    return data if data is None else f"<{type(data).__name__}>"


def record(data: Message, keeps: tuple[str, ...] = ()) -> Message:
    """Return a task, a checkpoint or an event around one, with an outline of its bulky fields."""

    def field(key: str, part: Any) -> Any:
        if key in _TIMES or (key in _OUTLINED and key not in keeps):
            is_config = key.endswith("config") and isinstance(part, dict)
            return {"configurable": outline(part.get("configurable"))} if is_config else outline(part)
        if key == "payload":
            return record(part)
        if key == "tasks":
            return sorted(map(record, part), key=lambda task: json.dumps(steady(task), sort_keys=True))
        if key in ("next", "triggers"):
            return sorted(part)
        return part

    return {key: field(key, part) for key, part in data.items()}


def fields(value: Any) -> Message:
    """Return the fields of a named tuple."""
    return dict(zip(value._fields, value, strict=True))
