// Python's operators and functions on JSON values, so that an expression means the same on Node.
// A program includes only the functions that it uses. Each is top-level, with no blank line inside.

function pyFail(name, message) {
  throw Object.assign(new Error(message), { name });
}

function pyBeyond(what) {
  const message = `JavaScript cannot compute ${what} as Python does`;
  trace.fault?.(message);
  throw new RangeError(message);
}

function pyIsDict(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function pyNumber(value) {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  pyFail("TypeError", `${JSON.stringify(value)} is not a number`);
}

function pyExact(number) {
  return Number.isInteger(number) && !Number.isSafeInteger(number) ? pyBeyond("a number past 2**53") : number;
}

function pyDivisor(value) {
  return pyNumber(value) || pyFail("ZeroDivisionError", "division by zero");
}

function pyItems(value) {
  if (typeof value === "string" || Array.isArray(value)) return [...value];
  return pyIsDict(value) ? Object.keys(value) : pyFail("TypeError", `${value} is not iterable`);
}

function pyGet(owner, key, ...fallback) {
  if (pyIsDict(owner)) {
    if (typeof key === "string" && Object.hasOwn(owner, key) && owner[key] !== undefined) return owner[key];
    return fallback.length ? fallback[0] : pyFail("KeyError", JSON.stringify(key));
  }
  if (owner?.at === undefined || !Number.isInteger(typeof key === "boolean" ? 0 : key)) {
    pyFail("TypeError", `${JSON.stringify(owner)} has no item ${JSON.stringify(key)}`);
  }
  const item = [...owner].at(key);
  return item === undefined ? pyFail("IndexError", "index out of range") : item;
}

function pyKey(key) {
  return typeof key === "string" ? key : pyBeyond("a mapping whose key is not text");
}

function pyTrue(value) {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

function pyAnd(left, right) {
  return pyTrue(left) ? right() : left;
}

function pyOr(left, right) {
  return pyTrue(left) ? left : right();
}

function pyAdd(a, b) {
  if (Array.isArray(a) && Array.isArray(b)) return a.concat(b);
  return typeof a === "string" && typeof b === "string" ? a + b : pyExact(pyNumber(a) + pyNumber(b));
}

function pySub(a, b) {
  return pyExact(pyNumber(a) - pyNumber(b));
}

function pyMul(a, b, mayBeFloat = false) {
  const [items, count] = b?.at ? [b, a] : [a, b];
  if (!items?.at) return pyExact(pyNumber(a) * pyNumber(b));
  if (!Number.isInteger(pyNumber(count))) pyFail("TypeError", "cannot repeat a sequence by a fraction");
  const times = Math.max(mayBeFloat ? pyUnsure(count) : count, 0);
  return typeof items === "string" ? items.repeat(times) : Array(times).fill(items).flat();
}

function pyDiv(a, b) {
  return pyNumber(a) / pyDivisor(b);
}

function pyMod(a, b) {
  if (typeof a === "string") pyBeyond("% on text");
  const rest = pyNumber(a) % pyDivisor(b);
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

function pyFloorDiv(a, b) {
  const rest = pyNumber(a) % pyDivisor(b);
  return Math.round((a - rest) / b) - (rest !== 0 && rest < 0 !== b < 0);
}

function pyMerge(a, b) {
  return pyIsDict(a) && pyIsDict(b) ? { ...a, ...b } : pyFail("TypeError", "only mappings can be merged");
}

function pyEq(a, b) {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) {
    return (typeof a === "boolean" ? Number(a) : a) === (typeof b === "boolean" ? Number(b) : b);
  }
  const keys = Object.keys(a);
  const alike = Array.isArray(a) === Array.isArray(b) && keys.length === Object.keys(b).length;
  return alike && keys.every((key) => Object.hasOwn(b, key) && pyEq(a[key], b[key]));
}

function pyCompare(a, b) {
  if (typeof a === "string" && typeof b === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  if (!Array.isArray(a) || !Array.isArray(b)) return pyNumber(a) === pyNumber(b) ? 0 : a - b;
  const index = a.slice(0, b.length).findIndex((item, at) => !pyEq(item, b[at]));
  return index < 0 ? a.length - b.length : pyCompare(a[index], b[index]);
}

function pyIn(item, owner) {
  if (typeof owner === "string" && typeof item === "string") return owner.includes(item);
  if (typeof owner === "string" || (pyIsDict(owner) && Object(item) === item)) {
    pyFail("TypeError", `cannot look for ${JSON.stringify(item)} there`);
  }
  return pyItems(owner).some((other) => pyEq(item, other));
}

function pyAbs(value) {
  return Math.abs(pyNumber(value));
}

function pyLen(value) {
  return pyItems(value).length;
}

function pyChoices(given) {
  const items = given.length === 1 ? pyItems(given[0]) : given;
  return items.length ? items : pyFail("ValueError", "the sequence is empty");
}

function pyMax(...given) {
  return pyChoices(given).reduce((best, item) => (pyCompare(item, best) > 0 ? item : best));
}

function pyMin(...given) {
  return pyChoices(given).reduce((best, item) => (pyCompare(item, best) < 0 ? item : best));
}

function pySorted(items) {
  return pyItems(items).sort(pyCompare);
}

function pySum(items, start = 0) {
  if (typeof start === "string") pyFail("TypeError", "sum() cannot add text");
  return pyItems(items).reduce((total, item) => pyAdd(total, item), start);
}

function pyUnsure(value) {
  if (Number.isInteger(value)) pyBeyond(`with ${value}, which may be ${value}.0,`);
  if (Object(value) === value) Object.values(value).forEach(pyUnsure);
  return value;
}

function pyFloat(number) {
  if (!Number.isFinite(number)) return String(number).toLowerCase().replace("infinity", "inf");
  const [digits, power] = number.toExponential().split("e");
  if (power < -4 || power >= 16) return `${digits}e${power[0]}${power.slice(1).padStart(2, "0")}`;
  return Number.isInteger(number) ? `${Object.is(number, -0) ? "-0" : number}.0` : String(number);
}

function pyStr(value = "") {
  return typeof value === "string" ? value : pyRepr(value);
}

function pyRepr(value) {
  if (value === null || typeof value === "boolean") return { null: "None", true: "True", false: "False" }[value];
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : pyFloat(value);
  if (Array.isArray(value)) return `[${value.map(pyRepr).join(", ")}]`;
  if (typeof value === "object") {
    const keys = Object.keys(value);
    if (keys.length > 1 && /^\d+$/.test(keys[0])) pyBeyond("the order of keys that are digits");
    return `{${keys.map((key) => `${pyRepr(key)}: ${pyRepr(value[key])}`).join(", ")}}`;
  }
  const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
  const named = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\", [quote]: `\\${quote}`, " ": " " };
  const escaped = (character) => {
    const hex = character.codePointAt(0).toString(16);
    const [letter, width] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
    return named[character] ?? `\\${letter}${hex.padStart(width, "0")}`;
  };
  return quote + value.replace(new RegExp(`[\\p{C}\\p{Z}\\\\${quote}]`, "gu"), escaped) + quote;
}
