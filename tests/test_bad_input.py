"""Each message says where, what, and what to do."""

import pytest

from support import cli, write
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import InputError
from verify_claims._options import Options

HEAD = "targets: {lg: langgraph}\nclaims:\n"
FLOW = "state: {x: {default: 0}, log: {reducer: append}}\n"
EDGES = "\nedges: [START -> a -> END]"

CLAIMS = [
    (HEAD + "  - id: a\n    imports: os", '4:5: unknown key "imports". Did you mean "import"?'),
    (HEAD + "  - id: a\n    import: os\n    import: re", '5:5: duplicate key "import", first on line 4'),
    (HEAD + "  - {id: a, import: os}\n  - {id: a, import: re}", '4:6: duplicate id "a", first on line 3'),
    (HEAD + "  - id: a\n    target: lgg\n    import: os", '4:5: unknown target "lgg". Did you mean "lg"?'),
    (HEAD + "  - id: a\n\timport: os", "4:1: invalid YAML"),
    (HEAD + "  - id: a", '3:5: the claim "a" has no kind'),
    (HEAD + "  - id: a\n    import: os\n    manual: no", "5:5: a claim has one kind"),
    (HEAD + "  - import: os", '3:5: the key "id" is missing'),
    (HEAD + "  - id: a\n    import: []", '4:5: "import" is empty'),
    (HEAD + "  - id: a\n    import: from os import path", '4:5: write "from os import path" as'),
    (HEAD + "  - id: a\n    shape: {of: os}", "4:5: this checks nothing"),
    (HEAD + "  - id: a\n    shape: {of: os, hass: x}", '4:21: unknown key "hass". Did you mean "has"?'),
    (
        HEAD + "  - id: a\n    shape:\n      has: x\n      of: y\n      setup: |\n        y = 1\n        y(",
        "9: ",
    ),
    (HEAD + "  - id: a\n    equivalent: research-lop", 'Did you mean "research-loop"?'),
    (HEAD + "  - id: a\n    behaviour: {workflow: research-loop, expect: {}}", "4:42: this expects nothing"),
    (HEAD + "  - id: a\n    behaviour: {workflow: research-loop, expect: {runs: {writ: 0}}}", '"write"?'),
    (HEAD + "  - id: a\n    equivalent: {workflow: research-loop, steps: [rn]}", 'Did you mean "run"?'),
    ("targets: {l: locus==3.0.1}\nclaims: [{id: a, import: os}]", 'Did you mean "locus-sdk==3.0.1"?'),
    ("targets: {l: {install: x, as-of: soon}}\nclaims: [{id: a, import: os}]", '1:27: "soon" is not a date'),
    ("targets: {l: --index-url=x}\nclaims: [{id: a, import: os}]", "is not a requirement"),
    ("targets: {l: {python: no/python}}\nclaims: [{id: a, import: os}]", "1:15: there is no interpreter"),
    ("claims: [{id: a, import: os}]", "1:1: there is no target"),
    ("include: [c.yaml]", '1:11: "c.yaml" includes this file in turn'),
    ("title: nothing", "there are no claims"),
    ("", "1: the file is empty"),
]
WORKFLOWS = [
    (FLOW + "nodes: {aa: {}}\nedges:\n  - START -> a", '4:5: unknown node "a". Did you mean "aa"?'),
    (FLOW + "nodes: {a: {}}\nedges: [START a]", '3:9: "START a" is not an edge'),
    (FLOW + "nodes: {a: {}, b: {}}" + EDGES, '2:16: nothing leads to "b"'),
    (FLOW + "nodes: {a: {}}\nedges: [a -> END]", "3:1: nothing leaves START"),
    (
        FLOW + "nodes: {a: {set: {logs: []}}}" + EDGES,
        '2:19: "logs" is not a key of the state. Did you mean "log"?',
    ),
    (FLOW + "nodes: {a: {set: {log: a}}}" + EDGES, "so it takes a list"),
    (FLOW + "nodes: {a: {sett: {}}}" + EDGES, '2:13: unknown key "sett". Did you mean "set"?'),
    (FLOW + "nodes: {a: {compute: {x: \"open('f')\"}}}" + EDGES, "is not allowed in an expression"),
    (FLOW + "nodes: {a: {compute: {x: x.real}}}" + EDGES, "is not allowed in an expression"),
    (FLOW + "nodes: {a: {}}\nroutes: {a: [{if: y > 1, to: END}]}" + EDGES, '3:15: "y" is not a key'),
    (
        FLOW + "nodes: {a: {call: 'n.py:wrk'}}" + EDGES,
        '2:13: n.py does not define "wrk". Did you mean "work"?',
    ),
    (FLOW + "nodes: {a: {call: 'n.py:work', set: {x: 1}}}" + EDGES, 'both "call" and "set"'),
    (FLOW + "nodes: {a: {graph: {nodes: {b: {}}, edges: [START -> c]}}}" + EDGES, '2:45: unknown node "c"'),
]


def refusal(folder, options=()):
    with pytest.raises(InputError) as caught:
        make_plan(read_packs(["c.yaml"], folder), Options(**dict(options)))
    return str(caught.value)


@pytest.mark.parametrize(("text", "message"), CLAIMS)
def test_claim_files(tmp_path, text, message):
    write(tmp_path, {"c.yaml": text})
    assert message in refusal(tmp_path).partition("c.yaml:")[2]


@pytest.mark.parametrize(("text", "message"), WORKFLOWS)
def test_workflows(tmp_path, text, message):
    claims = HEAD + "  - {id: a, equivalent: w.yaml}"
    write(tmp_path, {"c.yaml": claims, "w.yaml": text, "n.py": "def work(state, context): ..."})
    assert message in refusal(tmp_path).partition("w.yaml:")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": ("locus==3.0.1",)}, 'Did you mean "locus-sdk==3.0.1"?'),
        ({"targets": ("langgraph=1.3.6",)}, '"1.3.6" is not a requirement'),
        ({"targets": ("./nowhere",)}, "does not exist"),
        ({"targets": ("a=x", "a=y")}, "twice"),
        ({"as_of": ("lgg=2026-01-01",)}, 'Did you mean "lg"?'),
    ],
)
def test_options(tmp_path, options, message):
    write(tmp_path, {"c.yaml": HEAD + "  - {id: a, import: os}"})
    assert message in refusal(tmp_path, options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "claims/api.yaml:4:5: unknown key"),
        (["check", "locus-party"], 'Did you mean "locus-parity"?'),
        (["compare", "research-loop", "--target", "langgraph"], "two targets"),
    ],
)
def test_the_command_exits_2_and_writes_nothing(tmp_path, arguments, message):
    write(tmp_path, {"claims/api.yaml": CLAIMS[0][0]})
    run = cli(*arguments, cwd=tmp_path)
    assert (run.status, run.stdout) == (2, "")
    assert message in run.stderr
    assert not run.out.exists()
