"""Calls that an app makes in sequence keep their order. Parallel calls have none."""

import pytest

from own_support import check, claim, finding
from support import write

APP = """
    import asyncio, httpx, requests
    from langchain_core.tools import tool
    from langgraph.graph import START, StateGraph
    from typing_extensions import TypedDict

    URL = "https://shop.invalid/"

    class State(TypedDict):
        log: list

    def graph(*nodes, parallel=False):
        builder, last = StateGraph(State), START
        for name, node in nodes:
            builder.add_node(name, node).add_edge(START if parallel else last, name)
            last = name
        return builder.compile()

    def sends(*paths, method="POST"):
        def node(state):
            for path in paths:
                requests.request(method, URL + path)
        return node

    def awaits(*paths, together=False):
        async def node(state):
            async with httpx.AsyncClient() as client:
                calls = [client.post(URL + path) for path in paths]
                await asyncio.gather(*calls) if together else [await call for call in calls]
        return node

    @tool
    def move(amount: int):
        "Moves money."

    def moves(*amounts):
        return lambda state: [move.invoke({"amount": amount}) for amount in amounts] and None

    for suffix, (x, y) in {"1": ("charge", "ship"), "2": ("ship", "charge")}.items():
        graphs = {
            "node": graph(("n", sends(x, y))),
            "nodes": graph((x, awaits(x)), (y, awaits(y))),
            "tools": graph(("n", moves(len(x), len(y)))),
            "reads": graph(("n", sends(x, y, method="GET"))),
            "gathered": graph(("n", awaits(x, y, together=True))),
            "parallel": graph(("p", sends(x)), ("q", sends(y)), parallel=True),
        }
        globals().update({name + suffix: one for name, one in graphs.items()})
"""
SWAPPED, UNORDERED = ("node", "nodes", "tools"), ("reads", "gathered", "parallel")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("order"), {"app.py": APP})
    claims = [claim(name, f"{name}1", f"{name}2") for name in (*SWAPPED, *UNORDERED)]
    return check(folder, [*claims, claim("ignored", "tools1", "tools2", ignore=["call_order"])])


@pytest.mark.parametrize("name", ["node", "nodes"])
def test_requests_in_another_order_are_a_difference(run, name):
    said = "/charge comes before POST https://shop.invalid/ship on a, and after it on b"
    assert said in finding(run, name)["message"]


def test_calls_of_one_tool_are_told_apart_by_their_arguments(run):
    assert 'the call of move with {"amount": 6} comes before' in finding(run, "tools")["message"]


@pytest.mark.parametrize("name", [*UNORDERED, "ignored"])
def test_the_order_of_reads_and_of_parallel_calls_makes_no_difference(run, name):
    assert run.result(name, "b")["status"] == "holds", run.result(name, "b")["summary"]
