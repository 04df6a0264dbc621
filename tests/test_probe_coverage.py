"""Instrumented code behaves as the app wrote it, and reports what it ran and compared."""

import builtins
import textwrap

import pytest

from verify_claims_worker.own.coverage import Recorder
from verify_claims_worker.own.instrumenter import PROBES


@pytest.fixture
def run(monkeypatch):
    def run(source):
        recorder, names = Recorder(), {"__name__": "app"}
        monkeypatch.setattr(builtins, PROBES, recorder, raising=False)
        exec(recorder.compile(textwrap.dedent(source).lstrip().encode(), "app.py", "app.py"), names)
        return recorder.report(), names

    return run


TRICKY = '''
"""The module."""
from __future__ import annotations
import enum, traceback
seen = []
class Loud:
    def __init__(self, name, truth): self.name, self.truth = name, truth
    def __bool__(self): seen.append(f"bool {self.name}"); return self.truth
    def __lt__(self, other): seen.append(f"lt {self.name}"); return self
    def __getitem__(self, key): seen.append(f"item {key}")
    def __getattr__(self, name): seen.append(f"attribute {name}"); return print
class Spy(list):
    def __len__(self): seen.append("len"); return 1
    def __iter__(self): seen.append("iter"); return iter([1])
class Colour(enum.Enum):
    "Colours."
    RED = 1 if seen else 2
    for _ in (): pass
def make(name, truth=True): seen.append(f"make {name}"); return Loud(name, truth)
def f(key: dict[str, Colour] | None = None) -> list[Colour]:
    "The function."
    global changed
    changed = make("a", False) < make("b") < make("never")
    if not (make("c") and make("d", False)) or make("never"): seen.append("taken")
    (make("e", False) or make("f"))[key], make("g").get(key), 1 in Spy(), Spy()[:1], [x for x in Spy()]
    while (key := len(seen)) < 0: pass
    else: seen.append(key)
    match key:
        case -1 | "x": seen.append("matched")
    try:
        for item in (1, 0): {}[item]
    except KeyError as error:
        seen.append([frame.lineno for frame in traceback.extract_tb(error.__traceback__)])
def g():
    for item in "ab": pass
    return list(locals())
f()
result = seen, g(), __doc__, f.__doc__, Colour.__doc__, repr(list(Colour)), f.__annotations__, f.__closure__
'''


def test_behaviour_and_the_order_of_evaluation_stay_the_same(run):
    plain = {"__name__": "app"}
    exec(compile(TRICKY.lstrip(), "app.py", "exec"), plain)
    assert run(TRICKY)[1]["result"] == plain["result"]


def test_lines_and_each_outcome_within_a_line_are_reported(run):
    report, _ = run("""
        def f(a, items):
            for item in items:
                if a and item:
                    return 1
            return a or [x for x in items if x]
        f(0, [1, 0])
    """)
    assert [line for _, line in report["lines"]] == [1, 6, 2, 3, 5]
    branches = ["2:4:several", "3:11:F", "5:11:F", "5:16:T", "5:28:several", "5:37:F", "5:37:T"]
    assert report["branches"] == [f"app.py:{branch}" for branch in branches]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("1 < n <= 9", [("<", 1, 5), ("<=", 5, 9)]),
        ("len(text) >= 7", [(">=", 3, 7, True)]),
        ("text not in {'b', 'a', object()}", [("not in", "abc", ("a", "b"))]),
        ("Kind.A == text * 200", [("==", "a", "abc" * 100)]),
        ("text.startswith(('x', 'y'))", [("startswith", "abc", "x"), ("startswith", "abc", "y")]),
        (
            "re.search('b+', text), re.compile('c').match(text)",
            [("search", "abc", "b+"), ("match", "abc", "c")],
        ),
        ("{'k': 1}.get(text), {5: 1}[n], {'k': 1}['k']", [("in", "abc", ("k",)), ("in", 5, (5,))]),
        ("text[-2:], min(9, n)", [("<", 3, 2, True), ("<", 5, 9)]),
        ("match text:\n case 'x' | 'y': pass", [("==", "abc", "x"), ("==", "abc", "y")]),
        ("[i == 0 for i in (0, 0, 1, 2, 3, 4)]", [("==", i, 0) for i in range(4)]),
        ("object() == 1, float('nan') > n", []),
    ],
)
def test_operands_are_reported(run, code, expected):
    report, _ = run(f"import enum, re\nKind = enum.Enum('Kind', dict(A='a'))\nn, text = 5, 'abc'\n{code}")
    assert [tuple(found.values())[2:] for found in report["comparisons"]] == expected
