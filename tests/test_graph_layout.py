"""The layout of the graphs in index.html."""

import itertools
import random
from pathlib import Path

from verify_claims._files.document import parse_document
from verify_claims._reports.page.graph import lay_out
from verify_claims._results.result import Arrow, Flowchart
from verify_claims._workflows import mermaid
from verify_claims._workflows.parser import read_scenario


def chart(edges):
    arrows = [Arrow(source=f"n{one}", target=f"n{other}", label=label) for one, other, label in edges]
    return Flowchart(nodes={name: name for a in arrows for name in (a.source, a.target)}, edges=arrows)


def test_cycles_self_loops_and_repeated_edges_are_drawn_and_no_boxes_overlap():
    chance = random.Random(1)
    for _ in range(200):
        edges = [(*chance.choices(range(7), k=2), chance.choice(["", "else"])) for _ in range(9)]
        layouts = lay_out(chart(edges))
        assert sum(len(layout.arrows) for layout in layouts) == len(edges)
        for layout in layouts:
            for a, b in itertools.combinations(layout.boxes, 2):
                assert abs(a.xy[0] - b.xy[0]) >= (a.w + b.w) / 2 or abs(a.xy[1] - b.xy[1]) >= (a.h + b.h) / 2


def test_a_graph_that_is_too_large_is_left_out():
    assert [len(lay_out(chart((n, n + 1, "") for n in range(size)))) for size in (300, 1000)] == [1, 0]


def test_edges_enter_and_leave_a_subgraph_at_its_ends():
    inner = "{nodes: {a: {}}, edges: [START -> a -> END]}"
    text = f"{{nodes: {{sub: {{graph: {inner}}}}}, edges: [START -> sub -> END]}}"
    flat = mermaid.flatten(read_scenario(parse_document(text, Path("w.yaml"))).workflow)
    path = ["START", "sub/START", "sub/a", "sub/END", "END"]
    assert {(edge.source, edge.target) for edge in flat.edges} == set(itertools.pairwise(path))
    assert set(flat.nodes) == set(path)
