"""Whether and how long a comparison of an app searches for scenarios."""

import re
from dataclasses import dataclass
from typing import Any

from verify_claims._apps.claim_schema import WrittenComparison
from verify_claims._apps.steps import read_app_steps, written_steps
from verify_claims._errors import InputError, Place
from verify_claims._files.document import Document

_UNITS = {"s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True)
class SearchOptions:
    is_on: bool = False
    is_asked: bool = False
    """Whether the user asked for the search, and did not get it by default."""
    seed: int = 0
    count: int | None = None
    seconds: float | None = None
    """With neither a count nor a time, the search stops when nothing new turns up."""
    waived: tuple[str, ...] = ()
    scenarios: tuple[dict[str, Any], ...] = ()
    """The claim's own scenarios, which run first."""


def read_search(written: WrittenComparison, document: Document | None) -> SearchOptions:
    """`document` is None where the claim comes from the command line."""

    def place(key: str) -> Place | None:
        return document.place(key) if document else None

    has_input = written.input is not None or written.steps is not None or bool(written.scenarios)
    is_on = not has_input if written.search is None else written.search
    if not (is_on or has_input or written.call):
        raise InputError('give an "input" or "scenarios", or search.', place("search"))
    if not is_on and (written.budget or written.waive):
        key = "budget" if written.budget else "waive"
        advice = 'Add "search: true"' if document else "Give --search"
        raise InputError(f'"{key}" is for a search, and none is made. {advice}.', place(key))
    count, seconds = _read_budget(written.budget, place("budget"))
    scenarios = tuple(
        one.model_dump(exclude_defaults=True)
        | {"steps": _read_steps(document.at("scenarios", index, "steps"))}
        for index, one in enumerate(written.scenarios)
        if document
    )
    return SearchOptions(
        is_on, bool(written.search), written.seed, count, seconds, tuple(written.waive), scenarios
    )


def _read_steps(document: Document) -> list[Any]:
    steps = read_app_steps(document)
    for index in (index for index, step in enumerate(steps) if step.needs_own_process):
        raise document.error('a scenario runs in one process. Put this step under "input".', index)
    return written_steps(steps)


def _read_budget(text: str | None, place: Place | None) -> tuple[int | None, float | None]:
    """Return the number of scenarios, or the seconds."""
    if text is None:
        return None, None
    found = re.fullmatch(r"\s*(\d{1,9})\s*|\s*(\d{1,9}(?:\.\d+)?)\s*([smh])\s*", text)
    if not found or not float(found[1] or found[2]):
        advice = "Give a number of scenarios, or a time as in 90s or 5m."
        raise InputError(f'budget: "{text}" is no budget. {advice}', place)
    return (int(found[1]), None) if found[1] else (None, float(found[2]) * _UNITS[found[3]])
