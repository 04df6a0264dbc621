"""A standalone script that takes a run's steps again. It starts itself once for each of them."""

import re
from pathlib import Path
from typing import Any

from verify_claims._durability.outline import Outline
from verify_claims._durability.verdicts import Case
from verify_claims._engine.guard import async_functions
from verify_claims._engine.workflow import WorkflowSubject
from verify_claims._judging.order import Order
from verify_claims._programs import code
from verify_claims._programs.header import header
from verify_claims._programs.renderer import templates, with_imports
from verify_claims._programs.reproducer import difference_expressions
from verify_claims._results.values import canonical

_TEMPLATE = "reproducer.py.j2"
_MODULES = (
    *("asyncio", "collections", "concurrent.futures", "contextlib", "json", "os", "pathlib", "signal"),
    *("sqlite3", "subprocess", "sys", "tempfile", "time", "traceback"),
)


def script(outline: Outline, order: Order) -> str:
    look = _look(outline.case, order)
    text = _render(outline, outline.subject, look, leads=True)
    # The other targets' scripts go in last, or their imports would pass for this script's own.
    for number, subject in enumerate(outline.others):
        other = header(subject.target, subject.runner.environment, subject.runner.facts())
        other += _render(outline, subject, look, leads=False)
        quoted = code.literal(other) if "'''" in other else f"r'''{other}'''"
        text = text.replace(f"<script for target {number}>", quoted)
    return text


def _render(outline: Outline, subject: WorkflowSubject, look: tuple[str, Any], *, leads: bool) -> str:
    """Render a script. With `leads` it takes the steps; otherwise it serves them on another target."""
    program = subject.program
    waiting = async_functions(program)
    template = templates(Path(__file__).parent).get_template(_TEMPLATE)
    text = template.render(
        source=program.source.rstrip(),
        outline=outline,
        look=look[0],
        expected=look[1],
        leads=leads,
        asks=bool(re.search(r"\bask=ask\b", program.source)),
        builders_wait={call.build in waiting for call in program.calls},
        functions_wait={call.function in waiting for call in program.calls},
    )
    return with_imports(text, _MODULES)


def _look(case: Case, order: Order) -> tuple[str, Any]:
    """Return the expression that reads what is wrong, and the value that it should have."""
    difference = case.difference
    query = '"SELECT value FROM sink"'
    if difference.name is not None:
        query = f'"SELECT value FROM sink WHERE id = ?", {code.literal(difference.name)}'
    match difference.aspect:
        case "attempts" | "receipts":
            return f"len(trace.sink({query}))", difference.expected
        case "written":
            values = f"(json.loads(value) for (value,) in trace.sink({query}))"
            key = "key=lambda value: json.dumps(value, sort_keys=True)"
            return f"sorted({values}, {key})", sorted(difference.expected, key=canonical)
        case "pending":
            return 'result.get("pending")', difference.expected
    source, expected = difference_expressions(difference, order)
    if case.racer is not None:
        source = source.replace("result", f'result["racers"][{case.racer}]', 1)
    return source, expected
