// The dialog that a cell of the table opens.

function findingView(finding) {
  const cell = finding.cell === undefined ? "" : ` (cell ${finding.cell})`;
  const label = (finding.severity === "warning" ? "Warning: " : "") + (finding.known ? "Known: " : "");
  const hasBothValues = finding.expected && finding.observed;
  return html("li", {}, label, !hasBothValues && prose(finding.message), facts([
    ["Expected", hasBothValues && finding.expected],
    ["Observed", hasBothValues && finding.observed],
    ["Changed since the baseline", hasBothValues && finding.changes?.join("; ")],
    ["First divergence", finding.parting?.text],
    ["Place", finding.file && `${finding.file}${finding.line ? `:${finding.line}` : ""}${cell}`],
  ]));
}

function safetyView(safety) {
  const answer = (value) => (value === true ? "yes" : value === false ? "no" : "not tested");
  const shown = (cure) => (cure.cured === true ? "verified" : cure.cured === false ? "does not fix the violation" : "not verified");
  const rows = (safety.properties || []).flatMap(({ says, safe, counts, cure }) => [
    ["Safe", `${answer(safe)}: ${says}: ${counts}`],
    ["Mitigation", cure && `${cure.says} (${shown(cure)}${cure.counts ? `: ${cure.counts}` : ""})`],
  ]);
  return [
    html("h3", {}, "Safety"),
    facts([...rows, ["As documented", safety.documented && `${answer(safety.as_documented)}: ${safety.documented}`]]),
    html("h3", {}, "Timeline"),
    html("ol", {}, (safety.timeline || []).map((line) => html("li", {}, line))),
  ];
}

function details(anchor, results) {
  const [result, all] = [results[anchor], Object.values(results)];
  const reference = result.reference === result.target ? null : all.find(
    (other) => other.pack === result.pack && other.claim === result.claim && other.target === result.reference);
  const findings = result.findings || [];
  const scripts = new Map(findings.filter((item) => item.script).map((item) => [item.script, item.reproducer]));
  const drawing = document.querySelector(`template[data-cells~="${anchor}"]`)?.content.cloneNode(true);
  const status = result.reference === result.target && result.status === "holds" ? "reference" : result.status;
  return [
    html("h2", { id: "details-title" }, prose(result.says || result.claim)),
    html("p", {}, html("span", { class: `tag ${status}` }, `${result.target}: ${status}`), " ", prose(result.summary)),
    facts([
      ["Claim", `${result.pack}/${result.claim}`],
      ["Source", result.source],
      ["Promise", result.promise],
      ["Compared with", reference?.target],
      ["Ignored", result.observed?.ignored?.join(", ")],
      ["Caveat", result.caveats?.join(" ")],
    ]),
    result.failure && html("pre", { class: "traceback" }, tracebackText(result.failure)),
    findings.length > 0 && [html("h3", {}, "Findings"), html("ul", {}, findings.map(findingView))],
    result.safety && safetyView(result.safety),
    measuredView(result.measured),
    drawing && [html("h3", {}, "Graph"), drawing],
    traces(result, reference),
    folded("The generated source that ran", result.program),
    [...scripts].map(([script, path]) => folded(`Reproducer: ${path}`, script, scripts.size === 1)),
    folded("The workflow as Mermaid", result.diagram),
    folded("The framework's own Mermaid", result.observed?.drawing),
  ];
}
