"""Parses documentation snippets, repairing placeholders and unfinished code. No line moves."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

_MAX_REPAIRS = 40
_DOTS = re.compile(r"(?<![.\w*])\.\.\.(?![.\w])")
_ANGLED = re.compile(r"(?<![\w)\]\"'])<[A-Za-z_.][^<>\n]*>|\{\{[^{}\n]*\}\}|\$\{\w+\}")
_CONTINUES = re.compile(r"[\s)\]}#]|(else|elif|except|finally)\b|$")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Parsed:
    body: list[ast.stmt]
    problem: tuple[int, str] | None = None
    """The line and message of a syntax error. `body` then has the statements that parse on their own."""


def parse(text: str) -> Parsed:
    lines = text.split("\n")
    whole = _parse_repairing(lines)
    if not isinstance(whole, SyntaxError):
        return Parsed(whole)
    body: list[ast.stmt] = []
    for start, end in _statements(lines):
        part = _parse_repairing(lines[start:end])
        if isinstance(part, SyntaxError):
            part = _try_parse(_with_comma(lines[start:end], part))
        if isinstance(part, SyntaxError):
            part = _reset_names(lines[start:end])
        body += [ast.increment_lineno(statement, start) for statement in part]
    return Parsed(body, (min(whole.lineno or 1, len(lines)), whole.msg))


def _try_parse(lines: list[str]) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse("\n".join(lines)).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "it is nested too deeply")


def _parse_repairing(lines: list[str]) -> list[ast.stmt] | SyntaxError:
    """Parse the lines, trying small edits near each error and keeping any that gets the parser further."""
    result = _try_parse(lines)
    for _ in range(_MAX_REPAIRS):
        if not isinstance(result, SyntaxError):
            break
        for candidate in _candidates(lines, result):
            outcome = _try_parse(candidate)
            if not isinstance(outcome, SyntaxError) or _is_progress(outcome, result):
                lines, result = candidate, outcome
                break
        else:
            break
    return result


def _is_progress(new: SyntaxError, old: SyntaxError) -> bool:
    if "never closed" in old.msg or "invalid character" in old.msg:  # Python reports these before all others
        return (new.msg, new.lineno, new.offset) != (old.msg, old.lineno, old.offset)
    # A replacement makes its line slightly longer, which must not count as progress.
    return (new.lineno or 0, (new.offset or 0) - 4) > (old.lineno or 0, old.offset or 0)


def _candidates(lines: list[str], error: SyntaxError) -> Iterator[list[str]]:
    at = min(error.lineno or 1, len(lines)) - 1

    def changed(index: int, line: str) -> list[str]:
        return [*lines[:index], line, *lines[index + 1 :]]

    if header := re.search(r"expected an indented block.* line (\d+)", error.msg):
        for index in range(int(header[1]) - 1, at + 1):
            yield changed(index, re.sub(r":\s*(#.*)?$", ": ...", lines[index]))
    if "never closed" in error.msg and error.msg[1] in _CLOSERS:
        comma = "" if re.search(r"[,(\[{]\s*(#.*)?$", "\n".join(lines).rstrip()) else ","
        yield [*lines, f"{comma}{'...' if error.msg[1] == '[' else '**...'}{_CLOSERS[error.msg[1]]}"]
    plain = _ANGLED.sub("...", lines[at].replace("…", "...").replace("\xa0", " "))
    if plain != lines[at]:
        yield changed(at, plain)
    if re.match(r"\s*(async +)?(def|class) .*[^:\s]\s*$", lines[at]):
        yield changed(at, f"{lines[at]}: ...")
    yield from _completions(lines)
    for index in [*range(at, max(at - 30, -1), -1), *range(at + 1, min(at + 3, len(lines)))]:
        line = lines[index]
        for dots in reversed(list(_DOTS.finditer(line))):
            before, after = line[: dots.start()], line[dots.end() :]
            for placeholder in ("**...", "**...,", "...,", ", **...", "*_", "_", ""):
                yield changed(index, before + placeholder + after)


def _completions(lines: list[str]) -> Iterator[list[str]]:
    """Yield repairs for a decorator with no function, and for an assignment with no value."""
    decorators = [line for line in lines if line.lstrip().startswith("@")]
    if decorators:
        yield [*lines, f"{decorators[-1].partition('@')[0]}def _(): ..."]
    yield [re.sub(r"^([\s\w.]+=)\s*(#.*)?$", r"\1 ...", line) for line in lines]


def _with_comma(lines: list[str], error: SyntaxError) -> list[str]:
    """Insert a missing comma, so that the rest of the statement is checked. The error is still reported."""
    at = (error.end_lineno or 0) - 1
    if "comma" not in error.msg or not 0 < at < len(lines):
        return lines
    for index in range(error.lineno or 1, at + 1):
        candidate = [*lines[:index], f",{lines[index]}", *lines[index + 1 :]]
        if not isinstance(_try_parse(candidate), SyntaxError):
            return candidate
    return lines


def _statements(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Guess the start and end of each top-level statement."""
    starts, quotes, depth, decorated = [0], 0, 0, False
    for index, line in enumerate(lines):
        if not quotes % 2 and depth <= 0 and not _CONTINUES.match(line):
            if index and not decorated:
                starts.append(index)
            decorated, depth = line.startswith("@"), 0
        quotes += line.count('"""') + line.count("'''")
        code = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", line)
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
    return zip(starts, [*starts[1:], len(lines)], strict=True)


def _reset_names(lines: list[str]) -> list[ast.stmt]:
    """Return statements that reset to unknown every name that these unparsable lines may bind."""
    binding = r"\b(?:def|class|as|for|import) +(\w+)|^\s*(\w[\w, ]*?)\s*(?::[^=\n]+)?=(?!=)"
    words = re.findall(r"\w+", " ".join(map(" ".join, re.findall(binding, "\n".join(lines), re.M))))
    statements = (_try_parse([f"{word} = ..."]) for word in dict.fromkeys(words))
    return [found[0] for found in statements if not isinstance(found, SyntaxError)]
