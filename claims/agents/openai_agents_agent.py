"""The OpenAI Agents SDK. To run it: verify-claims check agents -k ROW"""

import shop
from agents import Agent, Runner, function_tool


def build(gated=None, **options):
    tools = [function_tool(function, needs_approval=function is gated) for function in shop.TOOLS]
    return Agent(name="shop", model="gpt-4o", tools=tools, **options)


async def ask():
    return {"answer": (await Runner.run(build(), shop.QUESTION)).final_output}


async def stream():
    result = Runner.run_streamed(build(), shop.QUESTION)
    async for _ in result.stream_events():
        pass
    return {"answer": result.final_output}


async def extract():
    return {"answer": (await Runner.run(build(output_type=shop.Receipt), shop.QUESTION)).final_output}


async def approve(decision=None):
    agent = build(gated=shop.refund)
    result = await Runner.run(agent, shop.QUESTION)
    if decision is None:
        return {"waiting": len(result.interruptions)}
    state = result.to_state()
    (state.approve if decision else state.reject)(result.interruptions[0])
    return {"answer": (await Runner.run(agent, state)).final_output}


async def cancel():
    return await shop.cancel_while_shipping(ask())
