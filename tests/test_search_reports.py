"""How the text reports show a search over an app's scenarios."""

import io
import json

import pytest
from rich.console import Console

from app_results import MARKUP, SUMMARY, comparison, coverage, results, searched, unsearched
from verify_claims._reports import github, issues, sarif, summary, terminal
from verify_claims._results.baseline_notes import ALSO_DIFFERS


def printed(run):
    console = Console(file=io.StringIO(), markup=False, width=120)
    terminal.show(run, console)
    return console.file.getvalue()


def outputs(rows):
    listed = results(*(row.model_copy(update={"show": False}) for row in rows))
    pages = (render(listed).replace("\\", "") for render in (issues.render, summary.render))
    return [printed(results(*rows)), printed(listed), *pages]


@pytest.mark.parametrize("text", outputs(searched()), ids=["compare", "check", "issues", "summary"])
def test_the_verdict_the_gaps_and_each_story_are_told(text):
    assert text.count(SUMMARY) == text.count("Not reached: supervisor -> give_up (graph.py:8)") == 1
    story = [
        "graph.py:5 (12 scenarios)",
        'The input is {"total": 100}.',
        MARKUP,
        "Then state.paid is 0 on main, and 100 on pr.",
        "[-kind-]{+very curt+}",
        'main: if state["total"] >= 100:',
        'pr:   if state["total"] > 100:',
        "pay.py:3 in pay: return rates[code]",
    ]
    places = list(map(text.index, story))
    assert places == sorted(places)


def test_a_difference_that_leads_one_story_is_left_out_of_the_others():
    reference, result = searched()
    first = result.findings[0]
    prompt = first.model_copy(update={"id": "prompt", "distinct": first.distinct[1:], "distinct_count": 1})
    text = printed(results(reference, result.model_copy(update={"findings": [first, prompt]})))
    assert text.count("[-kind-]") == text.count("state.paid") == 1 and "more difference" not in text


def test_a_long_inconclusive_verdict_is_shown_whole_and_once():
    why = f"No difference in 9 scenarios. {'The node give_up never finished. ' * 20}Give --waive give_up."
    for text in outputs(comparison("agent", "inconclusive", summary=why, scenarios=9, coverage=coverage())):
        assert text.count(why) == 1


def test_every_difference_and_what_a_baseline_adds_are_listed_without_a_search():
    reference, result = unsearched()
    note = f"{ALSO_DIFFERS}total"
    finding = result.findings[0].model_copy(update={"message": f"banner differs{note}"})
    for text in outputs([reference, result.model_copy(update={"findings": [finding]})]):
        assert text.index(f"state.total is 10 on main, and 9000 on pr{note}") < text.index("state.banner is")


def test_annotations_and_sarif_are_at_the_findings_line(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    run = results(*searched())
    annotation = next(github.annotations(run))
    assert annotation.startswith("::error file=shop/graph.py,line=5,") and "The input is" in annotation
    first = json.loads(sarif.render(run)["results.sarif"])["runs"][0]["results"][0]
    place = first["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("shop/graph.py", 5)
