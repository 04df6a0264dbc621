"""`issues/*.md`: one file for each issue, for `gh issue create --body-file`."""

from dataclasses import replace

from verify_claims._naming import digest, slug
from verify_claims._reports import issues
from verify_claims._reports.issues import Issue
from verify_claims._reports.markdown import inline
from verify_claims._results import Results

_MAX_BODY = 65_000
"""GitHub refuses an issue of more than 65,536 characters."""


def render(results: Results) -> dict[str, str]:
    return {f"issues/{_name(issue)}.md": _text(issue, results) for issue in issues.issues(results)}


def _name(issue: Issue) -> str:
    """Return a file name that is stable across runs, so a script can tell which issues it has filed."""
    result, finding = issue.cases[0]
    subject = result.answer.cause.title if result.answer and result.answer.cause else result.claim
    words = slug(f"{result.target[:40]} {subject[:60]}".lower())
    return f"{words}-{digest((result.target, finding.cause or finding.id), 8)}".lstrip("-")


def _text(issue: Issue, results: Results) -> str:
    title = f"# {inline(issue.title(results))}\n\n"
    text = f"{title}{issues.body(issue, results)}\n"
    if len(text) <= _MAX_BODY:
        return text
    result, finding = issue.cases[0]
    bare = (result.model_copy(update={"diagram": None}), finding.model_copy(update={"script": None}))
    text = title + issues.body(replace(issue, cases=[bare, *issue.cases[1:]]), results)
    return f"{text[:_MAX_BODY]}\n\nThis is shortened to fit. The full text and reproducer are in issues.md.\n"
