"""Validates a workflow beyond its schema: names, edges, state keys and reachability."""

from collections.abc import Iterable
from typing import Any

from verify_claims._errors import suggest
from verify_claims._files.document import Document
from verify_claims._files.document import Key as DocumentKey
from verify_claims._workflows import expressions, functions
from verify_claims._workflows.language import END, MAX_NODES, START, Key, Node
from verify_claims._workflows.links import hops
from verify_claims._workflows.workflow import Level, Workflow

_REDUCES = {"append": (list, "a list"), "add": (int | float, "a number"), "merge": (dict, "a mapping")}
_UPDATES = ("set", "compute", "count")
# The keys that a node cannot combine with each of these keys.
_EXCLUDES = {
    "call": _UPDATES,
    "map": (*_UPDATES, "call", "goto"),
    "graph": (*_UPDATES, "call", "goto", "map", "wait", "fail", "emit", "effect", "async"),
}


def check(workflow: Workflow) -> None:
    if len(workflow.nodes) > MAX_NODES:
        raise workflow.document.error(f"there are more than the limit of {MAX_NODES:,} nodes.", "nodes")
    for level in reversed(workflow.levels):
        _LevelCheck(workflow, level).run()
    check_values(workflow, workflow.file.state, workflow.file.input, workflow.document.at("input"))


def check_values(workflow: Workflow, state: dict[str, Key], values: dict[str, Any], where: Document) -> None:
    """Check that each value has a declared state key and suits the key's reducer."""
    if not workflow.file.validate_:
        return
    for name, value in values.items():
        if name not in state:
            raise where.error(f'"{name}" is not a key of the state.{suggest(name, state)}', name)
        _check_reducible(name, state[name], value, where.at(name))


def _check_reducible(name: str, key: Key, value: Any, where: Document) -> None:
    if key.reducer and not isinstance(value, _REDUCES[key.reducer][0]):
        raise where.error(f'"{name}" has the reducer {key.reducer}, so it takes {_REDUCES[key.reducer][1]}.')


