// Two frameworks side by side. It is made of copies of the overview's lines and of the table's cells.

const PAIR = "#compare=";
const SHOWN_IN_PAIR = 5;

function chosenPair() {
  return [byId("first").value, byId("second").value];
}

function pairAddress() {
  return byId("pair")?.hidden === false ? PAIR + chosenPair().join(",") : "";
}

function copied(element) {
  const copy = element.cloneNode(true);
  copy.hidden = false;
  return copy;
}

function sideOf(key) {
  const profile = [...document.querySelectorAll("#everyone [data-target]")].find((one) => one.dataset.target === key);
  const lines = [...profile.querySelectorAll(":scope > div > .causes > li")];
  const name = profile.querySelector("h4").firstChild.textContent.trim();
  return { key, name, profile, causes: new Map(lines.map((line) => [line.dataset.cause, line])) };
}

// A framework that cannot be asked a cause's rows is not thereby free of the cause, so such causes come last.
function ownCause(line, other) {
  const anchors = [...line.querySelectorAll(".rows a")].map((link) => link.getAttribute("href").slice(1));
  const theirs = anchors.map((anchor) => results[anchor.replace(/[^/]*$/, () => other.key)]);
  const copy = copied(line);
  if (!theirs.some((result) => result?.answer)) {
    const why = theirs.every((result) => result?.status === "unsupported") ? "are not built in" : "have no answer";
    copy.classList.add("unmatched");
    copy.append(html("div", { class: "note" }, `On ${other.name}, these rows ${why}.`));
  }
  return copy;
}

function sideView(side, other) {
  const lines = [...side.causes].filter(([title]) => !other.causes.has(title)).map(([, line]) => ownCause(line, other));
  lines.sort((a, b) => a.matches(".unmatched") - b.matches(".unmatched"));
  const [lacks, rest] = [side.profile.querySelector(".lacks"), lines.slice(SHOWN_IN_PAIR)];
  return html("article", {},
    copied(side.profile.querySelector("h4")),
    html("ul", { class: "causes" }, lines.slice(0, SHOWN_IN_PAIR)),
    rest.length > 0 && html("details", { class: "more" }, html("summary", {}, `${rest.length} more`), html("ul", { class: "causes" }, rest)),
    lines.length === 0 && html("p", { class: "note" }, `No harmful cause that ${other.name} does not have too.`),
    lacks && copied(lacks));
}

function commonView(sides) {
  const lines = [...sides[0].causes].filter(([title]) => sides[1].causes.has(title)).map(([title, line]) => html("li", {},
    [".what", ".hurts"].map((part) => copied(line.querySelector(part))),
    sides.map((side) => html("div", {}, html("span", { class: "note" }, `Remedy on ${side.name}: `),
      [".remedy", ".shown-by"].map((part) => [...copied(side.causes.get(title).querySelector(part)).childNodes, " "])))));
  return lines.length > 0 && [html("h3", {}, "On both"), html("ul", { class: "causes common" }, lines)];
}

function rowsView(sides, rows) {
  const body = rows.map(({ row, cells }) => html("tr", {}, [row.firstElementChild, ...cells].map(copied)));
  const head = html("tr", {}, ["Question", ...sides.map((side) => side.name)].map((name) => html("th", { scope: "col" }, name)));
  return rows.length > 0 && html("table", { class: "grid answers" }, html("thead", {}, head), html("tbody", {}, body));
}

function differencesView(sides) {
  const asked = [...document.querySelectorAll("tr.answered")]
    .map((row) => ({ row, cells: sides.map((side) => [...row.cells].find((cell) => cell.dataset.key === side.key)) }))
    .filter(({ cells }) => cells.every(Boolean));
  if (asked.length === 0) return html("p", {}, "These two were asked no question in common.");
  const answeredBy = (count) => asked.filter(({ cells }) => cells.filter((cell) => "answer" in cell.dataset).length === count);
  const harm = ({ cells }) => Math.min(...cells.map((cell) => [".silent", ".loud", "*"].findIndex((kind) => cell.matches(kind))));
  const [both, one] = [answeredBy(2), answeredBy(1)];
  const differing = both.filter(({ cells: [a, b] }) => a.dataset.answer !== b.dataset.answer).sort((a, b) => harm(a) - harm(b));
  return [
    html("h3", {}, `Their answers differ in ${differing.length} of the ${both.length} rows that both answer`),
    html("div", { id: "differing" }, rowsView(sides, differing)),
    one.length > 0 && html("details", {}, html("summary", {}, `Rows that only one answers: ${one.length}`), rowsView(sides, one)),
  ];
}

function showPair() {
  const keys = chosenPair();
  const isPair = keys.every(Boolean) && keys[0] !== keys[1];
  [byId("pair").hidden, byId("all").hidden, byId("everyone").hidden] = [!isPair, !isPair, isPair];
  const sides = isPair ? keys.map(sideOf) : [];
  byId("pair").replaceChildren(html("div", {}, isPair && [
    html("div", { class: "two" }, sideView(sides[0], sides[1]), sideView(sides[1], sides[0])),
    commonView(sides),
    differencesView(sides),
  ]));
}

function choosePair(keys) {
  for (const [index, select] of [byId("first"), byId("second")].entries()) {
    select.value = keys[index] ?? "";
    if (select.selectedIndex < 0) select.value = "";
  }
  showPair();
}
