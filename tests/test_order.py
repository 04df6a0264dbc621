"""The order of appended items is judged with bit masks. Here each pair is tried, on seeded graphs."""

import itertools
import json
import random
from collections import Counter
from pathlib import Path

import pytest

from verify_claims._files.document import parse_document
from verify_claims._judging.order import Order
from verify_claims._workflows.parser import read_scenario

NAMED, COMPUTED = "abcdefghijkl", "XYZ"


def scenario_of(graph):
    workflow = {"state": {"log": {"reducer": "append"}}, **graph}
    return read_scenario(parse_document(json.dumps(workflow), Path("w.json")))


def random_graph(chance, nested=False):
    """With forks, joins, cycles, maps, subgraphs, and items that several nodes name or that are computed."""
    names = [f"n{index}" for index in range(chance.randint(2, 3 if nested else 8))]
    edges = [f"{chance.choice(['START', *names[:at]][-3:])} -> {name}" for at, name in enumerate(names)]
    edges += [" -> ".join(chance.choices(names, k=2)) for _ in range(chance.choice([0, 0, 1, 2]))]
    edges += ["{} & {} -> {}".format(*chance.choices(names, k=3))] * (chance.random() < 0.2)

    def node(name):
        draw = chance.random()
        if draw < 0.1 and not nested:
            return {"graph": random_graph(chance, nested=True)}
        if draw < 0.2 and not any(name in edge.partition("->")[0] for edge in edges):
            return {"map": {"over": "log", "to": chance.choice(names)}}
        if draw < 0.3:
            return {"compute": {"log": "[len(log)]"}}
        return {"set": {"log": chance.sample(NAMED, chance.choice([0, 1, 1, 2]))}}

    return {"nodes": {name: node(name) for name in names}, "edges": edges}


def may_swap(level, one, other, repeated):
    nodes, links = level.graph.nodes, level.links

    def writers(item):
        naming = {name for name, node in nodes.items() if item in node.set_.get("log", [])}
        found = naming or {name for name, node in nodes.items() if node.compute or node.graph}
        found |= {name for name, node in nodes.items() if node.graph and repeated}
        return found & links.reachable(links.forks)

    def meets(name):
        joins = [sources for sources, to in links.joins if to == name]
        ways = {source for source in ("START", *nodes) if name in links.after(source)}.difference(*joins)
        return len(ways) + len(joins) > 1 or any(
            node.map_ and node.map_.to == name for node in nodes.values()
        )

    def race(a, b):
        if a == b:
            return nodes[a].graph or any(meets(n) and a in {n, *links.reachable([n])} for n in nodes)
        return (b in links.reachable([a])) == (a in links.reachable([b]))

    return any(repeated or race(a, b) for a in writers(one) for b in writers(other))


def by_pairs(scenario, one, other):
    first, second = (
        [(item, items[:at].count(item)) for at, item in enumerate(items)] for items in (one, other)
    )
    return all(
        any(
            may_swap(level, a[0], b[0], repeated=max(one.count(a[0]), one.count(b[0])) > 1)
            for level in scenario.workflow.levels
        )
        for a, b in itertools.combinations(first, 2)
        if second.index(a) > second.index(b)
    )


@pytest.mark.parametrize("seeds", [range(150), pytest.param(range(150, 2000), marks=pytest.mark.slow)])
def test_the_verdict_is_that_of_trying_each_pair(seeds):
    verdicts = Counter()
    for seed in seeds:
        chance = random.Random(seed)
        scenario = scenario_of(random_graph(chance))
        order = Order(scenario)
        items = [item for node in scenario.nodes for item in node.set_.get("log", [])]
        items = sorted({*items, *COMPUTED[: 3 if len(items) < 3 else chance.randint(0, 3)]})
        for _ in range(12):
            one = chance.sample(items, chance.randint(min(2, len(items)), len(items)))
            one += chance.choices(one, k=chance.choice([0, 0, 0, 2]))
            other = one.copy()
            for _ in range(chance.randint(1, 2)):
                other.insert(chance.randrange(len(other)), other.pop(chance.randrange(len(other))))
            if one != other:
                verdict = by_pairs(scenario, one, other)
                assert order.same("log", one, other) == verdict, (seed, one, other)
                verdicts[verdict] += 1
    assert min(verdicts[True], verdicts[False]) > verdicts.total() / 5


def test_branches_that_are_longer_than_the_limit_of_recursion():
    left, right = ([f"{side}{index}" for index in range(1100)] for side in "lr")
    nodes = {name: {"set": {"log": [name]}} for name in left + right}
    order = Order(scenario_of({"nodes": nodes, "edges": [" -> ".join(["START", *b]) for b in (left, right)]}))
    assert order.same("log", left + right, right + left)
    assert not order.same("log", left + right, [*right, *left[1:], left[0]])
