"""`count`: a checkout's files have the stated number of lines, or of matches of a pattern."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import Field

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._errors import NoVerdict, Unavailable, Unsupported, suggest
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, Texts
from verify_claims._files.text import read_text
from verify_claims._measured import checkout, source_lines
from verify_claims._measured.thresholds import (
    AcceptedRange,
    WrittenBounds,
    read_accepted_range,
    read_tolerance,
)
from verify_claims._results import Finding, Measurement, Quantity, Verdict


class Written(FileModel):
    """With `pattern` or `text`, counts matches. With `lines` as well, counts matching lines."""

    files: Texts = Field(min_length=1)
    lines: Literal["normalised", "raw"] | None = None
    pattern: Text | None = Field(None, min_length=1)
    text: Text | None = Field(None, min_length=1)
    commit: Text | None = Field(None, min_length=1)
    expect: WrittenBounds | None = None
    each: dict[str, int] = Field(default_factory=dict)
    tolerance: Text | None = None


def read(written: Written, document: Document) -> Question:
    for index, name in enumerate(written.files):
        parts = PurePosixPath(name).parts
        if not parts or parts[0] == "/" or ".." in parts or any("**" in p and p != "**" for p in parts):
            message = f'"{name}" is not a path within the checkout. Write it as in "src/**/*.ts".'
            raise document.error(message, "files", index)
    if written.pattern and written.text:
        raise document.error('give "pattern" or "text", not both.', "text")
    if written.expect is None and not written.each:
        raise document.error('the key "expect" is missing. Add the number that is claimed.')
    try:
        source = re.escape(written.text) if written.text else written.pattern
        pattern = re.compile(source, re.MULTILINE) if source else None
    except re.error as error:
        message = f'this is not a regular expression: {error}. For plain text, use "text".'
        raise document.error(message, "pattern") from None
    tolerance = read_tolerance(written.tolerance, document)
    stated = read_accepted_range(written.expect, document.at("expect"), tolerance) if written.expect else None
    return Count(written, pattern, stated)


@dataclass(eq=False)
class Count(Question):
    written: Written
    pattern: re.Pattern[str] | None
    stated: AcceptedRange | None
    uses_target = False
    runs_on_plain_folder = True
    quantities = ("count",)

    def wording(self) -> str:
        number = self.stated.text if self.stated else "the stated"
        return f"There are {number} {self._unit} in {', '.join(self.written.files)}"

    @property
    def _unit(self) -> str:
        lines, pattern = self.written.lines, self.written.pattern or self.written.text
        if pattern:
            return f"lines that match `{pattern}`" if lines else f"matches of `{pattern}`"
        return f"{lines or 'normalised'} lines"

    def answer(self, check: Check) -> Verdict:
        target, patterns = check.item.target, self.written.files
        if target.missing:
            raise Unavailable(target.missing)
        if (folder := target.folder) is None:
            raise Unsupported(f'a count needs a checkout, and "{target.name}" is not a checkout')
        commit, head = checkout.pinned_commit(self.written.commit, target), None
        if commit:
            head = checkout.require_commit(folder, commit)
            checkout.require_unchanged(folder, commit, patterns)
        files = checkout.files_of(folder, patterns)
        if commit:
            checkout.require_unchanged(folder, commit, patterns, files)
        return self._judge({name: self._count(folder, name) for name in files}, head)

    def _count(self, folder: Path, name: str) -> int:
        text, suffix = read_text(folder / name), Path(name).suffix
        if self.pattern and self.written.lines is None:
            return sum(1 for _ in self.pattern.finditer(text))
        if self.written.lines == "raw":
            lines = source_lines.raw(text)
        elif suffix not in source_lines.LANGUAGES:
            raise NoVerdict(
                f"{name} is not Python, TypeScript or JavaScript, so it has no normalised lines. "
                'Leave it out, or say "lines: raw".'
            )
        else:
            try:
                lines = source_lines.normalised(text, suffix)
            except ValueError as error:
                raise NoVerdict(f"{name} cannot be read as source code: {error}") from None
        return sum(1 for line in lines if self.pattern is None or self.pattern.search(line))

    def _judge(self, files: dict[str, int], commit: str | None) -> Verdict:
        total = sum(files.values())
        mismatches = {}
        if self.stated and self.stated.judge(total, total) == "refuted":
            mismatches["total"] = (total, f"{total} {self._unit}", self.stated.text)
        for ending, expected in self.written.each.items():
            if (count := files[name := _file_ending_in(ending, files)]) != expected:
                mismatches[ending] = (count, f"{count} {self._unit} in {name}", str(expected))
        findings = [
            Finding(
                id=key,
                message=f"{seen}, not {expected}",
                expected=expected,
                observed=seen,
                values={"count": str(count)},
            )
            for key, (count, seen, expected) in mismatches.items()
        ]
        where = next(iter(files)) if len(files) == 1 else f"{len(files)} files"
        return Verdict(
            status="refuted" if findings else "holds",
            summary=f"{total} {self._unit} in {where}" + (f", at {commit[:7]}" if commit else ""),
            findings=findings,
            measured=Measurement(quantities={"count": Quantity(value=total)}, files=files, commit=commit),
        )


def _file_ending_in(ending: str, files: dict[str, int]) -> str:
    found = [ending] if ending in files else [name for name in files if name.endswith(f"/{ending}")]
    if len(found) != 1:
        raise NoVerdict(
            f'"{ending}" names {len(found)} of the counted files, not one.{suggest(ending, files)}'
        )
    return found[0]
