"""Step options and null answers on an app, and what a comparison sees of the sink."""

import json
from pathlib import Path

import pytest

from own_support import check, claim, finding
from support import write
from verify_claims._apps.differences import Judge
from verify_claims._apps.rules import Comparer, Rules
from verify_claims._apps.steps import read_app_steps
from verify_claims._errors import InputError
from verify_claims._files.document import parse_document
from verify_claims._files.json_paths import Pattern
from verify_claims._results import Observation, Receipt, Step

APP = """
    import uuid
    from typing import TypedDict
    from langchain_core.tools import tool
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    class State(TypedDict):
        log: list
        key: str

    @tool
    def pay(key: str) -> str:
        '''Pay.'''
        return "paid"

    def build(key_of):
        def prepare(state):
            return {"key": str(uuid.uuid4())}

        def review(state):
            return {"log": [interrupt("Pay?")]}

        def settle(state):
            pay.invoke({"key": key_of(state)})

        return StateGraph(State).add_sequence([prepare, review, settle]).add_edge(START, "prepare")

    saved_key = build(lambda state: state["key"])
    new_key = build(lambda state: str(uuid.uuid4()))
"""
START = {"log": []}
RETRIED = [START, {"resume": "yes", "raise": {"after-effect": "settle"}}, "retry"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def behaviour(name, steps, safe):
        keys = {"graph": "app.py:saved_key", "steps": steps, "effects": "pay", "repeat": 1}
        return {"id": name, "target": "a", "behaviour": keys | {"expect": {"safe": safe}}}

    once = "effect-happens-once"
    claims = [
        behaviour("during", [START, {"race": ["a", "b"], "during": "review"}], once),
        behaviour("never", [START, {"race": ["a", "b"], "during": "setle"}], once),
        behaviour("retried", RETRIED, once),
        behaviour("null", [START, {"resume": None}], "rejection-writes-nothing"),
        claim(
            "sink",
            "saved_key",
            "new_key",
            input=RETRIED,
            effects="pay",
            sink="keyed",
            ignore="tools.pay.arguments",
        ),
    ]
    folder = tmp_path_factory.mktemp("steps")
    write(folder, {"app.py": APP})
    return check(folder, claims)


@pytest.mark.slow
def test_during_holds_back_the_other_processes_of_a_race(run):
    assert "released when the first is in review" in run.result("during")["safety"]["timeline"][1]
    never = run.result("never")
    assert never["status"] == "inconclusive" and "never entered setle" in never["summary"]


@pytest.mark.slow
def test_an_issue_title_says_what_went_wrong_and_what_was_done(run):
    assert run.result("retried")["findings"][0]["title"] == (
        "a side effect runs twice when settle raises after its write and the run is retried"
    )


@pytest.mark.slow
def test_null_is_an_answer(run):
    safety = run.result("null")["safety"]
    assert safety["timeline"][1].startswith("resume null:")
    assert safety["properties"][0]["counts"] != "no pause was resumed"


@pytest.mark.slow
def test_a_comparison_sees_a_second_receipt(run):
    first = finding(run, "sink")["differences"][0]
    assert [first[key] for key in ("aspect", "name", "expected", "observed")] == ["receipts", "pay", 1, 2]


def steps_of(*steps):
    return read_app_steps(parse_document(json.dumps([START, *steps]), Path("in.json")))[1:]


def test_only_a_bare_resume_has_no_answer():
    assert [step.has_answer for step in steps_of({"resume": None}, "resume")] == [True, False]


@pytest.mark.parametrize(
    ("step", "meant"),
    [({"race": [1, 2], "durring": "a"}, "during"), ({"retry": True, "kil": {"after": "a"}}, "kill")],
)
def test_a_step_with_a_misspelt_option_is_not_run_as_a_state(step, meant):
    with pytest.raises(InputError, match=f'Did you mean "{meant}"'):
        steps_of(step)


@pytest.mark.parametrize("state", [{"retry": 3, "question": "x"}, {"retry": 3, "threads": 2}, {"threads": 2}])
def test_a_state_may_have_keys_like_those_of_a_step(state):
    assert [(step.verb, step.value) for step in steps_of(state)] == [("run", state)]


@pytest.mark.parametrize(
    ("ignored", "paths"),
    [
        ([], ["receipts.pay", "attempts", "pending"]),
        (["tools.pay"], ["pending"]),
        (["receipts", "pending"], ["attempts"]),
    ],
)
def test_the_sink_and_pending_are_compared_unless_ignored(ignored, paths):
    def observed(count, pending):
        written = [Receipt(id=f"pay {number}") for number in range(count)]
        step = Step(action="inspect", outcome="completed", attempts=count, written=written, pending=pending)
        return Observation(outcome="completed", steps=[step])

    judge = Judge(Comparer(Rules(ignore=list(map(Pattern.read, ignored))), {}), False, True)
    assert [found.path for found in judge.differences(observed(1, True), observed(2, False))] == paths
