"""What the agent can do."""

import json
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import humanize
from langchain_core.tools import tool

ORDERS = json.loads(Path(__file__).with_name("orders.json").read_text(encoding="utf-8"))


@tool
def look_up_order(order_id: str) -> dict:
    """Find an order's item, status and total."""
    if (order := ORDERS.get(order_id)) is None:
        return {"error": f"there is no order {order_id}"}
    transit = humanize.naturaldelta(timedelta(days=order["days_in_transit"]))
    return {"item": order["item"], "status": order["status"], "total": order["total"], "transit": transit}


@tool
def issue_refund(order_id: str, amount: float) -> dict:
    """Refund an order, in whole or in part."""
    return {
        "refund_id": str(uuid.uuid4()),
        "order_id": order_id,
        "amount": amount,
        "issued_at": datetime.now(UTC).isoformat(),
    }


TOOLS = [look_up_order, issue_refund]
NEEDS_APPROVAL = {issue_refund.name}
