"""The research loop, for both systems.

`research.py graph FILE` runs it on LangGraph, and lists the nodes that ran.
`research.py NODE` runs one node, with the state in a file, and prints whether the loop should stop.
"""

import json
import sys
from pathlib import Path

SCORES = (0.6, 0.7, 0.9)
FIRST = {"notes": [], "draft": "", "confidence": 0.0, "iter": 0}


def research(state):
    return {"notes": [*state["notes"], f"fact {state['iter']}"], "iter": state["iter"] + 1}


def write(state):
    return {"draft": " ".join(state["notes"])}


def review(state):
    return {"confidence": SCORES[state["iter"] - 1]}


def goes_on(state):
    return state["confidence"] < 0.85 and state["iter"] < 3


NODES = {"research": research, "write": write, "review": review}


def on_langgraph(listing):
    from typing import TypedDict

    from langgraph.graph import END, START, StateGraph

    class State(TypedDict):
        notes: list
        draft: str
        confidence: float
        iter: int

    builder = StateGraph(State).add_sequence(list(NODES.items()))
    builder.add_edge(START, "research")
    builder.add_conditional_edges("review", lambda state: "research" if goes_on(state) else END)
    updates = builder.compile().stream(FIRST, stream_mode="updates")
    Path(listing).write_text("".join(f"{node}\n" for update in updates for node in update))


def one_node(name):
    file = Path("state.json")
    state = json.loads(file.read_text()) if file.exists() else FIRST
    state = state | NODES[name](state)
    file.write_text(json.dumps(state))
    print("again" if goes_on(state) else "stop", end="")


if sys.argv[1] == "graph":
    on_langgraph(sys.argv[2])
else:
    one_node(sys.argv[1])
