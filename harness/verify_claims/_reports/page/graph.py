"""Laying out a workflow's flowchart for graph.html.j2. Mermaid itself would add megabytes to each page."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

from grandalf.graphs import Edge, Graph, Vertex
from grandalf.layouts import SugiyamaLayout

from verify_claims._reports.escapes import printable
from verify_claims._results.result import Flowchart
from verify_claims._wording import shortened

_MAX_BOXES = 800
"""Nodes, labels and bends together. The layout may recurse once for each."""
_CHARACTER_WIDTH, _MARGIN = 7.3, 12

Point = tuple[float, float]


@dataclass
class Box:
    """A node or an edge's label. grandalf reads `w` and `h`, and sets `xy` to the centre."""

    text: str
    kind: str
    w: float
    h: float
    mark: str = ""
    """The CSS class of a node of an app."""
    xy: Point = (0, 0)


@dataclass
class Layout:
    """One connected part of a flowchart."""

    boxes: list[Box]
    arrows: list[tuple[str, str]]
    """The kind and the SVG path of each edge."""
    view: tuple[float, float, float, float]
    """Left, top, width and height."""


def lay_out(chart: Flowchart, marks: Mapping[str, str] | None = None) -> list[Layout]:
    """Return a layout for each connected part of the flowchart, or no layout if the chart is too large."""
    if len(chart.nodes) + len(chart.edges) > _MAX_BOXES:
        return []
    nodes = {
        path: _vertex(label, "terminal" if path.rpartition("/")[2] in ("START", "END") else "node")
        for path, label in chart.nodes.items()
    }
    for path, vertex in nodes.items():
        vertex.view.mark = (marks or {}).get(path, "")
    routes = []
    for edge in chart.edges:
        if edge.source in nodes and edge.target in nodes:
            # A label is laid out as a node, so nothing covers it. It also gives a self-loop room to turn.
            label = [_vertex(edge.label, "label")] if edge.label or edge.source == edge.target else []
            stops = [nodes[edge.source], *label, nodes[edge.target]]
            routes.append((edge.kind, [Edge(*pair) for pair in itertools.pairwise(stops)]))
    edges = [edge for _, route in routes for edge in route]
    vertices = dict.fromkeys([*nodes.values(), *(edge.v[1] for edge in edges)])
    layouts = []
    for part in Graph(list(vertices), edges).C:
        layers = SugiyamaLayout(part)
        layers.dw, layers.dh, layers.xspace, layers.yspace = 8, 0, 24, 24
        # Search from the first node, which is START, for the edges that close a cycle and so point up.
        part.get_scs_with_feedback([next(vertex for vertex in vertices if vertex in part)])
        layers.init_all(roots=[], inverted_edges=[edge for edge in part.E() if edge.feedback])
        if len(layers.grx) > _MAX_BOXES:
            return []
        layers.draw()
        boxes = [vertex.view for vertex in part.V()]
        arrows = [(kind, _trace(layers, route)) for kind, route in routes if route[0].v[0] in part]
        layouts.append(Layout(boxes, arrows, _bounds([vertex.view for vertex in layers.grx])))
    return layouts


def _vertex(text: str, kind: str) -> Vertex:
    vertex, text = Vertex(), shortened(printable(text), 120 if kind == "label" else 44)
    vertex.view = Box(text, kind, len(text) * _CHARACTER_WIDTH + 22, 14 if kind == "label" else 28)
    return vertex


def _trace(layers: SugiyamaLayout, route: list[Edge]) -> str:
    """Return the SVG path of an edge, from the border of its source through its bends and its label."""
    points = [route[0].v[0].view.xy]
    for edge in route:
        stops = [vertex for _, vertex in sorted(layers.ctrls.get(edge, {}).items())] or list(edge.v)
        points += [vertex.view.xy for vertex in (stops if stops[0] is edge.v[0] else stops[::-1])[1:]]
    for end, near, box in ((0, 1, route[0].v[0].view), (-1, -2, route[-1].v[1].view)):
        (x, y), (near_x, near_y) = points[end], points[near]
        # An edge that goes up is moved aside, or it would hide the edge that comes down.
        aside = math.copysign(14, near_x - x) if (near_y < y) == (end == 0) else 0
        lean = max(-8, min(8, (near_x - x) / 8))
        points[end] = x + aside + lean, y + (box.h / 2 if near_y > y else -box.h / 2)
    curves = (
        f"C{x:.0f} {(y + to_y) / 2:.0f} {to_x:.0f} {(y + to_y) / 2:.0f} {to_x:.0f} {to_y:.0f}"
        for (x, y), (to_x, to_y) in itertools.pairwise(points)
    )
    return f"M{points[0][0]:.0f} {points[0][1]:.0f}{''.join(curves)}"


def _bounds(boxes: list[Box]) -> tuple[float, float, float, float]:
    xs = [box.xy[0] + side * (box.w / 2 + _MARGIN) for box in boxes for side in (-1, 1)]
    ys = [box.xy[1] + side * (box.h / 2 + _MARGIN) for box in boxes for side in (-1, 1)]
    return round(min(xs)), round(min(ys)), round(max(xs) - min(xs)), round(max(ys) - min(ys))
