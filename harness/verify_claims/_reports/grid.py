"""Results as tables of claims by targets, shared by index.html, `matrix.md` and the terminal."""

from dataclasses import dataclass, field

from verify_claims._results import Result, Results
from verify_claims._wording import shortened

DIFFERENCE_NOTE = (
    "A difference from the reference is not necessarily a bug: frameworks make different choices. "
    "A cell is called a bug only where it breaks that framework's own documented promise."
)
ANSWER_NOTE = (
    "Each cell has its framework's own answer. Only a harmful answer is marked, whatever the others answer. "
    "It is called a bug only where it breaks that framework's own documented promise."
)
NOT_BUILT_IN = "not built in"
EMULATION_NOTE = (
    "† The result has a caveat. Most often the framework lacks part of what the workflow uses, such as "
    "reducers or shared state, and the generated code emulates it. The result says nothing about the "
    "framework's support for that part."
)


@dataclass
class Row:
    cells: dict[str, Result] = field(default_factory=dict)

    @property
    def first(self) -> Result:
        return next(iter(self.cells.values()))

    @property
    def has_answers(self) -> bool:
        return any(cell.answer for cell in self.cells.values())

    @property
    def differs(self) -> bool:
        """Return whether the answers differ. Without answers: whether any is refuted, or statuses differ."""
        if self.has_answers:
            return len({cell.answer.text for cell in self.cells.values() if cell.answer}) > 1
        statuses = {cell.status for cell in self.cells.values()}
        return len(statuses) > 1 or "refuted" in statuses


@dataclass
class Grid:
    title: str
    targets: list[str] = field(default_factory=list)
    groups: dict[str, dict[str, Row]] = field(default_factory=dict)
    """Rows by group, and then by claim."""

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.groups.values() for row in rows.values()]


def grids(results: Results) -> list[Grid]:
    """Return one grid for each pack."""
    found: dict[str, Grid] = {}
    for result in results.results:
        grid = found.setdefault(result.pack, Grid(results.titles.get(result.pack, result.pack)))
        rows = grid.groups.setdefault(result.group or "", {})
        rows.setdefault(result.claim, Row()).cells[result.target] = result
    for grid in found.values():
        used = {target for row in grid.rows for target in row.cells}
        references = {row.first.reference for row in grid.rows}
        grid.targets = sorted(
            (name for name in results.targets if name in used), key=lambda n: n not in references
        )
    return list(found.values())


def verdict(result: Result) -> str:
    """Return the status as one word. A refuted comparison `differs`, since a difference is not a bug."""
    word: str = result.status
    if is_bug(result):
        word = "bug"
    elif result.reference and result.status == "refuted":
        word = "differs"
    elif result.reference and result.status == "holds":
        word = "reference" if result.reference == result.target else "same"
    return f"{word} †" if result.caveats else word


def is_bug(result: Result) -> bool:
    return result.status == "refuted" and bool(result.promise)


def answer_text(result: Result) -> str:
    """Return what a cell says in a row with answers."""
    if result.answer:
        return result.answer.text
    return NOT_BUILT_IN if result.status == "unsupported" else result.status


def answer_notes(result: Result) -> list[str]:
    """Return what qualifies a cell's answer, apart from its harm."""
    if result.answer and result.status == "inconclusive":
        return ["inconclusive"]
    return [*["bug"] * is_bug(result), *["unexpected"] * bool(result.answer and result.answer.unlisted)]


def notes(tables: list[Grid]) -> list[str]:
    """Return the notes that these tables need to be read rightly."""
    rows = [row for table in tables for row in table.rows]
    needed = {
        ANSWER_NOTE: any(row.has_answers for row in rows),
        DIFFERENCE_NOTE: any(c.reference for row in rows if not row.has_answers for c in row.cells.values()),
        EMULATION_NOTE: any(cell.caveats for row in rows for cell in row.cells.values()),
    }
    return [note for note, is_needed in needed.items() if is_needed]


def short_summary(result: Result, limit: int = 90) -> str:
    return shortened(" ".join(result.summary.split()), limit)


def version(results: Results, target: str) -> str:
    facts = results.targets[target]
    return facts.packages.get(facts.project or facts.distribution or "", "")
