"""The observed values that a baseline stores for a finding, and their comparison with a later run."""

import contextlib
import datetime
import fnmatch
import glob
import re
from collections import defaultdict
from collections.abc import Callable

from verify_claims._judging import stable_text
from verify_claims._judging.differences import where
from verify_claims._results import Finding, Result

# Everything else after a kill depends on which checkpoints were written in time.
_STABLE_AFTER_KILL = ("outcome", "pending", "receipts")


def values_of(result: Result, finding: Finding) -> dict[str, str]:
    """Return the finding's values by name, or none for a race or a live model, whose values vary."""
    run = result.observed
    if run and ((run.model and run.model.source == "live") or any(step.racers for step in run.steps)):
        return {}
    if result.safety is None:
        return finding.values or _app_values(result, finding)
    was_killed = result.safety.points or (run and any(step.outcome == "killed" for step in run.steps))
    if was_killed and any(one.aspect not in _STABLE_AFTER_KILL for one in finding.differences):
        return {}
    # A property covers the whole run, so leave the failing step out of the value's name.
    anywhere = [one.model_copy(update={"step": 0}) for one in finding.differences]
    return finding.values or {
        where(one): stable_text.of_difference(one, None, unordered=True) for one in anywhere
    }


def _app_values(result: Result, finding: Finding) -> dict[str, str]:
    if not (result.is_about_app and result.observed and result.reference):
        return {}
    if not finding.differences:  # a recording lacks one of the calls
        sent = [call.sent for step in result.observed.steps for call in step.calls]
        return {"calls": stable_text.of_value(sent, unordered=True)}
    found = defaultdict(set)
    for one in finding.differences:
        # Differences in node inputs repeat the other differences, so skip them unless one comes first.
        if one.aspect != "saw" or one is finding.differences[0]:
            found[where(one)].add(stable_text.of_comparison(one, result.observed, unordered=True))
    return {name: "; ".join(sorted(values)) for name, values in found.items()}


def with_repeatable_values(result: Result, check_again: Callable[[], Result]) -> Result:
    """Return the result with VARIES for whatever a second check observes differently.

    Comparisons are not checked again, because they already repeat their runs.
    """
    if result.reference or not any(values_of(result, finding) for finding in result.errors):
        return result
    second = check_again()
    later = {finding.id: values_of(second, finding) for finding in second.errors}

    def merged(finding: Finding) -> Finding:
        theirs = later.get(finding.id, {})
        ours = values_of(result, finding) if finding.severity == "error" else {}
        values = {name: stable_text.common([value, theirs.get(name, value)]) for name, value in ours.items()}
        return finding.model_copy(update={"values": values})

    return result.model_copy(update={"findings": list(map(merged, result.findings))})


def is_unchanged(stored: str, observed: str, stored_on: datetime.date | None) -> bool:
    """Return whether a value equals the stored value. A date may have advanced with the calendar."""
    elapsed = (datetime.date.today() - stored_on).days if stored_on else 0
    earlier = iter(stable_text.DATE.findall(stored))

    def as_stored(date: re.Match[str]) -> str:
        old = next(earlier, "")
        with contextlib.suppress(ValueError):
            moved = (datetime.date.fromisoformat(date[0]) - datetime.date.fromisoformat(old)).days
            if elapsed and abs(moved - elapsed) <= 1:  # time zones make a day's difference
                return old
        return date[0]

    pattern = "*".join(map(glob.escape, stored.split(stable_text.VARIES)))
    return fnmatch.fnmatchcase(stable_text.DATE.sub(as_stored, observed), pattern)