class _LevelCheck:
    def __init__(self, workflow: Workflow, level: Level) -> None:
        self._workflow = workflow
        self._level = level
        self._graph = level.graph
        self._error = level.document.error
        self._strict = workflow.file.validate_
        self._items: dict[str, list[str]] = {}
        for node in level.graph.nodes.values():
            if node.map_:
                self._items.setdefault(node.map_.to, []).append(node.map_.as_)

    def run(self) -> None:
        for name, key in self._graph.state.items():
            _check_reducible(name, key, key.initial, self._level.document.at("state", name, "default"))
        for name in self._graph.nodes:
            self._check_name(name)
        self._check_edges()
        self._check_routes()
        for name, node in self._graph.nodes.items():
            self._check_combination(name, node)
            self._check_node(name, node)
        if not self._level.path and self._workflow.file.tasks:
            self._check_tasks()
        if self._strict:
            self._check_reachability()

    def _check_name(self, name: str) -> None:
        if name in (START, END):
            raise self._error(f'"{name}" is reserved. Give the node another name.', "nodes", name)
        if not name or name != name.strip() or any(mark in name for mark in ("->", "&", "/")):
            message = 'a node\'s name cannot be empty, contain "->", "&" or "/", or have spaces around it.'
            raise self._error(message, "nodes", name)

    def _check_nodes(self, names: Iterable[str], also: str | None, *keys: DocumentKey) -> None:
        for name in names:
            if self._strict and name != also and name not in self._graph.nodes:
                if name in (START, END):
                    raise self._error(f"{name} is not allowed here. Name a node instead.", *keys)
                choices = [*self._graph.nodes, *filter(None, [also])]
                raise self._error(f'unknown node "{name}".{suggest(name, choices)}', *keys)

    def _check_keys(self, names: Iterable[str], *keys: DocumentKey, also: Iterable[str] = ()) -> None:
        for name in names:
            if self._strict and name not in self._level.state and name not in also:
                hint = suggest(name, self._level.state) or ' Declare it under "state".'
                raise self._error(f'"{name}" is not a key of the state.{hint}', *keys)

    def _check_expression(self, text: str, *keys: DocumentKey, also: Iterable[str] = ()) -> None:
        try:
            tree = expressions.parse(text)
        except ValueError as error:
            raise self._error(str(error), *keys) from None
        self._check_keys(expressions.keys_read(tree), *keys, also=also)

    def _check_edges(self) -> None:
        for index, chain in enumerate(self._graph.edges):
            try:
                pairs = list(hops(chain))
            except ValueError as error:
                raise self._error(str(error), "edges", index) from None
            for sources, target in pairs:
                self._check_nodes(sources, START if len(sources) == 1 else None, "edges", index)
                self._check_nodes([target], END, "edges", index)

    def _check_routes(self) -> None:
        for source, cases in self._graph.routes.items():
            self._check_nodes([source], START, "routes", source)
            for index, case in enumerate(cases):
                self._check_nodes(case.to, END, "routes", source, index, "to")
                if case.if_ is not None:
                    self._check_expression(case.if_, "routes", source, index, "if")
                elif index < len(cases) - 1:
                    raise self._error('a case with no "if" must come last.', "routes", source, index)

    def _check_combination(self, name: str, node: Node) -> None:
        given = node.model_dump(exclude_defaults=True)
        for step, excluded in _EXCLUDES.items():
            if step in given and (other := next((key for key in excluded if key in given), None)):
                message = f'a node cannot have both "{step}" and "{other}". Make it two nodes.'
                raise self._error(message, "nodes", name, other)
        if len(set(node.written_keys)) < len(node.written_keys):
            raise self._error("this node writes one key twice. Remove one of the writes.", "nodes", name)
        if node.pause and node.pause.at != "inside" and node.pause.model_fields_set != {"at"}:
            message = 'only a pause inside a node can have "ask" or "into". Remove them.'
            raise self._error(message, "nodes", name, "pause")
        if node.effect and node.effect.into is not None and (node.call or node.map_):
            message = 'a node with "call" or "map" cannot store an effect\'s receipt. Make it two nodes.'
            raise self._error(message, "nodes", name, "effect")
        if node.pauses("inside") and (node.graph or node.map_ or node.call):
            message = 'a node with "graph", "map" or "call" cannot pause inside. Make it two nodes.'
            raise self._error(message, "nodes", name, "pause")

    def _check_node(self, name: str, node: Node) -> None:
        document = self._level.document.at("nodes", name)
        check_values(self._workflow, self._level.state, node.set_, document.at("set"))
        self._check_keys(node.written_keys, "nodes", name)
        for key, text in node.compute.items():
            self._check_expression(text, "nodes", name, "compute", key, also=self._items.get(name, []))
        if node.effect:
            self._check_keys(node.effect.keys_read, "nodes", name, "effect", also=self._items.get(name, []))
        self._check_nodes(node.goto, END, "nodes", name, "goto")
        if node.map_:
            self._check_nodes([node.map_.to], None, "nodes", name, "map", "to")
            self._check_keys([node.map_.over], "nodes", name, "map", "over")
            if self._level.links.static[name] or name in self._graph.routes:
                message = f'a node with "map" cannot have its own edges. Start them from "{node.map_.to}".'
                raise self._error(message, "nodes", name, "map")
        if node.call:
            functions.find(*self._workflow.function(node.call), document.place("call"))

    def _check_tasks(self) -> None:
        if self._graph.edges or self._graph.routes:
            raise self._error('"tasks" gives the order, so remove "edges" and "routes".', "tasks")
        for index, stage in enumerate(self._workflow.file.tasks):
            for name in stage:
                node = self._graph.nodes.get(name)
                if node is None:
                    hint = suggest(name, self._graph.nodes)
                    raise self._error(f'unknown node "{name}".{hint}', "tasks", index)
                static_pause = node.pause and not node.pauses("inside")
                if node.goto or node.map_ or node.graph or node.defer or static_pause:
                    message = "a task cannot have goto, map, graph or defer, nor pause before or after."
                    raise self._error(message, "nodes", name)

    def _check_reachability(self) -> None:
        reached = self._level.links.reachable([START])
        opt_out = 'Or set "validate: false" to see how the framework handles it.'
        if not reached:
            raise self._error(f'nothing leaves START. Add an edge such as "START -> a". {opt_out}', "edges")
        for name in self._graph.nodes:
            if name not in reached:
                raise self._error(f'nothing leads to "{name}". Add an edge to it. {opt_out}', "nodes", name)
