"""`matrix.md`: claims by targets, as Markdown."""

from verify_claims._reports.cases import INCOMPLETE
from verify_claims._reports.grid import (
    DIFFERENCE_NOTE,
    EMULATION_NOTE,
    Grid,
    Row,
    grids,
    short_summary,
    verdict,
    version,
)
from verify_claims._reports.markdown import cell, inline, table
from verify_claims._reports.ownership import GENERATED
from verify_claims._results import Result, Results


def render(results: Results) -> dict[str, str]:
    parts = [f"<!-- {GENERATED} -->", "# Matrix"]
    if any(result.reference for result in results.results):
        parts.append(DIFFERENCE_NOTE)
    if any(result.caveats for result in results.results):
        parts.append(EMULATION_NOTE)
    if not results.complete:
        parts.append(INCOMPLETE)
    for grid in grids(results):
        parts.append(f"## {inline(grid.title)}")
        head = ["", *(cell(f"{target} {version(results, target)}") for target in grid.targets)]
        for group, rows in grid.groups.items():
            parts += [f"### {inline(group)}"] * bool(group)
            parts.append(table(head, (_cells(row, grid) for row in rows.values())))
    return {"matrix.md": "\n\n".join(parts) + "\n"}


def _cells(row: Row, grid: Grid) -> list[str]:
    label = f"{cell(row.first.says or '')} {cell(f'`{row.first.claim}`')}".strip()
    return [label, *(_cell(row.cells.get(target)) for target in grid.targets)]


def _cell(result: Result | None) -> str:
    if result is None:
        return ""
    word = verdict(result)
    if word.startswith("same"):
        return word
    return f"{f'**{word}**' if result.status == 'refuted' else word}: {cell(short_summary(result, 120))}"
