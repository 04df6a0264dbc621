"""Finds snippets in reStructuredText: directives, literal blocks, transcripts, includes and autodoc."""

import re
from collections.abc import Iterator

from verify_claims._docs import blocks, includes
from verify_claims._docs.page import SKIP, Line, Page, Problem, Snippet, indentation, number_lines
from verify_claims._errors import InputError
from verify_claims._files.text import read_text

_DIRECTIVE = re.compile(r"\s*(?:[-*+] +)?\.\. +([\w:-]+?):: *(.*)")
_COMMENT = re.compile(r"\s*\.\.( +[^\s_\[|].*|\s*)")
_OPTION = re.compile(r"\s*:[\w-]+:( .*)?")
_CODE = ("code", "code-block", "sourcecode", "code-tab")
_PYTHON = ("doctest", "testcode", "testsetup", "ipython", "jupyter-execute")
_AUTODOC = re.compile(r"auto(module|class|function|exception|method|attribute|data|decorator)")


def read(lines: list[Line], page: Page) -> None:
    page.snippets += snippets(lines, page)


def snippets(lines: list[Line], page: Page) -> Iterator[Snippet]:
    at, marked, language, module = 0, False, "default", ""
    while at < len(lines):
        line, found, end = lines[at], None, at + 1
        if directive := _DIRECTIVE.fullmatch(line.text):
            name, argument = directive[1].removeprefix("py:"), directive[2].strip()
            if name in (*_CODE, *_PYTHON, "literalinclude"):
                end = _end_of_block(lines, at)
                found = _code(name, argument or language, lines[at:end], page, marked)
                marked = False
            elif _AUTODOC.fullmatch(name):
                found = _autodoc(name, argument, module, line, marked)
            language = argument.lower() if name == "highlight" else language
            module = argument if name in ("module", "currentmodule", "automodule") else module
        elif _COMMENT.fullmatch(line.text):
            marked |= bool(re.search(SKIP, line.text))
            end = _end_of_block(lines, at)
        elif blocks.is_prompt(line.text):
            while end < len(lines) and lines[end].text.strip():
                end += 1
            found = blocks.make_snippet("", lines[at:end], (line, lines[end - 1]), marked=marked)
        elif line.text.rstrip().endswith("::"):
            end = _end_of_block(lines, at)
            found = _literal(language, lines[at:end], marked)
        if found:
            yield found
        at, marked = end, marked and not found


def _end_of_block(lines: list[Line], start: int) -> int:
    margin = len(re.match(r"\s*([-*+] +|[\d#]+\. +)?", lines[start].text.expandtabs(4))[0])  # type: ignore[index]
    end = start + 1
    while end < len(lines) and (not lines[end].text.strip() or indentation(lines[end].text) > margin):
        end += 1
    return end


def _literal(language: str, block: list[Line], marked: bool) -> Snippet | None:
    """Return a `::` block as a snippet. Sphinx treats such a block as Python if it parses."""
    span = block[0], block[-1]
    if language == "default" and re.search(r"\w\(|\w = ", "".join(line.text for line in block[1:])):
        snippet = blocks.make_snippet("python", block[1:], span, marked=marked)
        if snippet and blocks.parses(snippet.lines):
            return snippet
    return blocks.make_snippet(language, block[1:], span, marked=marked)


def _code(name: str, argument: str, block: list[Line], page: Page, marked: bool) -> Snippet | None:
    body = block[1:]
    while body and _OPTION.fullmatch(body[0].text):
        body = body[1:]
    if name == "literalinclude":
        body = _included(argument, block[0], page) if argument.endswith(".py") else []
    language = argument.split()[0].lower() if name in _CODE else "python"
    return blocks.make_snippet(language, body, (block[0], block[-1]), marked=marked)


def _included(name: str, at: Line, page: Page) -> list[Line]:
    """Return the whole included file, because the part that is shown needs the file's imports."""
    try:
        file = includes.find(name, at.file)
        return number_lines(read_text(file), file)
    except InputError as error:
        page.problems.append(
            Problem(at.file, at.number, f'the include "{name}" was not read: {error.message}')
        )
        return []


def _autodoc(directive: str, argument: str, module: str, line: Line, marked: bool) -> Snippet | None:
    name = argument.partition("(")[0].replace("::", ".").strip()
    if not re.fullmatch(r"\w+(\.\w+)*", name):
        return None
    if directive == "automodule" or ("." in name and name[0].islower()):
        return blocks.make_reference(name, line, marked=marked)
    if module and module != "None" and ("." in name or not indentation(line.text)):
        return blocks.make_reference(f"{module}.{name}", line, marked=marked)
    return None
