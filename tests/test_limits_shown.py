"""Whatever limits a verdict is in every report that people read."""

import pytest

from support import LANGGRAPH, cli, pytest_in, targets, write
from toy_claims import project
from verify_claims._reports.results_file import pieces
from verify_claims._results import Finding, Observation, Result, Results, TargetFacts

NO_SANDBOX = "Ran without a sandbox: this kernel has no Landlock."


def texts(run):
    return {"terminal": run.stdout} | {
        name: (run.out / name).read_text() for name in ("summary.md", "issues.md")
    }


@pytest.mark.parametrize("show", [False, True])
def test_each_kind_of_limit_is_shown_once(tmp_path, show):
    def result(claim, target, status="holds", ignored=(), **more):
        observed = Observation(outcome="completed", own_graph="app.py:graph", ignored=ignored)
        facts = {"observed": observed, "reference": "a", "sandbox": NO_SANDBOX, "show": show}
        return Result(pack="p", claim=claim, target=target, status=status, **facts, **more)

    def warning(message):
        return [Finding(id="w", severity="warning", message=message)]

    rows = [
        result("x", "a", findings=warning("a call is deprecated")),
        result(
            "x", "b", ignored=["latency"], findings=warning("tax is a stub"), caveats=["Made up replies."]
        ),
        result("y", "a"),
        result("y", "b", "inconclusive", summary="the total varies", caveats=["Made up replies."]),
    ]
    results = Results(results=rows, targets=dict.fromkeys("ab", TargetFacts()))
    write(tmp_path, {"in/results.json": "".join(pieces(results))})
    run = cli("merge", "in", cwd=tmp_path)
    limits = ["a call is deprecated", "latency", "tax is a stub", "Made up replies.", "the total varies"]
    for name, text in texts(run).items():
        assert [text.count(limit) for limit in (*limits, NO_SANDBOX)] == [1] * 6, name
    assert (run.out / "index.html").read_text().partition("<script")[0].count(NO_SANDBOX) == 1


def test_pytest_says_once_that_checks_ran_without_the_sandbox(tmp_path):
    unconfined = f"""
        from verify_claims._checks.check import Check

        real = Check.result
        Check.result = lambda self: real(self).model_copy(update={{"sandbox": {NO_SANDBOX!r}}})
        """
    write(project(tmp_path), {"conftest.py": unconfined})
    assert pytest_in(tmp_path).stdout.count(NO_SANDBOX) == 1


def test_the_limits_of_a_real_comparison_reach_the_files(tmp_path):
    app = """
        from langgraph.graph import START, StateGraph

        graph = StateGraph(dict).add_node("n", lambda state: {"took": 1}).add_edge(START, "n").compile()
        """
    write(tmp_path, {"app.py": app, "in.json": '{"n": 1}'})
    sides = targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}")
    options = ["--input=in.json", "--budget=2", "--ignore=mistyped"]
    run = cli("compare", "app.py:graph", *options, *sides, cwd=tmp_path)
    assert run.status == 0
    for name, text in texts(run).items():
        assert 'the ignored path "mistyped" matches nothing' in text, name
