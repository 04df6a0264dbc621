// The traces of a target and its reference, side by side, with the first difference marked.

const MAX_ENTRIES = 200;

function stateText(state) {
  return Object.entries(state || {}).map(([key, value]) => `${key} = ${JSON.stringify(value)}`).join("\n");
}

function entryCell(step, index) {
  const entry = step?.entries?.[index];
  return entry && [html("b", {}, entry.node), "\n", html("code", {}, stateText(entry.state))];
}

function tracebackText(error) {
  const frames = (error.frames || []).map((at) => `\n  ${at.file}:${at.line} in ${at.function}: ${at.text}`);
  const members = (error.members || []).map((one, index) => `\n${index + 1}. ${tracebackText(one)}`);
  const cause = error.cause ? `\ncaused by ${tracebackText(error.cause)}` : "";
  return [`${error.type}: ${error.message}`, ...frames, ...members, cause].join("");
}

function endCell(step) {
  if (!step) return null;
  const raised = (step.node_errors || []).map((error) => `${error.node} raised ${step.error ? `${error.type}: ${error.message}` : tracebackText(error)}`);
  const lines = [
    step.error && tracebackText(step.error),
    ...raised.slice(0, 10),
    stateText(step.state),
    step.events && `events = ${JSON.stringify(step.events)}`,
    step.account && `The framework reports: ${stateText(step.account)}`,
    step.set_aside && `Bookkeeping keys, not compared: ${step.set_aside.join(", ")}`,
  ];
  return [html("b", {}, step.outcome), "\n", html("code", {}, lines.filter(Boolean).join("\n"))];
}

function traceRow(label, cells, marks) {
  const marked = (cell, index) => marks[index]
    ? html("td", { class: "marked" }, html("strong", {}, "First difference"), cell)
    : html("td", {}, cell);
  return html("tr", {}, html("th", { scope: "row" }, label), cells.map(marked));
}

function stepRows(sides, number, finding) {
  const steps = sides.map((side) => side.observed.steps[number]);
  const parting = finding?.parting?.step === number ? finding.parting : null;
  const at = parting ? [parting.reference_entry, parting.target_entry].slice(-sides.length) : [];
  const inNodes = at.some((index) => index !== undefined);
  const count = Math.max(...steps.map((step) => step?.entries?.length || 0));
  const rows = [];
  for (let index = 0; index < count; index++) {
    if (index >= MAX_ENTRIES && !at.includes(index)) continue;
    rows.push(traceRow(`${index + 1}`, steps.map((step) => entryCell(step, index)), at.map((mark) => mark === index)));
  }
  if (count > MAX_ENTRIES) rows.push(traceRow("…", steps.map((step) => `${step?.entries?.length || 0} runs in all`), []));
  const atEnd = parting ? !inNodes : !finding?.parting && finding?.differences?.[0].step === number;
  return [...rows, traceRow("result", steps.map(endCell), steps.map(() => atEnd))];
}

function traces(result, reference) {
  const sides = [reference, result].filter((side) => side?.observed?.steps);
  // Each finding of a search has a scenario of its own, which is not the one that was observed.
  if (!result.observed?.steps) return null;
  const finding = (result.findings || []).find((item) => !item.story && (item.parting || item.differences));
  const steps = result.observed.steps;
  const bodies = steps.map((step, number) => html("tbody", {},
    steps.length > 1 && html("tr", {}, html("th", { colspan: sides.length + 1 }, `Step ${number + 1}: ${step.action}`)),
    stepRows(sides, number, finding)));
  const head = html("tr", {}, html("th", {}, "run"), sides.map((side) => html("th", { scope: "col" }, side.target)));
  return [
    html("h3", {}, "Trace"),
    html("p", { class: "note" }, "Each run of a node, with the state that it was given. The order of parallel nodes is not compared."),
    html("table", { class: "traces" }, html("thead", {}, head), bodies),
  ];
}
