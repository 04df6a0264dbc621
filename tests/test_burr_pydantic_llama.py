"""The adapters for Burr, pydantic-graph and LlamaIndex Workflows, on the real frameworks."""

import pytest

from answers_support import answer_of
from support import cli, interpreter_of, run_script, targets, write

PINS = {
    "burr": "apache-burr==0.43.0",
    "pydantic-graph": "pydantic-graph==2.82.0",
    "llama-index-workflows": "llama-index-workflows==2.26.1",
}
BURR, PYDANTIC, LLAMA = PINS

CLAIMS = """
claims:
  - id: research
    behaviour: {workflow: research-loop, expect: {outcome: completed, state: {iter: 3, confidence: 0.9}}}
  - id: uneven-join
    behaviour: {workflow: behaviours/uneven-join, expect: {outcome: completed, runs: {j: 1, b2: 0}}}
  - id: open-join
    target: llama-index-workflows
    behaviour: {workflow: behaviours/uneven-join-open-end, expect: {outcome: rejected}}
  - id: slow-join
    target: [pydantic-graph, llama-index-workflows]
    behaviour: {workflow: behaviours/even-join-slow-node, expect: {runs: {j: 2}}}
  - id: end-drops-a-pause
    target: llama-index-workflows
    behaviour: {workflow: behaviours/pause-beside-end, expect: {outcome: completed}}
  - id: explicit-join
    behaviour: {workflow: behaviours/explicit-join, expect: {state: {log: [a, b1, b2, j]}}}
  - id: map
    behaviour: {workflow: behaviours/map, expect: {state: {results: [10, 20, 30]}, runs: {collect: 1}}}
  - id: pause-before
    behaviour:
      workflow: behaviours/pause-before
      expect: {outcome: completed, runs: {a: 1, b: 1}, steps: [{outcome: paused, runs: {b: 0}}]}
  - id: resume-twice
    behaviour: {workflow: behaviours/resume-twice, expect: {steps: [outcome: paused, outcome: completed]}}
  - id: map-by-finish
    target: [pydantic-graph, llama-index-workflows]
    behaviour: {workflow: behaviours/map-order, expect: {state: {results: [10, 20, 30]}}}
  - id: each-item-chooses
    target: pydantic-graph
    behaviour:
      workflow:
        state: {items: {default: [1, 2]}, total: {reducer: add}}
        nodes:
          split: {map: {over: items, to: work}}
          work: {compute: {total: item}, goto: next}
          next: {wait: 0.1}
        edges: [START -> split, next -> END]
      expect: {state: {total: 3}, runs: {next: 2}}
  - id: nested-map
    target: llama-index-workflows
    behaviour:
      workflow:
        state: {rows: {default: [[1], [2, 3]]}, row: {default: []}, total: {reducer: add}}
        nodes:
          outer: {map: {over: rows, to: inner, as: row}}
          inner: {map: {over: row, to: work}}
          work: {compute: {total: item}}
          after: {wait: 0.1}
        edges: [START -> outer, work -> after -> END]
      expect: {state: {total: 6}, runs: {work: 3, after: 1}}
  - id: odd-names
    behaviour:
      workflow:
        state: {self: {default: 0}, __sum: {reducer: add}, a.b: {default: [1, 2]}, _data: {reducer: append}}
        nodes:
          self: {count: self}
          decision: {set: {_data: [first]}}
          decision_broadcast_fork: {map: {over: a.b, to: "@tag 'x'", as: __item}}
          "@tag 'x'": {compute: {__sum: 'state["__item"]'}}
          start: {graph: {nodes: {write: {set: {_data: [inner]}}}, edges: [START -> write -> END]}}
        edges: [START -> self -> decision, "@tag 'x' -> start -> END"]
        routes: {decision: [{if: self < 2, to: self}, {to: decision_broadcast_fork}]}
      expect: {outcome: completed, state: {self: 2, __sum: 3, _data: [first, first, inner]}}
"""
ANSWERS = {
    ("pause-inside", BURR): None,
    ("resume-with-answer", BURR): "yes, and it starts only then",
    ("pause-before-first-node", BURR): "no -> yes",
    ("pause-after-route", BURR): "no",
    ("stream-pause-before", BURR): "yes",
    ("route-to-end-beside-edge", PYDANTIC): "no -> yes",
    ("goto-end-beside-edge", PYDANTIC): "no -> yes",
    ("parallel-node-raises", PYDANTIC): "no",
    ("resume-with-answer", LLAMA): "yes, and it runs again",
    ("pause-beside-branch", LLAMA): "yes",
    ("resume-twice", LLAMA): None,
    ("uneven-join-open-end", LLAMA): "rejected at build",
    ("route-to-end-beside-edge", LLAMA): "no -> yes",
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    write(folder, {"rows.yaml": CLAIMS})
    return cli("check", "rows.yaml", *targets(*PINS.values()), "--jobs=1", cwd=folder)


def test_each_does_what_it_does_in_its_own_api(rows):
    others = {
        (result["claim"], result["target"]): result["status"]
        for result in rows.report["results"]
        if result["status"] != "holds"
    }
    lacking = [("uneven-join", BURR), ("explicit-join", BURR)]
    lacking += [("pause-before", PYDANTIC), ("resume-twice", PYDANTIC)]
    assert others == dict.fromkeys(lacking, "unsupported"), rows.stdout
    assert len(rows.report["results"]) == 29

    # Burr halts before the question, and has nothing left to run on a second resume.
    burr = rows.result("resume-twice", BURR)
    assert burr["observed"]["runs"] == {"a": 1, "review": 1, "b": 1}
    assert any("cannot pause inside" in caveat for caveat in burr["caveats"])
    # LlamaIndex replays the step up to its wait, and starts a new run from the snapshot of a finished one.
    assert rows.result("resume-twice", LLAMA)["observed"]["runs"] == {"a": 2, "review": 3, "b": 1}


@pytest.mark.parametrize(
    ("given", "meant"), [("burr==0.42.0", "apache-burr==0.42.0"), ("burr==0.40.2", "apache-burr>=0.42.0")]
)
def test_the_former_name_of_burr_gets_a_release_that_exists(tmp_path, given, meant):
    run = cli("check", "behaviours", f"--target={given}", cwd=tmp_path)
    assert run.status == 2
    assert "former name" in run.stderr
    assert f'"{meant}"' in run.stderr


@pytest.mark.slow
def test_every_behaviour_gets_a_verdict_and_reproducers_agree(pack_on, tmp_path):
    run = pack_on("behaviours", "langgraph", *PINS)
    decided = [result for result in run.report["results"] if "is generated for" not in result["summary"]]
    assert {result["status"] for result in decided} == {"holds", "refuted", "unsupported"}
    assert {cell: answer_of(run.result(*cell)) for cell in ANSWERS} == ANSWERS
    for claim, name in [("stream-values", BURR), ("even-join", PYDANTIC), ("short-branch-ends", LLAMA)]:
        (finding,) = run.result(claim, name)["findings"]
        done = run_script(interpreter_of(PINS[name]), run.out / finding["reproducer"], tmp_path)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        assert "observed:" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("model", ["openai", "oci"])
def test_the_research_loop_runs_through_real_clients(tmp_path, model):
    options = [*targets(*PINS.values()), f"--model={model}", "--stand-in"]
    run = cli("compare", "research-loop", *options, cwd=tmp_path)
    assert run.status == 0, run.stdout
    for name in PINS:
        observed = run.result("research-loop", name)["observed"]
        assert len(observed["state"]["notes"]) == 6
        assert [bool(exchange["request"]) for exchange in observed["exchanges"]] == [True] * 9


@pytest.mark.slow
def test_the_durability_pack_gets_verdicts(pack_on):
    run = pack_on("durability", *PINS)
    assert not [result for result in run.report["results"] if result["status"] in ("error", "inconclusive")]
    expected = {
        "approval": ["holds", "unsupported", "holds"],
        "code-before-pause": ["unsupported", "unsupported", "refuted"],
        "resume-after-completion": ["holds", "unsupported", "unsupported"],
        "concurrent-approvals": ["holds", "unsupported", "unsupported"],
        "kill-in-last-node": ["holds", "unsupported", "holds"],
    }
    assert {claim: [run.result(claim, name)["status"] for name in PINS] for claim in expected} == expected
