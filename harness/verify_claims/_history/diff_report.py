"""The changes between two runs, for the terminal and as Markdown for a pull request."""

import typing

from rich.console import Console
from rich.text import Text

from verify_claims._history.changes import Category, Change, Changes
from verify_claims._reports import cases, summary
from verify_claims._reports.escapes import one_line
from verify_claims._reports.markdown import inline

_CATEGORIES: tuple[Category, ...] = typing.get_args(Category)
_STYLES: dict[Category, str] = {"new": "bold red", "fixed": "green", "changed": "yellow"}


def show(changes: Changes, console: Console) -> None:
    for release in changes.releases:
        console.print(Text(one_line(release), "dim"), soft_wrap=True)
    for category in _CATEGORIES:
        for change in changes.of(category):
            subject = f"{_claim(change)} on {change.result.target} ({_statuses(change)})"
            line = one_line(f"{subject}: {_where(change)}{change.text}")
            console.print(Text.assemble((f"{category:<9}", _STYLES[category]), line), soft_wrap=True)
    console.print(_totals(changes), soft_wrap=True)


def markdown(changes: Changes) -> str:
    parts = ["## Changes in the claims", _totals(changes)]
    if changes.releases:
        parts.append("\n".join(f"- {inline(release)}" for release in changes.releases))
    for category in _CATEGORIES:
        rows = [[_claim(c), c.result.target, _statuses(c), _where(c) + c.text] for c in changes.of(category)]
        cells = [list(map(summary.text, row)) for row in rows]
        parts += summary.section(category.capitalize(), ["claim", "target", "status", "what"], cells)
    return "\n\n".join(parts) + "\n"


def _totals(changes: Changes) -> str:
    counts = ", ".join(f"{len(changes.of(category))} {category}" for category in _CATEGORIES)
    stopped = "" if changes.complete else " One of the runs was stopped, so this is incomplete."
    return f"{counts}. Unchanged results: {changes.same}.{stopped}"


def _claim(change: Change) -> str:
    return f"{change.result.pack}/{change.result.claim}"


def _statuses(change: Change) -> str:
    known = ", known" if change.category != "fixed" and change.finding and change.finding.known else ""
    return (change.after if change.before == change.after else f"{change.before} → {change.after}") + known


def _where(change: Change) -> str:
    place = cases.place(change.finding) if change.category == "new" and change.finding else ""
    return f"{place}: " if place else ""
