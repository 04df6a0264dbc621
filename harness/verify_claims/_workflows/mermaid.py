"""A workflow as a flowchart: Mermaid text, or nodes and edges for the HTML report."""

import re
from collections.abc import Iterator

from verify_claims._results.result import Arrow, Flowchart
from verify_claims._workflows.language import END, START, Node
from verify_claims._workflows.workflow import Level, Workflow

_MERMAID_ARROWS = {"static": "-->", "join": "==>", "conditional": "-.->"}


def draw(workflow: Workflow) -> str:
    """Return the workflow as Mermaid."""
    return "\n".join(["flowchart TD", *(f"  {line}" for line in _Drawing(workflow).lines(()))])


def flatten(workflow: Workflow) -> Flowchart:
    """Return the workflow's nodes and edges, with each subgraph node replaced by the nodes inside it."""
    levels, edges = workflow.levels, []
    subgraphs = {"/".join(level.path) for level in levels}
    nodes = {
        level.path_of(name): level.path_of(text) for level in levels for name, text in _labels(level).items()
    }
    for level in levels:
        for source, target, kind, label in _arrows(level):
            source, target = level.path_of(source), level.path_of(target)
            if source in subgraphs:
                source += f"/{END if f'{source}/{END}' in nodes else START}"
            if target in subgraphs:
                target += f"/{START}"
            edges.append(Arrow(source=source, target=target, kind=kind, label=label))
    return Flowchart(nodes={path: nodes[path] for path in nodes if path not in subgraphs}, edges=edges)


def _quote(text: str) -> str:
    return '"' + re.sub(r"[^\w .,:=+*/()'!?-]", lambda mark: f"#{ord(mark[0])};", text) + '"'


def _labels(level: Level) -> dict[str, str]:
    ends = [name for arrow in _arrows(level) for name in arrow[:2]]
    nodes = level.graph.nodes
    notes = {name: ", ".join(_notes(node)) for name, node in nodes.items()}
    return {name: f"{name} ({notes[name]})" if notes.get(name) else name for name in (START, *nodes, *ends)}


def _notes(node: Node) -> Iterator[str]:
    if node.fail:
        yield f"raises {node.fail.error}" + (f" {node.fail.times}x" if node.fail.times else "")
    if node.retry:
        yield f"{node.retry} attempts"
    if node.pause:
        yield f"pause {node.pause.at}"
    yield from (word for word, used in (("cached", node.cache), ("deferred", node.defer)) if used)


class _Drawing:
    def __init__(self, workflow: Workflow) -> None:
        self._levels = {level.path: level for level in workflow.levels}
        self._ids: dict[str, str] = {}

    def _id(self, level: Level, name: str) -> str:
        return self._ids.setdefault(level.path_of(name), f"n{len(self._ids)}")

    def lines(self, path: tuple[str, ...]) -> Iterator[str]:
        level = self._levels[path]
        for name, text in _labels(level).items():
            identifier, label = self._id(level, name), _quote(text)
            if (*path, name) in self._levels:
                yield f"subgraph {identifier} [{label}]"
                yield from (f"  {line}" for line in self.lines((*path, name)))
                yield "end"
            else:
                yield f"{identifier}([{label}])" if name in (START, END) else f"{identifier}[{label}]"
        for source, target, kind, label in _arrows(level):
            arrow = _MERMAID_ARROWS[kind] + (f"|{_quote(label)}|" if label else "")
            yield f"{self._id(level, source)} {arrow} {self._id(level, target)}"


def _arrows(level: Level) -> Iterator[tuple[str, str, str, str]]:
    """Yield the source, target, kind and label of each edge."""
    joined = {(source, target) for sources, target in level.links.joins for source in sources}
    for source, targets in list(level.links.static.items()):
        for target in targets:
            is_join = (source, target) in joined
            yield (source, target, "join", "join") if is_join else (source, target, "static", "")
    for source, cases in level.graph.routes.items():
        for case in cases:
            label = case.if_ or ("else" if len(cases) > 1 else "route")
            yield from ((source, target, "conditional", label) for target in case.to)
        if cases[-1].if_ is not None:
            yield source, END, "conditional", "else"
    for name, node in level.graph.nodes.items():
        yield from ((name, target, "conditional", "goto") for target in node.goto)
        if node.map_:
            yield name, node.map_.to, "conditional", f"each of {node.map_.over}"
