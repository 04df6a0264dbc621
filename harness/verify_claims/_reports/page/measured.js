// What a benchmark, a count or a command measured.

function quantityText(quantity) {
  if (!quantity) return "";
  const short = (value) => (Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));
  const spread = quantity.low === undefined ? "" : ` (${short(quantity.low)} to ${short(quantity.high)})`;
  return `${short(quantity.value)} ${quantity.unit ?? ""}${spread}`;
}

function figures(heads, rows) {
  const row = ([name, ...cells]) => html("tr", {}, html("th", { scope: "row" }, name), cells.map((cell) => html("td", {}, cell)));
  return html("table", {}, html("tr", {}, heads.map((head) => html("th", { scope: "col" }, head))), rows.map(row));
}

function measuredView(measured) {
  if (!measured) return null;
  const sides = measured.side ? [measured, measured.against].filter(Boolean) : [];
  const names = sides.length ? Object.keys(measured.quantities) : [];
  return [
    facts([
      ["Commit", measured.commit],
      ["Command", measured.command && JSON.stringify(measured.command)],
      ["Cache", measured.configuration?.replace("cache: ", "")],
    ]),
    measured.files && figures(["File", "Count"], Object.entries(measured.files)),
    names.length > 0 && figures(
      ["Measure", ...sides.map((side) => side.side)],
      names.map((name) => [name, ...sides.map((side) => quantityText(side.quantities[name]))])),
    folded("Standard output", measured.stdout, true),
    folded("Standard error", measured.stderr),
  ];
}
