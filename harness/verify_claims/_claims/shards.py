"""`--shard I/N`: one machine's part of a plan."""

import re
from dataclasses import replace

from verify_claims._checks.plan import Plan
from verify_claims._errors import InputError
from verify_claims._naming import digest
from verify_claims._results import Shard


def select_shard(plan: Plan, written: str) -> Plan:
    """Return one shard, assigned round-robin by claim, since a claim's targets share the reference's runs.

    Every shard has each search, and does its own part of that search.
    """
    parts = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", written)
    if parts is None or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f'--shard: "{written}" is not I/N with I from 1 to N. Write it as in 2/4.')
    index, count = int(parts[1]), int(parts[2])
    claims = list(dict.fromkeys(item.claim for item in plan.items))
    whole = [claim for claim in claims if not claim.question.searches]
    ours = {*whole[index - 1 :: count], *(claim for claim in claims if claim.question.searches)}
    positions = [position for position, item in enumerate(plan.items) if item.claim in ours]
    checks = [(item.claim.pack, item.claim.id, item.target.name) for item in plan.items]
    shard = Shard(
        index=index,
        count=count,
        plan=digest(checks),
        size=len(checks),
        positions=positions,
        targets=[target.name for target in plan.targets],
    )
    return replace(
        plan, items=[plan.items[position] for position in positions], shard=shard, whole=plan.items
    )
