"""Lists the cases that are one step simpler than a given case.

Hypothesis's own shrinker would slip from a rare bug to a common bug, and spend hundreds of runs on each.
"""

from collections.abc import Iterator
from dataclasses import replace

from verify_claims._errors import InputError
from verify_claims._exploring.case import Case, Spec
from verify_claims._workflows.language import END


def simpler(case: Case) -> Iterator[Case]:
    """Yield strictly smaller cases, biggest reductions first. Some may be invalid."""
    seen = set()
    reductions = (_without_kinds, _without_nodes, _without_choices, _without_edges, _with_simpler_nodes)
    for candidate in (changed.tidied() for reduce in reductions for changed in reduce(case)):
        if candidate.size < case.size and candidate.key not in seen:
            seen.add(candidate.key)
            yield candidate


def is_valid(case: Case) -> bool:
    try:
        return case.terminates and bool(case.scenario)
    except InputError:
        return False


def _without(spec: Spec, *keys: str) -> Spec:
    rest = {key: value for key, value in spec.items() if key not in keys}
    if graph := rest.get("graph"):
        rest["graph"] = graph | {"nodes": {name: _without(s, *keys) for name, s in graph["nodes"].items()}}
    return rest


def remove_node_keys(case: Case, *keys: str) -> Case:
    """Return the case with these keys removed from every node."""
    return replace(case, nodes={name: _without(spec, *keys) for name, spec in case.nodes.items()})


def _without_kinds(case: Case) -> Iterator[Case]:
    for keys in (("fail", "retry"), ("pause",), ("set", "compute"), ("retry",), ("wait",)):
        yield remove_node_keys(case, *keys)


def _without_nodes(case: Case) -> Iterator[Case]:
    for name in case.nodes:  # also drops the nodes that only this node leads to
        yield _bypassing(case, name, [])
    for name in case.nodes:
        yield _bypassing(case, name, [target for target in case.after(name) if target not in (name, END)])


def _bypassing(case: Case, name: str, successors: list[str]) -> Case:
    return case.redirected(lambda target: successors if target == name else [target])


def _without_choices(case: Case) -> Iterator[Case]:
    """Yield cases in which a route, a goto or a map becomes plain edges."""
    for source, cases in case.routes.items():
        others = {name: kept for name, kept in case.routes.items() if name != source}
        for chosen in cases:
            yield replace(case, routes=others, edges=case.edges + [((source,), to) for to in chosen["to"]])
        unrolled = [((source,), "again"), *((("again",), to) for to in cases[-1]["to"])]
        yield replace(case, nodes=case.nodes | {"again": {}}, routes=others, edges=case.edges + unrolled)
        yield from (replace(case, routes=others | {source: [{"to": chosen["to"]}]}) for chosen in cases)
    for name, spec in case.nodes.items():
        nodes = case.nodes | {name: _without(spec, "goto", "map")}
        yield replace(case, nodes=nodes, edges=case.edges + [((name,), to) for to in case.after(name)])


def _without_edges(case: Case) -> Iterator[Case]:
    for sources, target in case.edges:
        others = [edge for edge in case.edges if edge != (sources, target)]
        yield replace(case, edges=others)
        yield from (replace(case, edges=[*others, ((source,), target)]) for source in sources)


def _with_simpler_nodes(case: Case) -> Iterator[Case]:
    for name, spec in case.nodes.items():
        inner = list(spec["graph"]["nodes"].values()) if "graph" in spec else []
        writing = [{"set": {key: 1}} for key in ("x", "y")] if inner else []  # a subgraph writes every key
        constant = (
            [_without(spec, "compute") | {"set": dict.fromkeys(spec["compute"], 1)}]
            if "compute" in spec
            else []
        )
        always_failing = [spec | {"fail": {"error": "ValueError"}}] if "fail" in spec else []
        answer_dropped = [spec | {"pause": {"at": "inside"}}] if "into" in spec.get("pause", ()) else []
        fewer = [_without(spec, key) for key in spec]
        for rest in (*inner, *writing, *fewer, *constant, *always_failing, *answer_dropped):
            yield replace(case, nodes=case.nodes | {name: rest})
