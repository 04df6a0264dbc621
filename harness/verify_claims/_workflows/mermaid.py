"""A workflow drawn as a Mermaid flowchart."""

import re
from collections.abc import Iterator

from verify_claims._workflows.language import END, START, Node
from verify_claims._workflows.workflow import Level, Workflow


def draw(workflow: Workflow) -> str:
    return "\n".join(["flowchart TD", *(f"  {line}" for line in _Drawing(workflow).lines(()))])


def _text(text: str) -> str:
    return '"' + re.sub(r"[^\w .,:=+*/()'!?-]", lambda mark: f"#{ord(mark[0])};", text) + '"'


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
        arrows = list(_arrows(level))
        ends = [name for source, _, target in arrows for name in (source, target)]
        for name in dict.fromkeys([START, *level.graph.nodes, *ends]):
            node, identifier = level.graph.nodes.get(name, Node()), self._id(level, name)
            label = _text(f"{name} ({notes})" if (notes := ", ".join(_notes(node))) else name)
            if node.graph:
                yield f"subgraph {identifier} [{label}]"
                yield from (f"  {line}" for line in self.lines((*path, name)))
                yield "end"
            else:
                yield f"{identifier}([{label}])" if name in (START, END) else f"{identifier}[{label}]"
        for source, arrow, target in arrows:
            yield f"{self._id(level, source)} {arrow} {self._id(level, target)}"


def _arrows(level: Level) -> Iterator[tuple[str, str, str]]:
    joined = {(source, target) for sources, target in level.links.joins for source in sources}
    for source, targets in list(level.links.static.items()):
        for target in targets:
            yield source, '==>|"join"|' if (source, target) in joined else "-->", target
    for source, cases in level.graph.routes.items():
        for case in cases:
            label = case.if_ or ("else" if len(cases) > 1 else "route")
            yield from ((source, f"-.->|{_text(label)}|", target) for target in case.to)
        if cases[-1].if_ is not None:
            yield source, '-.->|"else"|', END
    for name, node in level.graph.nodes.items():
        yield from ((name, '-.->|"goto"|', target) for target in node.goto)
        if node.map_:
            yield name, f"-.->|{_text(f'each of {node.map_.over}')}|", node.map_.to
