"""Seeded workflows that combine features, for an adapter that offers them."""

import itertools
import json

SETS = {"set": {"x": 1}}
EITHER = [{"if": "x > 0", "to": "#b"}, {"to": "#z"}]


def _map(**form):
    nodes = {"#a": {"map": {"over": "things", "to": "#b", **form}}, "#b": {"compute": {"x": "item"}}}
    return {"nodes": nodes, "edges": ["#b -> #z"]}


# Each leads from its node a, by way of b, to its node z. `#` stands for the number of the piece.
PIECES = {
    "state": {"edges": ["#a -> #b -> #z"]},
    "fan-out": {"edges": ["#a -> #b -> END", "#a -> #z"]},
    "join": {"nodes": {"#c": {}}, "edges": ["#a -> #b", "#a -> #c", "#b & #c -> #z"]},
    "routes": {"routes": {"#a": EITHER}, "edges": ["#b -> #z"]},
    "route-to-many": {"routes": {"#a": [{"if": "x", "to": ["#b", "#z"]}]}},
    "route-beside-edge": {"routes": {"#a": EITHER[:1]}, "edges": ["#a -> #z"]},
    "cycles": {"routes": {"#b": EITHER}, "edges": ["#a -> #b"]},
    "goto": {"nodes": {"#a": SETS | {"goto": "#b"}}, "edges": ["#b -> #z"]},
    "map": _map(),
    "map-by-node": _map(by="node"),
    "map-by-router": _map(by="router"),
}
# What one node gets.
TRAITS = {
    "reducers": {"set": {"log": [1], "total": 1, "facts": {"k": 1}}},
    "defer": {"defer": True},
    "retry": {"retry": 2, "fail": {"times": 1}},
    "task-retry": {"retry": 2},
    "cache": {"cache": True},
    "task-cache": {"cache": True},
    "pause-inside": {"pause": {"into": "y"}},
    "task-pause": {"pause": {"into": "y"}},
    "pause-before": {"pause": "before"},
    "pause-after": {"pause": "after"},
    "emit": {"emit": "hello"},
    "sync-nodes": {"async": False, "wait": 0.1},
    "async-nodes": {"async": True, "wait": 0.1},
    "call": {"call": "nodes.py:work"},
    "file-store": {"effect": "pay"},
}
SETTINGS = {
    "limit": {"limit": 50},
    "unvalidated": {"validate": False},
    "cache-key": {"cache": "key"},
    "cache-input": {"cache": "input"},
}
STEPS = {
    **dict.fromkeys(["threads", "task-threads"], "run"),
    "resume": {"resume": "yes"},
    "inspect": "inspect",
    "edit": {"edit": {"x": 2}},
    "rewind": {"resume": "yes", "from": 1},
    "task-stream": {"stream": "updates"},
    **{f"stream-{m}": {"stream": m} for m in ("values", "values-by-node", "updates", "custom", "nodes")},
}
FILES = {
    "nodes.py": "def work(state, context): return {'y': context.ask('Why?')}",
    "nodes.mjs": "export async function work(state, context) { return { y: await context.ask('Why?') }; }",
}


def draft(features, chance):
    """A workflow with those of `features` that a workflow can show. Not every such draft is valid."""
    state = {"x": {"default": 0}, "y": {}, "things": {"default": [1, 2]}}
    if "reducers" in features:
        state |= {"log": {"reducer": "append"}, "total": {"reducer": "add"}, "facts": {"reducer": "merge"}}
    if any(feature.startswith("task") for feature in features):
        graph = {"nodes": {"a": SETS, "b": {}, "c": {}}, "tasks": chance.choice([[*"abc"], ["a", [*"bc"]]])}
    else:
        graph = _graph(features)
    bodies = [graph["nodes"]]
    if "subgraph" in features:
        inner = _graph(chance.sample(features, 1)) | chance.choice([{}, {"state": state | {"own": {}}}])
        graph["nodes"][chance.choice([*graph["nodes"]])] = {"graph": inner}
        bodies.append(inner["nodes"])
    steps = ["run"] * chance.randint(0, 1)
    for feature in features:
        if feature in TRAITS:
            nodes = chance.choice(bodies)
            name = chance.choice([*nodes])
            nodes[name] = nodes[name] | TRAITS[feature]
        graph |= SETTINGS.get(feature, {})
        steps += [STEPS[feature]] if feature in STEPS else []
    return {"state": state, **graph, "steps": steps or ["run"]}


def _graph(features):
    nodes, edges, routes = {}, [], {}
    pieces = [PIECES[feature] for feature in features if feature in PIECES] or [PIECES["state"]]
    for number, piece in enumerate(pieces):
        whole = piece | {"nodes": {"#a": SETS, "#b": {}, "#z": {"count": "x"}} | piece.get("nodes", {})}
        piece = json.loads(json.dumps(whole).replace("#", f"p{number}"))
        nodes |= piece["nodes"]
        edges += piece.get("edges", [])
        routes |= piece.get("routes", {})
    edges += [f"p{one}z -> p{other}a" for one, other in itertools.pairwise(range(len(pieces)))]
    edges.append(f"p{len(pieces) - 1}z -> END")
    if "route-from-start" in features:
        routes["START"] = [{"if": "x == 0", "to": "p0a"}]
    else:
        edges.append("START -> p0a")
    return {"nodes": nodes, "edges": edges, "routes": routes}
