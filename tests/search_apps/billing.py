"""Branches whose change a search can run, and still not see."""

import contextlib
import random
import sqlite3
from pathlib import Path

from langgraph.graph import START, StateGraph

AUDIT = False
RISK = 0


def bill(state):
    if state.get("kind") == "refund":
        database = sqlite3.connect(":memory:")
        rows = database.execute("select 1 where ? = 'A-1001'", [state["kind"]])
        return {"amount": rows.fetchone()[0] * 0.9}
    if state.get("kind") == "large" and AUDIT:
        with contextlib.suppress(OSError):
            Path("../../../audit.log").touch()  # outside the run's own folder
    if state.get("kind") == "rare":
        return {"amount": int(random.random() < RISK)}
    return {"amount": 1}


builder = StateGraph(dict)
builder.add_node(bill)
builder.add_edge(START, "bill")
graph = builder.compile()
