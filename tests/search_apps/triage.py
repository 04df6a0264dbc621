"""A structured reply decides the route, and a pause asks for approval."""

from typing import Literal, TypedDict

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import MemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel, Field


class Ticket(BaseModel):
    kind: Literal["question", "refund", "abuse"]
    confidence: float = Field(ge=0, le=1)


class Asked(TypedDict):
    text: str
    amount: int


class State(Asked):
    ticket: dict
    answer: str


model = ChatOpenAI(model="gpt-4o-mini")


def classify(state):
    return {"ticket": model.with_structured_output(Ticket).invoke(state["text"]).model_dump()}


def route(state):
    if state["ticket"]["confidence"] < 0.6 or "lawyer" in state["text"].lower():
        return "escalate"
    return {"question": "reply", "refund": "refund", "abuse": END}[state["ticket"]["kind"]]


def refund(state):
    if state["amount"] >= 500:
        decision = interrupt({"amount": state["amount"]})
        if decision["action"] == "edit":
            return {"answer": f"refunded {min(decision['changes']['amount'], 900)}"}
        if decision["action"] != "approve":
            return {"answer": "declined"}
    return {"answer": f"refunded {state['amount']}"}


builder = StateGraph(State, input_schema=Asked)
builder.add_node(classify)
builder.add_node(refund)
builder.add_node("reply", lambda state: {"answer": model.invoke(state["text"]).content})
builder.add_node("escalate", lambda state: {"answer": "a person will answer"})
builder.add_edge(START, "classify")
builder.add_conditional_edges("classify", route, ["escalate", "reply", "refund", END])
graph = builder.compile(checkpointer=MemorySaver())
