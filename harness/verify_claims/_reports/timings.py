"""Benchmarks as tables: for the terminal, and as bench.md."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from verify_claims._measured.figures import amount, with_spread
from verify_claims._reports import grid, markdown
from verify_claims._reports.escapes import one_line
from verify_claims._reports.ownership import GENERATED
from verify_claims._results import Result, Results

if TYPE_CHECKING:
    from rich.console import Console

METHOD = (
    "Each figure is the median of interleaved repeats, with its spread. Run is the time of the last step, "
    "and nodes is how many nodes ran in that step. Ratio is the reference's run time divided by this "
    "target's. A target whose output differs is not timed."
)
_COLUMNS = ("target", "cache", "run", "ratio", "build", "import", "memory", "nodes")


def _cells(result: Result, *, brief: bool) -> list[str] | None:
    """Return the cells of the result's row, or None if it was not timed."""
    if result.measured is None or "run" not in (found := result.measured.quantities):
        return None

    def cell(name: str) -> str:
        if name not in found:
            return ""
        alone = brief and name not in ("run", "ratio")
        return amount(found[name].value, found[name].unit) if alone else with_spread(found[name])

    cache = result.measured.configuration.removeprefix("cache: ")
    return [result.target + " †" * bool(result.caveats), cache, *map(cell, _COLUMNS[2:])]


def _tables(results: Results) -> Iterator[tuple[str, list[Result]]]:
    for _, same in itertools.groupby(results.results, lambda result: (result.pack, result.claim)):
        rows = list(same)
        yield rows[0].says or rows[0].claim, rows


def _reason_not_timed(result: Result) -> str:
    return f"{result.status}: {grid.short_summary(result, 150)}"


def _notes(results: Results) -> list[str]:
    return [METHOD, *[grid.EMULATION_NOTE] * any(result.caveats for result in results.results)]


def show(results: Results, console: "Console") -> None:
    from rich.text import Text

    from verify_claims._reports import terminal

    timed = {id(result): cells for result in results.results if (cells := _cells(result, brief=True))}
    widths = [max(map(len, column)) for column in zip(_COLUMNS, *timed.values(), strict=True)]
    widths[0] = max([widths[0], *(len(result.target) for result in results.results)])

    def line(cells: list[str] | tuple[str, ...]) -> str:
        return ("  " + "  ".join(map(str.ljust, map(one_line, cells), widths))).rstrip()

    for title, rows in _tables(results):
        text = Text.assemble((one_line(title), "bold"), "\n", (line(_COLUMNS), "dim"), "\n")
        for row in rows:
            style = "" if id(row) in timed else terminal.STYLES[row.status]
            text.append(line(timed.get(id(row)) or [row.target, _reason_not_timed(row)]) + "\n", style)
        console.print(text, soft_wrap=True)
    console.print(Text("\n".join(_notes(results)), "dim"))
    terminal.show_totals(results, console)


def render(results: Results) -> dict[str, str]:
    releases = [f"{facts.release} on {facts.runtime}" for facts in results.targets.values() if facts.release]
    parts = [f"<!-- {GENERATED} -->", "# Benchmarks", *_notes(results), markdown.inline("; ".join(releases))]
    for title, rows in _tables(results):
        cells = [
            _cells(row, brief=False) or [row.target, "", _reason_not_timed(row), *[""] * 5] for row in rows
        ]
        table = markdown.table(_COLUMNS, ([markdown.cell(one) for one in row] for row in cells))
        parts += [f"## {markdown.inline(title)}", table]
    return {"bench.md": "\n\n".join(parts) + "\n"}
