"""The last touches to any verdict about an app: its exception, its advice, and each finding's line."""

from collections.abc import Callable

from verify_claims._apps import hints
from verify_claims._apps.app import App
from verify_claims._apps.comparison import Comparison
from verify_claims._errors import Inconclusive, NoVerdict, shown
from verify_claims._results import Failure, Finding, Verdict
from verify_claims._targets.target import Target


def explained(decide: Callable[[], Verdict], comparison: Comparison, target: Target) -> Verdict:
    app = comparison.app(target)
    try:
        verdict = decide()
    except NoVerdict as why:
        failure = Failure.model_validate(why.failure) if why.failure else None
        advice = hints.about_variables(failure, comparison) if failure and isinstance(why, NotLoaded) else ""
        verdict = Verdict(
            status="inconclusive" if isinstance(why, Inconclusive) else "error",
            summary=f"{why}{advice}",
            failure=failure,
        )
    findings = [
        finding.model_copy(
            update={"message": hints.tailored(finding.message, comparison, app)}
            | _place(finding, app, target.name)
        )
        for finding in verdict.findings
    ]
    summary = hints.tailored(verdict.summary, comparison, app)
    caveats = [hints.tailored(caveat, comparison, app) for caveat in verdict.caveats]
    return verdict.model_copy(update={"summary": summary, "findings": findings, "caveats": caveats})


class NotLoaded(NoVerdict):
    """The app raised an exception on every target, as it was imported or its graph was built."""


def _place(finding: Finding, app: App, target: str) -> dict[str, object]:
    """Return the target's line that the story blames, or else the line that raised, if there is one."""
    failure = finding.failures.get(target)
    frame = failure and next((link.frames[-1] for link in failure.chain if link.frames), None)
    at = finding.story if finding.story and finding.story.file else frame
    if finding.file or not at or not at.file:
        return {}
    return {"file": shown(app.root / at.file), "line": at.line}
