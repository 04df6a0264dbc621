"""Results as test cases. JUnit, GitHub annotations and the pytest plugin share this mapping."""

from typing import Literal

from verify_claims._reports import app_text
from verify_claims._reports.escapes import one_line, printable
from verify_claims._results import Finding, Result, Results, Stale
from verify_claims._wording import shortened

CaseOutcome = Literal["passed", "failed", "known", "error", "skipped"]
INCOMPLETE = "The run was stopped, so this is incomplete."


def is_known(result: Result) -> bool:
    return bool(result.errors) and all(finding.known for finding in result.errors)


def case_outcome(result: Result, *, strict: bool = False) -> CaseOutcome:
    if result.status == "refuted":
        return "known" if is_known(result) else "failed"
    if result.lacks_required_verdict(strict=strict):
        return "error"
    return "passed" if result.status == "holds" else "skipped"


def nothing_checked(results: Results, *, below_results: bool = False) -> str:
    """Return a sentence that says why no claim holds or is refuted, or "" if some claim does or is.

    With `below_results`, leave out a reason that the list of results above has given.
    """
    verdicts = results.verdicts
    if any(result.status in ("holds", "refuted") for result in verdicts):
        return ""
    first = next((result for result in verdicts if result.status != "unchecked"), next(iter(verdicts), None))
    if first is None:
        return "Nothing was checked."
    more = f" (and {len(verdicts) - 1} more)" if len(verdicts) > 1 else ""
    if below_results and first in results.results:
        return one_line(f"Nothing was checked. {first.claim} on {first.target}: {first.status}{more}.")
    why = shortened(first.summary, 300).removesuffix(".") + more
    end = "" if why.endswith("?") else "."
    return one_line(f"Nothing was checked. {first.claim} on {first.target}: {first.status}: {why}{end}")


def refusals(results: list[Result]) -> str:
    count = sum(result.network_attempts for result in results)
    return f"Refused network attempts and writes: {count}." if count else "Network attempts: 0."


def name(claim: str, target: str) -> str:
    """Return the test case's name. Whitespace is escaped, not collapsed, so distinct names stay distinct."""
    return printable(f"{claim}[{target}]").replace("\n", "\\n")


def is_bundled(file: str | None) -> bool:
    """Return whether the file is inside the installed package, where a report's reader cannot open it."""
    return "/_bundled/" in (file or "")


def place(finding: Finding) -> str:
    """Return the finding's file and line, or "" if it has no file that the reader can open."""
    if is_bundled(finding.file):
        return ""
    return _location_prefix(finding.file, finding.line, finding.cell).removesuffix(": ")


def _location_prefix(file: str | None, line: int | None, cell: int | None = None) -> str:
    if file is None:
        return ""
    return f"{file}{f':{line}' if line else ''}{'' if cell is None else f' (cell {cell})'}: "


def describe_stale(entry: Stale) -> str:
    return one_line(_location_prefix(entry.file, entry.line) + entry.message)


def headline(result: Result) -> str:
    """Return the first new finding, or else the reason for the result's status."""
    if new := [finding for finding in result.errors if not finding.known]:
        return one_line(
            app_text.worst(result, new[0]) + (f" (and {len(new) - 1} more)" if len(new) > 1 else "")
        )
    if result.errors:
        return one_line(f"known: {result.errors[0].message}{baseline_note(result.errors[0])}")
    return one_line(f"{result.status}: {result.summary}")


def baseline_note(finding: Finding) -> str:
    note = " ".join(filter(None, [finding.reason, *finding.links]))
    return f" ({note})" if note else ""


def explanation(result: Result) -> str:
    """Return the claim and each of its findings, with their files and lines."""
    lines = [f"{_location_prefix(result.file, result.line)}{headline(result)}"]
    lines.append(f"  claim: {one_line(result.says or result.claim)}")
    lines.append(f"  target: {one_line(result.target)}")
    for finding in result.findings:
        label = "warning" if finding.severity == "warning" else "known" if finding.known else "new"
        label = "changed" if finding.changes else label
        elsewhere = (finding.file, finding.line) != (result.file, result.line)
        if elsewhere or len(result.findings) > 1:
            at = _location_prefix(finding.file, finding.line, finding.cell) if elsewhere else ""
            lines.append(
                f"  {label}: {at}{one_line(app_text.worst(result, finding) + baseline_note(finding))}"
            )
        if label in ("new", "changed"):
            details = {
                "expected": None if app_text.is_compared(result, finding) else finding.expected,
                "first divergence": finding.parting and finding.parting.text,
                "reproducer, in the report's folder": finding.reproducer,
            }
            lines += [f"  {key}: {one_line(text)}" for key, text in details.items() if text]
            lines += [f"  {line}" for line in app_text.details(result, finding)]
    if app_text.is_searched(result):
        lines += [f"  {one_line(line)}" for line in (result.summary, *app_text.not_reached(result, 8))]
    lines += [f"  {line}" for line in app_text.tracebacks(app_text.failures(result))]
    return printable("\n".join(lines))


def failures(results: Results, *, strict: bool = False) -> list[str]:
    """Return a description of everything that makes the command's exit status non-zero."""
    strict = strict or results.strict
    failed = (r for r in results.verdicts if case_outcome(r, strict=strict) in ("failed", "error"))
    found = list(map(explanation, failed))
    found += map(describe_stale, results.stale)
    if not found and results.exit_status(strict=strict):
        found.append(nothing_checked(results) if results.complete else "The run was stopped.")
    return found
