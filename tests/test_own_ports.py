"""A user's graph against its port to another framework."""

import json

from own_support import claim, finding
from support import AS_OF, LANGGRAPH, LOCUS, cli, targets, write

PORT = """
    from locus.core.interrupt import interrupt
    from locus.multiagent.graph import END, START, StateGraph
    from locus.tools import tool

    @tool
    def double(number: int) -> int:
        '''Double it.'''
        return number * 2 // bool(number)

    def doubled(number):
        try:
            return double(number)
        except ZeroDivisionError:
            return 0

    async def confirm(state):
        return {"ok": interrupt("Sure?")}

    def chain(**nodes):
        graph = StateGraph()
        for name, node in nodes.items():
            graph.add_node(name, node)
        for source, to in zip([START, *nodes], [*nodes, END]):
            graph.add_edge(source, to)
        return graph.compile()

    def build():
        return chain(inner=chain(work=lambda state: {"n": doubled(state["n"])}), confirm=confirm)
"""
ORIGINAL = """
    from typing import TypedDict
    from langchain_core.tools import tool
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    class State(TypedDict):
        n: int
        ok: bool

    @tool
    def double(number: int) -> int:
        '''Double it.'''
        return number * 2 // bool(number)

    def doubled(number):
        try:
            return double.invoke({"number": number})
        except ZeroDivisionError:
            return 0

    def chain(**nodes):
        builder = StateGraph(State).add_sequence(list(nodes.items()))
        return builder.add_edge(START, next(iter(nodes))).compile()

    async def build(config):
        inner = chain(work=lambda state: {"n": doubled(state["n"])})
        return chain(inner=inner, confirm=lambda state: {"ok": interrupt("Sure?")})
"""


def test_a_port_with_a_subgraph_a_tool_and_a_pause(tmp_path):
    turns = [{"n": 2}, {"run": {"n": 0}, "thread": "other"}, {"resume": True}]
    write(tmp_path, {"a.py": ORIGINAL, "b.py": PORT, "in.json": json.dumps(turns)})
    options = ["--graph=locus=b.py:build", "--input=in.json", "--no-search", *targets(LANGGRAPH, LOCUS)]
    run = cli("compare", "a.py:build", *options, cwd=tmp_path)
    assert "locus does the same as langgraph." in run.stdout
    observed = run.result("a-build", "locus")["observed"]
    assert observed["runs"] == {"inner": 2, "inner/work": 2, "confirm": 3}
    assert observed["state"] == {"n": 4, "ok": True}
    assert [step["calls"][0]["received"] for step in observed["steps"][:2]] == [4, "raised ZeroDivisionError"]


def test_a_failure_that_locus_swallows_is_a_difference(tmp_path):
    ends = """
    sends, fails = chain(send=lambda state: {}), chain(send=lambda state: 1 / 0)
    """
    target = {"install": LOCUS, "as-of": AS_OF}
    content = {"targets": {"a": target, "b": target}, "claims": [claim("send", "sends", "fails")]}
    write(tmp_path, {"app.py": PORT + ends, "own.json": json.dumps(content)})
    run = cli("check", "own.json", cwd=tmp_path)
    assert finding(run, "send")["message"] == "success is true on a, and false on b"
