"""The remedies that the catalogue gives for LangGraph, LangGraph.js and Locus work on the real frameworks."""

import shutil

import pytest
import yaml

from support import LANGGRAPH, LOCUS, ROOT, cli, targets

JS = "@langchain/langgraph@1.7.5"
needs_node = pytest.mark.skipif(shutil.which("npm") is None, reason="needs Node and npm")

ON_LANGGRAPH = {"route-to-unknown-node": "raises", "subgraph-append": "no"}
ON_LOCUS = {
    "node-raises": "yes",
    "stream-error": "yes",
    "limit-exceeded": "yes",
    "route-from-start": "yes",
    "route-to-end-beside-edge": "yes",
    "map-from-router": "yes",
    "map-order": "yes",
    "map-item-fails": "an error",
    "subgraph-append": "no",
    "subgraph-raises": "yes",
    "resume-sync-node": "yes",
    "stream-updates-async": "yes",
    "stream-pause-before": "yes",
}


def answers(rows, target, folder):
    """Run these rows of the catalogue with no reference, and return each one's answer."""
    pack = yaml.compose((ROOT / "claims/behaviours.yaml").read_text())  # as nodes, so that `yes` stays text
    pack.value = [(key, value) for key, value in pack.value if key.value != "targets"]
    claims = next(value for key, value in pack.value if key.value == "claims")
    claims.value = [claim for claim in claims.value if claim.value[0][1].value in rows]
    (folder / "c.yaml").write_text(yaml.serialize(pack))
    run = cli("check", "c.yaml", *targets(target), cwd=folder)
    return {result["claim"]: result["answer"] for result in run.report["results"]}


@pytest.mark.parametrize(
    ("target", "cured"),
    [(LANGGRAPH, ON_LANGGRAPH), pytest.param(JS, ON_LANGGRAPH, marks=needs_node), (LOCUS, ON_LOCUS)],
    ids=["langgraph", "langgraph-js", "locus"],
)
def test_the_literal_port_does_harm_and_the_idiom_cures_it(target, cured, tmp_path):
    found = answers([*cured, "stream-nodes"], target, tmp_path)
    assert found.pop("stream-nodes") == {"text": "yes"}
    assert {row: answer["idiom"]["text"] for row, answer in found.items()} == cured
    for answer in found.values():
        assert "harm" in answer
        assert "harm" not in answer["idiom"]
        assert answer["cause"]["link"].startswith("https://")
