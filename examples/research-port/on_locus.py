"""The research loop, ported by hand to Locus."""

from typing import Annotated

import research
from locus.core.messages import Message
from locus.core.reducers import append_list
from locus.models import get_model
from locus.multiagent.graph import END, START, GraphConfig, StateGraph
from pydantic import BaseModel


class State(BaseModel):
    topic: str
    notes: Annotated[list[str], append_list]
    draft: str
    confidence: float
    iter: int


def build():
    model = get_model(f"openai:{research.MODEL}", temperature=0, max_tokens=500)

    async def ask(prompt):
        return (await model.complete([Message.user(prompt)])).message.content

    async def gather(state):
        reply = await ask(research.research_prompt(state))
        return {"notes": research.notes_in(reply), "iter": state["iter"] + 1}

    async def write(state):
        return {"draft": await ask(research.write_prompt(state))}

    async def review(state):
        return {"confidence": research.score_in(await ask(research.review_prompt(state)))}

    graph = StateGraph(state_schema=State, config=GraphConfig(allow_cycles=True))
    graph.add_node("research", gather)
    graph.add_node("write", write)
    graph.add_node("review", review)
    graph.add_edge(START, "research")
    graph.add_edge("research", "write")
    graph.add_edge("write", "review")
    graph.add_conditional_edges("review", lambda state: END if research.is_done(state) else "research")
    return graph.compile()
