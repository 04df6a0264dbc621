"""A state with no schema, JSON inside a text reply, parallel workers, generated ids and a config."""

import json
import operator
import re
import uuid
from typing import Annotated, TypedDict

from langchain_openai import ChatOpenAI
from langgraph.graph import START, StateGraph
from langgraph.types import Send


class State(TypedDict):
    order: dict
    tasks: list
    done: Annotated[list, operator.add]
    report: str
    id: str


model = ChatOpenAI(model="gpt-4o-mini")


def plan(state, config):
    limit = config["configurable"].get("most_tasks", 4)
    try:
        tasks = json.loads(model.invoke(f"Plan {state['order']['goal']}").content)["tasks"]
    except (ValueError, KeyError):
        tasks = [{"title": "anything"}]
    return {"tasks": [task["title"] for task in tasks][:limit], "id": str(uuid.uuid4())}


def work(title):
    text = model.invoke(f"Do {title}").content
    found = re.search(r"SCORE: (\d+)", text)
    return {"done": [f"{title}: {found[1] if found else 'no score'}"]}


def report(state):
    urgent = state["order"].get("priority") == "urgent"
    return {"report": ("NOW " if urgent else "") + "; ".join(sorted(state["done"]))}


builder = StateGraph(State)
builder.add_node(plan)
builder.add_node(work)
builder.add_node(report)
builder.add_edge(START, "plan")
builder.add_conditional_edges("plan", lambda state: [Send("work", one) for one in state["tasks"]], ["work"])
builder.add_edge("work", "report")
graph = builder.compile()
