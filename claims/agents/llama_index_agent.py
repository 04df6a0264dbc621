"""LlamaIndex's FunctionAgent. To run it: verify-claims check agents -k ROW"""

import shop
from llama_index.core.agent.workflow import FunctionAgent
from llama_index.core.workflow import Context, HumanResponseEvent, InputRequiredEvent
from llama_index.llms.openai import OpenAI


def start(tools=shop.TOOLS, **options):
    return FunctionAgent(tools=tools, llm=OpenAI(model="gpt-4o"), **options).run(shop.QUESTION)


def outcome(output):
    return {"answer": output.response.content, "ending": output.raw["choices"][0]["finish_reason"]}


async def ask():
    return outcome(await start())


stream = ask  # it streams by default


async def extract():
    return {"answer": (await start(output_cls=shop.Receipt)).structured_response}


async def refund(context: Context, order: str, amount: int) -> str:
    """Refund an order."""
    await context.wait_for_event(HumanResponseEvent, waiter_event=InputRequiredEvent(), waiter_id=order)
    return shop.refund(order, amount)


async def approve(decision=None):
    handler = start([shop.look_up, refund])
    async for event in handler.stream_events():
        if isinstance(event, InputRequiredEvent):
            if decision is None:
                await shop.wait(1, until="looked up")  # the run goes on beside the caller
                return {"waiting": 1}
            handler.ctx.send_event(HumanResponseEvent())
    return outcome(await handler)


async def cancel():
    return await shop.cancel_while_shipping(ask())
