"""Locus's Agent. To run it: verify-claims check agents -k ROW"""

import shop
from locus import Agent, tool
from locus.control import ControlPolicy, InMemoryApprovals, gate_tool
from locus.core.events import InterruptEvent
from locus.memory.backends.memory import MemoryCheckpointer

TOOLS = {function.__name__: tool(function) for function in shop.TOOLS}


def build(tools=TOOLS, **options):
    return Agent(model="openai:gpt-4o", tools=list(tools.values()), **options)


async def last_of(events):
    end = [event async for event in events][-1]
    return {"answer": end.final_message, "ending": end.reason}


async def ask():
    result = await build().arun(shop.QUESTION)
    return {"answer": result.message, "ending": result.stop_reason, "error": result.error}


async def stream():
    return await last_of(build().run(shop.QUESTION, stream_tokens=True))


async def extract():
    result = await build(output_schema=shop.Receipt).arun(shop.QUESTION)
    return {"answer": result.parsed, "error": result.parse_error}


async def approve(decision=None):
    store = InMemoryApprovals()
    gated = gate_tool(TOOLS["refund"], policy=ControlPolicy(), approval=store, on_refusal="interrupt")
    agent = build(TOOLS | {"refund": gated}, checkpointer=MemoryCheckpointer())
    pauses = [one async for one in agent.run(shop.QUESTION, thread_id="1") if isinstance(one, InterruptEvent)]
    if decision is None:
        return {"waiting": len(pauses)}
    verdict = "approved" if decision else "denied"
    store.decide(pauses[0].metadata["approval_id"], verdict, by="ada")
    return await last_of(agent.resume(verdict, thread_id="1", perform_dangling=True))


async def cancel():
    return await shop.cancel_while_shipping(ask())
