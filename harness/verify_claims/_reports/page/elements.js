"use strict";
// Everything from the results enters the page through these, as text nodes and never as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function prose(text) {
  return (text || "").split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

function folded(title, text, open = false) {
  const attributes = open ? { open: "" } : {};
  return text && html("details", attributes, html("summary", {}, title), html("pre", { tabindex: 0 }, text));
}

function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return html("dl", {}, given.map(([name, value]) => [html("dt", {}, name), html("dd", {}, prose(value))]));
}
