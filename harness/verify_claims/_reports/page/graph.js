// Draws the Mermaid that `_workflows/mermaid.py` writes. Mermaid itself would add megabytes to each page.

function readDiagram(text) {
  const plain = (label) => label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code));
  const nodes = new Map();
  const subgraphs = new Map();
  const open = [];
  const arrows = [];
  for (const line of text.split("\n").map((part) => part.trim())) {
    let found;
    if ((found = line.match(/^subgraph (\w+) \["(.*)"\]$/))) {
      open.push({ name: plain(found[2]) });
      subgraphs.set(found[1], open.at(-1));
    } else if (line === "end") {
      open.pop();
    } else if ((found = line.match(/^(\w+)(\(?)\["(.*)"\]\)?$/))) {
      const label = [...open.map((part) => part.name), plain(found[3])].join("/");
      nodes.set(found[1], { label: label.length > 44 ? `${label.slice(0, 43)}…` : label, round: found[2], out: [] });
      if (found[2] && open.length) open.at(-1)[found[3]] = found[1];
    } else if ((found = line.match(/^(\w+) (-->|==>|-\.->)(?:\|"(.*)"\|)? (\w+)$/))) {
      const inner = subgraphs.get(found[1]);
      const from = nodes.get(inner ? inner.END || inner.START : found[1]);
      const to = nodes.get(subgraphs.get(found[4])?.START || found[4]);
      const kind = { "==>": "join", "-.->": "chosen" }[found[2]] || "";
      if (from && to) from.out.push(arrows[arrows.push({ from, to, kind, label: plain(found[3] || "") }) - 1]);
    }
  }
  return { nodes: [...nodes.values()], arrows };
}

// Each node goes one row below the lowest that leads to it. An arrow that closes a cycle does not count.
function rowsOf(nodes) {
  const finished = [];
  const visit = (node) => {
    node.visiting = node.visited = true;
    for (const arrow of node.out) {
      arrow.back = arrow.to.visiting;
      if (!arrow.to.visited) visit(arrow.to);
    }
    node.visiting = false;
    finished.push(node);
  };
  for (const node of nodes) if (!node.visited) visit(node);
  for (const node of finished.reverse()) {
    node.row ??= 0;
    for (const { to, back } of node.out) if (!back) to.row = Math.max(to.row ?? 0, node.row + 1);
  }
  const rows = [];
  for (const node of nodes) (rows[node.row] ??= []).push(node);
  return rows;
}

function drawGraph(text) {
  const { nodes, arrows } = readDiagram(text);
  if (!nodes.length || nodes.length > 300) return null;
  const [height, step, gap, margin] = [28, 68, 36, 110];
  const rows = rowsOf(nodes);
  for (const node of nodes) node.width = node.label.length * 7.3 + 22;
  // An arrow that skips rows keeps a place in each, so that it passes beside the nodes there.
  for (const arrow of arrows) {
    arrow.via = [];
    for (let row = arrow.from.row + 1; row < arrow.to.row; row++) {
      arrow.via.push(rows[row][rows[row].push({ width: 10 }) - 1]);
    }
  }
  const spanOf = (row) => row.reduce((sum, node) => sum + node.width + gap, -gap);
  const width = Math.max(...rows.map(spanOf)) + 2 * margin;
  const before = new Map();
  for (const { from, via, to, back } of arrows) {
    if (!back) [...via, to].forEach((stop, index) => before.set(stop, [...(before.get(stop) || []), via[index - 1] || from]));
  }
  const pull = (node) => (before.get(node) || []).reduce((sum, other, _, all) => sum + other.x / all.length, 0);
  rows.forEach((row, index) => {
    let left = (width - spanOf(row)) / 2;
    for (const node of row.sort((a, b) => pull(a) - pull(b))) {
      Object.assign(node, { x: left + node.width / 2, y: height / 2 + 4 + index * step });
      left += node.width + gap;
    }
  });
  const head = svg("marker", { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 9, markerHeight: 9,
    markerUnits: "userSpaceOnUse", orient: "auto" }, svg("path", { d: "M0 0L8 4L0 8z" }));
  const boxes = nodes.map(({ x, y, width, label, round }) => [
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: round ? 14 : 4 }),
    svg("text", { x, y }, label),
  ]);
  const size = { width, height: (rows.length - 1) * step + height + 8 };
  const picture = svg("svg", { ...size, role: "img", "aria-label": "The workflow's graph" }, head,
    arrows.map((arrow) => drawArrow(arrow, height / 2)), boxes);
  return html("div", { class: "drawing", tabindex: 0 }, picture);
}

function drawArrow({ from, to, via, back, kind, label }, half) {
  let d, middle;
  if (back) {
    const [x1, x2] = [from.x - from.width / 2, to.x - to.width / 2];
    const bend = Math.min(x1, x2) - 60;
    d = `M${x1} ${from.y + 6}C${bend} ${from.y + 24} ${bend} ${to.y - 24} ${x2} ${to.y - 6}`;
    middle = { x: bend + 5, y: (from.y + to.y) / 2 };
  } else {
    const stops = [{ x: from.x, y: from.y + half }, ...via, { x: to.x, y: to.y - half }];
    d = stops.map(({ x, y }, index) => {
      const last = stops[index - 1];
      return last ? `C${last.x} ${(last.y + y) / 2} ${x} ${(last.y + y) / 2 - 6} ${x} ${y}` : `M${x} ${y}`;
    }).join("");
    middle = { x: (stops[0].x + 3 * stops[1].x) / 4, y: stops[0].y + 18 };
  }
  const lines = (back ? label.match(/\S.{0,12}(?=\s|$)|\S+/g) : [label]) || [];
  const text = (line, index) => svg("text", { x: middle.x, y: middle.y + 13 * (index - (lines.length - 1) / 2), class: "label" }, line);
  return [svg("path", { d, class: kind, "marker-end": "url(#head)" }), lines.filter(Boolean).map(text)];
}
