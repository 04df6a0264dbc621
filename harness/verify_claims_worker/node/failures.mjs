// Describes exceptions as JSON data for the host.

import * as eventLog from "./event_log.mjs";
import { CannotObserve } from "./protocol.mjs";

const SHORTAGES = [
  ...["ENOSPC", "EDQUOT", "ENOMEM", "EMFILE", "ENFILE", "SQLITE_FULL", "SQLITE_NOMEM"],
  ...["ERR_MEMORY_ALLOCATION_FAILED", "ERR_WORKER_OUT_OF_MEMORY"],
];
// V8's own errors have no code.
const NO_MEMORY = /allocation failed|could not allocate memory|out of memory/i;

/** Return the error as JSON data. Also log a fault if the machine ran out of space or memory. */
export function describe(error) {
  const shortage = [...chain(error)].find(isShortage);
  if (shortage) eventLog.write("fault", { message: `the machine ran out of space or memory: ${shortage.message}` });
  const named = error?.name === "Error" ? error.constructor?.name : error?.name;
  return {
    type: String(named || typeof error),
    message: String(error?.message ?? error).slice(0, 2000),
    needs: missingDependency(error),
  };
}

function isShortage(error) {
  return SHORTAGES.includes(error.code) || (error.name === "RangeError" && NO_MEMORY.test(error.message));
}

/** Return the error, its causes, and the members of any AggregateError. */
function chain(error) {
  const links = new Set([Object(error)]);
  for (const link of links) {
    for (const inner of [link.cause, link.errors].flat()) if (Object(inner) === inner) links.add(inner);
  }
  return links;
}

export function sentence(error) {
  const { type, message } = describe(error);
  return message ? `${type}: ${message.split("\n")[0]}` : type;
}

/** Return the package that caused `error` by being missing, or whose native part fails to load. */
export function missingDependency(error, depth = 0) {
  if (!error || depth > 10) return null;
  const message = String(error.message);
  if (/MODULE_NOT_FOUND$/.test(error.code)) {
    const name = /Cannot find (?:package|module) '((?:@[\w.~-]+\/)?\w[\w.~-]*)(?:\/[^']*)?'/.exec(message);
    if (name) return name[1];
  }
  if (error.code === "ERR_DLOPEN_FAILED" || message.startsWith("Could not locate the bindings file")) {
    return `the native build of ${/node_modules[\\/]([\w.-]+)/.exec(message)?.[1] ?? "a package"}`;
  }
  return missingDependency(error.cause, depth + 1);
}

/** Turn any failure of `work` into CannotObserve: a broken import proves nothing about the framework. */
export async function explained(subject, work) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof CannotObserve) throw error;
    const needs = missingDependency(error);
    if (needs) throw new CannotObserve(`${subject} needs "${needs}", which is not installed. Add it to the target.`);
    const old = /does not provide an export|not defined by "exports"/.test(error?.message);
    const advice = old ? ". If this is an old release, give the target an as-of date." : "";
    throw new CannotObserve(`${subject} raised ${sentence(error)}${advice}`);
  }
}
