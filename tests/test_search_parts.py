"""The search's values fit their schemas, and it knows which lines changed."""

from urllib.parse import urlencode

import jsonschema
import pytest

from support import write
from verify_claims._apps.examples import Example
from verify_claims._results import Coverage, Search
from verify_claims._search.case import with_value
from verify_claims._search.changes import find_changes
from verify_claims._search.hints import Operands, hints
from verify_claims._search.shapes import learn
from verify_claims._search.source import Code
from verify_claims._search.values import Plain, leaves, variations
from verify_claims._search.verdict import verdict_of
from verify_claims_worker.own import unknowns
from verify_claims_worker.protocol import UNKNOWN

SCHEMA = {
    "type": "object",
    "$defs": {
        "Line": {
            "type": "object",
            "properties": {"next": {"anyOf": [{"$ref": "#/$defs/Line"}, {"type": "null"}]}},
        }
    },
    "properties": {
        "code": {"type": "string", "pattern": r"^[A-Z]{2}-\d{4}$"},
        "step": {"type": "number", "multipleOf": 0.25, "exclusiveMinimum": 1, "exclusiveMaximum": 1.6},
        "boxes": {"type": "integer", "multipleOf": 12, "minimum": 5},
        "day": {"type": "string", "format": "date"},
        "tags": {"type": "array", "items": {"enum": ["a", "b"]}, "minItems": 2, "maxItems": 3},
        "note": {"type": ["string", "null"], "minLength": 30, "maxLength": 40},
        "line": {"$ref": "#/$defs/Line"},
    },
    "required": ["code", "step", "boxes", "day", "tags"],
}


def test_made_up_values_and_all_their_variations_fit_the_schema():
    validator = jsonschema.Draft202012Validator(SCHEMA, format_checker=jsonschema.FormatChecker())
    validator.validate(Example(SCHEMA).build(SCHEMA))
    validator.validate(value := Plain(SCHEMA).build(SCHEMA))
    varied = [
        with_value(value, leaf.path, new)
        for leaf in leaves(value, SCHEMA, SCHEMA)
        for _, new in variations(leaf)
    ]
    assert len(varied) > 10
    for one in varied:
        validator.validate(one)


@pytest.mark.parametrize(
    ("value", "operands", "wanted"),
    [
        (7, (">=", 7, 500), [499, 500, 501]),
        (7, (">", 21, 300), [100]),
        ("Some text", ("==", "some text", "yes"), ["yes", " YES "]),
        ("Some text", ("in", "Some text", ["a", "b"]), ["a", "b"]),
        ("Some text", ("startswith", "Some text", "/help"), ["/help Some text"]),
        ("Some text", ("<", 9, 3, True), ["So."]),
    ],
)
def test_a_comparison_suggests_the_values_that_turn_it(value, operands, wanted):
    found = [hint.value for hint in hints(Operands(("app.py", 1), *operands), list(leaves(value, {}, {})))]
    assert all(one in found for one in wanted), found


BEFORE = """
    LIMIT = 3

    def node(state):
        \"\"\"Counts.\"\"\"
        try:
            count = state["count"]
        except KeyError:
            count = 0
        if count > LIMIT:
            count -= 1
        count += 2
        return open("prompt.txt").read()

    def unused():
        return 1

    graph = node
"""


@pytest.mark.parametrize(
    ("old", "new", "added", "removed"),
    [
        ("Counts.", "Counts them.", [], []),
        ('state["count"]', "state[  'count'  ]  # as given", [], []),
        ("LIMIT = 3", "LIMIT = 4", [1, 9], []),
        ("KeyError", "TypeError", [8], []),
        ("        count += 2", "            count += 2", [11], []),
        ("        count += 2\n", "", [], [11]),
        ("    def unused():\n        return 1\n", "", [], [14]),
        ("Hello", "Goodbye", [12], []),
    ],
)
def test_the_changed_lines_are_those_that_can_act_differently(tmp_path, old, new, added, removed):
    def code(side, change):
        write(tmp_path / side, {"app.py": change(BEFORE), "prompt.txt": change("Hello")})
        return Code(tmp_path / side, list((tmp_path / side).iterdir()))

    sides = code("a", str), code("b", lambda text: text.replace(old, new))
    changes = find_changes(*sides, [("app.py", "app.py")])
    assert sorted(line for _, line in changes.added) == added
    assert sorted(line for _, line in changes.removed) == removed


@pytest.mark.parametrize(
    ("before", "old", "new", "added", "removed"),
    [
        ("T = 'a'\nP = str(T)\ndef node():\n    return P\n", "'a'", "'b'", [1, 4], []),
        ("R = {}\nR['x'] = 1\ndef node():\n    return R\n", "= 1", "= 2", [2, 4], []),
        ("from math import floor as r\ndef node():\n    return r(1)\n", "floor", "ceil", [1, 3], []),
        ("from math import floor\ndef node():\n    return floor(1)\n", "import ", "import e, ", [1], []),
        (
            "class A:\n    def __call__(self):\n        a = 1\n        return 2\n",
            "        a = 1\n",
            "",
            [],
            [3],
        ),
    ],
)
def test_a_change_at_import_or_in_a_hook_must_show_in_a_run(tmp_path, before, old, new, added, removed):
    write(tmp_path, {"a/app.py": before, "b/app.py": before.replace(old, new)})
    changes = find_changes(
        *(Code(tmp_path / side, [tmp_path / side / "app.py"]) for side in "ab"), [("app.py", "app.py")]
    )
    assert [sorted(line for _, line in lines) for lines in (changes.added, changes.removed)] == [
        added,
        removed,
    ]


def test_unusual_schemas_and_patterns_give_a_value():
    schema = {
        "properties": {
            "any": True,
            "either": {"anyOf": [{"type": "integer"}]},
            "same": {"$ref": "#/properties/either/anyOf/0"},
            "long": {"type": "string", "pattern": "[a-z+/]{120,}"},
        }
    }
    value = Plain(schema).build(schema)
    assert isinstance(value["same"], int)
    assert {leaf.path for leaf in leaves(value, schema, schema)} == {(), *((key,) for key in value)}


def test_an_interrupted_suite_is_no_pass():
    search = Search(seed=None, stopped="interrupted", seconds=1)
    assert verdict_of(3, Coverage(), search, []).status == "inconclusive"


def test_a_shape_is_learnt_from_reads_and_not_from_a_library_that_is_handed_the_value(monkeypatch):
    uses = []
    monkeypatch.setattr(unknowns.event_log, "write", lambda _, **use: uses.append(use))
    body = unknowns.opened({UNKNOWN: 0})
    urlencode({"q": body["query"]}, doseq=True)
    urlencode({"q": unknowns.opened({UNKNOWN: 0, "known": {UNKNOWN: 0}})["known"]}, doseq=True)
    assert [hit["title"].strip() for hit in body["hits"]] == ["text"]
    assert [0] not in [list(use["path"]) for use in uses]
    (shape,) = learn({}, [(("http", "search"), ())], uses).values()
    assert Plain(shape).build(shape) == {"query": "Some query", "hits": [{"title": "Some title"}]}
