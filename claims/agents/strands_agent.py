"""The Agent of Strands. To run it: verify-claims check agents -k ROW"""

import shop
from strands import Agent, ModelRetryStrategy, tool
from strands.hooks import AfterToolCallEvent
from strands.models.openai import OpenAIModel
from strands.vended_interventions.hitl import HumanInTheLoop

TOOLS = [tool(function) for function in shop.TOOLS]


def build(**options):
    retries = ModelRetryStrategy(initial_delay=0)  # the default attempts, with no waits between them
    return Agent(OpenAIModel(model_id="gpt-4o"), tools=TOOLS, retry_strategy=retries, **options)


def without_details(event: AfterToolCallEvent):
    if event.exception:
        event.result = {**event.result, "content": [{"text": "The tool failed."}]}


def outcome(result):
    return {"answer": str(result).strip(), "ending": result.stop_reason}


async def ask(limit=False, hide=False):
    agent = build(hooks=[without_details] if hide else [])
    return outcome(await agent.invoke_async(shop.QUESTION, limits={"turns": 5} if limit else None))


stream = ask  # it streams by default


async def extract(limit=False):
    limits = {"structured_output_attempts": 3} if limit else None
    result = await build().invoke_async(shop.QUESTION, structured_output_model=shop.Receipt, limits=limits)
    return {"answer": result.structured_output, "ending": result.stop_reason}


async def approve(decision=None):
    agent = build(interventions=[HumanInTheLoop(allowed_tools=["look_up"])])
    asked = (await agent.invoke_async(shop.QUESTION)).interrupts
    if decision is None:
        return {"waiting": len(asked)}
    answer = {"interruptId": asked[0].id, "response": "yes" if decision else "no"}
    return outcome(await agent.invoke_async([{"interruptResponse": answer}]))


async def cancel():
    return await shop.cancel_while_shipping(ask())
