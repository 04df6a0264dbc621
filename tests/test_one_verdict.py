"""A comparison is one verdict, and a reference that agrees with itself is no pass."""

import json
import re
from xml.etree import ElementTree

import pytest

from support import LANGGRAPH, ROOT, cli, pytest_in, targets, toy_environment, write
from verify_claims import assert_passes, check

EXAMPLE = ROOT / "examples" / "adapter"
WORKFLOW = {"state": {"a": {"default": 0}}, "nodes": {"n": {}}, "edges": ["START -> n"]}
COMPARISON = {"id": "x", "equivalent": {"workflow": WORKFLOW}}
IMPORT = {"id": "name", "target": "old", "import": "tinyflow"}
RANDOM_APP = """
    import random
    from langgraph.graph import START, StateGraph

    def build(node):
        return StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()

    old = lambda: build(lambda state: {"total": 10})
    new = lambda: build(lambda state: {"total": random.random()})
    """


@pytest.fixture
def lay_out(tmp_path, monkeypatch):
    """Write a claim file whose reference is `old`. The targets `same`, `other` and `absent` can join it."""
    monkeypatch.chdir(tmp_path)
    sound = (EXAMPLE / "tinyflow" / "tinyflow.py").read_text()
    other = sound.replace("        return state\n", "        return state | {'a': 9}\n")
    toy_environment(tmp_path / ".sound", {"tinyflow.py": sound})
    toy_environment(tmp_path / ".other", {"tinyflow.py": other})
    toy_environment(tmp_path / ".broken", {"tinyflow.py": "import os; os._exit(9)"})

    def on(folder):
        return {"adapter": str(EXAMPLE / "tinyflow_adapter"), "python": folder}

    known = {"same": on("./.sound"), "other": on("./.other"), "absent": {"optional": True}}

    def claim_file(*names, claims=(COMPARISON,), reference="./.sound"):
        lineup = {"old": on(reference)} | {name: known[name] for name in names}
        write(tmp_path, {"c.claims.yaml": json.dumps({"targets": lineup, "claims": claims})})
        return "c.claims.yaml"

    return claim_file


def junit(folder):
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return {case.get("name"): [child.tag for child in case] for case in cases}


def test_a_comparison_is_one_verdict_in_every_output(lay_out, tmp_path):
    run = cli("check", lay_out("other"), cwd=tmp_path)
    assert [result["status"] for result in run.report["results"]] == ["holds", "refuted"]
    assert "In all: 1 refuted." in run.stdout and "holds" not in run.stdout
    assert "**refuted: 1**" in (run.out / "summary.md").read_text()
    assert junit(run.out) == {"x[other]": ["failure"]}
    page = (run.out / "index.html").read_text()
    assert "refuted: 1" in page and "holds: 1" not in page

    done = pytest_in(tmp_path)
    assert "= 1 failed in" in done.stdout
    assert [r["status"] for r in json.loads((run.out / "results.json").read_text())["results"]] == [
        "holds",
        "refuted",
    ]


@pytest.mark.parametrize(("others", "why"), [((), "only the reference ran"), (("absent",), "unavailable")])
def test_a_reference_alone_is_no_pass(lay_out, tmp_path, others, why):
    run = cli("check", lay_out(*others), "--exit-zero", "--github", cwd=tmp_path)
    assert (run.status, run.result("x", "old")["status"]) == (3, "holds")
    for text in (run.stdout, run.issues, (run.out / "summary.md").read_text()):
        assert why in text.partition("Nothing was checked.")[2].partition("\n")[0]
    assert "\n::error::Nothing was checked." in run.stdout
    assert junit(run.out)["checked"] == ["error"]
    with pytest.raises(AssertionError, match=why):
        assert_passes(check("c.claims.yaml"))
    done = pytest_in(tmp_path)
    assert (done.returncode, "= 1 skipped in" in done.stdout) == (1, True)


def test_beside_a_real_verdict_a_lone_reference_fails_only_a_strict_run(lay_out):
    results = check(lay_out(claims=[COMPARISON, IMPORT]))
    assert dict(results.counts) == {"holds": 1, "inconclusive": 1}
    assert (results.exit_status(), results.exit_status(strict=True)) == (0, 3)


def test_merge_tells_that_no_shard_compared_anything(lay_out, tmp_path):
    file = lay_out("absent", claims=[COMPARISON, COMPARISON | {"id": "y"}])
    assert [check(file, shard=f"{n}/2", out=f"s{n}").exit_status() for n in (1, 2)] == [0, 0]
    assert cli("merge", "s1", "s2", cwd=tmp_path).status == 3


