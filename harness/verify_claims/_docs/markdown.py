"""Finds snippets in Markdown and MDX.

A CommonMark parser would miss many: it treats a fence in a MkDocs tab or admonition as indented text, and a
fence in a JSX element as HTML. So this scanner finds fences line by line, at any depth.
"""

import re
from collections.abc import Iterator

from verify_claims._docs import blocks, includes, rest
from verify_claims._docs.page import SKIP, Line, Page, Problem, Snippet, indentation

_FENCE = re.compile(r"((?:[ \t]*(?:>|[-*+:] |\d+[.)] |<\w[^<>`]*>))*[ \t]*)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_LANGUAGE = re.compile(r"""\s*\{?\s*\.?([\w.+-]*)\}?\s*(\w*)""")
_MYST_CODE = ("code", "code-block", "code-cell", "sourcecode")
_COMMENT = re.compile(r"<!--|\{\s*/\*")
_CODE_SPAN = re.compile(r"(`+).+?\1")
_LINK_COMMENT = re.compile(rf"\s*(\[//\]: # |% ).?{SKIP}")
_DIRECTIVE = re.compile(r"\s*::: +([A-Za-z_]\w*(?:\.\w+)*)\s*")
_MEMBER = re.compile(r"""\s*- +["']?([A-Za-z_]\w*)["']?\s*""")
_OPTION = re.compile(r"\s*:[\w-]+:( .*)?")


def read(lines: list[Line], page: Page) -> None:
    problems: list[Problem] = []
    scanner = _Scanner(includes.expand(lines, problems), page)
    page.snippets += scanner.snippets()
    page.problems += [problem for problem in problems if not scanner.is_foreign(problem)]


class _Scanner:
    def __init__(self, lines: list[Line], page: Page) -> None:
        self._lines = lines
        self._page = page
        self._at = 0
        self._marked = False
        self._foreign: list[tuple[Line, Line]] = []
        """The first and last line of each fence of another language."""

    def is_foreign(self, problem: Problem) -> bool:
        return any(
            first.file == problem.file and first.number < (problem.line or 0) < last.number
            for first, last in self._foreign
        )

    def snippets(self) -> Iterator[Snippet]:
        while self._at < len(self._lines):
            line = self._lines[self._at]
            self._at += 1
            if not line.text.strip(" \t>"):
                continue
            if ("```" in line.text or "~~~" in line.text) and (fence := _FENCE.fullmatch(line.text)):
                yield from self._fenced(line, *fence.groups())
            elif directive := _DIRECTIVE.fullmatch(line.text):
                yield from self._references(line, directive[1])
            elif self._starts_bare_block(line):
                yield from self._bare(line)
            else:
                self._prose(line.text)
                continue
            self._marked = False

    def _prose(self, text: str) -> None:
        """Skip a comment that opens on this line, and remember a skip marker for the next block."""
        self._marked |= bool(_LINK_COMMENT.match(text))
        text = _CODE_SPAN.sub("", text) if _COMMENT.search(text) else ""
        while opening := _COMMENT.search(text):
            closing = "-->" if opening[0] == "<!--" else "*/"
            text, end = text[opening.end() :], self._at
            while closing not in text and end < len(self._lines):
                text, end = self._lines[end].text, end + 1
            if closing not in text:  # an unclosed comment must not hide the rest of the page
                return
            self._marked |= bool(re.match(rf"\s*{SKIP}", text))
            text, self._at = text.partition(closing)[2], end

    def _fenced(self, opening: Line, margin: str, fence: str, info: str) -> Iterator[Snippet]:
        quotes = re.sub(r"<[^<>]*>", "", margin).count(">")
        quoted = re.compile(rf"(?:[ \t]*>){{{quotes}}} ?" if quotes else "")
        deepest = len((margin.rpartition(">")[2] if quotes else margin).expandtabs(4)) + 3
        closing = re.compile(rf"\s*{fence}{fence[0]}*\s*(</\w+>\s*)*")
        body, last = [], opening
        while self._at < len(self._lines) and (inside := quoted.match(self._lines[self._at].text)):
            last = self._lines[self._at]
            self._at += 1
            text = last.text[inside.end() :]
            if closing.fullmatch(text) and indentation(text) <= deepest:
                break
            body.append(last.with_text(text))
        yield from self._block(info, body, (opening, last))

    def _block(self, info: str, body: list[Line], span: tuple[Line, Line]) -> Iterator[Snippet]:
        first, second = _LANGUAGE.match(info.lower()).groups()  # type: ignore[union-attr]
        braced = info.lstrip().startswith("{")
        if braced and first in (*_MYST_CODE, "testcode"):
            language = second or "python"
            body = [line.with_text("") if _OPTION.fullmatch(line.text) else line for line in body]
        else:
            language = first if first else "other" if info.strip() and not braced else ""
        if snippet := blocks.make_snippet(language, body, span, marked=self._marked):
            yield snippet
        elif first == "eval-rst":
            yield from rest.snippets(body, self._page)
        elif first == "mdx-code-block" or (braced and first not in _MYST_CODE and "." not in info[:3]):
            inner = _Scanner(body, self._page)  # an admonition, which contains Markdown
            yield from inner.snippets()
            self._foreign += inner._foreign
        elif blocks.is_foreign(language):
            self._foreign.append(span)

    def _starts_bare_block(self, line: Line) -> bool:
        after_blank = self._at < 2 or not self._lines[self._at - 2].text.strip()
        if not after_blank or not blocks.starts_code(line.text):
            return False
        # MDX has imports of its own, and no indented code.
        return blocks.is_prompt(line.text) or (indentation(line.text) >= 4 and line.file.suffix != ".mdx")

    def _bare(self, first: Line) -> Iterator[Snippet]:
        """Yield the snippet of an indented block, or of a transcript with no fence."""
        margin = indentation(first.text)
        body = [first, *self._following(margin, through_blanks=margin >= 4)]
        if snippet := blocks.make_snippet("", body, (first, body[-1]), marked=self._marked):
            yield snippet

    def _following(self, margin: int, *, through_blanks: bool) -> Iterator[Line]:
        while self._at < len(self._lines):
            line = self._lines[self._at]
            continues = indentation(line.text) >= margin if line.text.strip() else through_blanks
            if not continues or _FENCE.fullmatch(line.text) or _DIRECTIVE.fullmatch(line.text):
                return
            self._at += 1
            yield line

    def _references(self, directive: Line, name: str) -> Iterator[Snippet]:
        """Yield a reference for a mkdocstrings directive, and for each member that its options list."""
        options = list(self._following(indentation(directive.text) + 1, through_blanks=False))
        if "." not in name and not any(
            line.text.strip() in ("options:", "handler: python") for line in options
        ):
            return  # `::: tip` opens an admonition
        if any(re.fullmatch(r"\s*handler: (?!python).*", line.text) for line in options):
            return
        yield blocks.make_reference(name, directive, marked=self._marked)
        listing = False
        for line in options:
            if listing and (member := _MEMBER.fullmatch(line.text)):
                yield blocks.make_reference(f"{name}.{member[1]}", line, marked=self._marked)
            elif not line.text.lstrip().startswith(("#", "-")):
                listing = line.text.strip() == "members:"
