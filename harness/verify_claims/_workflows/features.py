"""What a scenario needs from a framework. A manifest says which of these its framework has."""

from collections.abc import Iterator

from verify_claims._workflows.language import END, START, Node
from verify_claims._workflows.scenario import WorkflowScenario, WorkflowStep
from verify_claims._workflows.workflow import Level

FEATURES = {
    "state": "state that the nodes share",
    "reducers": "reducers",
    "fan-out": "several edges from one node",
    "join": "an explicit join",
    "defer": "a node that waits until nothing else is pending",
    "routes": "conditional routes",
    "route-from-start": "a route from START",
    "route-to-many": "a route or goto to several nodes at once",
    "route-beside-edge": "a route or goto beside a static edge",
    "cycles": "cycles",
    "goto": "a node that chooses its successor",
    "map": "a dynamic map",
    "map-by-router": "a map that a router starts",
    "map-by-node": "a map that a node starts",
    "subgraph": "subgraphs",
    "retry": "a retry policy",
    "cache": "a node cache",
    "cache-key": "a node cache whose key the user writes",
    "cache-input": "a node cache over an input schema of the node's own",
    "limit": "a step limit",
    "pause-before": "a pause before a node",
    "pause-after": "a pause after a node",
    "pause-inside": "a pause inside a node",
    "emit": "custom events",
    "sync-nodes": "synchronous nodes",
    "async-nodes": "asynchronous nodes",
    "call": "nodes that call a Python function",
    "unvalidated": "a graph that is wired wrongly on purpose",
    "tasks": "a functional API",
    "task-retry": "a retry policy on a task",
    "task-cache": "a cache on a task",
    "task-pause": "a pause inside a task",
    "task-stream": "streaming from the functional API",
    "task-threads": "threads in the functional API",
    "threads": "state that a thread keeps from run to run",
    "resume": "resuming a thread",
    "inspect": "reading a thread's saved state",
    "edit": "editing a thread's saved state",
    "file-store": "a store on disk, which a new process can open",
    "recover": "going on from the last checkpoint after a crash or an exception",
    "rewind": "resuming from an earlier checkpoint",
    "durability-sync": "a mode that writes each checkpoint before the next node starts",
    "durability-async": "a mode that writes each checkpoint while the next node runs",
    "durability-exit": "a mode that writes a checkpoint only when the run stops",
    "stream-values": "a stream of whole states",
    "stream-values-by-node": "a stream of the state after each node",
    "stream-updates": "a stream of each node's update",
    "stream-custom": "a stream of custom events",
    "stream-messages": "a stream of the model's messages",
    "own-graph": "a graph that a user wrote",
    "stream-nodes": "a stream of the nodes that ran",
    "stream-modes": "stream modes that are chosen by name",
}
PASSIVE = ("state", "reducers")
"""These do not decide which nodes run, so emulating them spoils only a question about them."""
POSTGRES = "postgres"
"""An adapter whose templates know `store: postgres` lists the packages for it under this name in `needs`."""


def needed(scenario: WorkflowScenario) -> list[str]:
    found = {"state", *_of_steps(scenario)}
    for workflow in scenario.workflows:
        file = workflow.file
        flags = {"limit": file.limit, "tasks": file.tasks, "unvalidated": not file.validate_}
        flags[f"cache-{file.cache}"] = file.cache in ("key", "input")
        found.update(feature for feature, used in flags.items() if used)
        for level in workflow.levels:
            found.update(_of_level(level))
            for node in level.graph.nodes.values():
                found.update(_of_node(node, task=bool(file.tasks)))
    if any(module.uses_context("emit") for module in scenario.modules):
        found.add("emit")
    return [feature for feature in FEATURES if feature in found]


def wanted(scenario: WorkflowScenario) -> list[str]:
    """Return the features that the scenario needs, and those that it uses if a framework has them."""
    store = [POSTGRES] * (scenario.store == "postgres")
    return [*needed(scenario), *["recover"] * scenario.has_retries, *store]


def _of_steps(scenario: WorkflowScenario) -> Iterator[str]:
    if scenario.store:  # even a store in memory, which is a control for one on disk
        yield "file-store"
    if scenario.setup.durability:
        yield f"durability-{scenario.setup.durability}"
    if scenario.revisits_thread:
        yield "threads"
    if scenario.workflow.file.tasks and (scenario.needs_store or scenario.store):
        yield "task-threads"
    for step in scenario.steps:
        yield from _of_step(step)


def _of_step(step: WorkflowStep) -> Iterator[str]:
    if step.verb == "stream":
        yield "stream-modes" if step.native else f"stream-{step.mode}"
        if step.workflow.file.tasks:
            yield "task-stream"
    elif step.verb == "race":
        yield "resume"
    elif step.verb not in ("run", "retry", "damage", "checkpoint"):
        yield step.verb


def _of_level(level: Level) -> Iterator[str]:
    graph, links = level.graph, level.links
    choices = [case.to for cases in graph.routes.values() for case in cases]
    choosers = [*graph.routes, *(name for name, node in graph.nodes.items() if node.goto)]
    flags = {
        "reducers": any(key.reducer for key in level.state.values()),
        "fan-out": any(len(set(targets) - {END}) > 1 for targets in links.static.values()),
        "join": links.joins,
        "routes": graph.routes,
        "route-from-start": START in graph.routes,
        "route-to-many": any(len(to) > 1 for to in choices + [node.goto for node in graph.nodes.values()]),
        "route-beside-edge": any(links.static[name] for name in choosers),
        "cycles": links.cyclic,
    }
    return (feature for feature, used in flags.items() if used)


def _of_node(node: Node, *, task: bool) -> Iterator[str]:
    flags = {
        "defer": node.defer,
        "goto": node.goto,
        "map": node.map_,
        "subgraph": node.graph,
        "task-retry" if task else "retry": node.retry,
        "task-cache" if task else "cache": node.cache,
        "emit": node.emit is not None,
        "sync-nodes": node.async_ is False,
        "async-nodes": node.async_,
        "call": node.call,
    }
    yield from (feature for feature, used in flags.items() if used)
    if node.map_ and node.map_.by:
        yield f"map-by-{node.map_.by}"
    if node.pause:
        yield "task-pause" if task else f"pause-{node.pause.at}"
