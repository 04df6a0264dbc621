"""Claims by targets, for the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from verify_claims._reports import terminal_overview
from verify_claims._reports.escapes import one_line
from verify_claims._reports.grid import NOT_BUILT_IN, Grid, answer_notes, grids, notes, verdict, version
from verify_claims._reports.terminal import HARM_STYLES, STYLES, show_totals
from verify_claims._results import Harm, Result, Results, Status

# Eight columns must fit a terminal.
_SHORT = {"unsupported": "lacks", "unavailable": "absent", "inconclusive": "unsure", "reference": "ref"}
_SIGNS: dict[Harm | None, str] = {"silent": "!!", "loud": "!"}
_SIGNS_NOTE = f"!! = silent harm; ! = loud harm; → = with the remedy; - = {NOT_BUILT_IN}"


def show(results: Results, console: Console) -> None:
    terminal_overview.show(results, console)
    for grid in grids(results):
        console.print(Text(one_line(grid.title), "bold"))
        console.print(_table(grid, results, console.width))
    failures: dict[tuple[Status, str], list[Result]] = {}
    for result in results.results:
        if result.status in ("error", "unavailable"):
            failures.setdefault((result.status, result.summary), []).append(result)
    for (status, summary), same in failures.items():
        who = ", ".join(dict.fromkeys(result.target for result in same))
        what = (
            same[0].claim if all(result.claim == same[0].claim for result in same) else f"{len(same)} checks"
        )
        console.print(Text(one_line(f"{status}: {what} on {who}: {summary}"), STYLES[status]), soft_wrap=True)
    rows = [row for grid in grids(results) for row in grid.rows]
    statuses = {
        cell.status
        for row in rows
        for cell in row.cells.values()
        if not (row.has_answers and cell.status == "unsupported")
    }
    legend = [
        _SIGNS_NOTE * any(row.has_answers for row in rows),
        "; ".join(f"{short} = {word}" for word, short in _SHORT.items() if word in statuses),
        *notes(grids(results)),
    ]
    for note in filter(None, legend):
        console.print(Text(note, "dim"))
    show_totals(results, console)


def show_requirements(results: Results, console: Console) -> None:
    """Print the matrix, and then the requirements that each target fails."""
    show(results, console)
    console.print()
    for target in results.targets:
        own = [result for result in results.verdicts if result.target == target]
        missed = [result for result in own if result.status != "holds"]
        if own:
            met = f"{len(own) - len(missed)} of {len(own)}" if missed else f"all {len(own)}"
            footnote = " †" * any(result.caveats for result in own)
            console.print(
                Text(one_line(f"{target} meets {met}{footnote}"), "bold" if missed else "bold green")
            )
        for result in missed:
            console.print(
                f"  {one_line(f'{result.claim}: {result.status}: {result.summary}')}", soft_wrap=True
            )


def _table(grid: Grid, results: Results, width: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(overflow="fold")
    each = max(6, (width - 34) // len(grid.targets) - 1)
    for target in grid.targets:
        heading = f"{one_line(target).replace('-', ' ')}\n{one_line(version(results, target))}"
        table.add_column(Text(heading), overflow="fold", max_width=each)
    for group, rows in grid.groups.items():
        if group:
            table.add_row(Text(one_line(group), "bold"))
        for claim, row in rows.items():
            label = Text(" " * bool(group) + one_line(claim))
            write = _answer if row.has_answers else _verdict
            table.add_row(label, *(write(row.cells[t]) if t in row.cells else "" for t in grid.targets))
    return table


def _answer(result: Result) -> Text:
    if not (answer := result.answer):
        return Text("-", "dim") if result.status == "unsupported" else _verdict(result)
    words = [answer.text + "†" * bool(result.caveats), _SIGNS.get(answer.harm, "")]
    words += [_SHORT.get(note, note) for note in answer_notes(result)]
    if answer.idiom:
        words += ["→", answer.idiom.text, _SIGNS.get(answer.idiom.harm, "")]
    return Text(one_line(" ".join(filter(None, words))), HARM_STYLES.get(answer.harm, ""))


def _verdict(result: Result) -> Text:
    return Text("".join(_SHORT.get(word, word) for word in verdict(result).split()), STYLES[result.status])
