"""What the worker tells a search about a LangGraph app: its structure, its routes and its places."""

import pytest

from probe_support import probed
from support import LOCUS, write

APP = """\
import dataclasses, operator, threading
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Literal, TypedDict

from langchain_core.messages import AIMessage, AnyMessage
from langchain_core.tools import tool
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.managed import RemainingSteps
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, Send
from pydantic import BaseModel, Field
from verify_claims_worker import event_log
from verify_claims_worker.own import watching

class Order(BaseModel):
    count: int = Field(2, ge=1)

@dataclasses.dataclass
class Context:
    tags: set[str] = dataclasses.field(default_factory=set)

class State(TypedDict, total=False):
    messages: Annotated[list, add_messages]
    history: list[AnyMessage]
    log: Annotated[list[str], operator.add]
    order: Order
    left: RemainingSteps

def get(name):
    event_log.write("request", name=name, place=watching.place())

def one_node(name, function):
    return StateGraph(State).add_node(name, function).add_edge(START, name).compile()

@tool
def search(query: str):  # search
    "Search."
    get(query)
    return "found"

@tool
def spare():
    "Unused."

def plan(state, config, runtime):
    limit = config["configurable"].get("limit", 3)
    if "order" in state:
        return {"log": [repr(state["order"]), type(state["history"][0]).__name__, repr(runtime.context.tags)]}
    calls = [{"name": "search", "args": {"query": query}, "id": query} for query in "ab"]
    return {"messages": [AIMessage("", tool_calls=calls)]}

def route(state):
    if state["log"]:
        return END  # to the end
    return "tools"

def fan_out(state):
    return [Send("worker", {"name": name}) for name in ("w0", "w1")]  # sends

def worker(state):
    with ThreadPoolExecutor() as pool:
        pool.submit(get, state["name"]).result()
    thread = threading.Thread(target=get, args=[state["name"] + "-thread"])
    thread.start()
    thread.join()

researcher = one_node("dig", lambda state: get(state["log"][0]))

def research(topic):
    return researcher.invoke({"log": [topic]})

def delegate(state) -> Command[Literal["team"]]:
    [research(topic) for topic in ("r0", "r1")]
    return Command(goto="team")

def leave(state):
    return Command(goto="last", graph=Command.PARENT)

builder = StateGraph(State, context_schema=Context)
builder.add_node(plan).add_node(worker).add_node(delegate).add_node("last", lambda state: None)
builder.add_node("tools", ToolNode([search], handle_tool_errors=True))  # tool node
builder.add_node("team", one_node("leave", leave))
builder.add_edge(START, "plan").add_edge("last", END)
builder.add_edge("worker", "delegate")  # fixed
builder.add_conditional_edges("plan", route).add_conditional_edges("tools", fan_out)
graph = builder.compile()
"""
TYPED = {"order": {"count": 5}, "history": [{"role": "user", "content": "hi"}]}
RAISES = {"raises": {"search": {"error": "KeyError", "times": 1}}}
RUNS = {
    "described": ({"describe": "only"}, {}),
    "sync": ({}, {"waits": False}),
    "async": ({}, {"waits": True}),
    "typed": ({}, {"value": TYPED, "context": {"tags": ["x"]}}),
    "sync raises": (RAISES, {"waits": False}),
    "async raises": (RAISES, {"waits": True}),
    "ordinary": (None, {}),
}
ROUTES = {
    "__start__ > plan",
    "plan > tools",
    "tools > worker",
    "worker > delegate",
    "delegate/__start__ > delegate/dig",
    "delegate > team",
    "team/__start__ > team/leave",
    "team/leave > last",
    "last > __end__",
}


def line(comment):
    return next(number for number, text in enumerate(APP.splitlines(), 1) if text.endswith(f"# {comment}"))


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("probes"), {"app.py": APP})
    return dict(zip(RUNS, probed(folder, "app.py:graph", list(RUNS.values())), strict=True))


def test_the_structure_has_both_kinds_of_subgraph_and_only_the_routes_in_the_source(logs):
    found = logs["described"].one("structure")
    nodes = {node["name"]: node["line"] for node in found["nodes"]}
    assert set(nodes) == {event["node"] for event in logs["sync"].of("entered")}
    assert nodes["tools"] == line("tool node")
    routes = {
        f"{one['source']} > {one['target']}": (one["conditional"], one["line"]) for one in found["routes"]
    }
    assert set(routes) == ROUTES | {"plan > __end__"}
    assert routes["plan > __end__"] == (True, line("to the end"))
    assert routes["tools > worker"] == (True, line("sends"))
    assert routes["worker > delegate"] == (False, line("fixed"))
    assert found["tools"][0] == {"name": "search", "file": "app.py", "line": line("search"), "bound": True}
    assert [tool["bound"] for tool in found["tools"]] == [True, False]
    assert (found["checkpointer"], found["breakpoints"]) == (False, False)
    assert not logs["described"].of("entered")


