"""The caller's guard around a resume, as a mitigation. No adapter may repair its framework."""

import re
from dataclasses import replace
from pathlib import Path

from verify_claims._programs.renderer import Program, templates, with_imports
from verify_claims._scenarios.faults import Guard

_GOING_ON = ("resume", "proceed", "recover")


def async_functions(program: Program) -> set[str]:
    """Return the names of a Python program's functions that must be awaited."""
    return set(re.findall(r"^async def (\w+)", program.source, re.MULTILINE))


def add_guard(program: Program, guard: Guard) -> Program:
    """Return the program with a guard around each call that continues a thread. It needs `inspect`."""
    functions = dict.fromkeys(call.function for call in program.calls if call.function in _GOING_ON)
    name = "guard.mjs.j2" if program.runtime == "node" else "guard.py.j2"
    template = templates(Path(__file__).parent).get_template(name)
    source = program.source + template.render(
        functions=functions, locks=guard == "lock", waiting=async_functions(program)
    )
    calls = [
        replace(call, function=f"guarded_{call.function}") if call.function in functions else call
        for call in program.calls
    ]
    return replace(
        program, source=source if program.runtime == "node" else with_imports(source, ["fcntl"]), calls=calls
    )
