"""An agent loop with a limit, whose tool reads a web service."""

import httpx
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode


@tool
def forecast(city: str) -> str:
    """Tomorrow's weather."""
    response = httpx.get("https://weather.invalid/forecast", params={"city": city})
    if response.status_code == 404:
        return "no such city"
    day = response.json()["days"][0]
    return "storm" if day["wind"]["speed"] > 90 else f"{day['summary']}"


@tool
def convert(celsius: float) -> float:
    """Degrees Fahrenheit."""
    return celsius * 9 / 5 + 32


model = ChatOpenAI(model="gpt-4o-mini").bind_tools([forecast, convert])


def next_step(state):
    rounds = sum(message.type == "ai" for message in state["messages"])
    if not state["messages"][-1].tool_calls:
        return END
    return "give_up" if rounds > 3 else "tools"


builder = StateGraph(MessagesState)
builder.add_node("agent", lambda state: {"messages": [model.invoke(state["messages"])]})
builder.add_node("tools", ToolNode([forecast, convert], handle_tool_errors=True))
builder.add_node("give_up", lambda state: {"messages": [("ai", "I give up.")]})
builder.add_edge(START, "agent")
builder.add_conditional_edges("agent", next_step, ["tools", "give_up", END])
builder.add_edge("tools", "agent")
graph = builder.compile()