def test_the_structure_has_the_schemas_of_the_input_the_config_and_the_context(logs):
    found = logs["described"].one("structure")
    keys, messages = found["input"]["properties"], {"type": "array", "items": {"format": "message"}}
    assert list(keys) == ["messages", "history", "log", "order"]
    assert (keys["messages"], keys["history"]) == (messages | {"x-reducer": True}, messages)
    assert keys["order"]["properties"] == {"count": {"type": "integer", "minimum": 1, "default": 2}}
    assert found["config"]["properties"]["limit"] == {"type": "integer", "default": 3}
    assert found["context"]["properties"]["tags"]["uniqueItems"]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_each_edge_taken_is_reported(logs, mode):
    assert logs[mode].routes - {"team > last"} == ROUTES
    assert logs["typed"].routes == {"__start__ > plan", "plan > __end__"}


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_requests_that_may_overlap_have_different_places(logs, mode):
    assert {event["name"]: event["place"] for event in logs[mode].of("request")} == {
        "a": "tools/search",
        "b": "tools/search[1]",
        "w0": "worker",
        "w0-thread": "worker",
        "w1": "worker[1]",
        "w1-thread": "worker[1]",
        "r0": "delegate/dig",
        "r1": "delegate[1]/dig",
    }


def test_a_typed_step_gives_the_app_objects(logs):
    assert logs["typed"].one("step")["result"]["state"]["log"] == ["Order(count=5)", "HumanMessage", "{'x'}"]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_tool_raises_in_place_of_running_and_the_framework_handles_that(logs, mode):
    log = logs[f"{mode} raises"]
    assert [event.get("failed") for event in log.of("gave")] == [True, True]
    assert [event.get("failed") for event in logs[mode].of("gave")] == [None, None]
    assert "a" not in [event["name"] for event in log.of("request")]
    assert "KeyError" in log.one("step")["result"]["state"]["messages"][-1]["content"]


def test_coverage_has_the_lines_that_ran_and_changes_nothing(logs):
    assert ["app.py", line("to the end")] in logs["typed"].one("coverage")["lines"]
    covered = logs["sync"].one("coverage")
    assert ["app.py", line("to the end")] not in covered["lines"]
    assert line("fixed") in covered["imported"]["app.py"]
    ordinary = logs["ordinary"]
    assert not ordinary.of("coverage") and not ordinary.routes
    assert ordinary.one("step")["result"] == logs["sync"].one("step")["result"]


LOCUS_APP = """
    from locus.core.send import Send
    from locus.multiagent.graph import END, START, StateGraph
    from locus.tools.decorator import tool
    from verify_claims_worker import event_log
    from verify_claims_worker.own import watching

    @tool
    def search(query: str) -> str:
        "Search."
        event_log.write("request", name=query, place=watching.place())
        return "found"

    inner = StateGraph()
    inner.add_node("dig", lambda state: {"found": search("deep")})
    inner.add_edge(START, "dig").add_edge("dig", END)
    graph = StateGraph()
    graph.add_node("plan", lambda state: [Send(node="worker", payload={"query": query}) for query in "ab"])
    graph.add_node("worker", lambda state: {"found": search(state["query"])})
    graph.add_node("team", inner)
    graph.add_edge(START, "plan").add_edge("team", END)
    graph.add_conditional_edges("plan", lambda state: END if state.get("stop") else "team")
"""


def test_a_locus_app_has_a_structure_routes_and_places(tmp_path):
    write(tmp_path, {"app.py": LOCUS_APP})
    (log,) = probed(tmp_path, "app.py:graph", [({"describe": True}, {})], LOCUS)
    found = log.one("structure")
    assert {node["name"] for node in found["nodes"]} == {event["node"] for event in log.of("entered")}
    assert {f"{one['source']} > {one['target']}" for one in found["routes"]} == log.routes | {
        "plan > __end__"
    }
    assert len(log.routes) == 6
    assert [tool["name"] for tool in found["tools"]] == ["search"]
    places = {event["name"]: event["place"] for event in log.of("request")}
    assert places == {"a": "worker/search", "b": "worker[1]/search", "deep": "team/dig/search"}


AGENT = """
    import dataclasses
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.tools import tool
    from langgraph.checkpoint.memory import MemorySaver
    from langgraph.graph import END, START, MessagesState, StateGraph
    from langgraph.prebuilt import create_react_agent

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            return self

    @dataclasses.dataclass
    class Settings:
        rounds: int = 1

        @classmethod
        def read(cls, config):
            return cls(config["configurable"].get("rounds", 1))

    @tool
    def search():
        "Search."

    class Team:
        NEXT = {"more": "agent", "done": END}

        def __init__(self):
            replies = [AIMessage("", tool_calls=[{"name": "search", "args": {}, "id": "1"}]), "done"]
            self.agent = create_react_agent(Model(messages=iter(replies)), [search], checkpointer=True)

        def ask(self, state, config):
            Settings.read(config)
            return self.agent.invoke(state)

        def route(self, state):
            return self.NEXT.get(state["messages"][-1].content, END)

    team, builder = Team(), StateGraph(MessagesState)
    builder.add_node("agent", team.ask).add_node("spare", lambda state: None)
    builder.add_conditional_edges(START, lambda state: "agent").add_conditional_edges("agent", team.route)
    graph = builder.compile(checkpointer=MemorySaver())
"""


def test_an_agent_that_an_object_holds_has_the_same_paths_in_the_structure_and_in_a_run(tmp_path):
    write(tmp_path, {"app.py": AGENT})
    (log,) = probed(tmp_path, "app.py:graph", [({"describe": True}, {"value": {"messages": ["hi"]}})])
    found, entered = log.one("structure"), {event["node"] for event in log.of("entered")}
    assert {node["name"] for node in found["nodes"]} - {"spare"} == entered
    assert entered == {"agent", "agent/agent", "agent/tools"}
    assert {f"{one['source']} > {one['target']}" for one in found["routes"]} == log.routes | {"agent > agent"}
    assert found["tools"][0]["bound"] and found["checkpointer"]
    assert found["config"]["title"] == "Settings"