def test_under_pytest_a_broken_reference_is_an_error_of_the_comparison(lay_out, tmp_path):
    lay_out("same", reference="./.broken")
    done = pytest_in(tmp_path)
    assert (done.returncode, "= 1 error in" in done.stdout, "target: old" in done.stdout) == (1, True, True)


def test_under_pytest_the_reference_is_reported_once_and_survives_selection(lay_out, tmp_path):
    def reported():
        results = json.loads((tmp_path / "reports" / "latest" / "results.json").read_text())["results"]
        return [result["target"] for result in results]

    lay_out("same", "other")
    assert "1 failed, 1 passed" in pytest_in(tmp_path).stdout
    assert reported() == ["old", "same", "other"]
    assert pytest_in(tmp_path, "c.claims.yaml::x[same]").returncode == 0
    assert reported() == ["old", "same"]


def test_claims_that_a_marker_skips_fail_the_run_and_deselected_ones_do_not(lay_out, tmp_path):
    lay_out("same")
    skipping = """
        import pytest

        def pytest_collection_modifyitems(items):
            for item in items:
                if item.get_closest_marker("claims"):
                    item.add_marker(pytest.mark.skip)
        """
    write(tmp_path, {"conftest.py": skipping, "test_it.py": "def test_other():\n    assert True\n"})
    assert [pytest_in(tmp_path).returncode, pytest_in(tmp_path, "-m", "not claims").returncode] == [1, 0]


@pytest.mark.slow
def test_under_xdist_a_run_of_skipped_claims_fails(lay_out, tmp_path):
    lay_out("absent")
    done = pytest_in(tmp_path, "--tx=popen", "--dist=load", plugins=("verify_claims", "xdist"))
    assert (done.returncode, "Nothing was checked" in done.stdout) == (1, True)


def test_an_inconclusive_app_fails_beside_a_claim_that_holds(tmp_path):
    claims = [
        {"id": "name", "import": "langgraph"},
        {"id": "app", "equivalent": {"graph": {"a": "app.py:old", "b": "app.py:new"}, "input": {"n": 1}}},
    ]
    lineup = dict.fromkeys("ab", LANGGRAPH)
    write(
        tmp_path, {"app.py": RANDOM_APP, "c.claims.yaml": json.dumps({"targets": lineup, "claims": claims})}
    )
    run = cli("check", "c.claims.yaml", *targets(), "--exit-zero", cwd=tmp_path)
    assert (run.status, run.result("app", "b")["status"]) == (3, "inconclusive")
    assert "In all: 2 hold, 1 inconclusive. An inconclusive result on an app fails the run." in run.stdout
    assert junit(run.out)["app[b]"] == ["error"]
    assert '"executionSuccessful": false' in (run.out / "results.sarif").read_text()


SWALLOWING_APP = """
    import contextlib
    import socket
    from langgraph.graph import START, StateGraph

    def rates(state):
        with contextlib.suppress(OSError):
            socket.getaddrinfo("rates.invalid", 80)
        return {"rate": 1}

    graph = StateGraph(dict).add_node("rates", rates).add_edge(START, "rates").compile()
    """


@pytest.mark.parametrize(("show", "both"), [(True, "on a, b:"), (False, "on both a and b,")])
def test_the_reason_for_an_inconclusive_app_is_given_once_for_both_targets(tmp_path, show, both):
    claims = [{"id": "app", "show": show, "equivalent": {"graph": "app.py:graph", "input": {"n": 1}}}]
    file = json.dumps({"targets": dict.fromkeys("ab", LANGGRAPH), "claims": claims})
    write(tmp_path, {"app.py": SWALLOWING_APP, "c.claims.yaml": file})
    run = cli("check", "c.claims.yaml", cwd=tmp_path)
    assert run.status == 3 and both in run.stdout
    for text in (run.stdout, run.issues, (run.out / "summary.md").read_text()):
        assert text.count("rates.invalid was refused") == text.count("--allow HOST:PORT") == 1


def test_an_issue_title_says_what_was_tested_and_what_each_side_did(lay_out, tmp_path):
    run = cli("check", lay_out("other", claims=[COMPARISON | {"says": "Is a kept?"}]), cwd=tmp_path)
    (title,) = [line for line in run.issues.splitlines() if line.startswith("## ")]
    assert re.search(r": Is a kept\? Observed: .+\. On old: .+ \(x\)$", title)
