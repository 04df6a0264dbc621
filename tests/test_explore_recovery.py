"""One target that is killed and recovered, on a little framework whose recovery has a fault put in."""

import sys

import pytest

from support import AS_OF, cli, run_script, write

# The framework is all in its template, so any small distribution will do.
MANIFEST = """
    title: Checkpoints
    distribution: packaging
    has: [state, reducers, sync-nodes, file-store, recover]
    lacks-the-rest: it only runs a chain of nodes, and saves the state before each
"""
TEMPLATE = """
    import json
    import os
    import pathlib

    SAVED = pathlib.Path("saved.json")
    {% set graph = program.graphs[0] %}
    {% for node in graph.bodies %}
    def {{ node.function }}(state):
        {{ node.body() | indent }}
    {% endfor %}

    def merged(state, update):
        return {{ graph.merged("state", "update") }}

    def build():
        nodes = { {%- for node in graph.bodies %}{{ node.name | py }}: {{ node.function }}, {% endfor %}}
        return nodes, dict({{ graph.links.edges | map("list") | list | py }})

    def advance(graph, node, before, update):
        nodes, after = graph
        while node != "END":
            SAVED.write_text(json.dumps([node, before, update]))
            before = merged(before, update)
            node, update = after[node], nodes[node](before)
        return {"outcome": "completed", "state": merged(before, update)}

    def run(graph, values, thread="main"):
        return advance(graph, graph[1]["START"], values, {})

    def recover(graph, thread="main"):
        node, before, update = json.loads(SAVED.read_text())
        return advance(graph, node, RECOVERED)
"""
LOSES = "before, {}"


def explore(folder, recovered, cases, manifest=MANIFEST):
    files = {"adapter.yaml": manifest, "graph.py.j2": TEMPLATE.replace("RECOVERED", recovered)}
    write(folder / "checkpoints", files)
    options = ["--target=./checkpoints", f"--as-of={AS_OF}", "--seed=1", f"--cases={cases}"]
    return cli("explore", *options, cwd=folder)


def test_a_sound_recovery_shows_no_difference(tmp_path):
    run = explore(tmp_path, "before, update", 5)
    assert (run.status, run.statuses) == (0, {"cases": "holds"})
    assert "no difference in 5 cases" in run.result("cases")["summary"]


@pytest.mark.parametrize(
    ("recovered", "cases"),
    [
        pytest.param(LOSES, 8, id="loses"),
        pytest.param("merged(before, update), update", 40, id="repeats", marks=pytest.mark.slow),
    ],
)
def test_a_faulty_recovery_is_found_replayed_and_reproduced(tmp_path, recovered, cases):
    run, claim = explore(tmp_path, recovered, cases), "then-kill--other-state"
    assert (run.status, run.statuses) == (1, {claim: "refuted"})
    assert "of 2 nodes" in run.result(claim)["says"]
    assert "catalogue" not in run.result(claim)["says"]  # no behaviour kills a run
    assert [step["outcome"] for step in run.result(claim)["observed"]["steps"]] == ["killed", "completed"]
    (finding,) = run.result(claim)["findings"]

    (elsewhere := tmp_path / "elsewhere").mkdir()
    replayed = cli("check", run.out / "explore", cwd=elsewhere)
    assert (replayed.status, replayed.result(claim)["findings"][0]["id"]) == (1, finding["id"])

    done = run_script(sys.executable, run.out / finding["reproducer"], elsewhere)
    (difference,) = finding["differences"]
    shown = [f"expected: {difference['expected']} ", f"observed: {difference['observed']}"]
    assert (done.returncode, done.stdout.splitlines()[-2:], done.stderr) == (1, shown, "")
    assert "'outcome': 'killed'" in done.stdout


@pytest.mark.slow
def test_a_store_that_the_adapter_supplies_is_not_blamed_on_the_framework(tmp_path):
    manifest = MANIFEST.replace("file-store, recover]", "recover]\n    carried: {file-store: it has none}")
    run = explore(tmp_path, LOSES, 8, manifest)
    assert (run.status, run.statuses) == (3, {"then-kill--other-state": "inconclusive"})
    assert "is generated for a store on disk" in run.result("then-kill--other-state")["summary"]


@pytest.mark.slow
def test_a_recovery_that_fails_now_and_then_is_a_race(tmp_path):
    # Of the two hash seeds, only the first loses the update.
    run = explore(tmp_path, 'before, {} if os.environ["PYTHONHASHSEED"] == "1" else update', 8)
    race = run.result("race-on-checkpoints")
    assert race["status"] == "inconclusive"
    assert "when it is killed and recovered, the run differs from itself in" in race["summary"]
    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert cli("check", run.out / "explore", cwd=elsewhere).statuses == {race["claim"]: "inconclusive"}
