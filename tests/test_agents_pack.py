"""The agents pack: prebuilt agent loops, each through its real client."""

import sys

import pytest

from support import ROOT, cli, run_script


@pytest.mark.slow
def test_every_harm_has_a_remedy_and_nothing_is_refused(matrix):
    rows = [result for result in matrix.report["results"] if result["pack"] == "agents"]
    harmful = [row["answer"]["cause"] for row in rows if row["status"] == "refuted"]
    assert harmful
    assert [cause for cause in harmful if not cause.keys() >= {"title", "harm", "remedy", "link"}] == []
    assert not [row for row in rows if row["network_attempts"] or row["caveats"]]


@pytest.mark.slow
def test_an_issue_shows_the_agent_and_its_reproducer_runs_anywhere(matrix, tmp_path):
    (finding,) = matrix.result("tool-exception-text", "locus-agent")["findings"]
    source = (ROOT / "claims" / "agents" / "locus_agent.py").read_text(encoding="utf-8")
    assert source in (matrix.out / "issues.md").read_text(encoding="utf-8")
    done = run_script(sys.executable, matrix.out / finding["reproducer"], cwd=tmp_path)
    assert (done.returncode, "hunter2" in done.stdout) == (1, True), done.stderr


def test_a_matrix_of_other_targets_leaves_the_agents_out(tmp_path):
    run = cli("matrix", "-k", "agents/", "--target", "langgraph", cwd=tmp_path)
    assert "Nothing was checked" in run.stdout
