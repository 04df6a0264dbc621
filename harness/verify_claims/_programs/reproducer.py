"""Writes a reproducer: the source that ran, with a short main that checks one difference."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from verify_claims._judging.order import Order
from verify_claims._programs import code
from verify_claims._programs.renderer import Program, after_imports, with_imports
from verify_claims._programs.views import Call
from verify_claims._results import Difference, Observation
from verify_claims._results.values import ABSENT

_TRACE = """\
seen = collections.defaultdict(list)  # the state that each run of each node was given

@contextlib.contextmanager
def trace(node, state):
    seen[node].append(copy.deepcopy(dict(state)))
    yield len(seen[node])"""
# A user's function may put any object in the state. This converts it as the worker does.
_PLAIN = """

def plain(value, within=()):  # as JSON data, which compares by value
    kind, inner = type(value), lambda item: plain(item, (*within, id(value)))
    if id(value) in within: return "<itself>"
    if isinstance(value, enum.Enum): return plain(value.value)
    if value is None or isinstance(value, (int, str)): return value
    if isinstance(value, float) and abs(value) < float("inf"): return value
    if isinstance(value, (list, tuple)): return [*map(inner, value)]
    if isinstance(value, (set, frozenset)): return sorted(map(inner, value), key=json.dumps)
    if hasattr(kind, "model_fields") or isinstance(value, collections.abc.Mapping):
        return {k if isinstance(k, str) else repr(k): inner(v) for k, v in dict(value).items()}
    if hasattr(kind, "__dataclass_fields__"):
        return {field.name: inner(getattr(value, field.name)) for field in dataclasses.fields(kind)}
    if kind.__repr__ is object.__repr__ and hasattr(value, "__dict__"):
        return {"<type>": kind.__name__, **inner(vars(value))}
    return re.sub(" at 0x[0-9a-fA-F]+", "", repr(value))"""
_ASK = """

answers = {answers}  # what the model answered
unanswered = []

