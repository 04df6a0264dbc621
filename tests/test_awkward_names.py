"""On each real framework, a key or node of any name works, or the claim is `unsupported` and names it."""

import json
import shutil
from pathlib import Path

import pytest

from awkward import NAMES
from support import ROOT
from verify_claims import check
from verify_claims._adapters import registry
from verify_claims._errors import Unsupported
from verify_claims._files.document import parse_document, read_document
from verify_claims._programs.renderer import render
from verify_claims._workflows.parser import read_scenario

# Templates write these as attributes, unless another key of the workflow is no identifier.
IDENTIFIERS = [
    *("Config", "copy", "dict", "json", "schema", "validate", "items", "keys", "values", "get", "update"),
    *("data", "root", "list", "int", "object", "type", "Annotated", "operator", "State", "state", "trace"),
    *("ask", "build", "run", "graph", "key", "item", "answer", "reply", "ctx", "config", "inputs"),
    *("updates", "tasks", "id", "constructor", "toString", "hasOwnProperty", "prototype", "length"),
    *("then", "toJSON", "configurable", "checkpoint_id"),
]
OTHERS = [
    *("model_config", "model_fields", "model_dump", "model_validate", "_", "_data", "_node_first", "__x"),
    *("__x__", "__start__", "__end__", "__START__", "__END__", "__interrupt__", "__root__", "__base__"),
    *("__config__", "__class__", "__slots__", "__pregel_tasks", "__metadata__", "__error__", "__resume__"),
    *("__resume_node__", "__PRIOR_STEP", "__DEFAULT__", "import", "a:b", "a|b", "app:x"),
    *("branch:to:first", "@tag:x", "internal:x"),
]
EVERY = list(dict.fromkeys([*IDENTIFIERS, *OTHERS, *NAMES]))


def claim(workflow, **expect):
    return {"workflow": workflow, "expect": {"outcome": "completed", **expect}}


def keys(names, reducer=None):
    """Each is set by one node, and read by a route and by the next node."""
    nodes = {
        "first": {"set": {name: [1] for name in names}},
        "second": {"compute": {name: f"[len(state[{name!r}])]" for name in names}},
    }
    workflow = {
        "state": {name: {"default": [0], "reducer": reducer} for name in names},
        "nodes": nodes,
        "edges": ["START -> first", "second -> END"],
        "routes": {"first": [{"if": f"1 in state[{names[0]!r}]", "to": "second"}]},
    }
    return claim(workflow, state={name: [0, 1, 2] if reducer else [1] for name in names})


def reduced_keys(names):
    return keys(names, "append")


def keys_of_tasks(names):
    written = reduced_keys(names)
    nodes = written["workflow"]["nodes"] | {"idle": {}}
    return written | {"workflow": {"state": written["workflow"]["state"], "nodes": nodes, "tasks": [*nodes]}}


def nodes(names):
    """A route leads from each to the next."""
    workflow = {
        "state": {"count": {"default": 0}},
        "nodes": {"first": {}} | {name: {"count": "count"} for name in names},
        "edges": ["START -> first", f"{names[-1]} -> END"],
        "routes": {one: [{"to": other}] for one, other in zip(["first", *names], names, strict=False)},
    }
    return claim(workflow, state={"count": len(names)}, runs=dict.fromkeys(names, 1))


def streamed_nodes(names):
    events = [{"node": name, "update": {"count": count}} for count, name in enumerate(names, 1)]
    workflow = nodes(names)["workflow"] | {"steps": [{"stream": "updates"}]}
    return claim(workflow, events=[{"node": "first", "update": {}}, *events])


def tasks(names):
    written = nodes(names)
    state, bodies = written["workflow"]["state"], written["workflow"]["nodes"]
    return written | {"workflow": {"state": state, "nodes": bodies, "tasks": [*bodies]}}


def subgraphs(names):
    workflow = nodes(names)["workflow"]
    for name in names:
        inner = {"nodes": {name: {"count": "count"}}, "edges": [f"START -> {name} -> END"]}
        workflow["nodes"][name] = {"graph": inner}
    return claim(workflow, state={"count": len(names)}, runs={f"{name}/{name}": 1 for name in names})


def map_items(names):
    """Each is the key under which one map hands over its item."""
    bodies, edges = {}, ["START -> map0"]
    for index, name in enumerate(names):
        bodies[f"map{index}"] = {"map": {"over": "things", "as": name, "to": f"each{index}"}}
        bodies[f"each{index}"] = {"compute": {"last": f"state[{name!r}] + 1"}}
        edges.append(f"each{index} -> {f'map{index + 1}' if names[index + 1 :] else 'END'}")
    workflow = {"state": {"things": {"default": [1]}, "last": {}}, "nodes": bodies, "edges": edges}
    return claim(workflow, runs=dict.fromkeys(bodies, 1))


# How many names each takes at once. LangGraph.js stops after 25 steps.
SHAPES = {
    **dict.fromkeys([keys, reduced_keys, keys_of_tasks, tasks], len(EVERY)),
    **dict.fromkeys([nodes, streamed_nodes, subgraphs], 20),
    map_items: 12,
}


def refusal(adapter, written):
    try:
        render(read_scenario(parse_document(json.dumps(written["workflow"]), Path("w.json"))), adapter, {})
    except Unsupported as why:
        return str(why)
    return None


def claims_for(adapter):
    """Many names share a workflow, and those that the adapter declines are left out of it."""
    for shape, size in SHAPES.items():
        if refusal(adapter, shape(["ordinary"])):
            continue
        declined = {name: why for name in EVERY if (why := refusal(adapter, shape([name])))}
        assert all(json.dumps(name) in why for name, why in declined.items())
        assert len(declined) < len(EVERY) / 4
        names = [name for name in EVERY if name not in declined]
        groups = [names[start : start + size] for start in range(0, len(names), size)]
        groups += [[name for name in IDENTIFIERS if name in names]] * (shape in (keys, reduced_keys))
        for number, group in enumerate(groups):
            yield {"id": f"{shape.__name__}-{number}", "behaviour": shape(group)}


@pytest.mark.parametrize(
    "name",
    [name if name == "locus" else pytest.param(name, marks=pytest.mark.slow) for name in registry.bundled()],
)
def test_a_name_works_or_is_declined(tmp_path, name):
    adapter = registry.bundled()[name]
    if adapter.manifest.runtime == "node" and not shutil.which("npm"):
        pytest.skip("needs Node and npm")
    target = read_document(ROOT / "claims" / "matrix.yaml").data["targets"][name]
    (tmp_path / "c.json").write_text(
        json.dumps({"targets": {name: target}, "claims": [*claims_for(adapter)]})
    )
    results = check(tmp_path / "c.json").results
    assert len(results) > len(SHAPES)
    assert {one.claim: one.summary for one in results if one.status != "holds" or one.findings} == {}


@pytest.mark.parametrize(
    ("name", "written"),
    [("langgraph", nodes(["a:b"])), ("langgraph-js", keys(["constructor"])), ("locus", nodes(["__END__"]))],
)
def test_a_reserved_name_is_put_to_the_framework_where_its_validation_is_in_question(name, written):
    adapter = registry.bundled()[name]
    assert "reserves" in refusal(adapter, written)
    assert refusal(adapter, {"workflow": written["workflow"] | {"validate": False}}) is None
