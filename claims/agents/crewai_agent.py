"""A CrewAI crew of one agent with one task. To run it: verify-claims check agents -k ROW"""

import shop
from crewai import Agent, Crew, Task
from crewai.hooks import register_after_tool_call_hook
from crewai.tools import tool

TOOLS = [tool(function) for function in shop.TOOLS]


def build(stream=False, output=None, **options):
    agent = Agent(
        role="Clerk", goal="Help.", backstory="You run a shop.", llm="gpt-4o", tools=TOOLS, **options
    )
    task = Task(description=shop.QUESTION, expected_output="An answer.", agent=agent, output_pydantic=output)
    return Crew(agents=[agent], tasks=[task], stream=stream)


def without_details(call):
    return "The tool failed." if call.tool_result.startswith("Error executing tool") else None


async def ask(hide=False, once=False):
    if hide:
        register_after_tool_call_hook(without_details)
    options = {"max_retry_limit": 0} if once else {}
    return {"answer": (await build(**options).akickoff()).raw}


async def stream():
    chunks = await build(stream=True).akickoff()
    async for _ in chunks:
        pass
    return {"answer": chunks.result.raw}


async def extract():
    return {"answer": (await build(output=shop.Receipt).akickoff()).pydantic}


async def cancel():
    return await shop.cancel_while_shipping(ask())
