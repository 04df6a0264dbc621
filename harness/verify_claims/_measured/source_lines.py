"""Which lines of a source file count: those that are not blank, only a comment, or part of an import."""

import io
import tokenize
from collections.abc import Callable, Iterator
from functools import partial


def normalised(text: str, suffix: str) -> list[str]:
    """Return the lines that count. Raise ValueError if Python source cannot be tokenized."""
    lines = text.split("\n")
    numbers = {number for token_lines in LANGUAGES[suffix](text) for number in token_lines}
    return [line for number, line in enumerate(lines, 1) if number in numbers and line.strip()]


def raw(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _python(text: str) -> Iterator[range]:
    """Yield the lines of each token. Tokens suffice, so syntax newer than this Python's still counts."""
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
                    yield range(token.start[0], token.end[0] + 1)
    except (tokenize.TokenError, SyntaxError) as error:
        raise ValueError(error.args[0]) from None


def _script(text: str, *, jsx: bool = True) -> Iterator[range]:
    """Yield the lines of each JavaScript or TypeScript token that is not in a comment or an import."""
    import tree_sitter
    import tree_sitter_typescript as grammars

    language = tree_sitter.Language(grammars.language_tsx() if jsx else grammars.language_typescript())
    nodes = [tree_sitter.Parser(language).parse(text.encode()).root_node]
    for node in nodes:
        if node.type not in ("comment", "hash_bang_line", "import_statement", "import_alias"):
            nodes += node.children
            if node.child_count == 0 and node.end_byte > node.start_byte:
                yield range(node.start_point[0] + 1, node.end_point[0] + 2)


LANGUAGES: dict[str, Callable[[str], Iterator[range]]] = {
    **dict.fromkeys((".py", ".pyi"), _python),
    **dict.fromkeys((".ts", ".mts", ".cts"), partial(_script, jsx=False)),  # here `<T>x` is a cast
    **dict.fromkeys((".tsx", ".js", ".jsx", ".mjs", ".cjs"), _script),
}
