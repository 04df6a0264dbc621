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

function harmTag(answer) {
  return answer.harm && [" ", html("span", { class: `harm ${answer.harm}` }, answer.harm)];
}

function answerView(result, reference) {
  const { answer, answer: { cause, idiom } } = result;
  const remedy = cause?.remedy || (cause?.link && "Docs");
  return html("div", { class: answer.harm || answer.unlisted ? "cause" : "cause harmless" },
    html("h3", {}, `${result.target}: `, prose(answer.text), harmTag(answer)),
    facts([
      ["Inconclusive", result.status === "inconclusive" && result.summary],
      ["Cause", cause?.title],
      [answer.harm ? "Harm" : "Note", cause?.harm],
      ["Remedy", remedy && linked(remedy, cause.link)],
      ["With the remedy", idiom && [prose(idiom.text), harmTag(idiom)]],
      [`On ${reference?.target}`, reference?.answer && [prose(reference.answer.text), harmTag(reference.answer)]],
    ]));
}

function details(anchor, results) {
  const [result, all] = [results[anchor], Object.values(results)];
  const reference = result.reference === result.target ? null : all.find(
    (other) => other.pack === result.pack && other.claim === result.claim && other.target === result.reference);
  const findings = result.findings || [];
  const scripts = new Map(findings.filter((item) => item.script).map((item) => [item.script, item.reproducer]));
  const drawing = document.querySelector(`template[data-cells~="${anchor}"]`)?.content.cloneNode(true);
  const hasAnswers = all.some((other) => other.pack === result.pack && other.claim === result.claim && other.answer);
  const status = result.reference === result.target && result.status === "holds" ? "reference" : result.status;
  const word = hasAnswers && status === "unsupported" ? "not built in" : status;
  const idiom = result.answer?.idiom?.program;
  return [
    html("h2", { id: "details-title" }, prose(result.says || result.claim)),
    result.answer
      ? answerView(result, reference)
      : html("p", {}, html("span", { class: `tag ${status}` }, `${result.target}: ${word}`), " ", prose(result.summary)),
    facts([
      ["Claim", `${result.pack}/${result.claim}`],
      ["Source", result.source],
      ["Promise", result.promise],
      ["Docs", result.docs && linked(result.docs, result.docs)],
      ["Compared with", reference?.target],
      ["Ignored", result.observed?.ignored?.join(", ")],
      ["Caveat", result.caveats?.join(" ")],
    ]),
    result.failure && html("pre", { class: "traceback" }, tracebackText(result.failure)),
    findings.length > 0 && [html("h3", {}, result.answer && !result.answer.harm ? "How it differs" : "Findings"), html("ul", {}, findings.map(findingView))],
    result.safety && safetyView(result.safety),
    measuredView(result.measured),
    drawing && [html("h3", {}, "Graph"), drawing],
    traces(result, reference),
    folded(idiom ? "The literal port, as it ran" : `The ${result.observed?.own_graph ? "" : "generated "}source that ran`, result.program),
    folded("The program with the remedy, as it ran", idiom),
    [...scripts].map(([script, path]) => folded(`Reproducer: ${path}`, script, scripts.size === 1)),
    folded("The workflow as Mermaid", result.diagram),
    folded("The framework's own Mermaid", result.observed?.drawing),
  ];
}
