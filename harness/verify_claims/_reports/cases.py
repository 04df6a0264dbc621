"""A result as a test runner sees it. JUnit, annotations and the pytest plugin agree through this."""

from typing import Literal

from verify_claims._reports.plain import one_line, printable
from verify_claims._results import Finding, Result, Results, Stale

Standing = Literal["passed", "failed", "known", "error", "skipped"]
_UNDECIDED = ("unsupported", "unavailable", "inconclusive")
INCOMPLETE = "The run was stopped, so this is incomplete."


def is_known(result: Result) -> bool:
    return bool(result.errors) and all(finding.known for finding in result.errors)


def standing(result: Result, *, strict: bool = False) -> Standing:
    if result.status == "refuted":
        return "known" if is_known(result) else "failed"
    if result.status == "error" or (strict and result.status in _UNDECIDED):
        return "error"
    return "passed" if result.status == "holds" else "skipped"


def name(claim: str, target: str) -> str:
    """Escaped and not squeezed, so that two names stay two."""
    return printable(f"{claim}[{target}]").replace("\n", "\\n")


def is_bundled(file: str | None) -> bool:
    """Such a file lies in the installation, where a reader of the report cannot open it."""
    return "/_bundled/" in (file or "")


def place(finding: Finding) -> str:
    """Empty if it has none that a reader can open."""
    if is_bundled(finding.file):
        return ""
    return _where(finding.file, finding.line, finding.cell).removesuffix(": ")


def _where(file: str | None, line: int | None, cell: int | None = None) -> str:
    if file is None:
        return ""
    return f"{file}{f':{line}' if line else ''}{'' if cell is None else f' (cell {cell})'}: "


def of_stale(entry: Stale) -> str:
    return one_line(_where(entry.file, entry.line) + entry.message)


def headline(result: Result) -> str:
    """The first finding that is new, or else why the result is what it is."""
    if new := [finding for finding in result.errors if not finding.known]:
        return one_line(new[0].message + (f" (and {len(new) - 1} more)" if len(new) > 1 else ""))
    if result.errors:
        return one_line(f"known: {result.errors[0].message}{excuse(result.errors[0])}")
    return one_line(f"{result.status}: {result.summary}")


def excuse(finding: Finding) -> str:
    said = " ".join(filter(None, [finding.reason, *finding.links]))
    return f" ({said})" if said else ""


def explanation(result: Result) -> str:
    """The claim at its line, and each finding at its own."""
    lines = [f"{_where(result.file, result.line)}{headline(result)}"]
    lines.append(f"  claim: {one_line(result.says or result.claim)}")
    lines.append(f"  target: {one_line(result.target)}")
    for finding in result.findings:
        label = "warning" if finding.severity == "warning" else "known" if finding.known else "new"
        elsewhere = (finding.file, finding.line) != (result.file, result.line)
        if elsewhere or len(result.findings) > 1:
            at = _where(finding.file, finding.line, finding.cell) if elsewhere else ""
            lines.append(f"  {label}: {at}{one_line(finding.message + excuse(finding))}")
        if label == "new":
            details = {
                "expected": finding.expected,
                "where the runs part": finding.parting and finding.parting.text,
                "reproducer, in the report's folder": finding.reproducer,
            }
            lines += [f"  {key}: {one_line(text)}" for key, text in details.items() if text]
    return printable("\n".join(lines))


def failures(results: Results, *, strict: bool = False) -> list[str]:
    """In words, all that makes the command's exit status other than 0."""
    strict = strict or results.strict
    found = [explanation(r) for r in results.results if standing(r, strict=strict) in ("failed", "error")]
    found += map(of_stale, results.stale)
    if not found and results.exit_status(strict=strict):
        found.append("Nothing was checked." if results.complete else "The run was stopped.")
    return found
