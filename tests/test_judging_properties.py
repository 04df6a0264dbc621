"""The comparison overlooks the clock, and nothing else. The runs are simulated from seeded graphs."""

import itertools
import json
import random
from collections import Counter
from pathlib import Path

import pytest

from verify_claims._engine.decision import Repeats, Series
from verify_claims._engine.reader import combine_steps
from verify_claims._files.document import parse_document
from verify_claims._judging.equivalence import Side, judge
from verify_claims._judging.order import Order
from verify_claims._kinds.replays import Replays
from verify_claims._programs.renderer import Program
from verify_claims._programs.views import Call
from verify_claims._results import Entry, Step
from verify_claims._running.job import Reply
from verify_claims._scenarios.scenario import Scenario
from verify_claims._targets.target import Target
from verify_claims._workflows.parser import read_scenario


class Layers:
    """A graph of layers. The nodes of a layer run at once, and each reads the log and adds its name."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        sizes = [chance.randint(1, 4) for _ in range(chance.randint(2, 4))]
        self.layers = [[f"n{row}.{n}" for n in range(size)] for row, size in enumerate(sizes)]
        self.names = [name for layer in self.layers for name in layer]
        sources = [" & ".join(layer) for layer in [["START"], *self.layers]]
        workflow = {
            "state": {"log": {"reducer": "append"}, "x": {"default": 1}},
            "nodes": {
                name: {"set": {"log": [name]}, "compute": {"x": "1 if log else x"}} for name in self.names
            },
            "edges": [f"{sources[row]} -> {name}" for row, layer in enumerate(self.layers) for name in layer],
        }
        self.order = Order(read_scenario(parse_document(json.dumps(workflow), Path("w.json"))))

    def run(self, fault=None):
        log, entries = [], []
        for layer in self.layers:
            by_the_clock = self.chance.sample(layer, len(layer))
            entries += [Entry(node=name, state={"log": log, "x": 1}) for name in by_the_clock]
            log = log + self.chance.sample(layer, len(layer))
        facts = {
            "outcome": "completed",
            "state": {"log": log, "x": self.chance.choice([1, 1.0])},
            "entries": entries,
        }
        if fault:
            fault(facts)
        runs = Counter(entry.node for entry in facts["entries"])
        return combine_steps([Step(action="run", runs=runs, seconds=self.chance.random(), **facts)])

    def status(self, reference, target):
        one, other = (Side("side", [self.run(fault) for fault in faults]) for faults in (reference, target))
        verdict = judge(one, other, self.order)
        assert bool(verdict.findings) == (verdict.status == "refuted")
        return verdict.status


def repeats_an_item(facts):
    facts["state"]["log"].append(max(facts["state"]["log"]))


def swaps_two_layers(facts):
    log = facts["state"]["log"]
    log.insert(0, log.pop(log.index(max(log))))


def runs_a_node_twice(facts):
    facts["entries"].append(min(facts["entries"], key=lambda entry: entry.node))


def skips_a_node(facts):
    facts["entries"].remove(min(facts["entries"], key=lambda entry: entry.node))


def shows_a_stale_state(facts):
    last = max(facts["entries"], key=lambda entry: entry.node)
    facts["entries"][facts["entries"].index(last)] = Entry(node=last.node, state={"log": [], "x": 1})


FAULTS = {
    "drops an item": lambda facts: facts["state"]["log"].remove(min(facts["state"]["log"])),
    **{
        f.__name__: f
        for f in (repeats_an_item, swaps_two_layers, runs_a_node_twice, skips_a_node, shows_a_stale_state)
    },
    "gives true for 1": lambda facts: facts["state"].update(x=True),
    "gives text for 1": lambda facts: facts["state"].update(x="1"),
    "loses a key": lambda facts: facts["state"].pop("x"),
    "adds a null": lambda facts: facts["state"].update(y=None),
    "pauses": lambda facts: facts.update(outcome="paused"),
}
SOUND = [None, None]


def test_the_clock_never_refutes():
    assert {Layers(seed).status(SOUND, SOUND) for seed in range(60)} == {"holds"}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_refutes_from_either_side_unless_it_comes_and_goes(name):
    fault = FAULTS[name]
    for seed in range(12):
        graph, faulty = Layers(seed), [fault, fault]
        assert graph.status(SOUND, faulty) == graph.status(faulty, SOUND) == "refuted", seed
        assert graph.status(faulty, faulty) == "holds", seed
        for unsteady in ([fault, None], [None, fault]):
            assert graph.status(SOUND, unsteady) == graph.status(unsteady, SOUND) == "inconclusive", seed


@pytest.mark.parametrize(("faulty_runs", "status"), [(3, "inconclusive"), (6, "refuted")])
def test_a_difference_under_replay_is_confirmed_as_often_as_any_other(faulty_runs, status):
    """A race may go the same way three times."""
    graph = next(graph for graph in map(Layers, range(9)) if graph.order.concurrent)

    class Replaying:
        target = Target("side")
        program = Program("", [Call("build", "run", [], {})])

        def __init__(self, faults):
            self.faults = itertools.cycle(faults)

        def run(self, scenario, steps, process):
            return Reply([], "", 0)

        def observe(self, scenario, steps, reply):
            return graph.run(None if scenario.replies is None else next(self.faults))

    sometimes = [FAULTS["gives text for 1"]] * faulty_runs + [None] * (6 - faulty_runs)
    sides = (Series(Replaying(faults), Scenario([])) for faults in ([None], sometimes))
    replays = Replays(*sides, graph.order, Repeats(2, graph.order.confirmations))
    assert replays.judge_live(graph.run()).status == status
