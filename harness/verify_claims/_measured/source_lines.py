"""Which lines of a source file count: those that are not blank, only a comment, or part of an import."""

import io
import re
import tokenize
from collections.abc import Callable, Iterator
from typing import NamedTuple


class _Token(NamedTuple):
    text: str
    first: int
    last: int


def normalised(text: str, suffix: str) -> list[str]:
    """Raises ValueError if the text cannot be read as its language."""
    lines = text.split("\n")
    numbers = {n for token in LANGUAGES[suffix](text) for n in range(token.first, token.last + 1)}
    return [line for number, line in enumerate(lines, 1) if number in numbers and line.strip()]


def raw(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _python(text: str) -> Iterator[_Token]:
    """From tokens alone, so that syntax newer than this Python's still counts."""
    layout = (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)
    starts, importing = True, False
    try:
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.NEWLINE or (token.type == tokenize.OP and token.string == ";"):
                starts = True
            elif token.type not in layout:
                if starts:
                    starts, importing = False, token.string in ("import", "from")
                if not importing:
                    yield _Token(token.string, token.start[0], token.end[0])
    except (tokenize.TokenError, SyntaxError) as error:
        raise ValueError(error.args[0]) from None


_COMMENT = re.compile(r"\s+|//.*|/\*[\s\S]*?\*/|\A#!.*")
# A quote that its line does not close is no string: JSX text may hold an apostrophe.
_PLAIN = re.compile(r"""[\w$]+|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'|\+\+|--|\S""")
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/\w*")
_TEMPLATE = re.compile(r"[`}](?:\\[\s\S]|\$(?!\{)|[^`\\$])*(?:`|\$\{)")
_BEFORE_REGEX = re.compile(r"[-+*%(,=:\[!&|?{};>~^]|return|typeof|case|in|of|else|void|yield|await|throw|")


def _script_tokens(text: str) -> Iterator[_Token]:
    position, line, previous = 0, 1, ""
    braces: list[str] = []
    while position < len(text):
        char = text[position]
        found = _COMMENT.match(text, position)
        is_code = found is None
        if is_code and (char == "`" or (char == "}" and braces[-1:] == ["${"])):
            found = _TEMPLATE.match(text, position)
            if found is None:
                raise ValueError(f"the template string on line {line} is never closed")
        elif is_code and char == "/" and _BEFORE_REGEX.fullmatch(previous):
            found = _REGEX.match(text, position)
        found = found or _PLAIN.match(text, position)
        assert found is not None
        last = line + found[0].count("\n")
        if is_code:
            opens_template = char in "`}" and found[0].endswith("${")
            del braces[len(braces) - (char == "}") :]
            braces += ["${"] if opens_template else ["{"] * (char == "{")
            previous = "{" if opens_template else found[0]
            yield _Token(found[0], line, last)
        position, line = found.end(), last


def _script(text: str) -> Iterator[_Token]:
    tokens = list(_script_tokens(text))
    index = 0
    while index < len(tokens):
        end = _import_end(tokens, index) if tokens[index].text == "import" else None
        if end is None:
            yield tokens[index]
        index = end or index + 1


def _import_end(tokens: list[_Token], start: int) -> int | None:
    """The index after the import statement at `start`. None for `import(…)`, `import.meta` or a property."""

    def at(index: int) -> str:
        return tokens[index].text if 0 <= index < len(tokens) else ""

    def after_braces(index: int) -> int:
        return next((i for i in range(index, len(tokens)) if at(i) == "}"), len(tokens)) + 1

    index = start + 1
    if at(start - 1) == "." or not re.match(r"""[\w${*"']""", at(index)):
        return None
    while re.fullmatch(r"[\w$]+|[,*{]", at(index)):
        index = after_braces(index) if at(index) == "{" else index + 1
    if at(index) == "=":  # TypeScript's `import a = require("a")` and `import A = B.C`
        index += 2
        while at(index) in (".", "("):
            index += 2 if at(index) == "." else 3
    elif at(index).startswith(('"', "'")) and (index == start + 1 or at(index - 1) == "from"):
        index += 1
        if at(index) in ("with", "assert") and at(index + 1) == "{":
            index = after_braces(index)
    else:
        return None
    return index + (at(index) == ";")


LANGUAGES: dict[str, Callable[[str], Iterator[_Token]]] = {
    **dict.fromkeys((".py", ".pyi"), _python),
    **dict.fromkeys((".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"), _script),
}
