"""Short scripts that reproduce a docs fault. They call nothing, since a constructor may go online."""

from verify_claims._docs.faults import Fault
from verify_claims._programs import code, keywords, scripts
from verify_claims._programs.scripts import import_source

# Only running the snippet would show these.
_NO_SCRIPT = ("unawaited", "discarded", "form", "called", "uncalled", "value")
_ATTRIBUTE = """\
def known(kind):
    \"\"\"The names that a class has, declares for its instances, or assigns to them.\"\"\"
    for base in kind.__mro__:
        yield from [*vars(base), *getattr(base, "__annotations__", ())]
        for function in filter(inspect.isfunction, vars(base).values()):
            yield from (s.argval for s in dis.get_instructions(function) if s.opname == "STORE_ATTR")
"""


def script_for(fault: Fault) -> str | None:
    if fault.severity == "warning":
        return None
    if fault.kind == "module":
        return scripts.attempt(f"import {fault.symbol}")
    if fault.kind == "name":
        return scripts.attempt(f"from {fault.owner} import {fault.name}")
    path = fault.decider or fault.path
    # A local class cannot be imported, and misuse of a builtin involves no library.
    if "<" in path or path.startswith("builtins:") or fault.kind in _NO_SCRIPT:
        return None
    statement, value = import_source(path)
    name = code.literal(fault.name)
    if fault.judged_by == "keys":
        return scripts.question(statement, f"{name} in {value}.__annotations__", True)
    if fault.kind in ("attribute", "override"):
        setup = f"import dis, inspect\n{statement}\n\n{_ATTRIBUTE}"
        return scripts.question(setup, f"{name} in known({value})", True)
    if fault.kind in ("rejected", "dropped"):
        return keywords.script(statement, value, fault.name, fault.judged_by)
    return _call(fault, f"import inspect\n{statement}", value)


def _call(fault: Fault, setup: str, value: str) -> str:
    if fault.kind == "required":
        parameters = f"inspect.signature({value}).parameters.values()"
        names = code.literal(fault.name.split(", "))
        return scripts.question(
            setup, f"[p.name for p in {parameters} if p.name in {names} and p.default is p.empty]", []
        )
    arguments = ["..."] * (fault.given + fault.bound) + ([f"{fault.name}=..."] if fault.name else [])
    return scripts.attempt(f"{setup}\n\ninspect.signature({value}).bind_partial({', '.join(arguments)})")
