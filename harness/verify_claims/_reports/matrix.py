"""`matrix.md`: claims by targets, as Markdown."""

from verify_claims._reports import overview_markdown
from verify_claims._reports.cases import INCOMPLETE
from verify_claims._reports.causes import overviews
from verify_claims._reports.grid import (
    Row,
    answer_notes,
    answer_text,
    grids,
    notes,
    short_summary,
    verdict,
    version,
)
from verify_claims._reports.markdown import cell, inline, link, table
from verify_claims._reports.overview_markdown import SIGNS
from verify_claims._reports.ownership import GENERATED
from verify_claims._results import Result, Results


def render(results: Results) -> dict[str, str]:
    parts = [f"<!-- {GENERATED} -->", "# Matrix", *[INCOMPLETE] * (not results.complete)]
    if found := overviews(results):
        parts += [*overview_markdown.opening(found, results), "## Every answer"]
    parts += notes(grids(results))
    for grid in grids(results):
        parts.append(f"## {inline(grid.title)}")
        for group, rows in grid.groups.items():
            targets = [name for name in grid.targets if any(name in row.cells for row in rows.values())]
            head = ["", *(cell(f"{target} {version(results, target)}") for target in targets)]
            parts += [f"### {inline(group)}"] * bool(group)
            parts.append(table(head, (_cells(row, targets) for row in rows.values())))
    return {"matrix.md": "\n\n".join([*parts, *overview_markdown.not_built_in(found)]) + "\n"}


def _cells(row: Row, targets: list[str]) -> list[str]:
    label = f"{cell(row.first.says or '')} {cell(f'`{row.first.claim}`')}".strip()
    write = _answer if row.has_answers else _verdict
    return [label, *(write(row.cells[target]) if target in row.cells else "" for target in targets)]


def _answer(result: Result) -> str:
    if result.status == "unsupported":
        return f"*{overview_markdown.link_to_reasons(answer_text(result), result.target)}*"
    if not (answer := result.answer):
        return _verdict(result)
    text = link(cell(answer.text), result.docs)
    if said := ", ".join(filter(None, [answer.harm, *answer_notes(result)])):
        text = f"{SIGNS.get(answer.harm, '')}{text} (**{said}**)"
    text += " †" * bool(result.caveats)
    if idiom := answer.idiom:
        text += f"<br>with the remedy: {cell(idiom.text)}" + f" (**{idiom.harm}**)" * bool(idiom.harm)
    return text


def _verdict(result: Result) -> str:
    word = verdict(result)
    if word.startswith("same"):
        return word
    return f"{f'**{word}**' if result.status == 'refuted' else word}: {cell(short_summary(result, 120))}"
