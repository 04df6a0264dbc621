"""The node of map-order.yaml. It takes longer for a larger item, so items finish out of order."""

import asyncio


async def work(state, context):
    await asyncio.sleep(state["item"] / 10)
    return {"results": [state["item"] * 10]}
