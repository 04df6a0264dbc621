"""`junit.xml`: a suite for each pack, and a case for each verdict. It follows Jenkins's junit-10.xsd."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify_claims._reports import cases
from verify_claims._reports.escapes import printable
from verify_claims._results import Result, Results, Stale

_TAGS = {"failed": "failure", "error": "error", "known": "skipped", "skipped": "skipped"}
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def render(results: Results) -> dict[str, str]:
    suites: dict[str, list[Element]] = defaultdict(list)
    for result in results.verdicts:
        suites[result.pack].append(_case(result, strict=results.strict))
    for entry in results.stale:
        suites["baseline"].append(_stale(entry))
    if not results.complete:
        suites["verify-claims"].append(_run_error_case("complete", cases.INCOMPLETE))
    elif results.checked_nothing and not results.counts["error"]:
        suites["verify-claims"].append(_run_error_case("checked", cases.nothing_checked(results)))
    root = Element("testsuites", name="verify-claims")
    for pack, members in suites.items():
        SubElement(root, "testsuite", name=pack).extend(members)
    for group in (root, *root):
        group.set("tests", str(len(group.findall(".//testcase"))))
        for attribute, tag in _COUNTS.items():
            group.set(attribute, str(len(group.findall(f".//{tag}"))))
    del root.attrib["skipped"]  # the schema allows it on a suite only
    indent(root)
    # XML cannot represent control characters or these two code points.
    text = re.sub("[\ufffe\uffff]", "\ufffd", printable(tostring(root, "unicode")))
    return {"junit.xml": f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'}


def _case(result: Result, *, strict: bool) -> Element:
    case = Element("testcase", classname=result.pack, name=cases.name(result.claim, result.target))
    outcome = cases.case_outcome(result, strict=strict)
    if outcome != "passed":
        kind = "known" if outcome == "known" else result.status
        detail = SubElement(case, _TAGS[outcome], type=kind, message=cases.headline(result))
        detail.text = cases.explanation(result)
    return case


def _stale(entry: Stale) -> Element:
    name = f"{cases.name(entry.claim, entry.target)} {entry.id}"
    case = Element("testcase", classname=f"baseline.{entry.pack}", name=name)
    failure = SubElement(case, "failure", type="fixed" if entry.fixed else "unmatched", message=entry.message)
    failure.text = cases.describe_stale(entry)
    return case


def _run_error_case(name: str, message: str) -> Element:
    case = Element("testcase", classname="verify-claims", name=name)
    SubElement(case, "error", message=message)
    return case
