"""A standalone script for Node that takes a history's steps again. It starts itself once for each of them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify_claims._durability.history import Taken
from verify_claims._durability.subject import Generated
from verify_claims._durability.trial import DurableTrial
from verify_claims._durability.verdicts import Case
from verify_claims._judging.order import Order
from verify_claims._node import code, reproducer
from verify_claims._programs.header import npm_arguments
from verify_claims._programs.rendering import templates
from verify_claims._workflows.scenario import Action

_TEMPLATE = "durable.mjs.j2"


def script(trial: DurableTrial, case: Case, order: Order, tries: int) -> str:
    taken = case.history.taken[: case.difference.step + 1]
    others = [subject for subject in trial.subjects.values() if subject is not trial.own]
    look, expected = _look(case, order)

    def rendered(subject: Generated, main: dict[str, Any] | None) -> str:
        program = subject.trial.program
        replies = {exchange.prompt: exchange.reply for exchange in case.history.exchanges}
        template = templates(Path(__file__).parent).get_template(_TEMPLATE)
        return template.render(
            source=program.source.rstrip(),
            replies=code.literal(replies) if re.search(reproducer.ASKS, program.source) else None,
            functions=dict.fromkeys(name for call in program.calls for name in (call.build, call.function)),
            effects="trace.effect(" in program.source,
            keyed=trial.scenario.setup.keyed,
            verbs={one.action.verb for one in taken},
            main=main,
        )

    def foreign(subject: Generated) -> tuple[str, str]:
        install = npm_arguments(subject.target, trial.session.runner(subject.target).environment)
        return code.literal(install), code.literal(rendered(subject, None))

    main = {
        "steps": list(_statements(trial, taken, others)),
        "look": look,
        "expected": expected,
        "inverted": case.inverted,
        "tries": tries,
        "others": list(map(foreign, others)),
        "comparing": reproducer.comparing(look),
    }
    return rendered(trial.own, main)


def _statements(trial: DurableTrial, taken: list[Taken], others: list[Generated]) -> Iterator[str]:
    def take(action: Action, values: list[str] | None = None, **more: str) -> str:
        subject = trial.subject_of(action)
        call = subject.call(action)
        words = [code.literal(call.function), *(values or map(code.literal, call.arguments))]
        request = {"call": f"[{', '.join([*words, *map(code.literal, call.keywords.values())])}]", **more}
        if call.build != "build":
            request["build"] = code.literal(call.build)
        if fault := action.fault:
            request["fault"] = code.literal([fault.how, fault.at, fault.node, fault.run])
        file = f', "other_{others.index(subject)}/steps.mjs"' if subject in others else ""
        return f"take({code.mapping(request)}{file})"

    for index, one in enumerate(taken):
        action = one.action
        if action.verb == "damage":
            statement = f"damage({0.5 if action.value == 'truncate' else 0})"
        elif action.verb == "race":
            together = {"racers": str(len(action.value))}
            first = together | ({"aloneUntil": code.literal(action.during)} if action.during else {})
            racers = [
                take(action.answering(answer), None, **(together if seat else first))
                for seat, answer in enumerate(action.value)
            ]
            statement = f"result = await race({', '.join(racers)})"
        elif action.earlier is not None:
            values = [f"checkpoint{action.earlier + 1}", code.literal(action.value)]
            statement = f"result = await {take(one.sent, values)}"
        else:
            statement = f"result = await {take(one.sent)}"
        yield f'if (result.outcome === "{action.only_if}") {statement}' if action.only_if else statement
        if later := next((other.action for other in taken if other.action.earlier == index), None):
            yield f"const checkpoint{index + 1} = (await {take(later.asking_checkpoint())}).checkpoint"


def _look(case: Case, order: Order) -> tuple[str, str]:
    difference, expected = case.difference, code.literal(case.difference.expected)
    where = (
        "" if difference.name is None else f".filter(({{ id }}) => id === {code.literal(difference.name)})"
    )
    match difference.aspect:
        case "attempts" | "receipts":
            return f"{difference.aspect}{where}.length", expected
        case "written":
            return f"anyOrder(receipts{where}.map(({{ value }}) => value))", f"anyOrder({expected})"
        case "pending":
            return "result.pending", expected
    look, expected = reproducer.look_at(difference, order)
    return look if case.racer is None else re.sub(
        r"\bresult\.", f"result.racers[{case.racer}].", look
    ), expected
