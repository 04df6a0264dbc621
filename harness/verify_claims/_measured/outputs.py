"""A claim's expectations of a program's output, and how a run differs from them."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from verify_claims._files.document import Document
from verify_claims._files.json_paths import Part, parse_path
from verify_claims._files.schema import FileModel, Json, Text, Texts, shorthand
from verify_claims._judging import stable_text
from verify_claims._measured.launcher import ProcessResult
from verify_claims._results import Finding
from verify_claims._results.values import ABSENT, brief, canonical

_WHOLE = "."
_Difference = tuple[str, str, str, dict[str, str]]
"""A finding's key, what was expected, what was observed, and its values."""


class TextExpectation(FileModel):
    """What a stream should hold. `equals` ignores whitespace at both ends."""

    contains: Texts = Field(default_factory=list)
    lacks: Texts = Field(default_factory=list)
    matches: Texts = Field(default_factory=list)
    equals: Text | None = None


_Text = Annotated[TextExpectation, shorthand("contains", TextExpectation | Texts)]


class Expected(FileModel):
    """`output` is both streams together. `json` has paths into the standard output, as in `steps[0].id`."""

    exit: int = 0
    stdout: _Text | None = None
    stderr: _Text | None = None
    output: _Text | None = None
    json_: dict[str, Json] = Field(default_factory=dict)

    @property
    def streams(self) -> dict[str, TextExpectation]:
        parts = {"stdout": self.stdout, "stderr": self.stderr, "output": self.output}
        return {name: part for name, part in parts.items() if part}


def check(expected: Expected, document: Document) -> None:
    for name in sorted(expected.model_fields_set & {"stdout", "stderr", "output"}):
        part = expected.streams.get(name, TextExpectation())
        sought = [*part.contains, *part.lacks, *part.matches]
        if "" in sought or (not sought and part.equals is None):
            raise document.error('this checks nothing. Give some text, or {equals: ""} for no output.', name)
        for index, pattern in enumerate(part.matches):
            try:
                re.compile(pattern)
            except re.error as error:
                message = f'this is not a regular expression: {error}. For plain text, use "contains".'
                raise document.error(message, name, "matches", index) from None
    for path in expected.json_:
        try:
            _parse(path)
        except ValueError as error:
            raise document.error(str(error), "json", path) from None


def _parse(path: str) -> list[Part]:
    return [] if path == _WHOLE else parse_path(path)


def misses(expected: Expected, ended: ProcessResult) -> list[Finding]:
    """Return the differences. A wrong exit status is reported alone, since it explains the rest."""
    if ended.exit != expected.exit:
        last_line = (ended.stderr.strip() or ended.stdout.strip()).rpartition("\n")[2]
        said = " ".join((ended.stderr.strip() or ended.stdout).replace("`", "'").split())[:300]
        seen = f"exit status {ended.exit}" + (f" and `{said}`" if said else "")
        values = {"exit": str(ended.exit), "last line": stable_text.of_text(last_line)}
        found = [("exit", f"exit status {expected.exit}", seen, values)]
    else:
        found = [*_compare_text(expected, ended), *_compare_json(expected.json_, ended.stdout)]
    return [
        Finding(id=key, message=f"{seen}; expected {wanted}", expected=wanted, observed=seen, values=values)
        for key, wanted, seen, values in found
    ]


def _compare_text(expected: Expected, ended: ProcessResult) -> Iterator[_Difference]:
    texts = {"stdout": ended.stdout, "stderr": ended.stderr, "output": ended.stdout + ended.stderr}
    for name, part in expected.streams.items():
        text = texts[name]
        wrong = [
            *(f"contains {brief(one)}" for one in part.contains if one not in text),
            *(f"lacks {brief(one)}" for one in part.lacks if one in text),
            *(f"matches `{one}`" for one in part.matches if not re.search(one, text, re.MULTILINE)),
            *(f"is {brief(one)}" for one in [part.equals] if one is not None and one.strip() != text.strip()),
        ]
        for one in wrong:
            seen = f"{name} is {brief(text.strip())}"
            yield f"{name} {one}", f"{name} that {one}", seen, {name: stable_text.of_text(text)}


def _compare_json(fields: dict[str, Any], stdout: str) -> Iterator[_Difference]:
    if not fields:
        return
    try:
        data = json.loads(stdout)
    except (ValueError, RecursionError):
        yield "json", "JSON", f"stdout is {brief(stdout.strip())}", {"stdout": stable_text.of_text(stdout)}
        return
    for path, wanted in fields.items():
        seen = _look_up(data, _parse(path))
        if canonical(seen) != canonical(wanted):
            values = {path: stable_text.of_text(canonical(seen))}
            yield f"json {path}", brief(wanted), f"`{path}` is {brief(seen)}", values


def _look_up(value: Any, parts: list[Part]) -> Any:
    if not parts:
        return value
    part, *rest = parts
    if isinstance(value, list):
        if part is ...:
            return [_look_up(item, rest) for item in value]
        if (isinstance(part, int) or part.isdecimal()) and -len(value) <= int(part) < len(value):
            return _look_up(value[int(part)], rest)
    return _look_up(value[part], rest) if isinstance(value, dict) and part in value else ABSENT
