"""Claims with `answers`, which judge one question and nothing else."""

import json

import pytest

from support import LANGGRAPH, LOCUS, cli, interpreter_of, run_script, targets, write
from verify_claims._claims.parser import read_packs
from verify_claims._errors import InputError
from verify_claims._judging.answers import Choice, Choices
from verify_claims._judging.equivalence import Side
from verify_claims._judging.order import Order
from verify_claims._programs import reproducer
from verify_claims._programs.node import reproducer as node_reproducer
from verify_claims._results import Difference, Observation, Step

CLAIMS = """
    definitions:
      - &finishes
        - {is: yes, when: {runs: {long3: 1}}}
        - is: no
          when: {runs: {long3: 0}}
          harm: silent
          idiom: joined
          cause: {title: END stops the run, remedy: Join., for: {locus: {remedy: Leave the ends open.}}}
    claims:
      - {id: literal, equivalent: {workflow: behaviours/short-branch-ends, answers: *finishes}}
      - {id: joined, equivalent: {workflow: behaviours/short-branch-ends, joined: true, answers: *finishes}}
      - {id: alone, behaviour: {workflow: behaviours/short-branch-ends, answers: *finishes}}
      - id: other-question
        equivalent: {workflow: behaviours/short-branch-ends, answers: [{is: yes, when: {runs: {short: 1}}}]}
      - id: unlisted
        equivalent: {workflow: behaviours/node-raises, answers: [{is: yes, when: {runs: {c: 1}}}]}
      - id: only-locus-fails
        equivalent: {workflow: behaviours/map-from-router, answers: [{is: yes, when: {runs: {split: 1}}}]}
      - {id: lacking, about: join, equivalent: behaviours/cycle}
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    write(folder, {"c.yaml": CLAIMS})
    return cli("check", "c.yaml", *targets(LANGGRAPH, LOCUS), cwd=folder)


def cells(run, claim):
    results = (run.result(claim, target) for target in ("langgraph", "locus"))
    return [(result["status"], result.get("answer", {}).get("text")) for result in results]


def test_only_the_question_is_judged(run):
    assert cells(run, "literal") == cells(run, "alone") == [("holds", "yes"), ("refuted", "no")]
    assert cells(run, "joined") == cells(run, "other-question") == [("holds", "yes")] * 2


def test_a_harmful_answer_has_its_cause_its_idiom_and_a_reproducer(run, tmp_path):
    result = run.result("literal", "locus")
    answer, (finding,) = result["answer"], result["findings"]
    assert (answer["harm"], answer["idiom"]["text"]) == ("silent", "yes")
    assert answer["cause"] == {"title": "END stops the run", "remedy": "Leave the ends open."}
    assert finding["message"] == "no (long3 never runs); on langgraph: yes"
    assert run_script(interpreter_of(LOCUS), run.out / finding["reproducer"], tmp_path).returncode == 1


def test_a_run_that_misses_the_question_gives_no_answer_to_it(run):
    assert [status for status, _ in cells(run, "unlisted")] == ["inconclusive"] * 2
    assert cells(run, "only-locus-fails") == [("holds", "yes"), ("refuted", "fails: TypeError")]
    assert run.result("only-locus-fails", "locus")["answer"]["unlisted"]
    assert cells(run, "lacking") == [("holds", None), ("unsupported", None)]


def test_runs_that_answer_differently_are_inconclusive_and_show_the_harm(tmp_path):
    write(tmp_path, {"c.yaml": "claims: [{id: a, equivalent: behaviours/even-join}]"})
    order = Order(read_packs(["c.yaml"], tmp_path)[0].claims[0].question.scenario)
    written = [{"is": "once", "when": {"runs": {"j": 1}}}, {"is": "twice", "when": {}, "harm": "silent"}]
    choices = Choices([Choice.model_validate(one) for one in written], order, "any")
    once, twice = (
        Observation(outcome="completed", steps=[Step(action="run", outcome="completed", runs={"j": count})])
        for count in (1, 2)
    )
    verdict = choices.judge_against(Side("old", [once, once]), Side("new", [once, twice]))
    assert (verdict.status, verdict.findings) == ("inconclusive", [])
    assert (verdict.answer.text, verdict.answer.harm) == ("varies: once or twice", "silent")
    counting = Choices([Choice.model_validate({"is": "{requests} requests", "when": {}})], order, "any")
    assert counting.judge_against(Side("old", [once]), Side("new", [once])).status == "holds"
    assert choices.judge_against(Side("old", [once, twice]), Side("new", [once] * 2)).status == "inconclusive"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("equivalent: {workflow: behaviours/cycle, joined: true}", '"joined" goes with "answers"'),
        ("equivalent: {workflow: behaviours/cycle, joined: true, answers: [{is: x, when: {}}]}", "all run"),
        ("about: jion, equivalent: behaviours/cycle", 'Did you mean "join"?'),
        ("equivalent: {workflow: behaviours/cycle, answers: [{is: x, when: {runs: {z: 1}}}]}", 'node "z"'),
        ("equivalent: {workflow: approval-gate, answers: [{is: x, when: {}}]}", "each have a process"),
        ("behaviour: {workflow: behaviours/cycle, answers: [{is: x, when: {}, harm: loud}]}", "cannot hold"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, claim, message):
    write(tmp_path, {"c.yaml": f"claims:\n  - {{id: a, {claim}}}"})
    with pytest.raises(InputError, match=r"c\.yaml:2") as raised:
        read_packs(["c.yaml"], tmp_path)
    assert message in str(raised.value)


def test_a_reproducer_checks_the_key_that_the_node_reads(tmp_path):
    workflow = "{state: {x: {}, y: {}}, nodes: {a: {compute: {x: y}}}, edges: [START -> a]}"
    write(tmp_path, {"c.yaml": f"claims: [{{id: a, equivalent: {{workflow: {workflow}}}}}]"})
    order = Order(read_packs(["c.yaml"], tmp_path)[0].claims[0].question.scenario)
    saw = Difference(step=0, aspect="saw", name="a", expected=[{"x": 1, "y": 2}], observed=[{"x": 3, "y": 4}])
    expression, expected = reproducer._saw(saw, order)
    assert eval(expression, {"seen": {"a": [{"x": 3, "y": 2}]}}) == expected
    assert eval(expression, {"seen": {"a": [{"x": 1, "y": 4}]}}) != expected
    on_node = node_reproducer._saw(saw, order)[0]
    assert 'state["y"]' in on_node and 'state["x"]' not in on_node


@pytest.mark.slow
def test_what_a_parallel_node_is_given_counts_only_where_it_reads_it(tmp_path):
    """On ADK a slow node sees its sibling's write."""
    claims = """
        claims:
          - id: {0}
            equivalent:
              store: {3}
              workflow:
                state: {{x: {{default: 0}}, y: {{default: 0}}}}
                nodes: {{a: {{set: {{x: 1}}}}, b: {1}, z: {2}}}
                edges: [START -> a, START -> b, a & b -> z -> END]
    """
    files = {
        "unread": ("{wait: 0.05}", "{set: {y: 0}}", "null"),
        "stored": ("{wait: 0.05}", "{set: {y: 0}}", "file"),
        "replayed": ("{wait: 0.05}", "{call: 'nodes.py:ask'}", "null"),
        "read": ("{wait: 0.05, compute: {y: x}}", "{set: {y: 0}}", "null"),
    }
    write(tmp_path, {f"claims/{name}.yaml": claims.format(name, *parts) for name, parts in files.items()})
    asked = {"messages": [{"role": "user", "content": "Well?"}]}
    runs = [
        {"target": name, "model": "any", "exchanges": [{"request": asked, "reply": {"text": name}}]}
        for name in ("langgraph", "google-adk")
    ]
    nodes = "def ask(state, context):\n    return {'y': context.ask('Well?')}\n"
    write(tmp_path, {"claims/nodes.py": nodes, "recording.json": json.dumps({"format": 1, "runs": runs})})
    run = cli(*targets(LANGGRAPH, "google-adk==2.17.1"), "--model=replay:recording.json", cwd=tmp_path)
    *unread, read = (run.result(claim, "google-adk") for claim in files)
    assert [one["status"] for one in (*unread, read)] == ["holds"] * 3 + ["refuted"]
    for one in unread:
        assert [finding["message"] for finding in one["findings"]] == [
            "the state given to b differs from langgraph's in unread keys"
        ]
