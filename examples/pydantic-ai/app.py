"""An agent that looks an order up, and gives a structured answer."""

from pydantic import BaseModel
from pydantic_ai import Agent
from pydantic_ai.agent import AgentRunResult


class Ticket(BaseModel):
    customer: str
    text: str


class Answer(BaseModel):
    reply: str
    solved: bool


agent = Agent("openai:gpt-4o", instructions="Help with orders.", output_type=Answer)


@agent.tool_plain
def look_up_order(order_id: str) -> str:
    """Return the status of an order."""
    return f"{order_id} was delivered."


def serve(ticket: Ticket) -> AgentRunResult[Answer]:
    return agent.run_sync(f"{ticket.customer} writes: {ticket.text}")
