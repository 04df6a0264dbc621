// The `import` and `shape` operations: whether a name resolves, and what an object has.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import util from "node:util";

import { explained } from "./failures.mjs";
import { plain } from "./plain.mjs";
import { CannotObserve, Unsupported } from "./protocol.mjs";

const { cache: commonJs } = createRequire(import.meta.url);
const NOT_THERE = ["ERR_MODULE_NOT_FOUND", "ERR_PACKAGE_PATH_NOT_EXPORTED", "ERR_UNKNOWN_BUILTIN_MODULE"];

export async function imports({ names }, { load }) {
  const found = [];
  for (const reference of names) found.push({ absent: (await resolve(reference, load)).absent ?? null });
  return { names: found };
}

export async function shape({ setup, of, reference, attributes, members }, { load }) {
  const setUp = (ending) => explained("the claim's code", () => load("setup.mjs", `${setup}\n;${ending}`));
  let found;
  if (reference) {
    if (setup) await setUp("");
    found = await resolve(of, load);
    if (found.absent) return { absent: found.absent };
  } else {
    const { default: value } = await setUp(`export default (${of}\n);`);
    found = { value, label: labelOf(value) };
  }
  const { value, label } = found;
  if (value === undefined || value === null) throw new CannotObserve(`${of} is ${value}, which has no shape`);
  return {
    label,
    attributes: Object.fromEntries(attributes.map((name) => [name, attribute(found, name)])),
    members: members ? membersOf(value) : null,
  };
}

/** Return the value at `module` or `module:name.name`, or a description of what is missing. */
async function resolve(reference, load) {
  const [, module, path] = /^((?:node:)?[^:]*):?(.*)$/.exec(reference);
  const { locate } = await load("resolver.mjs", "export const locate = (name) => import.meta.resolve(name);");
  let url;
  try {
    url = locate(module);
  } catch (error) {
    if (!NOT_THERE.includes(error.code)) throw error;
  }
  // Only the module's own absence counts. A failure in one of its imports proves nothing.
  if (!url || (url.startsWith("file:") && !existsSync(fileURLToPath(url)))) return { absent: absence(null, module, []) };
  let found = { value: await explained(module, () => import(url)), label: module, url };
  for (const name of path.split(".").filter(Boolean)) {
    const owner = ownerOf(found, name);
    const holder = name in Object(owner) ? owner : owner?.prototype;
    if (!holder || !(name in Object(holder))) return { absent: missing(found, name) };
    found = { value: valueOf(holder, name), label: `${found.label}.${name}` };
  }
  return found;
}

/** Return the object to look in. Node exposes only some CommonJS exports by name, and all on `default`. */
function ownerOf({ value, url }, name) {
  return url?.startsWith("file:") && fileURLToPath(url) in commonJs && !(name in value) ? value.default : value;
}

function valueOf(holder, name) {
  try {
    return holder[name];
  } catch {
    return undefined; // a getter, read from a class's prototype
  }
}

function attribute(found, name) {
  const owner = ownerOf(found, name);
  if (name in Object(owner)) return { absent: null, as: owner === found.value ? "attribute" : "default" };
  if (typeof owner === "function" && owner.prototype) {
    if (name in owner.prototype) return { absent: null, as: "prototype" };
    if (isSetOnInstances(owner, name)) return { absent: null, as: "assigned" };
  }
  return { absent: missing(found, name) };
}

/** Return whether the source of a class or its bases declares the field or assigns `this.name`. */
function isSetOnInstances(kind, name) {
  const word = name.replaceAll("$", "\\$");
  const assigns = new RegExp(`\\bthis\\.${word}\\s*(\\?\\?|\\|\\|)?=(?!=)|defineProperty\\(this, ["']${word}["']`);
  for (let base = kind; typeof base === "function"; base = Object.getPrototypeOf(base)) {
    const source = Function.prototype.toString.call(base).replace(/^\s*(\/\*|\*|\/\/).*$/gm, "");
    // A field is indented like the first line of the class's body. A local variable is indented further.
    const indent = source.startsWith("class") && /\n([ \t]+)\S/.exec(source)?.[1];
    if (assigns.test(source) || (indent && new RegExp(`^${indent}${word}\\s*(;|=)`, "m").test(source))) return true;
  }
  return false;
}

function missing({ value, label, url }, name) {
  if (url && isDeclared(url, name)) {
    throw new Unsupported(`${label} declares ${name} for TypeScript, and a type does not exist at run time`);
  }
  const names = new Set();
  for (const start of [value, value?.prototype]) {
    for (let base = Object(start); base && base !== Object.prototype; base = Object.getPrototypeOf(base)) {
      if (base !== Function.prototype) Object.getOwnPropertyNames(base).forEach((one) => names.add(one));
    }
  }
  return absence(label, name, [...names].filter((one) => !one.startsWith("_")));
}

function absence(owner, name, choices) {
  return { owner, name, choices };
}

function isDeclared(url, name) {
  const file = url.startsWith("file:") && fileURLToPath(url).replace(/\.([cm]?)js$/, ".d.$1ts");
  if (!file || !file.endsWith("ts") || !existsSync(file)) return false;
  const word = name.replaceAll("$", "\\$");
  const listed = `(type )?\\{[^}]*(?<![\\w$])${word}\\s*(,[^}]*)?\\}`;
  return new RegExp(`^export (${listed}|(declare )?(type|interface) ${word}\\b)`, "m").test(readFileSync(file, "utf8"));
}

function labelOf(value) {
  if (util.types.isModuleNamespaceObject(value)) return "the module";
  return (typeof value === "function" ? value.name : value?.constructor?.name) || "Object";
}

/** Return the names and values of an enum (an object at run time), or the items of a list or a set. */
function membersOf(value) {
  if (Array.isArray(value) || value instanceof Set) return plain([...value]);
  const isEnum = typeof value === "object" && Object.values(value).every((item) => Object(item) !== item);
  return isEnum ? [...new Set([...Object.values(value), ...Object.keys(value)])] : null;
}
