"""What a comparison says about each side's Python and versions."""

import json

import yaml

from support import AS_OF, LANGGRAPH, cli, write

APP = """
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    graph = StateGraph(dict).add_node("ask", lambda s: {"q": interrupt(1)}).add_edge(START, "ask").compile()
"""
NEW = {"install": LANGGRAPH, "as-of": AS_OF}


def check(folder, targets, claims, env=None):
    write(folder, {"app.py": APP, "own.yaml": yaml.safe_dump({"targets": targets, "claims": claims})})
    return cli("check", "own.yaml", cwd=folder, env=env)


def test_the_oldest_langgraph_works_and_an_older_one_is_refused_by_name(tmp_path):
    targets = {
        "new": NEW,
        "oldest": {"install": "langgraph==0.2.47", "as-of": "2024-11-14"},
        "too-old": {"install": "langgraph==0.2.39", "as-of": "2024-10-20"},
    }
    same = {"graph": "app.py:graph", "input": [{"run": {"q": 1}}, {"resume": "yes"}]}
    run = check(tmp_path, targets, [{"id": "same", "equivalent": same}])
    oldest, refused = run.result("same", "oldest"), run.result("same", "too-old")
    assert oldest["status"] == "holds" and "GraphInterrupt" not in run.stdout
    assert refused["status"] == "unsupported"
    assert (
        refused["summary"] == "LangGraph 0.2.39 is too old to run an app on. The oldest that works is 0.2.47"
    )
    said = "Versions that differ from new: langgraph 1.3.6 to 0.2.47, langchain-core "
    assert all(said in text for text in (run.stdout, run.issues, (run.out / "summary.md").read_text()))


def test_no_hint_asks_for_a_date_that_was_given(tmp_path):
    # This module fails while it is imported, as the modules of an old release do with new dependencies.
    targets = {"dated": {"install": "six==1.8.0", "as-of": AS_OF}, "undated": {"install": "six==1.8.0"}}
    snippet = "import sys; sys.modules['operator'] = object(); import six"
    run = check(tmp_path, targets, [{"id": "loads", "snippet": snippet}])
    dated, undated = (run.result("loads", name)["summary"] for name in targets)
    assert undated == f"{dated} If this is an old release, give the target an as-of date."


def test_both_sides_get_the_python_that_only_one_needs(tmp_path):
    project = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.10"'
    for side in "ab":
        write(tmp_path / side, {"app.py": APP, "pyproject.toml": project})
    write(tmp_path / "b", {"langgraph.json": json.dumps({"python_version": "3.29"})})
    same = {"graph": "app.py:graph", "project": {"a": "a", "b": "b"}, "input": {"q": 1}}
    claims = [{"id": "same", "equivalent": same}]
    run = check(tmp_path, {"a": NEW, "b": NEW}, claims, {"UV_PYTHON_DOWNLOADS": "never"})
    assert all("Python 3.29 is needed. Install it" in run.result("same", side)["summary"] for side in "ab")
