"""A target that is a folder of the app runs the graph in that folder."""

import json
import sys

import pytest

from support import AS_OF, LANGGRAPH, cli, run_script, write
from verify_claims._claims.planner import make_plan
from verify_claims._cli.app_options import Given, pack_of
from verify_claims._errors import InputError
from verify_claims._options import Options

GRAPH = """
    from langgraph.graph import START, StateGraph
    graph = StateGraph(dict).add_node("n", lambda s: {"n": s["n"] * FACTOR}).add_edge(START, "n").compile()
"""


@pytest.fixture
def top(tmp_path):
    for name, factor in (("main", "2"), ("pr", "1000"), ("main/nested", "3")):
        files = {
            "src/scale.py": GRAPH.replace("FACTOR", factor),
            "pyproject.toml": f'[project]\nname = "scale"\nversion = "0"\ndependencies = ["{LANGGRAPH}"]',
            "langgraph.json": json.dumps({"dependencies": ["."], "graphs": {"g": "./src/scale.py:graph"}}),
        }
        write(tmp_path / name, files)
    write(tmp_path, {"in.json": '{"n": 1}', "app.py": "", "main/only.py": ""})
    write(tmp_path, {"frame/pyproject.toml": '[project]\nname = "langgraph"', "frame/app.py": ""})
    return tmp_path


@pytest.fixture
def roots(top, monkeypatch):
    def roots(cwd, graph, *specs, projects=()):
        monkeypatch.chdir(top / cwd)
        options = Options(targets=tuple(f"{name}={spec}" for name, spec in zip("ab", specs, strict=True)))
        plan = make_plan(
            [pack_of(Given(graph, input=str(top / "in.json"), projects=projects), options)], options
        )
        apps = [plan.items[0].claim.question.comparison.app(target) for target in plan.targets]
        assert all(app.file is None or app.file.is_relative_to(app.root) for app in apps)
        return [app.root.relative_to(top).as_posix() for app in apps]

    return roots


@pytest.mark.parametrize("graph", ["g", "src/scale.py:graph", "scale:graph"])
def test_each_folder_has_its_own_graph(roots, graph):
    assert roots("main", graph, ".", "../pr") == ["main", "pr"]
    assert roots("main", graph, ".", "../pr", projects=(".",)) == ["main", "pr"]
    assert roots("main", graph, "./nested", ".") == ["main/nested", "main"]
    assert roots("main", graph, LANGGRAPH, "../pr") == ["main", "pr"]
    assert roots(".", graph, "./main", "./pr") == ["main", "pr"]


def test_a_path_into_one_folder_means_the_same_place_in_the_other(roots, top):
    assert roots(".", "main/src/scale.py:graph", "./main", "./pr") == ["main", "pr"]
    assert roots("pr", f"{top}/main/src/scale.py:graph", "../main", ".") == ["main", "pr"]
    assert roots("main/src", "scale.py:graph", "..", "../../pr") == ["main/src", "pr/src"]


def test_a_folder_that_lacks_the_others_graph_is_refused(roots):
    with pytest.raises(InputError, match=r'"b" is the folder .*pr, which has no graph "only.py:graph"'):
        roots("main", "only.py:graph", ".", "../pr")


def test_a_library_a_framework_and_a_named_project_leave_the_graph_where_it_is(roots):
    assert roots(".", "app.py:graph", "./main", "./frame") == [".", "."]
    assert roots("main", "g", ".", "../frame") == ["main", "main"]
    assert roots("main", "g", ".", "../pr", projects=("b=.",)) == ["main", "main"]


def test_the_command_and_its_saved_claim_both_find_the_difference(top):
    options = ["--input=../in.json", "--target=main=.", "--target=pr=../pr", f"--as-of={AS_OF}"]
    run = cli("compare", "g", *options, "--no-search", "--save=../saved.yaml", cwd=top / "main")
    for each in (run, cli("check", "saved.yaml", cwd=top)):
        assert each.status == 1 and "state.n is 2 on main, and 1000 on " in each.stdout
    (script,) = run.out.glob("repro/*")
    done = run_script(sys.executable, script, top / "main")
    assert done.returncode == 1 and "observed: state.n is 1000" in done.stdout, done.stderr


def test_an_app_that_is_no_package_is_a_target_too(top):
    for name in ("main", "pr"):
        (top / name / "pyproject.toml").unlink()
        write(top / name, {"requirements.txt": LANGGRAPH})
    options = ["--input=../in.json", "--target=main=.", "--target=pr=../pr", f"--as-of={AS_OF}"]
    run = cli("compare", "g", *options, "--no-search", cwd=top / "main")
    assert run.status == 1 and "state.n is 2 on main, and 1000 on pr" in run.stdout, run.stdout + run.stderr
