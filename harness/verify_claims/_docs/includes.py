"""The `--8<--` includes of PyMdown's snippets extension."""

import re
from collections.abc import Iterator
from pathlib import Path

from verify_claims._docs.page import Line, Problem, dedent, number_lines
from verify_claims._errors import InputError
from verify_claims._files.text import read_text

_INCLUDE = re.compile(r"""([\s>]*)-+8<-+(?:\s+(["'])(.+)\2)?\s*""")
_SECTION = re.compile(r"-+8<-+\s*\[\s*(start|end)\s*:\s*([\w-]+)\s*\]")
_PART = re.compile(r"(.+?)(?::([A-Za-z][\w-]*)|:(\d*(?::\d*)?(?:,\d*(?::\d*)?)*))?")
_MAX_LINES = 200_000


def expand(lines: list[Line], problems: list[Problem], within: tuple[Path, ...] = ()) -> list[Line]:
    """Return the lines with each include replaced by the lines that it names."""
    result: list[Line] = []
    in_block = False
    for line in lines:
        include = _INCLUDE.fullmatch(line.text) if "8<" in line.text else None
        if include and not include[3]:
            in_block = not in_block
        elif include or (in_block and line.text.strip()):
            margin = include[1] if include else line.text[: -len(line.text.lstrip())]
            included = _read_include(include[3] if include else line.text.strip(), line, problems, within)
            result += [part.with_text(margin + part.text) for part in included]
            if len(result) > _MAX_LINES:
                raise InputError(f"its includes come to more than {_MAX_LINES} lines.")
        else:
            result.append(line)
    return result


def _read_include(written: str, at: Line, problems: list[Problem], within: tuple[Path, ...]) -> list[Line]:
    if written.startswith(";"):  # a leading semicolon disables the include
        return []
    try:
        if "://" in written:
            raise InputError("checks run offline.")
        name, section, ranges = _PART.fullmatch(written).groups()  # type: ignore[union-attr]
        file = find(name, (*within, at.file)[0])
        if file.resolve() in (path.resolve() for path in (*within, at.file)):
            raise InputError("it includes itself.")
        lines = number_lines(read_text(file), file)
        lines = _section(lines, section) if section else list(_ranges(lines, ranges or ":"))
    except InputError as error:
        problems.append(Problem(at.file, at.number, f'the include "{written}" was not read: {error.message}'))
        return []
    return expand([line for line in lines if not _SECTION.search(line.text)], problems, (*within, at.file))


def find(name: str, page: Path) -> Path:
    """Find an included file. The site's base folder is unknown, so try the page's folder and its parents."""
    for folder in page.absolute().parents:
        try:
            if (file := folder / name.lstrip("/")).is_file():
                return file
        except OSError:  # the name is too long for a file
            break
        if (folder / ".git").exists():
            break
    raise InputError("there is no such file in the page's folder or above it.")


def _section(lines: list[Line], name: str) -> list[Line]:
    marks = {
        mark[1]: index
        for index, line in reversed(list(enumerate(lines)))
        if (mark := _SECTION.search(line.text)) and mark[2] == name
    }
    if "start" not in marks:
        raise InputError(f'the file has no section "{name}".')
    return dedent(lines[marks["start"] + 1 : marks.get("end")])


def _ranges(lines: list[Line], ranges: str) -> Iterator[Line]:
    for part in ranges.split(","):
        first, _, last = part.partition(":")
        yield from lines[max(int(first or 1) - 1, 0) : int(last) if last else None]
