// Converts any value to JSON data that compares by value, in the same form as the Python worker.

export function plain(value, within = []) {
  if (value === undefined || value === null) return null;
  if (typeof value === "number" && !Number.isFinite(value)) {
    return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }
  if (typeof value === "function") return `<function ${value.name}>`;
  if (typeof value === "bigint" || typeof value === "symbol") return String(value);
  if (typeof value !== "object") return value;
  if (within.includes(value)) return "<itself>";
  const inner = (item) => plain(item, [...within, value]);
  if (Array.isArray(value)) return Array.from(value, inner);
  if (value instanceof Set) return Array.from(value, (item) => JSON.stringify(inner(item))).sort().map(parse);
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  // A key whose value is undefined is how JavaScript says that the key is absent.
  const present = entries.filter(([, item]) => item !== undefined);
  return Object.fromEntries(present.map(([key, item]) => [String(key), inner(item)]));
}

const parse = (text) => JSON.parse(text);
