from langgraph.graph import START, StateGraph


def build():
    builder = StateGraph(dict)
    builder.add_node("double", lambda state: {"n": state["n"] * 2})
    builder.add_edge(START, "double")
    return builder.compile()
