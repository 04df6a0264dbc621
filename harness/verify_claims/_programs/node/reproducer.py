"""Writes a Node reproducer: the source that ran, with a short main that checks one difference."""

import re
import textwrap
from collections.abc import Iterator

from verify_claims._judging.order import Order
from verify_claims._programs.node import code
from verify_claims._programs.node.renderer import after_imports
from verify_claims._programs.renderer import Program
from verify_claims._results import Difference, Observation
from verify_claims._results.values import ABSENT

_TRACE = """\
const seen = new Map(); // the state that each run of each node was given

function trace(node, state, body) {
  seen.set(node, [...(seen.get(node) ?? []), structuredClone(state)]);
  return body(seen.get(node).length);
}"""
_ASK = """

const answers = {answers}; // what the model answered
const unanswered = [];

function ask(prompt) {{
  if (!Object.hasOwn(answers, prompt)) unanswered.push(prompt);
  return answers[prompt].length > 1 ? answers[prompt].shift() : answers[prompt][0];
}}"""
ASKS = r"\(state, \{ ask\b"
"""Matches the source of a node that receives the model."""
_TEXT = """\
// As text with sorted keys, two values are equal exactly when they are the same data.
function text(value) {
  const sorted = (object) => Object.fromEntries(Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1)));
  return JSON.stringify(value ?? null, (_, item) => (item?.constructor === Object ? sorted(item) : item));
}"""
_VERDICT = """\
console.log(`expected: ${text(expected)}\\nobserved: ${text(observed)}`);
process.exit(text(observed) === text(expected) ? 0 : 1);
"""
_ANY_ORDER = """

function anyOrder(items) {
  return Array.isArray(items) ? items.map(text).sort().map((item) => JSON.parse(item)) : items;
}"""


def script(program: Program, observed: Observation, step: int, look: str, expected: str) -> str:
    """Return a script that runs the steps up to `step`, and fails unless `look` equals `expected`."""
    support = _TRACE
    if re.search(ASKS, program.source):
        support += _ASK.format(answers=code.literal(observed.replies))
    main = textwrap.indent("\n".join(_main(program, observed, step, expected == '"rejected"')), "  ")
    return (
        f"{after_imports(program.source, support)}\n"
        f"async function main() {{\n{main}\n}}\n\n"
        'const result = await main().catch((error) => console.error(error) ?? { outcome: "failed" });\n'
        f"const expected = {expected};\nconst observed = {look};\n\n"
        f"{comparing(look)}\n\n{_VERDICT}"
    )


def comparing(look: str) -> str:
    """Return the source of the helper functions that a script needs to compare the value of `look`."""
    return _TEXT + (_ANY_ORDER if "anyOrder(" in look else "")


def _main(program: Program, observed: Observation, last: int, to_be_rejected: bool) -> Iterator[str]:
    graphs: dict[str, str] = {}
    for index, call in enumerate(program.calls[: last + 1]):
        outcome = observed.steps[index].outcome
        if call.build not in graphs:
            graph = graphs[call.build] = call.build.replace("build", "graph")
            if outcome == "rejected" or (to_be_rejected and index == last):
                yield f"const {graph} = await Promise.resolve().then({call.build}).catch(console.error);"
                yield f'if (!{graph}) return {{ outcome: "rejected" }};'
            else:
                yield f"const {graph} = await {call.build}();"
        arguments = map(code.literal, [*call.arguments, *call.keywords.values()])
        statement = f"await {call.function}({', '.join([graphs[call.build], *arguments])})"
        if index == last:
            yield f"return {statement};"
        else:
            yield f"try {{\n  {statement};\n}} catch {{}}" if outcome == "failed" else f"{statement};"


def difference_expressions(difference: Difference, order: Order) -> tuple[str, str]:
    """Return the expression that reads the differing value, and the expression for its expected value."""
    name, expected = code.literal(difference.name), code.literal(difference.expected)
    match difference.aspect:
        case "outcome":
            return "result.outcome", expected
        case "runs":
            return f"seen.get({name})?.length ?? 0", expected
        case "events" if difference.name is None:
            look, unordered = "result.events", order.concurrent
        case "state" | "events":
            state = "result.state" if difference.aspect == "state" else "result.events?.at(-1)"
            look = f'{state}?.[{name}] === undefined ? "{ABSENT}" : {state}[{name}]'
            unordered = order.ignores(difference.name or "", difference.expected, difference.observed)
        case _:
            return _saw(difference, order)
    return (f"anyOrder({look})", f"anyOrder({expected})") if unordered else (look, expected)


def _saw(difference: Difference, order: Order) -> tuple[str, str]:
    """Return the expressions that compare the states that a node received, in any order."""
    given = [*difference.expected, *difference.observed]
    keys = dict.fromkeys(key for row in given for key in order.read_by(difference.name or "", row))
    reads = {key: f"state[{code.literal(key)}]" for key in keys}
    narrowed = code.mapping(
        {key: f"anyOrder({at})" if key in order.unordered else at for key, at in reads.items()}
    )
    states = f"(seen.get({code.literal(difference.name)}) ?? [])", code.literal(difference.expected)
    look, expected = (f"anyOrder({source}.map((state) => ({narrowed})))" for source in states)
    return look, expected
