"""One graph's runs on several targets, as a table for the terminal."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from verify_claims._judging import wording
from verify_claims._reports import app_text
from verify_claims._reports.escapes import one_line, printable
from verify_claims._reports.limits import unstated_findings
from verify_claims._reports.terminal import STYLES
from verify_claims._results import Observation, Result
from verify_claims._wording import shortened

_MAX_TEXT = 2000
_TARGETS = "\0"
"""The placeholder for target names in a conclusion. `one_line` escapes it in all other text."""


def show(sides: list[Result], console: Console) -> None:
    observations = [side.observed for side in sides if side.observed]
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False)
    for side in sides:
        table.add_column(Text(one_line(side.target)), overflow="fold")
    table.add_row("status", *map(_status, sides))
    for label, read in _rows(observations):
        if any(cells := [shortened(read(observed), _MAX_TEXT) for observed in observations]):
            table.add_row(Text(one_line(label)), *(Text(printable(cell)) for cell in cells))
    live = any(seen.model and seen.model.source == "live" for seen in observations)
    live = live and not observations[0].own_graph  # an app calls a live model once, then replays it
    console.print()
    console.print(Text(one_line(sides[0].says or sides[0].claim), "bold"), soft_wrap=True)
    console.print(table)
    for side, observed in zip(sides, observations, strict=True):
        if observed.drawing:
            console.print(Text(f"{one_line(side.target)} draws it as:", "bold"))
            console.print(printable(observed.drawing.strip().expandtabs(4)), end="\n\n", soft_wrap=True)
    targets: dict[tuple[str, str], list[str]] = {}
    for side in sides:
        for line in _conclusions(side, live=live):
            targets.setdefault(line, []).append(one_line(side.target))
    for (text, style), names in targets.items():  # targets with the same conclusion share a line
        console.print(Text(text.replace(_TARGETS, ", ".join(names)), style), soft_wrap=True)
    for text in app_text.tracebacks(app_text.failures(*sides)):
        console.print(Text(f"  {printable(text)}"), soft_wrap=True)


def _status(side: Result) -> Text:
    agrees_with_itself = side.is_reference and side.status == "holds"
    return Text("reference", "dim") if agrees_with_itself else Text(side.status, STYLES[side.status])


def _rows(observations: list[Observation]) -> Iterator[tuple[str, Callable[[Observation], str]]]:
    yield (
        "outcome",
        lambda seen: "\n".join(
            (f"{step.action}: " if len(seen.steps) > 1 else "") + wording.ending(seen, index)
            for index, step in enumerate(seen.steps)
        ),
    )
    yield "model", lambda seen: f"{seen.model.name} ({seen.model.source})" if seen.model else ""
    yield "runs", lambda seen: ", ".join(f"{node} {count}" for node, count in seen.runs.items())
    yield "node errors", lambda seen: "\n".join(f"{error.node}: {error}" for error in seen.node_errors)
    if observations[0].own_graph:  # an app's state is long, so only its differences are shown
        yield from _app_rows()
        return
    for key in dict.fromkeys(key for seen in observations for key in seen.state):
        yield key, _state_reader(key)
    yield "sink", lambda seen: f"attempts {seen.attempts}, receipts {seen.receipts}" if seen.attempts else ""
    yield "events", lambda seen: "" if seen.events is None else _value(seen.events)
    yield "time", lambda seen: f"{seen.seconds * 1000:.0f} ms"
    yield "framework reports", lambda seen: ", ".join(f"{key}={value}" for key, value in seen.account.items())
    yield "internal keys", lambda seen: ", ".join(seen.set_aside)


def _app_rows() -> Iterator[tuple[str, Callable[[Observation], str]]]:
    def calls(seen: Observation, kind: str) -> Counter[str]:
        return Counter(call.name for step in seen.steps for call in step.calls if call.kind == kind)

    yield "model requests", lambda seen: str(calls(seen, "model").total() or "")
    yield "tool calls", lambda seen: ", ".join(f"{name} {n}" for name, n in calls(seen, "tool").items())
    yield "ignored", lambda seen: ", ".join([*seen.ignored, *seen.set_aside])


def _state_reader(key: str) -> Callable[[Observation], str]:
    return lambda seen: _value(seen.state[key]) if key in seen.state else "(absent)"


def _value(value: Any) -> str:
    text = value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
    if isinstance(value, list) and len(text) > 50:
        return "\n".join([f"{len(value)} items:", *(f"- {_value(item)}" for item in value)])
    return text


def _conclusions(side: Result, *, live: bool) -> Iterator[tuple[str, str]]:
    """Yield the text and style of each line that goes below the table."""
    name = one_line(side.target)
    if side.status == "holds" and side.reference not in (None, side.target):
        same = f"{name} does the same as {one_line(side.reference or '')}."
        unjudged = f"Live answers vary, so their text is not compared. {name}: {one_line(side.summary)}."
        yield unjudged if live else same, "green"
    elif side.status == "inconclusive":
        yield f"Inconclusive on {_TARGETS}: {one_line(side.summary)}", "yellow"
    unstated = unstated_findings(side)
    for finding in side.findings:
        if finding.severity == "error":
            lead = "" if app_text.is_compared(side, finding) else f"{name}: "  # it names both sides itself
            for line in app_text.differences(side, finding):
                yield lead + one_line(line), "red"
        elif finding in unstated:
            yield f"{name if finding.parting else _TARGETS}: warning: {one_line(finding.message)}", "yellow"
        if finding.parting and (finding.parting.in_nodes or not side.is_about_app):
            yield f"  First divergence: {one_line(finding.parting.text)}", ""
        if lines := app_text.tracebacks(app_text.of_finding(finding)):
            yield printable("\n".join(f"  {line}" for line in lines)), ""
