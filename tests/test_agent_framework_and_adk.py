"""The adapters for Microsoft Agent Framework and Google ADK, against what programs in their own API show."""

import pytest

from answers_support import answer_of
from support import cli, interpreter_of, run_script, targets, write

PINS = {"agent-framework": "agent-framework-core==1.26.0", "google-adk": "google-adk==2.17.1"}

CLAIMS = """
    claims:
      - id: even
        behaviour: {workflow: behaviours/even-join, expect: {runs: {j: 2}}}
      - id: uneven
        behaviour: {workflow: behaviours/uneven-join, expect: {runs: {j: 2}}}
      - id: explicit
        behaviour: {workflow: behaviours/explicit-join, expect: {runs: {j: 1}}}
      - id: one-write-wins
        behaviour: {workflow: behaviours/parallel-writes, expect: {outcome: completed, state: {x: 2}}}
      - id: resumes
        behaviour: {workflow: behaviours/resume-with-answer, expect: {state: {answer: approved, log: [a, b]}}}
      - id: research
        behaviour: {workflow: research-loop, expect: {state: {confidence: 0.9}, runs: {review: 3}}}
      - id: odd-names
        behaviour:
          workflow: odd.yaml
          expect: {outcome: completed, state: {_executor_state: 3, "temp:x": [10, 20], model_config: "1"}}
      - id: long-loop
        behaviour: {workflow: behaviours/default-limit-150, expect: {outcome: completed}}
"""
ODD = """
    state:
      _executor_state: {default: 0, reducer: add}
      "temp:x": {reducer: append}
      model_config: {default: ""}
      items: {default: [1, 2]}
    nodes:
      "internal:a": {count: _executor_state}
      __DEFAULT__: {map: {over: items, to: 'say "é"'}}
      'say "é"': {compute: {"temp:x": "[item * 10]"}}
      class:
        graph:
          nodes:
            a b: {pause: {into: model_config}, count: _executor_state}
          edges: [START -> a b -> END]
    edges: ["START -> internal:a", 'say "é" -> class -> END']
    routes:
      "internal:a": [{if: _executor_state < 2, to: "internal:a"}, {to: __DEFAULT__}]
    steps: [run, {resume: "1"}]
"""
# On Agent Framework and on ADK. None is "not built in", and the answer with an idiom follows the arrow.
ANSWERS = {
    "undeclared-input": (None, "kept"),
    "route-from-start": (None, None),
    "route-to-unknown-node": ("raises", "the run ends -> raises"),
    "edge-to-unknown-node": (None, None),
    "goto-beside-edge": (None, "yes"),
    "goto-from-map-item": (None, None),
    "parallel-node-raises": ("no", "no"),
    "subgraph": (None, "yes"),
    "subgraph-pauses": ("yes", "yes"),
    "resume-with-false": ("yes", "yes"),
    "resume-twice": ("raises", "nothing"),
    "resume-with-answer": ("yes, to a second handler", "yes, to a second handler"),
    "stream-updates": (None, "yes"),
    "stream-error": ("yes", "yes"),
    "task-pause": ("yes", "yes"),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    write(folder, {"claims.yaml": CLAIMS, "odd.yaml": ODD})
    return cli("check", "claims.yaml", *targets(*PINS.values()), cwd=folder)


def test_joins_pauses_odd_names_and_the_research_loop(rows):
    others = {
        (r["claim"], r["target"]): r["status"] for r in rows.report["results"] if r["status"] != "holds"
    }
    assert others == {("long-loop", "agent-framework"): "refuted"}


def test_agent_framework_stops_after_100_steps(rows):
    observed = rows.result("long-loop", "agent-framework")["observed"]
    assert observed["error"]["type"] == "WorkflowConvergenceException"
    assert observed["runs"] == {"a": 99}  # the first step stores the input


@pytest.mark.slow
@pytest.mark.parametrize("target", PINS)
def test_every_behaviour_has_a_steady_verdict_and_reproducers_agree(target, pack_on, tmp_path):
    run = pack_on("behaviours", "langgraph", target)
    assert {result["status"] for result in run.report["results"]} == {"holds", "refuted", "unsupported"}
    assert {claim: answer_of(run.result(claim, target)) for claim in ANSWERS} == {
        claim: answers[list(PINS).index(target)] for claim, answers in ANSWERS.items()
    }
    for claim in ("even-join", "parallel-writes", "resume-with-answer"):
        (finding,) = run.result(claim, target)["findings"]
        done = run_script(interpreter_of(PINS[target]), run.out / finding["reproducer"], tmp_path)
        assert (done.returncode, "observed:" in done.stdout) == (1, True), done.stderr
        assert ("Traceback" in done.stderr) == ("observed: failed" in done.stdout)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["openai", "oci"])
def test_the_research_loop_runs_through_real_clients(model, tmp_path):
    run = cli(
        "compare", "research-loop", *targets(*PINS.values()), "--model", model, "--stand-in", cwd=tmp_path
    )
    assert run.status == 0, run.stdout
    for target in PINS:
        exchanges = run.result("research-loop", target)["observed"]["exchanges"]
        assert len(exchanges) == 9
        assert all(exchange["request"] for exchange in exchanges)


@pytest.mark.slow
def test_a_pause_survives_a_restart_and_two_resumes_can_write_twice(pack_on):
    run = pack_on("durability", *PINS)
    assert "error" not in {result["status"] for result in run.report["results"]}
    for target in PINS:
        # Both pause by returning, and the paused node must not pass for one that had finished.
        assert run.result("approval", target)["status"] == "holds"
    assert run.result("concurrent-approvals", "agent-framework")["observed"]["receipts"] == 2
    assert run.result("approval-during-save", "google-adk")["observed"]["receipts"] == 2
