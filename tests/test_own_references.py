"""What a reference may name: a call, an attribute, an object that holds a graph, or a server's factory."""

import pytest

from own_support import check, claim
from support import write
from verify_claims._apps.app import find_app
from verify_claims._errors import InputError

APP = """
    from __future__ import annotations

    import contextlib
    import dataclasses
    from typing import TYPE_CHECKING

    from langgraph.graph import START, StateGraph
    from langgraph_sdk.runtime import ServerRuntime

    if TYPE_CHECKING:
        from langchain_core.runnables import RunnableConfig

    def giving(value):
        return StateGraph(dict).add_node("n", lambda state: {"out": value}).add_edge(START, "n")

    class Service:
        def __init__(self, region="eu", config: dict = None):
            self.workflow = giving(region)
            self.graph = self.workflow.compile()

    class Two:
        def __init__(self):
            self.one, self.other = giving(1).compile(), giving(2).compile()

    @dataclasses.dataclass
    class Context:
        plan: str

    def any_name(cfg):
        return giving(cfg["configurable"]["plan"])

    @contextlib.asynccontextmanager
    async def both(server: ServerRuntime[Context], settings: RunnableConfig):
        server.store.put(("plans",), "seen", {})
        yield giving([server.execution_runtime.context.plan, settings["configurable"]["plan"]])

    def named(model: str):
        return giving(model)
"""
STEPS = [{"run": {}, "config": {"plan": "pro"}, "context": {"plan": plan}} for plan in ("free", "team")]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def behaviour(name, graph):
        fields = {"graph": f"app.py:{graph}", "input": STEPS, "expect": {"outcome": "completed"}}
        return {"id": name, "target": "a", "behaviour": fields}

    folder = tmp_path_factory.mktemp("references")
    write(folder, {"app.py": APP})
    names = ("any_name", "both", "named", "Two", "Context", "grph")
    claims = [behaviour(name, name) for name in names]
    return check(folder, [*claims, claim("held", "Service", "Service(region='us').graph")])


def test_a_class_gives_its_one_graph_and_a_call_takes_literals(run):
    assert run.result("held", "b")["findings"][0]["differences"][0]["expected"] == "eu"
    assert run.result("held", "b")["observed"]["state"] == {"out": "us"}


def test_a_factory_gets_the_config_under_any_name_and_a_runtime_for_each_context(run):
    assert run.result("any_name")["observed"]["state"] == {"out": "pro"}
    states = [step["state"]["out"] for step in run.result("both")["observed"]["steps"]]
    assert states == [["free", "pro"], ["team", "pro"]]


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("named", "as in 'app.py:named(model=…)'"),
        ("Two", "Name one of them: 'app.py:Two().one', 'app.py:Two().other'."),
        ("Context", 'needs the argument "plan"'),
        ("grph", "'app.py:Service().graph'"),
    ],
)
def test_what_gives_no_graph_is_an_error_that_says_what_to_write(run, name, advice):
    assert run.result(name)["status"] == "error"
    assert advice in run.result(name)["summary"]


@pytest.mark.parametrize("name", ["make(open('x'))", "make(**{})", "make() or 1", "make("])
def test_a_reference_holds_no_code(tmp_path, name):
    with pytest.raises(InputError, match="literal arguments"):
        find_app(f"app.py:{name}", None, tmp_path, None)


@pytest.mark.parametrize("reference", ["agent", "agent.py:graph"])
def test_a_wrong_name_lists_the_likely_graphs(tmp_path, reference):
    source = "import re\nword = re.compile('a')\nbuilder = StateGraph(dict)\ngraph = builder.compile()\n"
    write(tmp_path, {"src/flow.py": source, "tests/test_flow.py": source})
    with pytest.raises(InputError, match=r"Likely graphs: src/flow\.py:graph\.$"):
        find_app(reference, None, tmp_path, None)
