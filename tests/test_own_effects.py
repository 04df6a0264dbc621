"""Which calls of a tool are a repeat, and when a keyed destination is shown to cure one."""

import json

import pytest

from support import AS_OF, LANGGRAPH, cli, write

APP = """
    import asyncio, json, os, random, urllib.request, uuid
    from typing import TypedDict
    from langchain_core.tools import tool
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    class State(TypedDict):
        key: str

    @tool
    def pay(key: str) -> str:
        '''Pay.'''
        return "paid"

    def ask():
        body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "Whom?"}]}).encode()
        url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
        reply = urllib.request.urlopen(urllib.request.Request(url, body, {"api-key": "key"}))
        return json.load(reply)["choices"][0]["message"]["content"]

    def paying(keys):
        def prepare(state):
            return {"key": str(uuid.uuid4())}

        def settle(state):
            for key in keys(state):
                pay.invoke({"key": key})

        return StateGraph(State).add_sequence([prepare, settle]).add_edge(START, "prepare")

    saved = paying(lambda state: [state["key"]])
    fresh = paying(lambda state: [str(uuid.uuid4())])
    erratic = paying(lambda state: [random.choices("ghijklmnop", k=20).__repr__()])
    asked = paying(lambda state: [ask()])
    customers = paying(lambda state: [str(uuid.UUID(int=1)), str(uuid.UUID(int=2))])
    twice = paying(lambda state: ["a", "a"])
    early = paying(lambda state: (interrupt("Sure?") if step else "a" for step in (0, 1)))

    async def bystander(state):
        await asyncio.sleep(0.5)

    async def settle(state):
        await asyncio.sleep(0.1)
        await pay.ainvoke({"key": "a"})

    parallel = StateGraph(State).add_node("a_settle", settle).add_node(bystander)
    parallel.add_edge(START, "a_settle").add_edge(START, "bystander")
"""
START = {"key": ""}
KILLED = [{"run": START, "kill": {"after": "settle"}}, "retry"]
SPARED = [{"run": START, "kill": {"before": "settle"}}, "retry"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def claim(name, graph, steps, **more):
        once = {"durability": "sync", "effects": "pay", "expect": {"safe": "effect-happens-once"}}
        return {"id": name, "behaviour": {"graph": f"app.py:{graph}", "steps": steps} | once | more}

    claims = [
        *(claim(name, name, KILLED) for name in ("saved", "fresh", "erratic", "asked", "customers", "twice")),
        *(claim(f"{name}-keyed", name, KILLED, sink="keyed") for name in ("saved", "fresh")),
        *(claim(f"{name}-spared", name, SPARED) for name in ("customers", "twice")),
        claim("early", "early", [START, {"resume": "b"}]),
        claim("sent-again", "asked", [KILLED[0], START]),
        claim("parallel", "parallel", [{"run": START, "kill": {"after-effect": "a_settle"}}, "retry"]),
        claim("no-tool", "saved", [START], effects="pya", expect={"receipts": 0}),
        claim("no-node", "saved", [START], effects=[], expect={"runs": {"setle": 0}}),
        claim("other-id", "saved", [START], effects=[], expect={"state": {"key": "0" * 32}}),
    ]
    folder = tmp_path_factory.mktemp("effects")
    content = {"targets": {"langgraph": {"install": LANGGRAPH, "as-of": AS_OF}}, "claims": claims}
    write(folder, {"app.py": APP, "own.yaml": json.dumps(content)})
    return cli("check", "own.yaml", cwd=folder)


def cure(run, claim):
    result = run.result(claim)
    assert result["status"] == "refuted", result["summary"]
    return result["safety"]["properties"][0]["cure"]


def test_a_keyed_destination_is_shown_to_cure_a_repeat_with_the_same_arguments(run):
    assert (cure(run, "saved")["cured"], cure(run, "saved")["counts"]) == (True, "2 attempts, 1 receipt")
    assert "(verified: 2 attempts, 1 receipt)" in run.issues
    keyed = run.result("saved-keyed")
    assert (keyed["status"], keyed["observed"]["attempts"], keyed["observed"]["receipts"]) == ("holds", 2, 1)


@pytest.mark.parametrize("claim", ["fresh", "erratic"])
def test_it_does_not_cure_a_repeat_with_a_new_key(run, claim):
    assert cure(run, claim)["cured"] is False
    assert "The repeat has other arguments" in cure(run, claim)["counts"]
    assert "saved in the state" in cure(run, "fresh-keyed")["says"]


def test_it_is_not_shown_where_the_stand_in_or_a_lost_call_would_be_why(run):
    assert cure(run, "asked")["cured"] is None
    assert "the model is asked again" in cure(run, "asked")["counts"]
    assert cure(run, "twice")["cured"] is None
    assert "would drop a call" in cure(run, "twice")["counts"]


def test_calls_that_the_graph_means_to_make_are_no_repeat(run):
    assert [run.statuses[claim] for claim in ("customers-spared", "twice-spared")] == ["holds", "holds"]
    assert cure(run, "customers")["counts"] == "4 attempts, 2 receipts"


def test_a_repeat_that_an_undisturbed_run_has_too_is_one(run):
    assert [run.statuses[claim] for claim in ("early", "sent-again")] == ["refuted", "refuted"]


def test_an_effect_belongs_to_the_node_that_called_the_tool(run):
    assert cure(run, "parallel")["cured"] is True


@pytest.mark.parametrize(("claim", "meant"), [("no-tool", "pay"), ("no-node", "settle")])
def test_a_misspelt_name_is_no_pass(run, claim, meant):
    assert run.statuses[claim] == "inconclusive"
    assert f'Did you mean "{meant}"?' in run.result(claim)["summary"]


def test_a_generated_id_does_not_pass_for_the_expected_one(run):
    assert run.statuses["other-id"] == "refuted"
