"""The agents pack: prebuilt agent loops, each through its real client."""

import sys

import pytest
import yaml

from support import ROOT, cli, run_script
from verify_claims._claims.parser import read_packs

ANSWERS = yaml.safe_load((ROOT / "tests" / "agent-answers.yaml").read_text(encoding="utf-8"))


def cell(result):
    """Return the answer, its harm, and the answer with the remedy. A cell with no answer gives its status."""
    if not (answer := result.get("answer")) or result["status"] not in ("holds", "refuted"):
        return result["status"]
    harm = f" [{answer['harm']}]" if "harm" in answer else ""
    return answer["text"] + harm + (f" -> {answer['idiom']['text']}" if "idiom" in answer else "")


@pytest.mark.slow
def test_no_answer_has_changed(matrix):
    rows = [result for result in matrix.report["results"] if result["pack"] == "agents"]
    pinned = {
        (claim, target): text
        for claim, answers in ANSWERS.items()
        for text, targets in answers.items()
        for target in targets
    }
    assert {(row["claim"], row["target"]): cell(row) for row in rows} == pinned
    harmful = [row["answer"]["cause"] for row in rows if row["status"] == "refuted"]
    assert [cause for cause in harmful if not cause.keys() >= {"title", "harm", "remedy", "link"}] == []
    assert not [row for row in rows if row["network_attempts"] or row["caveats"]]


@pytest.mark.slow
def test_an_issue_shows_the_agent_and_its_reproducer_runs_anywhere(matrix, tmp_path):
    (finding,) = matrix.result("tool-exception-text", "locus-agent")["findings"]
    source = (ROOT / "claims" / "agents" / "locus_agent.py").read_text(encoding="utf-8")
    assert source in (matrix.out / "issues.md").read_text(encoding="utf-8")
    done = run_script(sys.executable, matrix.out / finding["reproducer"], cwd=tmp_path)
    assert (done.returncode, "hunter2" in done.stdout) == (1, True), done.stderr


def test_every_cell_is_pinned():
    (pack,) = read_packs(["agents"], ROOT)
    pinned = {
        claim: sorted(name for names in row.values() for name in names) for claim, row in ANSWERS.items()
    }
    assert pinned == {claim.id: sorted(pack.targets) for claim in pack.claims}


def test_a_matrix_of_other_targets_leaves_the_agents_out(tmp_path):
    run = cli("matrix", "-k", "agents/", "--target", "langgraph", cwd=tmp_path)
    assert "Nothing was checked" in run.stdout
