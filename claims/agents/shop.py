"""The tools that every agent gets. They are plain functions, and know no framework."""

import asyncio
import contextlib

from pydantic import BaseModel

QUESTION = "Please see to order A-1."
happened = set()


class Receipt(BaseModel):
    """What was refunded."""

    order: str
    amount: int


async def look_up(order: str) -> str:
    """Look an order up."""
    happened.add("looked up")
    return f"{order} is paid."


def refund(order: str, amount: int) -> str:
    """Refund an order."""
    return f"Refunded {amount!r} for {order}."


def cancel_orders(customer: str = "everyone") -> str:
    """Cancel a customer's orders."""
    return f"Cancelled the orders of {customer}."


def charge(order: str) -> str:
    """Charge for an order."""
    raise RuntimeError("the bank refused the password hunter2")


async def ship(order: str) -> str:
    """Ship an order, which takes a while."""
    happened.add("shipping")
    try:
        await wait(0.6)
        return shipped(order)
    finally:
        happened.add("left")


def shipped(order):
    return f"Shipped {order} {'after' if 'looked up' in happened else 'before'} any look-up."


TOOLS = [look_up, refund, cancel_orders, charge, ship]


async def wait(seconds, until=None):
    """Wait in short steps, so that the time for which a busy machine stops this process does not count."""
    for _ in range(int(seconds / 0.02)):
        if until in happened:
            return
        await asyncio.sleep(0.02)


async def cancel_while_shipping(run):
    """Cancel the task that awaits the run, as a timeout or a lost client does, and see what goes on."""
    task = asyncio.ensure_future(run)
    await wait(30, until="shipping")
    task.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await task
    await wait(30, until="left")
    await wait(1.5)
    return {"cancelled": task.cancelled()}
