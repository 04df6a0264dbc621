"""Finds snippets in Jupyter notebooks. Line numbers count from the top of each cell."""

import json
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from verify_claims._docs import blocks, markdown
from verify_claims._docs.page import Page, number_lines
from verify_claims._errors import InputError, Place


class _Cell(BaseModel, defer_build=True):
    cell_type: str
    source: str | list[str] = ""
    metadata: dict[str, Any] = Field(default_factory=dict)


class _Notebook(BaseModel, defer_build=True):
    cells: list[_Cell]
    metadata: dict[str, Any] = Field(default_factory=dict)

    @property
    def language(self) -> str:
        for section, key in (("kernelspec", "language"), ("language_info", "name")):
            if isinstance(facts := self.metadata.get(section), dict) and facts.get(key):
                return str(facts[key]).lower()
        return "python"


def read(text: str, page: Page) -> None:
    try:
        notebook = _Notebook.model_validate(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(f"is not valid JSON: {error.msg}.", Place(page.file, error.lineno)) from None
    except (ValidationError, RecursionError):
        raise InputError("is not a notebook of format 4. Save it again with Jupyter.") from None
    for index, cell in enumerate(notebook.cells):
        source = "".join(cell.source).replace("\r\n", "\n")
        lines = number_lines(source, page.file, index)
        if cell.cell_type == "markdown":
            markdown.read(lines, page)
        elif cell.cell_type == "code":
            snippet = blocks.make_snippet(notebook.language, lines, (lines[0], lines[-1]))
            if snippet and "raises-exception" in str(cell.metadata.get("tags")):
                snippet = replace(snippet, marked=True)
            page.snippets += filter(None, [snippet])
