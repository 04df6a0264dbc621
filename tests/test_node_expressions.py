"""An expression gives on Node what it gives in Python, or else there is no verdict."""

import functools
import itertools
import json
import shutil
import subprocess

import pytest

from verify_claims._programs import code as python
from verify_claims._programs.node import code as javascript
from verify_claims._programs.node.expressions import Translator
from verify_claims._results.values import canonical

pytestmark = pytest.mark.skipif(shutil.which("node") is None, reason="needs Node")

EXACT = [
    None,
    True,
    False,
    0,
    2,
    -7,
    "",
    "10",
    "a😀",
    "a\uffff",
    "it's\n\x7f",
    [],
    [2],
    [2, "a"],
    [[1], [0]],
    {},
    {"10": 1},
]
FLOATS = [2.0, 0.1, -2.5, 1e-05, [1.0]]
BINARY = [
    *(f"a {operator} b" for operator in ("+", "-", "*", "/", "//", "%", "and", "or")),
    *(f"a {operator} b" for operator in ("==", "!=", "<", "<=", ">", ">=", "in")),
    *("a not in b", "a[b]", "max(a, b)", "min(a, b)", "sum(a, b)", "0 < a <= b", "str(a / b)", "{a: b}"),
    *("1 if a and not b or a == b else 2", "(a or b) and 3", "(a < b) == (b < a)", "a or {'k': b}"),
]
UNARY = [
    *(f"{function}(a)" for function in ["abs", "len", "max", "min", "sorted", "str", "sum"]),
    *("-a", "--a", "not a", "str([a, {'k': a}])", "len(a, a)", "str()", "a[-1]", "{'__proto__': a}"),
    *("absent", "state['a']", "a * 9007199254740991", "'pyAdd(\"' + str(a)"),
]
BEYOND = "beyond JavaScript"


@functools.cache
def compiled(text):
    return compile(python.expression(text, {}), "expression", "eval")


def in_python(text, state):
    try:
        return canonical(eval(compiled(text), {"state": state}))
    except Exception:
        return "raises"


def on_node(texts, states, float_keys, folder):
    functions = ",\n".join(f"(state) => ({Translator({}, float_keys).value(text)})" for text in texts)
    (folder / "all.mjs").write_text(
        f"const trace = {{}};\n{javascript.helpers_for(functions)}\n"
        f"const results = [{functions}].flatMap((compute) => {json.dumps(states)}.map((state) => {{\n"
        "  try { return [compute(state)]; } catch (error) { return error.name; }\n"
        "}));\nconsole.log(JSON.stringify(results));",
        encoding="utf-8",
    )
    results = json.loads(
        subprocess.run(["node", "all.mjs"], cwd=folder, capture_output=True, check=True).stdout
    )
    assert "ReferenceError" not in results
    return [
        canonical(found[0]) if isinstance(found, list) else BEYOND if found == "RangeError" else "raises"
        for found in results
    ]


@pytest.mark.parametrize(("values", "float_keys"), [(EXACT, ()), (EXACT + FLOATS, ("a", "b"))])
def test_every_operator_agrees_on_every_pair_of_values(values, float_keys, tmp_path):
    states = [{"a": a, "b": b} for a, b in itertools.product(values, repeat=2)]
    cases = list(itertools.product(BINARY + UNARY, states))
    found = on_node(BINARY + UNARY, states, float_keys, tmp_path)
    wrong = [
        (text, state, result, expected)
        for (text, state), result in zip(cases, found, strict=True)
        if result not in (expected := in_python(text, state), BEYOND)
    ]
    assert wrong[:10] == []
    if not float_keys:
        beyond = {text for (text, _), result in zip(cases, found, strict=True) if result == BEYOND}
        assert beyond == {"a % b", "{a: b}", "a * 9007199254740991"}
