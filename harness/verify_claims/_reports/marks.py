"""Messages attached to a file and line of the repository, shared by SARIF and GitHub annotations."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from verify_claims._reports import app_text, cases
from verify_claims._results import Finding, Result, Results


@dataclass(frozen=True)
class Mark:
    rule: str
    says: str
    target: str
    id: str
    level: Literal["error", "warning"]
    message: str
    file: str | None
    line: int | None
    finding: Finding | None = None


def mark_findings(results: Results) -> Iterator[Mark]:
    for result in results.results:
        for finding in result.findings:
            # A line number within a notebook cell is not a line number of the file.
            in_cell = "" if finding.cell is None else f"cell {finding.cell}, line {finding.line}: "
            place = _place(finding.file, None if in_cell else finding.line, result, results)
            lead = [] if finding.story else [in_cell + app_text.worst(result, finding)]  # a story has it
            message = "\n".join([*lead, *app_text.details(result, finding)])
            yield Mark(*_subject(result), finding.id, finding.severity, message, *place, finding)
    for entry in results.stale:
        says = "The baseline lists only findings that still occur"
        place = _in_repository(entry.file), entry.line
        yield Mark("baseline", says, entry.target, entry.id, "error", entry.message, *place)


def mark_errors(results: Results) -> Iterator[Mark]:
    """Yield the checks with no verdict. A target that failed to install is marked once, not per claim."""
    failed = [result for result in results.verdicts if result.lacks_required_verdict(strict=results.strict)]
    errors = {(result.target, result.summary): result for result in reversed(failed)}
    for result in reversed(errors.values()):
        place = _place(result.file, result.line, result, results)
        lines = [f"no verdict: {result.summary}", *app_text.not_reached(result, 8)]
        lines += app_text.tracebacks(app_text.failures(result))
        yield Mark(*_subject(result), "error", "error", "\n".join(lines), *place)


def _subject(result: Result) -> tuple[str, str, str]:
    return f"{result.pack}/{result.claim}", result.says or result.claim, result.target


def _place(
    file: str | None, line: int | None, result: Result, results: Results
) -> tuple[str | None, int | None]:
    """Return the file and line to mark. For a bundled claim, use the user's file that includes it, if any."""
    if file and not cases.is_bundled(file):
        return _in_repository(file), line
    origin = results.origin_of(result.pack)
    return (_in_repository(origin), 1) if origin and Path(origin).suffix else (None, None)


def _in_repository(file: str) -> str:
    """Return the path from the checkout's root, as GitHub expects, even if the job runs in a subfolder."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if workspace and (path := Path(file).resolve()).is_relative_to(root := Path(workspace).resolve()):
        return path.relative_to(root).as_posix()
    return file
