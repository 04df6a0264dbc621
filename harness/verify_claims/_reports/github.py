"""Annotations and the step summary, for GitHub Actions."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from verify_claims._reports import cases, marks, summary
from verify_claims._reports.marks import Mark
from verify_claims._reports.plain import printable, without_log_commands
from verify_claims._results import Results


def publish(results: Results, write: Callable[[str], None]) -> None:
    for line in annotations(results):
        write(line)
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(file).open("a", encoding="utf-8", errors="backslashreplace") as step_summary:
                step_summary.write(summary.render(results) + "\n")
        except OSError as error:  # the verdicts stand, and the other reports have them
            write(f"::warning::{_data(f'The step summary could not be written: {error.strerror}.')}")


def annotations(results: Results) -> Iterator[str]:
    """Known findings get none: GitHub shows ten of a level for a step, and these are for what is new."""
    new = [mark for mark in marks.of_findings(results) if not (mark.finding and mark.finding.known)]
    errors = list(marks.of_errors(results))
    yield from map(_annotation, [*new, *errors])
    if results.checked_nothing and not errors:
        yield f"::error::{_data(cases.nothing_checked(results))}"


def _annotation(mark: Mark) -> str:
    properties = {"file": mark.file, "line": mark.line, "title": f"{mark.rule} on {mark.target}"}
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items() if value)
    claim = f"\nClaim: {mark.says}" if mark.finding else ""
    return f"::{mark.level} {listed}::{_data(mark.message + claim)}"


def _data(text: str) -> str:
    return without_log_commands(printable(text)).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
