"use strict";
// Everything from the results enters the page through these, as text nodes and never as markup.

// As plain.py does: a control character would not show, and an override would reverse the rest of the line.
function printable(text) {
  const escaped = (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return String(text).replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped);
}

const byId = (id) => document.getElementById(id);

function html(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child instanceof Node ? child : printable(child));
  }
  return element;
}

function prose(text) {
  return (text || "").split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

function linked(text, address) {
  return /^https?:\/\/\S+$/.test(address ?? "") ? html("a", { href: address, rel: "noreferrer" }, prose(text)) : prose(text);
}

function folded(title, text, open = false) {
  const attributes = open ? { open: "" } : {};
  return text && html("details", attributes, html("summary", {}, title), html("pre", { tabindex: 0 }, text));
}

function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return html("dl", {}, given.map(([name, value]) => [html("dt", {}, name), html("dd", {}, typeof value === "string" ? prose(value) : value)]));
}
