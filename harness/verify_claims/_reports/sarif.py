"""`results.sarif`: SARIF 2.1.0, with a rule for each claim and a result for each finding."""

import json
from typing import Any
from urllib.parse import quote

from verify_claims._reports import cases, marks
from verify_claims._reports.escapes import one_line
from verify_claims._reports.marks import Mark
from verify_claims._results import Results

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(results: Results) -> dict[str, str]:
    found, errors = list(marks.mark_findings(results)), list(marks.mark_errors(results))
    rules = {mark.rule: mark.says for mark in found}
    run = {
        "tool": {
            "driver": {
                "name": "verify-claims",
                "rules": [{"id": rule, "shortDescription": _message(says)} for rule, says in rules.items()],
            }
        },
        "invocations": [
            {
                "executionSuccessful": results.complete and not errors and not results.checked_nothing,
                "toolExecutionNotifications": [_located_message(mark) for mark in errors],
            }
        ],
        "results": [_result(mark) for mark in found],
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return {"results.sarif": json.dumps(log, indent=1) + "\n"}


def _result(mark: Mark) -> dict[str, Any]:
    # SARIF requires `suppressions` on every result of a run, or on none.
    result = {"ruleId": mark.rule, **_located_message(mark), "suppressions": []}
    result["partialFingerprints"] = {"verifyClaims/v1": f"{mark.id}:{mark.target}"}
    if mark.finding and mark.finding.known:
        # Some SARIF viewers ignore suppressions, so lower the level too.
        why = cases.baseline_note(mark.finding)[2:-1] or "It is listed in the baseline."
        result |= {"level": "note", "suppressions": [{"kind": "external", "justification": why}]}
    return result


def _located_message(mark: Mark) -> dict[str, Any]:
    # Code scanning rejects a result with no location, so use a bundled pack's name as the file.
    uri = quote(mark.file or mark.rule.partition("/")[0], errors="backslashreplace")
    place = {"artifactLocation": {"uri": uri}, **({"region": {"startLine": mark.line}} if mark.line else {})}
    message = _message(f"{mark.target}: {mark.message}")
    return {"level": mark.level, "message": message, "locations": [{"physicalLocation": place}]}


def _message(text: str) -> dict[str, str]:
    """Return the text as a SARIF message, escaping `{0}` (a placeholder) and `[text](target)` (a link)."""
    return {"text": one_line(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}
