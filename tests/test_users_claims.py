"""Claims and `call` functions as a user writes them, where a careless harness would misjudge."""

import json

import pytest
import yaml

from support import LANGGRAPH, cli, interpreter_of, run_script, targets, toy_environment, write
from verify_claims._files.document import read_document
from verify_claims._workflows.parser import read_scenario

FILES = {
    "nodes.py": """
        from helper import later as fetch

        def three(state, context):
            return {"log": [1, 2, 3]}

        def reads(state, context):
            return {"x": open("helper.py").read()}

        def alone(state): ...
    """,
    "helper.py": "notes = []\nasync def later(state, context): return {'x': 1}\n"
    "def note(state, context): notes.append(1)",
    "counts.py": "import helper\ndef count(state, context): return {'x': len(helper.notes)}",
    "writer.py": "def writer(state, context):\n    context.emit('hi')\n    return {'x': 1}",
    # A coin that happens to fall the same way three times.
    "coin.py": """
        import pathlib, random

        def toss(state, context):
            with pathlib.Path(__file__).with_name("tosses").open("a") as file:
                return {"x": file.tell() >= 3 * file.write(".")}
    """,
    "objects.py": """
        import dataclasses, enum, threading

        @dataclasses.dataclass
        class Point:
            at: tuple

        def make(state, context):
            mode = enum.Enum("Mode", {"ON": "on"}).ON
            return {"x": [Point((1, 2)), {3: {mode}}, float("nan"), "WRONG"], "log": [threading.Lock()]}
    """,
}


def chain(*nodes, **more):
    names = [f"n{index}" for index in range(len(nodes))]
    return {
        "state": {"x": {"default": 0}, "log": {"reducer": "append"}},
        "nodes": dict(zip(names, nodes, strict=True)),
        "edges": [" -> ".join(["START", *names, "END"])],
    } | more


def behaviour(workflow, steps=None, **expect):
    return {"behaviour": {"workflow": workflow, "expect": expect, "steps": steps}}


FORK = ["START -> n0", "START -> n1"]
CASES = {
    "imported-async": (behaviour(chain({"call": "nodes.py:fetch"}), state={"x": 1}), "holds"),
    "named-as-a-local": (behaviour(chain({"call": "writer.py:writer"}), state={"x": 1}), "holds"),
    "shared-module": (
        behaviour(chain({"call": "helper.py:note"}, {"call": "counts.py:count"}), state={"x": 1}),
        "holds",
    ),
    "own-file": (behaviour(chain({"call": "nodes.py:reads"}), outcome="completed"), "error"),
    "order-in-a-literal": (
        behaviour(chain({"set": {"log": [1, 2]}}, {}, edges=FORK), state={"log": [2, 1]}),
        "refuted",
    ),
    "order-in-a-call": (
        behaviour(chain({"call": "nodes.py:three"}, {}, edges=FORK), state={"log": [3, 2, 1]}),
        "refuted",
    ),
    "true-is-not-one": (behaviour(chain({"set": {"x": 1}}), state={"x": True}), "refuted"),
    "objects": (
        behaviour(
            chain({"call": "objects.py:make"}, {}),
            state={"x": [{"at": [1, 2]}, {"3": ["on"]}, "nan", "RIGHT"]},
        ),
        "refuted",
    ),
    "stream-fails": (
        behaviour(chain({"fail": "KeyError"}), [{"stream": "values"}], state={"x": 0}),
        "refuted",
    ),
    "not-rejected": (behaviour(chain({}), outcome="rejected"), "refuted"),
    "modes": ({"stream": {"modes": ["messages", "checkpoints", "tools", "tasks", "debug"]}}, "holds"),
}


def save(folder, cases):
    write(folder, FILES)
    claims = [{"id": name, **claim} for name, (claim, _) in cases.items()]
    (folder / "c.yaml").write_text(yaml.dump({"claims": claims}))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("users")
    save(folder, CASES)
    return cli("check", "c.yaml", *targets(LANGGRAPH), cwd=folder)


