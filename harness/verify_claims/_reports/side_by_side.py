"""One workflow's runs on several targets, as a table for the terminal."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from verify_claims._judging import wording
from verify_claims._reports.plain import one_line, printable
from verify_claims._reports.terminal import STYLES
from verify_claims._results import Observation, Result
from verify_claims._wording import shortened

_MAX_TEXT = 2000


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
    live = live and not observations[0].own_graph  # that is asked once, and replayed
    console.print()
    console.print(Text(one_line(sides[0].says or sides[0].claim), "bold"), soft_wrap=True)
    console.print(table)
    for side, observed in zip(sides, observations, strict=True):
        if observed.drawing:
            console.print(Text(f"{one_line(side.target)} draws it as:", "bold"))
            console.print(printable(observed.drawing.strip().expandtabs(4)), end="\n\n", soft_wrap=True)
    for side in sides:
        for line in _conclusion(side, live=live):
            console.print(line, soft_wrap=True)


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
    if observations[0].own_graph:  # its state is long, and what differs in it is told below the table
        yield from _own_rows()
        return
    for key in dict.fromkeys(key for seen in observations for key in seen.state):
        yield key, _reading(key)
    yield "sink", lambda seen: f"attempts {seen.attempts}, receipts {seen.receipts}" if seen.attempts else ""
    yield "events", lambda seen: "" if seen.events is None else _value(seen.events)
    yield "time", lambda seen: f"{seen.seconds * 1000:.0f} ms"
    yield "says of itself", lambda seen: ", ".join(f"{key}={value}" for key, value in seen.account.items())
    yield "set aside", lambda seen: ", ".join(seen.set_aside)


def _own_rows() -> Iterator[tuple[str, Callable[[Observation], str]]]:
    def calls(seen: Observation, kind: str) -> Counter[str]:
        return Counter(call.name for step in seen.steps for call in step.calls if call.kind == kind)

    yield "model requests", lambda seen: str(calls(seen, "model").total() or "")
    yield "tool calls", lambda seen: ", ".join(f"{name} {n}" for name, n in calls(seen, "tool").items())
    yield "ignored", lambda seen: ", ".join([*seen.ignored, *seen.set_aside])


def _reading(key: str) -> Callable[[Observation], str]:
    return lambda seen: _value(seen.state[key]) if key in seen.state else "(absent)"


def _value(value: Any) -> str:
    text = value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
    if isinstance(value, list) and len(text) > 50:
        return "\n".join([f"{len(value)} items:", *(f"- {_value(item)}" for item in value)])
    return text


def _conclusion(side: Result, *, live: bool) -> Iterator[Text]:
    name = one_line(side.target)
    if side.status == "holds" and side.reference not in (None, side.target):
        same = f"{name} does the same as {one_line(side.reference or '')}."
        yield Text(
            f"Live answers differ, so their text is not judged. {name}: {one_line(side.summary)}."
            if live
            else same,
            "green",
        )
    elif side.status == "inconclusive":
        yield Text(f"{name} is inconclusive: {one_line(side.summary)}", "yellow")
    for finding in side.findings:
        warning = finding.severity == "warning"
        yield Text(
            f"{name}: {'warning: ' * warning}{one_line(finding.message)}", "yellow" if warning else "red"
        )
        if finding.parting:
            yield Text(f"  Where they part: {one_line(finding.parting.text)}")
