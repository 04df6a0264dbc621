"""The result of a search over an app's scenarios, for the terminal."""

from collections.abc import Iterator

from verify_claims._reports import app_text
from verify_claims._reports.escapes import one_line, printable
from verify_claims._results import Result

_STORIES, _NOT_REACHED = 8, 8


def lines(result: Result) -> Iterator[tuple[str, str]]:
    """Yield the text and style of each line that goes below the summary."""
    for line in app_text.not_reached(result, _NOT_REACHED):
        yield one_line(line), "yellow" if result.status == "inconclusive" else "dim"
    for finding in result.findings:
        if finding.severity == "warning" or finding.known:
            yield one_line(f"{'known' if finding.known else 'warning'}: {finding.message}"), "yellow"
    new = [finding for finding in result.errors if not finding.known]
    for number, finding in enumerate(new[:_STORIES], 1):
        yield "", ""
        headline = app_text.headline(finding.story) if finding.story else app_text.worst(result, finding)
        yield f"{number}. {one_line(headline)}", "red"
        for line in app_text.details(result, finding):
            yield f"   {printable(line)}".replace("\n", "\\n"), ""
    if new[_STORIES:]:
        yield f"And {len(new) - _STORIES} more, in issues.md.", "red"
