"""A deploy shows that the new code cannot read a saved value whose class has changed."""

import pytest

from own_support import check, finding, messages
from support import write

APP = """
    from dataclasses import dataclass
    from typing import Any, TypedDict
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt
    from pydantic import BaseModel

    {definition}

    class State(TypedDict, total=False):
        order: Any
        paid: Any

    def pay(state):
        return {{"paid": [bool(interrupt("Pay?")), {read}]}}

    graph = StateGraph(State).add_node("draft", lambda state: {{"order": {made}}}).add_node(pay)
    graph.add_edge(START, "draft").add_edge("draft", "pay")
"""
MODEL = "class {}(BaseModel): total: int{}"
DATACLASS = "@dataclass\n    class {}: total: int{}"
TOTAL = 'state["order"].total'
CHANGES = {
    "model-renamed": (MODEL, "Purchase", "", TOTAL),
    "model-moved-and-unread": (MODEL, "Order", "", "5"),
    "model-required": (MODEL, "Order", "; tax: int", f'{TOTAL} + state["order"].tax'),
    "dataclass-required": (DATACLASS, "Order", "; tax: int", TOTAL),
    "dataclass-default": (DATACLASS, "Order", "; tax: int = 0", TOTAL),
}


def app(kind, name="Order", field="", read=TOTAL):
    made = f"{name}(total=5{', tax=0' * bool(field)})"
    return APP.format(definition=kind.format(name, field), made=made, read=read)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, claims = tmp_path_factory.mktemp("classes"), []
    for name, change in CHANGES.items():
        write(folder, {f"{name}/a/app.py": app(change[0]), f"{name}/b/app.py": app(*change)})
        if "moved" in name:
            models = f"from pydantic import BaseModel\n{MODEL.format('Order', '')}"
            write(folder, {f"{name}/a/app.py": app("from models import {}{}"), f"{name}/a/models.py": models})
        # A new name or field shows in any run. What is left is what only a deploy shows.
        ignore = ["order" if "renamed" in name else "order.tax"]
        graphs = {side: f"{name}/{side}/app.py:graph" for side in "ab"}
        steps = {"input": [{"run": {}}, {"resume": True}], "search": True, "budget": "1"}
        claims.append({"id": name, "equivalent": {"graph": graphs, "ignore": ignore} | steps})
    return check(folder, claims)


@pytest.mark.parametrize("name", [name for name in CHANGES if name != "dataclass-default"])
def test_a_class_that_is_renamed_or_gains_a_required_field_breaks_a_paused_thread(run, name):
    print(finding(run, name)["message"])
    assert finding(run, name)["story"]["scenario"]["deploy-after"] == 1


def test_a_new_field_with_a_default_does_not(run):
    assert messages(run, "dataclass-default") == []
