"""Runs of an app that agree, and have still not earned a pass: refusals, dropped keys and misspelt steps."""

import socket

import pytest

from own_support import check, claim, finding, messages
from support import write
from verify_claims._apps.app_run import refusal_advice

APP = """
    import os, socket
    from typing import TypedDict
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    class State(TypedDict, total=False):
        question: str
        answer: object

    def chain(*nodes, schema=dict, **options):
        named = [(f"n{number}", node) for number, node in enumerate(nodes)]
        return StateGraph(schema).add_sequence(named).add_edge(START, "n0").compile(**options)

    def asking(port, fallback="unknown"):
        def node(state):
            try:
                return {"rate": socket.create_connection(("127.0.0.1", int(os.environ[port]))).recv(9)}
            except OSError:
                return {"rate": fallback}
        return node

    euro, yen, blank = chain(asking("EURO")), chain(asking("YEN")), chain(asking("EURO", ""))
    offline = chain(lambda state: {"rate": "unknown"})
    one, two = (chain(lambda state, n=n: {"n": n}, asking("EURO")) for n in (1, 2))
    typed = chain(lambda state: {"answer": state.get("question")}, schema=State)
    pausing = chain(lambda state: {"answer": interrupt("ok?")})
    stopping = chain(lambda state: state, lambda state: {"paid": 1}, interrupt_before=["n1"])
"""
ASKED = {"question": "hi"}


def behaviour(name, graph, steps, expect, **more):
    fields = {"graph": f"app.py:{graph}", "steps": steps, "expect": expect}
    return {"id": name, "target": "b", "behaviour": fields | more}


@pytest.fixture(scope="module")
def ports():
    """Those of two services that no run is allowed to reach."""
    with socket.create_server(("127.0.0.1", 0)) as euro, socket.create_server(("127.0.0.1", 0)) as yen:
        yield {"EURO": euro.getsockname()[1], "YEN": yen.getsockname()[1]}


@pytest.fixture(scope="module")
def run(tmp_path_factory, ports):
    folder = tmp_path_factory.mktemp("verdicts")
    write(folder, {"app.py": APP})
    completes = {"outcome": "completed"}
    claims = [
        claim("fallbacks", "euro", "yen", env=ports),
        claim("reference-only", "euro", "offline", env=ports),
        claim("after", "euro", "blank", env=ports),
        claim("before", "one", "two", env=ports),
        behaviour("expected", "euro", [{}], completes, env=ports),
        behaviour("unexpected", "euro", [{}], {"state": {"rate": "1.1"}}, env=ports),
        behaviour("in-a-file", "euro", [{}], completes, env=ports, store="file"),
        claim("dropped", "typed", input={"qestion": "hi"}),
        claim("dropped-accepted", "typed", input=ASKED | {"trace": 1}, ignore="trace"),
        behaviour("dropped-edit", "typed", [ASKED, {"edit": {"qestion": "hi"}}], completes),
        behaviour("dropped-miss", "typed", [{"qestion": "hi"}], {"state": {"answer": "hi"}}),
        claim("stray", "pausing", input=[ASKED, {"approve": True}]),
        claim("stray-streamed", "pausing", input=[{"run": ASKED, "stream": "custom"}, {"approve": True}]),
        claim("stray-breakpoint", "stopping", input=[ASKED, {"command": {"resume": True}}]),
        behaviour("stray-miss", "pausing", [ASKED, {"approve": True}], completes),
        claim("new-input", "pausing", input=[ASKED, {"run": ASKED}]),
        claim("idle", "typed", input=[ASKED, {"resume": True}]),
        behaviour("idle-expected", "typed", [ASKED, {"resume": True}], completes),
        behaviour("answered-twice", "pausing", [ASKED, {"resume": 1}, {"resume": 1}], completes),
        behaviour("null", "pausing", [ASKED, {"resume": None}], {"outcome": "failed"}),
        behaviour("null-rewound", "pausing", [ASKED, {"resume": None, "from": 1}], {"outcome": "failed"}),
        behaviour("null-raced", "pausing", [ASKED, {"race": [None, None]}], {"outcome": "failed"}, repeat=1),
        behaviour("proceeds", "stopping", [ASKED, "resume"], {"state": {"paid": 1}}),
    ]
    return check(folder, claims)


def doubt(run, name):
    result = run.result(name, "b")
    assert result["status"] == "inconclusive", result["summary"]
    return result["summary"]


def test_a_fallback_is_no_pass_and_each_side_s_refusals_are_named(run, ports):
    for port in ports.values():
        assert f"a connection to 127.0.0.1:{port} was refused" in doubt(run, "fallbacks")
    for name in ("reference-only", "expected", "in-a-file"):
        assert f"127.0.0.1:{ports['EURO']}" in doubt(run, name) and "--allow HOST:PORT" in doubt(run, name)
    assert run.result("fallbacks", "a")["status"] == "inconclusive"


def test_a_difference_counts_only_if_it_came_before_the_refusal(run):
    assert "differ only after a refusal (state.rate is" in doubt(run, "after")
    assert "which proves nothing" in doubt(run, "unexpected")
    assert finding(run, "before")["observed"].startswith("state.n is 2")
    assert "was refused" in run.result("before", "b")["findings"][1]["message"]


def test_the_advice_suits_what_was_refused():
    assert "TMPDIR" in refusal_advice("a write to /data/x") and "offline" not in refusal_advice(
        "a write to /x"
    )
    assert "--allow-read" in refusal_advice("a read of /data/x")


@pytest.mark.parametrize("name", ["dropped", "dropped-edit", "dropped-miss"])
def test_a_key_that_the_graph_drops_is_no_pass(run, name):
    assert 'no input key "qestion", and drops it. Did you mean "question"?' in doubt(run, name)


@pytest.mark.parametrize("name", ["stray", "stray-streamed", "stray-breakpoint", "stray-miss"])
def test_a_state_after_a_pause_may_be_a_misspelt_answer(run, name):
    assert "did not answer the pause" in doubt(run, name) and '{"run": STATE}' in doubt(run, name)


@pytest.mark.parametrize("name", ["idle", "idle-expected"])
def test_a_resume_with_no_pause_is_no_pass(run, name):
    assert "step 2 resumes, but the run was not paused" in doubt(run, name)


@pytest.mark.parametrize("name", ["dropped-accepted", "new-input", "answered-twice", "proceeds"])
def test_what_the_steps_plainly_mean_holds(run, name):
    assert messages(run, name) == []


@pytest.mark.parametrize("name", ["null", "null-rewound", "null-raced"])
def test_null_is_sent_as_the_answer(run, name):
    """LangGraph raises on it, where a bare resume would pause again."""
    assert messages(run, name) == []
