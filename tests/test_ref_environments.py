"""The environments of a git ref and the working tree, with packages from a toy index."""

from contextlib import closing

import pytest

from support import git, write
from toy_indexes import publish, use_toy_index
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import InputError
from verify_claims._installer.builder import Builder
from verify_claims._options import Options
from verify_claims._processes.groups import Processes

TARGETS = "targets: {main: {ref: main}, working-tree: {locked: true}}\n"
CLAIMS = TARGETS + "claims: [{id: a, equivalent: {graph: 'app.py:graph', input: {}}}]"


@pytest.fixture
def app(tmp_path, monkeypatch):
    use_toy_index(tmp_path, monkeypatch)
    publish(tmp_path / "public", "toy-1")
    publish(tmp_path / "public", "other-1")
    write(tmp_path / "app", {"app.py": "", "c.yaml": CLAIMS})
    git(tmp_path / "app", "init", "-q", "--initial-branch=main")
    return tmp_path / "app"


def commit(app, files):
    write(app, files)
    git(app, "add", ".")
    git(app, "commit", "-qm", "change")


def environments(app):
    """Return the environments of both sides, and whether anything had to be installed."""
    plan, said = make_plan(read_packs(["c.yaml"], app), Options()), []
    with closing(Processes()) as processes:
        builder = Builder(processes, said.append, refresh=False)
        return *(builder.environment(target, []) for target in plan.targets), bool(said)


def test_each_side_has_its_own_pins(app):
    publish(app.with_name("public"), "toy-2")
    commit(app, {"requirements.txt": "toy==1"})
    write(app, {"requirements.txt": "toy==2"})
    main, working, _ = environments(app)
    assert (main.packages["toy"], working.packages["toy"]) == ("1", "2")


def test_a_release_between_two_runs_never_reaches_one_side_alone(app):
    commit(app, {"requirements.txt": "toy"})
    main, working, _ = environments(app)
    assert main.interpreter == working.interpreter

    publish(app.with_name("public"), "toy-2")
    commit(app, {"app.py": "# only code"})
    assert environments(app) == (main, working, False)

    write(app, {"requirements.txt": "toy\nother"})
    main, working, _ = environments(app)
    assert (main.packages, working.packages) == ({"toy": "2"}, {"other": "1", "toy": "2"})
    assert environments(app) == (main, working, False)


def test_a_served_app_gets_its_framework_without_asking(app):
    publish(app.with_name("public"), "langgraph-1")
    commit(app, {"langgraph.json": '{"dependencies": ["toy"]}'})
    assert [sorted(side.packages) for side in environments(app)[:2]] == [["langgraph", "toy"]] * 2


def test_a_claim_that_has_no_app_refuses_a_ref(app):
    commit(app, {"c.yaml": TARGETS + "claims: [{id: a, import: toy}]"})
    with pytest.raises(InputError, match=r"c\.yaml:2:.*only a claim about an app"):
        environments(app)
