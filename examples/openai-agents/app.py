"""A front desk that hands a question over to a billing agent."""

from agents import Agent, Runner, RunResult

billing = Agent(name="billing", instructions="Answer questions about bills.", model="gpt-4o")
front = Agent(name="front", instructions="Pass each question on.", model="gpt-4o", handoffs=[billing])


async def serve(question: str) -> RunResult:
    return await Runner.run(front, question)
