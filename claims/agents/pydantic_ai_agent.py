"""Pydantic AI's Agent. To run it: verify-claims check agents -k ROW"""

import shop
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, Tool


def build(gated=None, **options):
    tools = [Tool(function, requires_approval=function is gated) for function in shop.TOOLS]
    return Agent("openai:gpt-4o", tools=tools, **options)


def outcome(result):
    return {"answer": result.output, "ending": result.response.finish_reason}


async def ask():
    return outcome(await build().run(shop.QUESTION))


async def stream():
    async with build().run_stream_events(shop.QUESTION) as events:
        return outcome([event async for event in events][-1].result)


async def extract():
    return outcome(await build(output_type=shop.Receipt).run(shop.QUESTION))


async def approve(decision=None):
    agent = build(gated=shop.refund, output_type=[str, DeferredToolRequests])
    result = await agent.run(shop.QUESTION)
    if decision is None:
        return {"waiting": len(result.output.approvals)}
    answers = DeferredToolResults(approvals={result.output.approvals[0].tool_call_id: decision})
    return outcome(await agent.run(message_history=result.all_messages(), deferred_tool_results=answers))


async def cancel():
    return await shop.cancel_while_shipping(ask())
