"""Turns a code block into Python by blanking prompts, output, magics and shell lines. No line moves."""

import itertools
import re
from collections.abc import Iterator, Sequence

from verify_claims._docs.page import Line, Snippet, dedent
from verify_claims._files.python import parse_module

_PYTHON = re.compile(r"i?py(thon)?[\d.]*|pycon3?|python-?(console|repl)|doctest|py3")
_UNLABELLED = ("", "text", "txt", "console", "shell", "none", "default")
_PROMPT = re.compile(r"(\s*)(>>>|In \[\d*\]:)(?: |$)")
_OUTPUT = re.compile(r"\s*>>")
_CONTINUATION = re.compile(r"\s*\.\.\.:?(?: |$)")
_IMPORT = re.compile(r"\s*(from [\w.]+ import [\w(*]|import [\w.]+( as \w+)?\s*(#.*)?$)")
_MAGIC = re.compile(r"(\s*)(?:([\w, ]+?)\s*=\s*)?(?:%[a-zA-Z]|![^=]|\$ |\?\w|pip3? install ).*|[\w.]+\?\??")
_TIMED = re.compile(r"(\s*)%time (.*)")
_PYTHON_CELL_MAGICS = ("%%time", "%%timeit", "%%capture", "%%prun", "%%python")
_ERROR_OUTPUT = re.compile(r"\s*(Traceback \(|[\w.]+(Error|Exception)\b:)")


def make_snippet(
    language: str, block: Sequence[Line], span: tuple[Line, Line], *, marked: bool = False
) -> Snippet | None:
    """Return the block as a snippet if it is Python. An unlabelled block needs a prompt or an import."""
    labelled = bool(_PYTHON.fullmatch(language))
    if not (labelled or language in _UNLABELLED):
        return None
    lines = _without_output(dedent(block)) if labelled else dedent(block)
    written = [line.text for line in lines if line.text.strip() and not line.text.lstrip().startswith("#")]
    if not written or (written[0].startswith("%%") and written[0].split()[0] not in _PYTHON_CELL_MAGICS):
        return None
    if any(_PROMPT.match(text) for text in written) and (_PROMPT.match(written[0]) or not parses(lines)):
        return _parse_transcript(lines, span, marked)
    if not labelled and (language not in ("", "default") or not _IMPORT.match(written[0])):
        return None
    if any(_MAGIC.fullmatch(text) or text.startswith("%%") for text in written) and not parses(lines):
        lines = [line.with_text(_without_magic(line.text)) for line in lines]
    return Snippet(lines, span, marked=marked)


def is_foreign(language: str) -> bool:
    """Return whether a block with this label is not meant as Python."""
    return not _PYTHON.fullmatch(language) and language not in ("", "default", "other")


def parses(lines: Sequence[Line]) -> bool:
    try:
        # Remove backslashes, so that an invalid escape cannot make Python print a warning.
        parse_module(re.sub(r"\\.", "_", "\n".join(line.text for line in lines)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _without_output(lines: list[Line]) -> list[Line]:
    """Blank the output in plain code that marks printed lines with `>>` or `>>>`."""
    marked = [index for index, line in enumerate(lines) if _OUTPUT.match(line.text)]
    lead = lines[: marked[0]] if marked else []
    if not _is_code(lead) or parses(lines):
        return lines
    if _PROMPT.match(lines[len(lead)].text) and not any("print(" in line.text for line in lead):
        return lines  # this is setup code followed by a real transcript
    # Output may continue without the marker until the next blank line.
    for output in (set(marked), set(_paragraphs_of_output(lines))):
        code = [line.with_text("") if index in output else line for index, line in enumerate(lines)]
        if parses(code):
            break
    return code


def _is_code(lines: list[Line]) -> bool:
    """Return whether the lines are code, as opposed to an interpreter's banner or a one-word heading."""
    return any(re.match(r"[^#]*(\w\(|=|import )", line.text) for line in lines) and parses(lines)


def _paragraphs_of_output(lines: list[Line]) -> Iterator[int]:
    inside = False
    for index, line in enumerate(lines):
        inside = bool(_OUTPUT.match(line.text) or (inside and line.text.strip()))
        if inside:
            yield index


def _without_magic(text: str) -> str:
    if timed := _TIMED.fullmatch(text):
        return timed[1] + timed[2]
    if magic := _MAGIC.fullmatch(text):
        return f"{magic[1] or ''}{f'{magic[2]} = ' if magic[2] else ''}..."
    return "" if text.startswith("%%") else text


def _parse_transcript(block: list[Line], span: tuple[Line, Line], marked: bool) -> Snippet:
    lead = list(itertools.takewhile(lambda line: not _PROMPT.match(line.text), block))
    lines = lead if _is_code(lead) else []
    statement: list[int] = []
    raising: set[int] = set()
    for number, line in enumerate(block[len(lines) :], len(lines) + 1):
        code = line.text if line.text.lstrip().startswith("# verify-claims") else ""
        follows = statement[-1:] == [number - 1]
        if prompt := _PROMPT.match(line.text):
            code, statement = _without_magic(line.text[prompt.end() :]), [number]
        elif follows and (more := _CONTINUATION.match(line.text)):
            code = line.text[more.end() :]
            statement.append(number)
        elif follows and _has_open_bracket([lines[at - 1].text for at in statement]):  # no `...` prompt
            code = line.text
            statement.append(number)
        elif _ERROR_OUTPUT.match(line.text):
            raising.update(statement)
        lines.append(line.with_text(code))
    return Snippet(lines, span, is_transcript=True, marked=marked, raising=frozenset(raising))


def _has_open_bracket(statement: list[str]) -> bool:
    code = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", "\n".join(statement))
    return sum(map(code.count, "([{")) > sum(map(code.count, ")]}"))


def make_reference(name: str, line: Line, *, marked: bool = False) -> Snippet:
    return Snippet([line.with_text(name)], (line, line), is_reference=True, marked=marked)


def starts_code(text: str) -> bool:
    return bool(_PROMPT.match(text) or _IMPORT.match(text))


def is_prompt(text: str) -> bool:
    return bool(_PROMPT.match(text))
