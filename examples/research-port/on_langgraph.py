"""The research loop on LangGraph: research, write and review, until the review is confident."""

import operator
from typing import Annotated, TypedDict

import research
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, StateGraph


class State(TypedDict):
    topic: str
    notes: Annotated[list[str], operator.add]
    draft: str
    confidence: float
    iter: int


def build():
    model = ChatOpenAI(model=research.MODEL, temperature=0, max_tokens=500)

    def gather(state):
        reply = model.invoke(research.research_prompt(state)).content
        return {"notes": research.notes_in(reply), "iter": state["iter"] + 1}

    def write(state):
        return {"draft": model.invoke(research.write_prompt(state)).content}

    def review(state):
        return {"confidence": research.score_in(model.invoke(research.review_prompt(state)).content)}

    builder = StateGraph(State)
    builder.add_node("research", gather)
    builder.add_node("write", write)
    builder.add_node("review", review)
    builder.add_edge(START, "research")
    builder.add_edge("research", "write")
    builder.add_edge("write", "review")
    builder.add_conditional_edges("review", lambda state: END if research.is_done(state) else "research")
    return builder.compile()
