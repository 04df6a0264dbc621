"""Annotations and the step summary, for GitHub Actions."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from verify_claims._reports import cases, marks, summary
from verify_claims._reports.escapes import printable, without_log_commands
from verify_claims._reports.marks import Mark
from verify_claims._results import Results


def publish(results: Results, write: Callable[[str], None]) -> None:
    for line in annotations(results):
        write(line)
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(file).open("a", encoding="utf-8", errors="backslashreplace") as step_summary:
                step_summary.write(summary.render(results) + "\n")
        except OSError as error:  # not fatal: the other reports have the verdicts
            write(f"::warning::{_escape_data(f'The step summary could not be written: {error.strerror}.')}")


def annotations(results: Results) -> Iterator[str]:
    """Yield annotations for new findings only, since GitHub shows just ten of each level per step."""
    new = [mark for mark in marks.mark_findings(results) if not (mark.finding and mark.finding.known)]
    errors = list(marks.mark_errors(results))
    yield from map(_annotation, [*new, *errors])
    if results.checked_nothing and not errors:
        yield f"::error::{_escape_data(cases.nothing_checked(results))}"


def _annotation(mark: Mark) -> str:
    properties = {"file": mark.file, "line": mark.line, "title": f"{mark.rule} on {mark.target}"}
    listed = ",".join(f"{key}={_escape_property(str(value))}" for key, value in properties.items() if value)
    claim = f"\nClaim: {mark.says}" if mark.finding else ""
    return f"::{mark.level} {listed}::{_escape_data(mark.message + claim)}"


def _escape_data(text: str) -> str:
    return without_log_commands(printable(text)).replace("%", "%25").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape_data(text).replace(":", "%3A").replace(",", "%2C")
