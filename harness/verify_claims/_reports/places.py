"""Findings in documentation pages, listed for the terminal in a linter's format."""

from rich.text import Text

from verify_claims._reports.escapes import one_line, printable
from verify_claims._results import Finding, Result

_MAX_ERRORS, _MAX_WARNINGS = 200, 30


def listed(result: Result) -> Text:
    """Return the list. Warnings come first, so that the errors and their count stay on the screen."""
    text = Text()
    warnings = [finding for finding in result.findings if finding.severity == "warning"]
    for findings, limit, noun in (
        (warnings, _MAX_WARNINGS, "warnings"),
        (result.errors, _MAX_ERRORS, "faults"),
    ):
        for finding in findings[:limit]:
            _line(text, finding)
        if len(findings) > limit:
            text.append(f"  and {len(findings) - limit} more {noun}, in issues.md\n")
        text.append("\n" if findings else "")
    return text


def _line(text: Text, finding: Finding) -> None:
    cell = "" if finding.cell is None else f":cell {finding.cell}"
    text.append(
        f"  {printable(finding.file or '')}{cell}{f':{finding.line}' if finding.line else ''}: ", "bold"
    )
    kind = "warning: " if finding.severity == "warning" else "known: " if finding.known else ""
    text.append(kind, "yellow")
    text.append(one_line(finding.message) + "\n")
