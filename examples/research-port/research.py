"""What both implementations of the research loop share: its prompts, and how it reads the replies."""

import re

MODEL = "gpt-4o-mini"


def _prompt(task, state, round_, material):
    return f"{task}\nTopic: {state['topic']}\nRound: {round_}\n{material}".strip()


def _bullets(state):
    return "\n".join(f"- {note}" for note in state["notes"])


def research_prompt(state):
    return _prompt("List two new facts, each after a dash.", state, state["iter"] + 1, _bullets(state))


def write_prompt(state):
    return _prompt("Write one paragraph from these notes.", state, state["iter"], _bullets(state))


def review_prompt(state):
    return _prompt('Rate this draft from 0 to 1, as "Score: 0.5".', state, state["iter"], state["draft"])


def notes_in(reply):
    return re.findall(r"(?m)^- (.+)$", reply)


def score_in(reply):
    return float(re.search(r"Score: ([\d.]+)", reply)[1])


def is_done(state):
    return state["confidence"] >= 0.85 or state["iter"] >= 3
