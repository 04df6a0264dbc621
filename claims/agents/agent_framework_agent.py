"""Microsoft Agent Framework's Agent. To run it: verify-claims check agents -k ROW"""

import shop
from agent_framework import Agent, Message, tool
from agent_framework.openai import OpenAIChatCompletionClient


def build(gated=None):
    tools = [tool(one, approval_mode="always_require") if one is gated else one for one in shop.TOOLS]
    # OpenAIChatClient keeps the conversation on OpenAI's servers, which the mock server does not imitate.
    return Agent(client=OpenAIChatCompletionClient(model="gpt-4o"), tools=tools)


def outcome(response):
    return {"answer": response.text, "ending": response.finish_reason}


async def ask():
    return outcome(await build().run(shop.QUESTION))


async def stream():
    updates = build().run(shop.QUESTION, stream=True)
    async for _ in updates:
        pass
    return outcome(await updates.get_final_response())


async def extract():
    return {"answer": (await build().run(shop.QUESTION, options={"response_format": shop.Receipt})).value}


async def approve(decision=None):
    agent = build(gated=shop.refund)
    session = agent.create_session()
    asked = (await agent.run(shop.QUESTION, session=session)).user_input_requests
    if decision is None:
        return {"waiting": len(asked)}
    answers = [one.to_function_approval_response(decision) for one in asked]
    return outcome(await agent.run(Message("user", answers), session=session))


async def cancel():
    return await shop.cancel_while_shipping(ask())
