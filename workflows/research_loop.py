"""The nodes of research-loop.yaml."""

import re
from typing import Any


def _prompt(task: str, state: Any, round_: int, material: str) -> str:
    return f"{task}\nTopic: {state['topic']}\nRound: {round_}\n{material}".strip()


def _bullets(state: Any) -> str:
    return "\n".join(f"- {note}" for note in state["notes"])


def research(state: Any, context: Any) -> dict[str, Any]:
    task = "List two new facts, one a line, each after a dash. Repeat none of those below."
    reply = context.ask(_prompt(task, state, state["iter"] + 1, _bullets(state)))
    notes = re.findall(r"(?m)^\s*(?:[-*•]|\d+[.)])\s+(\S.*)$", reply) or reply.strip().splitlines()
    if not notes:
        raise ValueError("the research holds no note")
    return {"notes": notes[:2], "iter": state["iter"] + 1}


def write(state: Any, context: Any) -> dict[str, Any]:
    task = "Write one paragraph from these notes."
    return {"draft": context.ask(_prompt(task, state, state["iter"], _bullets(state)))}


def review(state: Any, context: Any) -> dict[str, Any]:
    task = 'Rate this draft from 0 to 1. Answer only "Score: " and the number.'
    reply = context.ask(_prompt(task, state, state["iter"], state["draft"]))
    score = re.search(r"(?im)(?:^|score[:* ]*)(\d*\.?\d+)[.* ]*$", reply.strip())
    if score is None or float(score[1]) > 1:
        raise ValueError(f"the review holds no score from 0 to 1: {reply[:80]!r}")
    return {"confidence": float(score[1])}
