"""What an app is given: a checkpointer and a store only where it would have them, and its config."""

import json

import pytest

from own_support import check, claim, finding, messages
from support import write

APP = """
    from __future__ import annotations
    import dataclasses, datetime, operator, time
    from typing import Annotated, Any, TypedDict
    from langchain_core.runnables import RunnableConfig as Options
    from langgraph.cache.memory import InMemoryCache
    from langgraph.checkpoint.memory import MemorySaver
    from langgraph.graph import START, StateGraph
    from langgraph.types import CachePolicy, interrupt

    class State(TypedDict, total=False):
        city: str
        log: Annotated[list, operator.add]
        stored: bool

    def single(node, **options):
        return StateGraph(State).add_node("n", node, **options).add_edge(START, "n")

    def note(state, *, store=None):
        return {"log": [state["city"]], "stored": store is not None}

    builder = single(note)
    bare, served, saving = builder.compile(), builder.compile(), builder.compile(MemorySaver())
    caching = single(lambda state: {"stored": False}, cache_policy=CachePolicy())
    cached, cached_saving = (caching.compile(saver, cache=InMemoryCache()) for saver in (None, MemorySaver()))
    soon = lambda: f"{datetime.datetime.now() + datetime.timedelta(days=3):%Y-%m-%d %H:%M}"
    timed = single(lambda state: {"log": [soon(), int(time.time()) + 3600]}).compile()
    asking = single(lambda state: {"log": [interrupt("ok?")]})
    asks, asks_saving = asking.compile(), asking.compile(MemorySaver())

    def planned(config):
        plan = (config or {}).get("configurable", {}).get("plan", "free")
        return single(lambda state: {"log": [plan]}).compile(MemorySaver())

    def typed(options: Options | None = None):
        return planned(options)

    def untyped(config=None):
        return planned(config)

    @dataclasses.dataclass
    class AppConfig:
        plan: str = "own"

    def settings(config: AppConfig | None = None):
        return planned({"configurable": {"plan": (config or AppConfig()).plan}})

    def defaults(config: dict[str, Any] = {"plan": "own"}):
        return planned({"configurable": {"plan": config["plan"]}})
"""
OSLO = {"city": "Oslo"}
PRO = {"run": OSLO, "config": {"plan": "pro"}}
ALONE = {"state": {"log": ["Oslo"], "stored": False}}
KEPT = {"state": {"log": ["Oslo", "Oslo"], "stored": True}}
BEHAVIOURS = {
    "bare": ("app.py:bare", [OSLO, OSLO], ALONE),
    "cached": ("app.py:cached", [OSLO, OSLO], {"runs": {"n": 1}}),
    "cached-saving": ("app.py:cached_saving", [OSLO, OSLO], {"runs": {"n": 2}}),
    "served": ("app.py:served", [OSLO, OSLO], KEPT),
    "builder": ("app.py:builder", [OSLO, OSLO], KEPT),
    "resumed": ("app.py:asks", [OSLO, {"resume": "yes"}], {"state": {"log": ["yes"]}}),
    "typed": ("app.py:typed", [PRO], {"state": {"log": ["pro"]}}),
    "untyped": ("app.py:untyped", [PRO], {"state": {"log": ["pro"]}}),
    "changed": ("app.py:typed", [OSLO, PRO, OSLO], {"state": {"log": ["free", "pro", "pro"]}}),
    "settings": ("app.py:settings", [PRO], {"state": {"log": ["own"]}}),
    "defaults": ("app.py:defaults", [PRO], {"state": {"log": ["own"]}}),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("persistence")
    write(folder, {"app.py": APP, "langgraph.json": json.dumps({"graphs": {"agent": "./app.py:served"}})})
    swept = {"graph": "app.py:timed", "steps": [OSLO], "sweep": True}
    claims = [
        {"id": name, "target": "b", "behaviour": {"graph": graph, "steps": steps, "expect": expect}}
        for name, (graph, steps, expect) in BEHAVIOURS.items()
    ]
    claims += [
        {"id": "swept", "target": "b", "behaviour": swept},
        claim("forgets", "saving", "bare", input=[OSLO, OSLO]),
        claim("cannot-resume", "asks_saving", "asks", input=[OSLO, {"resume": "yes"}]),
        claim("candidate", "served", "bare", input=[OSLO, OSLO]),
    ]
    return check(folder, claims)


@pytest.mark.parametrize("name", BEHAVIOURS)
def test_the_app_does_what_it_does_for_its_own_caller(run, name):
    assert messages(run, name) == []


def test_the_report_says_what_became_of_a_missing_checkpointer(run):
    assert "starts from its input alone" in run.result("bare")["caveats"][0]
    assert "the check added it" in run.result("resumed")["caveats"][0]
    assert run.result("served")["caveats"] == []


def test_a_checkpointer_that_one_side_lost_is_not_made_up_for(run):
    assert finding(run, "forgets")["observed"].startswith("in step 2 (run), state.log[1] is absent")
    result = run.result("cannot-resume", "b")
    assert result["status"] == "inconclusive" and "a checkpointer on a and none on b" in result["summary"]


def test_a_sweep_recovers_a_graph_that_has_no_checkpointer_and_makes_times(run):
    assert messages(run, "swept") == []
    assert [point["recovers"] for point in run.result("swept")["safety"]["points"]] == [True, True]


def test_a_graph_that_is_compared_with_a_served_one_is_served_too(run):
    assert messages(run, "candidate") == []
