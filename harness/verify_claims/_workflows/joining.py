"""Join a workflow's branches before END, so that a framework which stops at the first END runs them all."""

from dataclasses import replace

from verify_claims._workflows.language import END, START, Node
from verify_claims._workflows.scenario import WorkflowScenario
from verify_claims._workflows.workflow import Workflow

JOINED = "joined"
"""The name of this idiom."""


def can_join(scenario: WorkflowScenario) -> bool:
    """Return whether every branch runs, since the join would wait for ever for one that a route skips."""
    cases = (case for cases in scenario.workflow.file.routes.values() for case in cases)
    return len(scenario.workflows) == 1 and all(case.if_ is None for case in cases)


def joined(scenario: WorkflowScenario, *, has_join: bool) -> WorkflowScenario:
    """Return the scenario with one join between its last nodes and END.

    A framework with no join ends a run once nothing is pending, so there the last nodes lead nowhere.
    """
    old = _with_no_choice_of_end(scenario.workflow)
    links, nodes = old.levels[-1].links, dict(old.file.nodes)
    last = [name for name in nodes if links.after(name) in ([], [END]) and not links.routed(name)]
    pairs = [*(([source], target) for source, target in links.edges), *links.joins]
    edges = [
        f"{' & '.join(sources)} -> {target}"
        for sources, target in pairs
        if target != END or sources[0] not in last
    ]
    if has_join and len(last) == 1:  # several branches may run that node, and a slower one outlasts them
        last.append(_unused("outlast", nodes))
        nodes[last[-1]] = Node(wait=0.3 + sum(node.wait for node in nodes.values()))
        edges.append(f"{START} -> {last[-1]}")
    if has_join and last:
        done = _unused("done", nodes)
        nodes[done] = Node()
        edges.append(f"{' & '.join(last)} -> {done} -> {END}")
    new = Workflow(old.file.model_copy(update={"nodes": nodes, "edges": edges}), old.document)
    steps = [
        replace(one, workflow=new) if one.workflow is scenario.workflow else one for one in scenario.steps
    ]
    return replace(scenario, workflow=new, steps=tuple(steps))


def _with_no_choice_of_end(workflow: Workflow) -> Workflow:
    """Where a node with a plain edge may also choose END, have it choose an empty node, to be joined."""
    file, links = workflow.file, workflow.levels[-1].links
    nodes, routes = dict(file.nodes), dict(file.routes)
    for name, node in file.nodes.items():
        cases = routes.get(name, [])
        if links.static[name] and END in [*node.goto, *(to for case in cases for to in case.to)]:
            empty = _unused("ended", nodes)
            nodes[empty] = Node()
            nodes[name] = node.model_copy(update={"goto": _replace_end(node.goto, empty)})
            if cases:
                routes[name] = [
                    case.model_copy(update={"to": _replace_end(case.to, empty)}) for case in cases
                ]
    return Workflow(file.model_copy(update={"nodes": nodes, "routes": routes}), workflow.document)


def _replace_end(targets: list[str], name: str) -> list[str]:
    return [name if target == END else target for target in targets]


def _unused(name: str, nodes: dict[str, Node]) -> str:
    return _unused(f"{name}_", nodes) if name in nodes else name
