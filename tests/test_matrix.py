import pytest
import yaml

from matrix_answers import answers
from support import LANGGRAPH, LOCUS, ROOT, cli, targets, write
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
def test_no_answer_of_the_matrix_has_changed(matrix):
    pinned = yaml.safe_load((ROOT / "tests" / "matrix-answers.yaml").read_text(encoding="utf-8"))
    assert answers(matrix.report["results"]) == pinned
    assert {result["status"] for result in matrix.report["results"]} == {"holds", "refuted", "unsupported"}
    assert matrix.status == 0


@pytest.mark.slow
def test_a_behaviour_is_refuted_only_by_another_answer_than_the_references(matrix):
    cells = [row for row in matrix.report["results"] if row["pack"] == "behaviours" and "answer" in row]
    reference = {row["claim"]: row["answer"]["text"] for row in cells if row["target"] == "langgraph"}
    for row in cells:
        is_same = row["answer"]["text"] == reference[row["claim"]]
        assert row["status"] == ("holds" if is_same else "refuted"), row["claim"]
    assert len(cells) > 500


@pytest.mark.slow
def test_what_the_generated_code_carries_is_no_verdict_on_the_framework(matrix):
    result = matrix.result("subgraph-append", "pydantic-graph")
    assert (result["status"], result["findings"]) == ("unsupported", [])
    assert "each generated step" in result["summary"]
    assert "[not built in](#not-built-in-pydantic-graph)" in (matrix.out / "matrix.md").read_text()


@pytest.mark.slow
def test_nor_is_it_where_each_step_has_a_process(tmp_path):
    """Burr's pause inside a node is generated code, which does not enter the node twice."""
    run = cli("compare", "approval-gate", *targets(LANGGRAPH, "apache-burr==0.43.0"), cwd=tmp_path)
    result = run.result("approval-gate", "burr")
    assert (result["status"], result["findings"]) == ("inconclusive", [])
    assert "is generated for" in result["summary"]
