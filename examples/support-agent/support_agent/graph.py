"""The agent calls tools until it can answer. A person approves each refund."""

from typing import Literal

from dotenv import load_dotenv
from langchain_core.messages import SystemMessage, ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from support_agent.tools import NEEDS_APPROVAL, TOOLS

load_dotenv()

PROMPT = "You answer a shop's customers. Look an order up before you speak of it. Be brief."
model = ChatOpenAI(model="gpt-4o-mini", temperature=0).bind_tools(TOOLS)


class Decision(BaseModel):
    approved: bool
    reason: str = ""


class State(MessagesState):
    decision: Decision | None


def agent(state: State) -> dict:
    return {"messages": [model.invoke([SystemMessage(PROMPT), *state["messages"]])]}


def route(state: State) -> Literal["approval", "tools", "__end__"]:
    called = {call["name"] for call in state["messages"][-1].tool_calls}
    if called & NEEDS_APPROVAL:
        return "approval"
    return "tools" if called else END


def approval(state: State) -> Command[Literal["tools", "agent"]]:
    calls = state["messages"][-1].tool_calls
    answer = interrupt({"question": "Approve this?", "calls": [call["args"] for call in calls]})
    decision = Decision(**answer) if isinstance(answer, dict) else Decision(approved=answer in (True, "yes"))
    if decision.approved:
        return Command(goto="tools", update={"decision": decision})
    refusals = [ToolMessage(f"Declined. {decision.reason}", tool_call_id=call["id"]) for call in calls]
    return Command(goto="agent", update={"decision": decision, "messages": refusals})


builder = StateGraph(State)
builder.add_node("agent", agent)
builder.add_node("approval", approval)
builder.add_node("tools", ToolNode(TOOLS))
builder.add_edge(START, "agent")
builder.add_conditional_edges("agent", route)
builder.add_edge("tools", "agent")
graph = builder.compile()
