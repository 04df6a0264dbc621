"""A standalone script that takes a history's steps again. It starts itself once for each of them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify_claims._durability.history import History, Taken
from verify_claims._durability.subject import Generated
from verify_claims._durability.trial import DurableTrial
from verify_claims._durability.verdicts import Case
from verify_claims._judging.order import Order
from verify_claims._judging.values import canonical
from verify_claims._programs import code
from verify_claims._programs.header import header
from verify_claims._programs.rendering import templates, with_imports
from verify_claims._programs.reproducer import look_at
from verify_claims._workflows.scenario import Action

_TEMPLATE = "reproducer.py.j2"
_MODULES = (
    *("asyncio", "collections", "contextlib", "json", "os", "pathlib", "signal"),
    *("sqlite3", "subprocess", "sys", "tempfile", "time", "traceback"),
)
# A kill may race with the framework's checkpoint writer, so one safe run does not show that it is fixed.
_TRIES_AFTER_KILL = 3


def script(trial: DurableTrial, case: Case, order: Order, repeat: int = 1) -> str:
    history = case.history
    taken = history.taken[: case.difference.step + 1]
    others = [subject for subject in trial.subjects.values() if subject is not trial.own]
    kills = any(one.step.outcome == "killed" for one in taken)
    tries = max(repeat, _TRIES_AFTER_KILL if kills and trial.scenario.setup.durability != "sync" else 1)
    if trial.program.runtime == "node":
        from verify_claims._node import durable

        return durable.script(trial, case, order, tries)
    look, expected = _look(case, order)
    main = {
        "steps": list(_statements(trial, taken, others)),
        "look": look,
        "expected": code.literal(expected),
        "inverted": case.inverted,
        "tries": tries,
        "others": [f"<script for target {number}>" for number in range(len(others))],
    }
    text = _rendered(trial, trial.own, history, taken, main)
    for number, subject in enumerate(others):  # last, or their imports would pass for this script's own
        text = text.replace(f"<script for target {number}>", _foreign(trial, subject, history, taken))
    return text


def _foreign(trial: DurableTrial, subject: Generated, history: History, taken: list[Taken]) -> str:
    """The script for the steps on another target, with that target's pins."""
    runner = trial.session.runner(subject.target)
    text = header(subject.target, runner.environment, runner.facts()) + _rendered(
        trial, subject, history, taken, None
    )
    return f"r'''{text}'''" if "'''" not in text else code.literal(text)


def _rendered(
    trial: DurableTrial, subject: Generated, history: History, taken: list[Taken], main: dict[str, Any] | None
) -> str:
    source = subject.trial.program.source
    replies = {exchange.prompt: exchange.reply for exchange in history.exchanges}
    template = templates(Path(__file__).parent).get_template(_TEMPLATE)
    text = template.render(
        source=source.rstrip(),
        replies=code.literal(replies) if re.search(r"\bask=ask\b", source) else None,
        asynchronous=bool(re.search(r"^async def ", source, re.MULTILINE)),
        counts_attempts=" as attempt:" in source,
        effects="trace.effect(" in source,
        keyed=trial.scenario.setup.keyed,
        faults={one.action.fault.how for one in taken if one.action.fault},
        verbs={one.action.verb for one in taken},
        main=main,
    )
    return with_imports(text, _MODULES)


def _statements(trial: DurableTrial, taken: list[Taken], others: list[Generated]) -> Iterator[str]:
    def start(action: Action, values: list[str] | None = None) -> str:
        subject = trial.subject_of(action)
        call = subject.call(action)
        words = [code.literal(call.function), *(values or map(code.literal, call.arguments))]
        words += [f"{name}={code.literal(value)}" for name, value in call.keywords.items()]
        words += [f"builder={code.literal(call.build)}"] * (call.build != "build")
        words += [f"other={others.index(subject)}"] if subject in others else []
        if fault := action.fault:
            words.append(f"fault={code.literal([fault.how, fault.at, fault.node, fault.run])}")
        return ", ".join(words)

    for index, one in enumerate(taken):
        action = one.action
        if action.verb == "damage":
            statement = f"damage(keep={0.5 if action.value == 'truncate' else 0})"
        elif action.verb == "race":
            racers = [
                f"start({start(action.answering(a))}, racers={len(action.value)})" for a in action.value
            ]
            if action.during:
                racers[0] = f"{racers[0][:-1]}, alone_until={code.literal(action.during)})"
            statement = f"result = race({', '.join(racers)})"
        else:
            values = (
                None
                if action.earlier is None
                else [f"checkpoint_{action.earlier + 1}", code.literal(action.value)]
            )
            statement = f"result = finish(start({start(one.sent, values)}))"
        yield f'if result["outcome"] == "{action.only_if}":\n    {statement}' if action.only_if else statement
        if later := next((other.action for other in taken if other.action.earlier == index), None):
            asked = f"finish(start({start(later.asking_checkpoint())}))"
            yield f'checkpoint_{index + 1} = {asked}.get("checkpoint")'


def _look(case: Case, order: Order) -> tuple[str, Any]:
    difference = case.difference
    where = "" if difference.name is None else f" if row[0] == {code.literal(difference.name)}"
    match difference.aspect:
        case "attempts" | "receipts":
            return f'len([row for row in rows("{difference.aspect}"){where}])', difference.expected
        case "written":
            values = f'(json.loads(row[1]) for row in rows("receipts"){where})'
            key = "key=lambda value: json.dumps(value, sort_keys=True)"
            return f"sorted({values}, {key})", sorted(difference.expected, key=canonical)
        case "pending":
            return 'result.get("pending")', difference.expected
    look, expected = look_at(difference, order)
    return (
        look if case.racer is None else look.replace("result", f'result["racers"][{case.racer}]', 1)
    ), expected