def ask(prompt):
    if prompt not in answers:
        unanswered.append(prompt)
    return answers[prompt].pop(0) if len(answers[prompt]) > 1 else answers[prompt][0]"""
_MODULES = (
    "asyncio",
    "collections",
    "contextlib",
    "copy",
    "dataclasses",
    "enum",
    "json",
    "re",
    "sys",
    "traceback",
)


def reproducer(program: Program, observed: Observation, difference: Difference, order: Order) -> str:
    if difference.aspect == "state" and observed.steps[difference.step].action == "stream values":
        difference = difference.model_copy(update={"aspect": "events"})  # a fixed stream will have events
    if program.runtime == "node":
        from verify_claims._programs.node import reproducer as javascript

        expressions = javascript.difference_expressions(difference, order)
        return javascript.script(program, observed, difference.step, *expressions)
    look, expected = difference_expressions(difference, order)
    if difference.expected == difference.observed:  # they differ only in type, as True and 1 do
        look, expected = f"json.dumps({look}, sort_keys=True)", json.dumps(expected, sort_keys=True)
    return script(program, observed, difference.step, look, expected)


def stream_reproducer(program: Program, observed: Observation, step: int) -> str:
    look = "result.events?.length > 0" if program.runtime == "node" else 'bool(result.get("events"))'
    return script(program, observed, step, look, True)


def script(program: Program, observed: Observation, step: int, look: str, expected: Any) -> str:
    """Return a script that runs the steps up to `step`, and fails unless `look` equals `expected`."""
    if program.runtime == "node":
        from verify_claims._programs.node import reproducer as javascript

        return javascript.script(program, observed, step, look, json.dumps(expected))
    support = _TRACE
    reads_values = not look.startswith(('result["outcome"]', "len(", "bool("))
    if program.returns_objects:  # such objects may not support deepcopy
        support = _TRACE.replace(
            "copy.deepcopy(dict(state))", "plain(dict(state))" if reads_values else "state"
        )
        support += _PLAIN * reads_values
    if re.search(r"\bask=ask\b", program.source):
        support += _ASK.format(answers=code.literal(observed.replies))
    main = list(_main(program, observed, step, expected == "rejected"))
    waits = any("await " in line for line in main)
    ending = [
        f"{'async ' * waits}def main():",
        textwrap.indent("\n".join(main), "    "),
        "",
        "try:",
        f"    result = {'asyncio.run(main())' if waits else 'main()'}",
        "except Exception:",
        "    traceback.print_exc()",
        '    result = {"outcome": "failed"}',
        *["result = plain(result)"] * (program.returns_objects and reads_values),
        f"expected = {code.literal(expected)}",
        f"observed = {look}",
        'print("expected:", expected, "\\nobserved:", observed)',
        "sys.exit(observed != expected)\n",
    ]
    return with_imports(after_imports(program.source, support) + "\n" + "\n".join(ending), _MODULES)


def _main(program: Program, observed: Observation, last: int, to_be_rejected: bool) -> Iterator[str]:
    graphs: dict[str, str] = {}
    for index, call in enumerate(program.calls[: last + 1]):
        outcome = observed.steps[index].outcome
        if call.build not in graphs:
            graphs[call.build] = call.build.replace("build", "graph")
            build = f"{graphs[call.build]} = {_awaited(program, call.build)}()"
            if outcome == "rejected" or (to_be_rejected and index == last):
                yield f"try:\n    {build}\nexcept Exception:\n    traceback.print_exc()"
                yield '    return {"outcome": "rejected"}'
            else:
                yield build
        statement = _statement(program, call, graphs[call.build])
        if index == last:
            yield f"return {statement}"
        elif outcome == "failed":
            yield f"with contextlib.suppress(Exception):\n    {statement}"
        else:
            yield statement


def _awaited(program: Program, function: str) -> str:
    return f"await {function}" if f"\nasync def {function}(" in program.source else function


def _statement(program: Program, call: Call, graph: str) -> str:
    keywords = [f"{name}={code.literal(value)}" for name, value in call.keywords.items()]
    arguments = ", ".join([graph, *map(code.literal, call.arguments), *keywords])
    return f"{_awaited(program, call.function)}({arguments})"


def difference_expressions(difference: Difference, order: Order) -> tuple[str, Any]:
    """Return the expression that reads the differing value, and the expected value."""
    name, expected = code.literal(difference.name), difference.expected
    match difference.aspect:
        case "outcome":
            return 'result["outcome"]', expected
        case "runs":
            return f"len(seen[{name}])", expected
        case "saw":
            return _saw(difference, order)
    lists = isinstance(expected, list) and isinstance(difference.observed, list)
    if difference.name is None:
        if lists and order.concurrent:
            return 'sorted(result.get("events", []), key=repr)', sorted(expected, key=repr)
        return 'result.get("events")', expected
    state = (
        'result.get("state", {})' if difference.aspect == "state" else '(result.get("events") or [{}])[-1]'
    )
    absent = isinstance(expected, list) and difference.observed == ABSENT
    if (lists or absent) and order.ignores(difference.name, expected, [] if absent else difference.observed):
        return f"sorted({state}.get({name}, []), key=repr)", sorted(expected, key=repr)
    return f'{state}.get({name}, "{ABSENT}")', expected


def _saw(difference: Difference, order: Order) -> tuple[str, Any]:
    """Compare the states that a node received, by a single key if that is enough to show the difference."""
    states, node = f"seen[{code.literal(difference.name)}]", difference.expected

    def column(rows: list[dict[str, Any]], key: str) -> list[Any]:
        if key in order.unordered:
            return [sorted(row.get(key) or [], key=repr) for row in rows]
        return [row.get(key, ABSENT) for row in rows]

    def read(key: str) -> str:
        if key in order.unordered:
            return f"sorted(state.get({code.literal(key)}) or [], key=repr)"
        return f'state.get({code.literal(key)}, "{ABSENT}")'

    given = (order.read_by(difference.name or "", row) for row in [*node, *difference.observed])
    keys = list(dict.fromkeys(key for row in given for key in row))
    for key in keys:
        if (wanted := sorted(column(node, key), key=repr)) != sorted(
            column(difference.observed, key), key=repr
        ):
            return f"sorted(({read(key)} for state in {states}), key=repr)", wanted
    rows = [list(row) for row in zip(*(column(node, key) for key in keys), strict=True)]
    return f"sorted(([{', '.join(map(read, keys))}] for state in {states}), key=repr)", sorted(rows, key=repr)
