"""Durability's steps on small graphs that users wrote."""

import json

import pytest

from support import AS_OF, LANGGRAPH, LOCUS, cli, write

APP = """
    import uuid
    from typing import TypedDict
    from langchain_core.tools import tool
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    class State(TypedDict):
        ticket: str
        answer: str
        remembered: int

    @tool
    def pay(amount: int) -> str:
        '''Pay.'''
        return "paid"

    async def prepare(state, *, store):
        await store.aput(("orders",), "a", {"amount": 5})
        return {"ticket": str(uuid.uuid4())}

    def review(state):
        return {"answer": interrupt("Pay?")}

    def settle(state, *, store):
        amount = store.get(("orders",), "a").value["amount"]
        pay.invoke({"amount": amount})
        return {"remembered": amount}

    graph = StateGraph(State).add_sequence([prepare, review, settle]).add_edge(START, "prepare")
"""
PORT = """
    from locus.core.interrupt import interrupt
    from locus.multiagent.graph import END, START, StateGraph

    async def review(state):
        return {"answer": interrupt("Pay?")}

    graph = StateGraph().add_node("review", review).add_edge(START, "review").add_edge("review", END)
"""
START = {"ticket": ""}
SURVIVES = "pending-review-survives-restart"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def claim(name, steps, target="langgraph", **more):
        graphs = {"langgraph": "app.py:graph", "locus": "port.py:graph"}
        return {"id": name, "target": target, "behaviour": {"graph": graphs, "steps": [START, *steps]} | more}

    claims = [
        claim(
            "reopened", ["inspect", {"resume": "yes"}], expect={"safe": SURVIVES, "state": {"remembered": 5}}
        ),
        claim("ported", [{"resume": "yes"}], "locus", expect={"safe": SURVIVES, "state": {"answer": "yes"}}),
        claim("swept", [{"resume": "yes"}], sweep=True, durability="sync", effects="pay"),
        claim(
            "raced",
            [{"race": ["yes", "no"]}],
            effects="pay",
            repeat=1,
            expect={"safe": "effect-happens-once"},
        ),
        claim(
            "rewound", [{"resume": "yes"}, {"resume": "no", "from": 1}], effects="pay", expect={"receipts": 2}
        ),
        claim(
            "raised",
            [{"resume": "yes", "raise": {"before": "settle"}}, "retry"],
            expect={"runs": {"settle": 2}},
        ),
        claim("wrong", [{"resume": "yes"}], expect={"state": {"answer": "no"}}),
    ]
    pairs = (("langgraph", LANGGRAPH), ("locus", LOCUS))
    targets = {name: {"install": install, "as-of": AS_OF} for name, install in pairs}
    folder = tmp_path_factory.mktemp("restarts")
    write(
        folder,
        {"app.py": APP, "port.py": PORT, "own.yaml": json.dumps({"targets": targets, "claims": claims})},
    )
    return cli("check", "own.yaml", cwd=folder)


@pytest.mark.slow
def test_each_kind_of_step_gives_its_verdict(run):
    refuted = dict.fromkeys(["swept", "raced", "wrong"], "refuted")
    assert run.statuses == dict.fromkeys(["reopened", "ported", "rewound", "raised"], "holds") | refuted, (
        run.stdout
    )


@pytest.mark.slow
def test_a_sweep_finds_the_points_that_pay_twice(run):
    points = run.result("swept")["safety"]["points"]
    assert [point["point"] for point in points if not point["recovers"]] == [
        "SIGKILL after the effect of settle in step 2",
        "SIGKILL after settle in step 2",
    ]


def test_a_store_that_the_app_fills_as_it_loads_keeps_its_items(tmp_path):
    filled = """
    from langgraph.store.memory import InMemoryStore

    (orders := InMemoryStore()).put(("orders",), "a", {"amount": 7})
    filled = StateGraph(State).add_sequence([review, settle]).add_edge(START, "review").compile(store=orders)
    """
    behaviour = {"graph": "app.py:filled", "steps": [START, {"resume": "yes"}], "effects": "pay"}
    claim = {"id": "filled", "behaviour": behaviour | {"expect": {"state": {"remembered": 7}}}}
    content = {"targets": {"langgraph": {"install": LANGGRAPH, "as-of": AS_OF}}, "claims": [claim]}
    write(tmp_path, {"app.py": APP + filled, "own.yaml": json.dumps(content)})
    run = cli("check", "own.yaml", cwd=tmp_path)
    assert run.statuses == {"filled": "holds"}, run.stdout
