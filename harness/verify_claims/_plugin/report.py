"""Write one report for a pytest run, from the results attached to its test reports."""

import json

import pytest

from verify_claims._errors import InputError, shown
from verify_claims._history.merger import join
from verify_claims._plugin.run import settings
from verify_claims._reports import cases, folder
from verify_claims._reports.escapes import without_log_commands
from verify_claims._results import Results


def write_report(parts: list[str], session: pytest.Session) -> list[str]:
    """Write the report, and return the lines for pytest's summary."""
    reporting = settings(session.config)[1]
    in_order = sorted(map(json.loads, parts), key=lambda part: part[0])
    results = join([Results.model_validate(data) for _, data in in_order])
    stopped = session.shouldstop or session.shouldfail or session.exitstatus == pytest.ExitCode.INTERRUPTED
    # Each item of a comparison carries the reference's result.
    rows = {(result.pack, result.claim, result.target): result for result in results.results}
    results = results.model_copy(
        update={"results": list(rows.values()), "complete": not stopped, "strict": reporting.strict}
    )
    if results.checked_nothing:
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
    notes = filter(None, [*results.sandbox_notes, cases.nothing_checked(results)])
    lines = [without_log_commands(f"verify-claims: {note}") for note in notes]
    reporting.publish(results, lines.append)
    try:
        folder.write(results, reporting.out)
    except InputError as error:
        session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR
        return [*lines, f"verify-claims: {error}"]
    return [*lines, f"verify-claims: the report is in {shown(reporting.out)}"]
