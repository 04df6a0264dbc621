"""`compare --against REF`, and `compare` with one target, on real apps in git repositories."""

import json
import subprocess
import sys

import pytest
import yaml

from support import AS_OF, LANGGRAPH, cli, git, inherited, write

GRAPHS = """
    import pathlib
    from langgraph.graph import START, StateGraph
    import generated, prices

    def graph(node):
        return StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()

    same = graph(lambda state: {"n": generated.N, "local": pathlib.Path("local.txt").read_text()})
    priced = graph(lambda state: {"total": prices.TOTAL})
"""
OPTIONS = ("--input=in.json", "--no-search", f"--as-of={AS_OF}", "--timeout=300")


def settings(*names):
    graphs = {name: f"./app.py:{'priced' if name == 'priced' else 'same'}" for name in names}
    return json.dumps({"graphs": graphs, "dependencies": [".", "../shared"]})


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    """An app in a subfolder. The working tree changes a sibling folder, and adds and removes a graph."""
    top = tmp_path_factory.mktemp("repo")
    committed = {
        ".gitignore": "generated.py\nlocal.txt\nreports",
        "in.json": "{}",
        "backend/app.py": GRAPHS,
        "backend/requirements.txt": LANGGRAPH,
        "backend/langgraph.json": settings("same", "priced", "removed"),
        "shared/prices.py": "TOTAL = 10",
    }
    write(top, committed | {"backend/local.txt": "mine", "shared/generated.py": "N = 1"})
    git(top, "init", "-q", "--initial-branch=main")
    git(top, "add", ".")
    git(top, "commit", "-qm", "first")
    changed = {"shared/prices.py": "from untracked import TOTAL", "shared/untracked.py": "TOTAL = 11"}
    write(top, changed | {"backend/langgraph.json": settings("same", "priced", "added")})
    return top


@pytest.fixture(scope="module")
def run(repo):
    return cli("compare", "--against=main", "--save=claims/pr.yaml", *OPTIONS, cwd=repo)


def test_each_graph_runs_each_sides_own_code(run):
    results = {one["claim"]: one for one in run.report["results"] if one["target"] == "working-tree"}
    statuses = {name: one["status"] for name, one in results.items()}
    assert statuses == {"same": "holds", "priced": "refuted", "added": "inconclusive", "removed": "refuted"}
    assert run.result("removed", "main")["status"] == "unavailable"
    assert "state.total is 10 on main, and 11 on working-tree" in results["priced"]["summary"]
    assert 'the graph "added" is new: main does not have it' in " ".join(run.stdout.split())
    assert 'the graph "removed" is gone' in " ".join(run.stdout.split())


def test_a_saved_claim_file_names_the_ref_and_reuses_the_environments(repo, run):
    saved = yaml.safe_load((repo / "claims/pr.yaml").read_text())
    assert saved["targets"] == {
        "main": {"ref": "main", "as-of": AS_OF},
        "working-tree": {"locked": True, "as-of": AS_OF},
    }
    again = cli("check", "pr.yaml", "-k", "pr/removed", cwd=repo / "claims")
    assert (again.status, again.result("removed", "working-tree")["status"]) == (1, "refuted")
    assert "installing" not in again.stderr


def test_a_reproducer_names_the_commit(repo, run):
    script = run.out / run.result("priced", "working-tree")["findings"][0]["reproducer"]
    assert git(repo, "rev-parse", "main") in script.read_text()
    done = subprocess.run([sys.executable, script], cwd=repo, env=inherited(), capture_output=True, text=True)
    assert done.returncode == 1, done.stdout + done.stderr
    assert "11" in done.stdout


def test_one_target_is_compared_with_the_locked_app_and_says_if_it_is_no_upgrade(repo, tmp_path):
    write(tmp_path, {"in.json": "{}"})
    run = cli("compare", "same", f"--project={repo}/backend", f"--target={LANGGRAPH}", *OPTIONS, cwd=tmp_path)
    assert (run.status, run.result("same", "langgraph@1.3.6")["reference"]) == (0, "locked")
    assert "The app already has langgraph 1.3.6, so nothing was upgraded" in run.stderr
