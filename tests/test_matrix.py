import pytest

from support import LANGGRAPH, LOCUS, cli, targets, write
from verify_claims._adapters import registry
from verify_claims._workflows.features import FEATURES

NEEDS = """
    claims:
      - {id: errors-surface, behaviour: {workflow: behaviours/node-raises, expect: {outcome: failed}}}
      - {id: lenient, behaviour: {workflow: behaviours/parallel-writes, expect: {outcome: completed}}}
      - {id: joins, behaviour: {workflow: behaviours/explicit-join, expect: {runs: {j: 1}}}}
"""


@pytest.mark.parametrize("name", registry.bundled())
def test_each_manifest_declares_each_feature_once(name):
    manifest = registry.bundled()[name].manifest
    declared = [*manifest.has, *manifest.lacks, *manifest.carried, *manifest.since]
    # Running a user's own graph is up to the adapter, so the framework cannot be said to lack it.
    assert sorted(one for one in declared if one != "own-graph") == sorted(FEATURES.keys() - {"own-graph"})


def test_requirements_are_judged_whatever_the_first_target_does(tmp_path):
    write(tmp_path, {"needs.yaml": NEEDS})
    run = cli("matrix", "--require=needs.yaml", *targets(LANGGRAPH, LOCUS), cwd=tmp_path)
    assert [result["status"] for result in run.report["results"]] == [
        *("holds", "refuted"),
        *("refuted", "holds"),
        *("holds", "unsupported"),
    ]
    assert "langgraph meets 2 of 3" in run.stdout
    assert "locus meets 1 of 3" in run.stdout
    assert "|  | langgraph 1.3.6 | locus 3.0.1 |" in (run.out / "matrix.md").read_text()


@pytest.mark.slow
def test_how_often_each_framework_runs_a_plain_join(tmp_path):
    run = cli("matrix", "-k", "even-join", cwd=tmp_path)
    runs = {
        target: [
            (run.result(claim, target)["observed"] or {"runs": {}})["runs"].get("j")
            for claim in ("uneven-join", "even-join")
        ]
        for target in run.report["targets"]
    }
    assert runs.pop("llama-index-workflows") in ([1, 1], [2, 2])  # it depends on whether j stops the run
    assert runs == {
        "langgraph": [2, 1],
        "locus": [1, 1],
        "agent-framework": [2, 2],
        "google-adk": [2, 2],
        "burr": [None, None],
        "pydantic-graph": [1, 1],
        "langgraph-js": [2, 1],
    }


@pytest.mark.slow
def test_what_the_generated_code_carries_is_no_verdict_on_the_framework(tmp_path):
    run = cli("matrix", "-k", "subgraph-append", *targets(LANGGRAPH, "pydantic-graph==2.82.0"), cwd=tmp_path)
    result = run.result("subgraph-append", "pydantic-graph")
    assert (result["status"], result["findings"]) == ("inconclusive", [])
    assert "generated for subgraphs" in result["summary"]
    assert "inconclusive †" in (run.out / "matrix.md").read_text()


@pytest.mark.slow
def test_nor_is_it_where_each_step_has_a_process(tmp_path):
    """Burr's pause inside a node is generated code, which does not enter the node twice."""
    run = cli("compare", "approval-gate", *targets(LANGGRAPH, "apache-burr==0.43.0"), cwd=tmp_path)
    result = run.result("approval-gate", "burr")
    assert (result["status"], result["findings"]) == ("inconclusive", [])
    assert "is generated for" in result["summary"]
