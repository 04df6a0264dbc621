"""Writes a standalone Node script that repeats a durability run, with a new process for each step."""

import re
from pathlib import Path

from verify_claims._durability.outline import Outline
from verify_claims._durability.verdicts import Case
from verify_claims._engine.workflow import WorkflowSubject
from verify_claims._judging.order import Order
from verify_claims._programs.header import npm_arguments
from verify_claims._programs.node import code, reproducer
from verify_claims._programs.renderer import templates

_TEMPLATE = "durable.mjs.j2"


def script(outline: Outline, order: Order) -> str:
    look, expected = _look(outline.case, order)
    template = templates(Path(__file__).parent).get_template(_TEMPLATE)

    def rendered(subject: WorkflowSubject, others: list[tuple[list[str], str]] | None) -> str:
        """Render the main script, or if `others` is None the script that runs steps on another target."""
        program = subject.program
        return template.render(
            source=program.source.rstrip(),
            outline=outline,
            look=look,
            expected=expected,
            others=others,
            asks=bool(re.search(reproducer.ASKS, program.source)),
            functions=dict.fromkeys(name for call in program.calls for name in (call.build, call.function)),
            comparing=reproducer.comparing(look),
            js=code.literal,
        )

    others = [
        (npm_arguments(one.target, one.runner.environment), rendered(one, None)) for one in outline.others
    ]
    return rendered(outline.subject, others)


def _look(case: Case, order: Order) -> tuple[str, str]:
    difference, expected = case.difference, code.literal(case.difference.expected)
    rows = "attempts" if difference.aspect == "attempts" else "receipts"
    if difference.name is not None:
        rows += f".filter(({{ id }}) => id === {code.literal(difference.name)})"
    match difference.aspect:
        case "attempts" | "receipts":
            return f"{rows}.length", expected
        case "written":
            return f"anyOrder({rows}.map(({{ value }}) => value))", f"anyOrder({expected})"
        case "pending":
            return "result.pending", expected
    look, expected = reproducer.difference_expressions(difference, order)
    if case.racer is not None:
        look = re.sub(r"\bresult\.", f"result.racers[{case.racer}].", look)
    return look, expected
