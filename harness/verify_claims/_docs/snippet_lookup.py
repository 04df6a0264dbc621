"""Finds the snippet that a claim points at by file and line."""

from pathlib import Path

from verify_claims._docs.page import Snippet
from verify_claims._docs.page_reader import read_page
from verify_claims._errors import InputError, shown


def snippet_at(file: Path, line: int, cell: int | None) -> Snippet:
    """Return the Python block that contains this line. The fences count as part of the block."""
    page = read_page(file)
    if page.unreadable:
        raise InputError(f"{shown(file)} {page.problems[0].why}")
    own = [part for part in page.snippets if not part.is_reference and part.span[0].file == file]
    if cell is None and file.suffix == ".ipynb":
        raise InputError('a snippet in a notebook also needs "cell", the cell\'s index from 0.')
    for snippet in own:
        first, last = snippet.span
        if first.cell == cell and first.number <= line <= last.number:
            for problem in page.problems:
                if problem.file == file and first.number <= (problem.line or 0) <= last.number:
                    raise InputError(f"{shown(file)}:{problem.line}: {problem.why}")
            return snippet
    missing = f"there is no Python snippet at {shown(file)}:{line}"
    starts = [snippet.span[0].number for snippet in own if snippet.span[0].cell == cell]
    if not starts:
        raise InputError(f"{missing}, nor anywhere in that {'page' if cell is None else 'cell'}.")
    raise InputError(
        f"{missing}. The nearest begins on line {min(starts, key=lambda start: abs(start - line))}."
    )
