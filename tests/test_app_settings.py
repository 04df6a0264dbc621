"""Each key of langgraph.json is applied or refused."""

import json
import sys

import pytest

from support import LANGGRAPH, cli, targets, write
from toy_indexes import build_over, publish, use_toy_index
from verify_claims._apps.app import find_app
from verify_claims._apps.environment import DUMMY
from verify_claims._errors import InputError, NoVerdict

APP = """
    import os
    from langgraph.graph import START, StateGraph

    node = lambda state: {name: os.environ[name] for name in ("PLAN", "TIER", "SHOP_KEY")}
    graph = StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()
"""
INDEX = {"index": {"dims": 2, "embed": "openai:small"}}


def app_with(folder, settings, code=APP):
    write(
        folder, {"app.py": code, "langgraph.json": json.dumps({"graphs": {"g": "./app.py:graph"}} | settings)}
    )
    return find_app("g", None, folder, None)


def test_a_mapping_of_variables_reaches_the_run_below_those_of_the_command(tmp_path):
    app_with(tmp_path, {"env": {"PLAN": "pro", "TIER": "low", "SHOP_KEY": "planted"}})
    write(tmp_path, {"in.json": "{}"})
    both = targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}")
    run = cli("compare", "g", "--input=in.json", "--no-search", "--env=TIER=top", *both, cwd=tmp_path)
    assert run.result("g", "b")["observed"]["state"] == {"PLAN": "pro", "TIER": "top", "SHOP_KEY": DUMMY}


def test_secrets_get_dummies_and_tracing_stays_off(tmp_path):
    plain = {"PROMPT": "Be brief: one line.", "SHOP": "https://example.org/shop", "MAX_TOKENS": "1000"}
    secret = {"DB": "postgres://db/shop", "PG": "host=db password=x", "ALERTS": "https://example.org/hook/a"}
    env = plain | secret | {"LANGSMITH_TRACING": "true", "DEBUG": True, "RATE": 0.5}
    lines = ["RUN apt-get install -y jq", 'ENV A="a b" PATH=/bin:$PATH', "ENV B c d"]
    others = {"DEBUG": "true", "RATE": "0.5", "A": "a b", "B": "c d"}
    found = app_with(tmp_path, {"env": env, "dockerfile_lines": lines})
    assert found.env == plain | dict.fromkeys(secret, DUMMY) | others


def test_keys_that_change_no_run_are_accepted(tmp_path):
    settings = {"$schema": "s", "image_distro": "wolfi", "auth": {"path": "a.py:a"}, "http": {}, "ui": {}}
    settings |= {"store": INDEX | {"ttl": {}}, "checkpointer": {"ttl": {}}, "node_version": "20"}
    assert app_with(tmp_path, settings).name == "graph"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"enviroment": {}}, 'unknown key "enviroment"'),
        ({"store": {"idnex": {}}}, 'Did you mean "index"'),
        ({"store": {"index": {"dims": 2}}}, 'needs "embed"'),
        ({"checkpointer": {"serde": {"pickle_falback": False}}}, 'Did you mean "pickle_fallback"'),
        ({"graphs": {"g": {"path": "./app.py:graph", "config": {}}}}, '"config" cannot be applied'),
        ({"dockerfile_lines": ["RUN python -m pip install shop==1"]}, "chooses packages"),
        ({"dockerfile_lines": ["ENV A=$B"]}, "ENV line cannot be applied"),
        ({"env": ["A=b"]}, "or a mapping"),
        ({"env": {"A": {}}}, "needs a text"),
        ({"dependencies": "."}, "must be a list"),
        ({"python_version": "newest"}, 'as in "3.12"'),
        ({"source": {"kind": "uv"}}, "uv.lock"),
    ],
)
def test_a_key_that_cannot_be_applied_is_refused_with_its_line(tmp_path, settings, message):
    with pytest.raises(InputError, match=f"langgraph.json:1:.*{message}"):
        app_with(tmp_path, settings, "def node(state, store): ...")


def test_source_names_the_package_whose_dependencies_are_installed(tmp_path):
    member = '[project]\nname = "shop"\nversion = "1"\ndependencies = ["frame"]'
    workspace = '[tool.uv.workspace]\nmembers = ["apps/*"]'
    write(tmp_path, {"uv.lock": "", "pyproject.toml": workspace, "apps/a/pyproject.toml": member})
    found = app_with(tmp_path / "deploy", {"source": {"kind": "uv", "root": "..", "package": "Shop"}})
    assert "frame" in found.project.requirements


def test_the_python_is_the_one_named_or_the_error_says_what_to_do(tmp_path, monkeypatch):
    use_toy_index(tmp_path, monkeypatch)
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    publish(tmp_path / "public", "frame-1")
    ours = ".".join(map(str, sys.version_info[:2]))
    project = app_with(tmp_path / "app", {"python_version": ours}).project
    assert build_over(None, "frame==1", project=project).python.startswith(ours)
    project = app_with(tmp_path / "app", {"python_version": "3.99"}).project
    with pytest.raises(NoVerdict, match=r"Python 3\.99 is needed\. Install it"):
        build_over(None, "frame==1", project=project)