def test_each_case_gets_its_status(run):
    assert run.statuses == {name: status for name, (_, status) in CASES.items()}
    assert "empty folder" in run.result("own-file")["summary"]


def test_a_coin_that_falls_the_same_way_three_times_is_still_inconclusive(tmp_path):
    save(tmp_path, {"coin": (behaviour(chain({"call": "coin.py:toss"}), state={"x": True}), None)})
    # The coin counts its tosses in a file that outlives each run.
    run = cli("check", "c.yaml", *targets(LANGGRAPH), "--no-sandbox", cwd=tmp_path)
    assert run.statuses == {"coin": "inconclusive"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "fault", "cure"),
    [
        ("true-is-not-one", 'return {"x": 1}', 'return {"x": True}'),
        ("stream-fails", "raise KeyError", "KeyError"),
        ("objects", "WRONG", "RIGHT"),
        ("not-rejected", 'builder.add_edge(START, "n0")', ""),
    ],
)
def test_a_reproducer_fails_until_the_difference_is_gone(run, tmp_path, claim, fault, cure):
    script = run.out / run.result(claim)["findings"][0]["reproducer"]
    before = run_script(interpreter_of(LANGGRAPH), script, tmp_path)
    assert before.returncode == 1 and "observed:" in before.stdout
    assert not before.stderr or "n0 failed" in before.stderr
    (tmp_path / "cured.py").write_text(script.read_text().replace(fault, cure))
    assert run_script(interpreter_of(LANGGRAPH), tmp_path / "cured.py", tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (behaviour(chain({"call": "nodes.py:alone"}), outcome="completed"), "Define alone(state, context)"),
        (behaviour(chain({"emit": 1}), events=[1]), '"run" gives no events'),
        (behaviour(chain({}), [{"stream": "updates"}], state={"x": 0}), '"stream updates" gives no state'),
        (behaviour(chain({}), ["run", {"edit": {"x": 1}}], state={"x": 1}), '"edit" gives no state'),
    ],
)
def test_a_slip_in_the_claim_is_not_blamed_on_the_framework(tmp_path, claim, words):
    save(tmp_path, {"slip": (claim, None)})
    done = cli("check", "c.yaml", *targets(LANGGRAPH), cwd=tmp_path)
    assert done.status == 2 and words in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("code", "runs"),
    [
        ("import numpy as np\nnp.random.rand()", 12),
        ("from numpy import random as r", 12),
        ("from secrets import choice", 12),
        ("randomly = 'random'", 2),
    ],
)
def test_a_function_that_draws_lots_must_agree_with_itself_more_often(tmp_path, code, runs):
    workflow = json.dumps(chain({"call": "f.py:f"}))
    write(tmp_path, {"f.py": f"{code}\ndef f(state, context): ...", "w.json": workflow})
    assert read_scenario(read_document(tmp_path / "w.json")).repeats == runs


def test_code_owes_nothing_to_other_claims_and_is_not_refuted_for_its_surroundings(tmp_path):
    package = {
        "toy/__init__.py": "def connect(): raise ValueError('set TOY_API_KEY')",
        "toy/part.py": "value = 1",
    }
    cases = {
        "imports-it": ({"snippet": "import toy.part\ntoy.part.value"}, "holds"),
        "borrows-it": ({"snippet": "import toy\ntoy.part.value"}, "refuted"),
        "shape-borrows-it": ({"shape": {"setup": "import toy", "of": "toy.part", "has": "value"}}, "error"),
        "own-file": ({"snippet": "open('helper.py')"}, "error"),
        "no-such-file": ({"snippet": "open('nothing.txt')"}, "refuted"),
        "variable": ({"snippet": "import os\nos.environ['REGION']"}, "error"),
        "other-key": ({"snippet": "{}['REGION']"}, "refuted"),
        "credential": ({"snippet": "import toy\ntoy.connect()"}, "error"),
    }
    save(tmp_path, cases)
    done = cli("check", "c.yaml", f"--target={toy_environment(tmp_path / 'env', package)}", cwd=tmp_path)
    assert done.statuses == {name: status for name, (_, status) in cases.items()}
