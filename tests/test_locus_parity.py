import pytest

from support import LANGGRAPH, OLD_LOCUS, cli, interpreter_of, run_script, targets

REFUTED = {"run-sync", "get-mermaid", "invoke", "draw-mermaid"}


@pytest.fixture(scope="module")
def parity(tmp_path_factory):
    return cli("check", "locus-parity", "--exit-zero", cwd=tmp_path_factory.mktemp("parity"))


def test_eight_api_claims_hold_and_four_are_refuted(parity):
    api = {r["claim"]: r["status"] for r in parity.report["results"] if r["claim"] != "research-loop"}
    assert len(api) == 12
    assert {claim for claim, status in api.items() if status != "holds"} == REFUTED
    assert {api[claim] for claim in REFUTED} == {"refuted"}
    assert parity.status == 0
    assert parity.report["targets"]["locus"]["packages"]["locus-sdk"] == "0.2.0b19"


def test_the_research_loop_is_the_same_on_both(parity):
    for target in ("langgraph", "locus"):
        result = parity.result("research-loop", target)
        assert result["status"] == "holds"
        assert result["observed"]["runs"] == {"research": 3, "write": 3, "review": 3}
        assert len(result["observed"]["state"]["notes"]) == 6
        assert result["observed"]["state"]["confidence"] == 0.9
    assert "_node_review" in parity.result("research-loop", "locus")["observed"]["set_aside"]
    assert "__start__ --> research" in parity.stdout
    assert "__START__ --> research" in parity.stdout


def test_the_issue_list_has_the_four_with_reproducers_that_fail(parity):
    assert parity.issues.count("\n## ") == 4
    assert "the nearest name is `ainvoke`" in parity.issues
    (finding,) = parity.result("run-sync")["findings"]
    script = parity.out / finding["reproducer"]
    assert script.read_text().strip() in parity.issues
    before = run_script(interpreter_of(OLD_LOCUS), script, parity.out)
    after = run_script(interpreter_of("locus-sdk==0.2.0b20"), script, parity.out)
    assert (before.returncode, before.stdout.split()) == (1, ["expected:", "True", "observed:", "False"])
    assert after.returncode == 0


def test_a_warm_run_needs_no_installer_and_gives_the_same_bytes(parity, tmp_path):
    again = cli("check", "locus-parity", cwd=tmp_path, env={"UV_OFFLINE": "1", "UV_NO_CACHE": "1"})
    assert again.status == 1
    assert again.stderr == ""
    assert again.issues == parity.issues


def test_everything_holds_on_the_next_release(tmp_path):
    run = cli("check", "locus-parity", *targets("locus=locus-sdk==0.2.0b20"), cwd=tmp_path)
    assert [result["status"] for result in run.report["results"]] == ["holds"] * 14
    assert run.status == 0
    assert "\n## " not in run.issues


def test_compare_shows_a_swallowed_failure_and_where_the_runs_part(tmp_path):
    (tmp_path / "nodes.py").write_text("def run(state, context):\n    raise ValueError('no score')\n")
    (tmp_path / "flow.yaml").write_text(
        "state: {x: {default: 0}}\nnodes: {a: {call: 'nodes.py:run'}}\nedges: [START -> a -> END]\n"
    )
    run = cli("compare", "flow.yaml", *targets(LANGGRAPH, OLD_LOCUS), cwd=tmp_path)
    observed = run.result("flow", "locus")["observed"]
    assert (run.status, observed["outcome"], observed["account"]) == (1, "completed", {"success": False})
    assert [(error["node"], error["type"]) for error in observed["node_errors"]] == [("a", "ValueError")]
    assert "though a raised ValueError: no score" in run.stdout
    assert "First divergence" in run.stdout
    script = run.out / run.result("flow", "locus")["findings"][0]["reproducer"]
    assert run_script(interpreter_of(OLD_LOCUS), script, tmp_path).stdout.split()[1::2] == [
        "failed",
        "completed",
    ]
