"""LangChain's create_agent. To run it: verify-claims check agents -k ROW"""

import shop
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ModelCallLimitMiddleware
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

INPUT = {"messages": [{"role": "user", "content": shop.QUESTION}]}


def build(**options):
    return create_agent("openai:gpt-4o", shop.TOOLS, **options)


def outcome(state):
    last = state["messages"][-1]
    return {"answer": last.text, "ending": last.response_metadata.get("finish_reason")}


async def ask(limit=False):
    middleware = [ModelCallLimitMiddleware(run_limit=5, exit_behavior="error")] if limit else []
    return outcome(await build(middleware=middleware).ainvoke(INPUT))


async def stream():
    events = [event async for event in build().astream(INPUT, stream_mode=["messages", "values"])]
    return outcome([state for mode, state in events if mode == "values"][-1])


async def extract():
    state = await build(response_format=shop.Receipt).ainvoke(INPUT)
    return {"answer": state.get("structured_response")}


async def approve(decision=None):
    agent = build(middleware=[HumanInTheLoopMiddleware({"refund": True})], checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    state = await agent.ainvoke(INPUT, thread)
    if decision is None:
        return {"waiting": len(state.get("__interrupt__", []))}
    answer = {"decisions": [{"type": "approve" if decision else "reject"}]}
    return outcome(await agent.ainvoke(Command(resume=answer), thread))


async def cancel():
    return await shop.cancel_while_shipping(ask())
