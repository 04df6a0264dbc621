// Records each run of a node, with the state that it received and any exception.

import { describe } from "./failures.mjs";
import * as eventLog from "./event_log.mjs";
import { plain } from "./plain.mjs";

/** A generated program's `trace`, used as `return trace("a", state, (attempt) => { … })`. */
export function tracer({ keys, control_flow: controlFlow, runs }) {
  const counts = new Map(Object.entries(runs));

  function trace(node, state, body) {
    const attempt = (counts.get(node) ?? 0) + 1;
    counts.set(node, attempt);
    const seen = Object.entries(state ?? {}).filter(([key]) => keys.includes(key));
    eventLog.write("entered", { node, state: plain(Object.fromEntries(seen)) });
    const raised = (error) => {
      // Frameworks throw exceptions to pause and to jump. Those are not node failures.
      if (!classesOf(error).some((name) => controlFlow.includes(name))) {
        eventLog.write("raised", { node, attempt, error: describe(error) });
      }
      throw error;
    };
    try {
      const result = body(attempt);
      return result instanceof Promise ? result.catch(raised) : result;
    } catch (error) {
      raised(error);
    }
  }

  // Reports an expression that JavaScript cannot compute as Python does. The run then has no verdict.
  trace.fault = (message) => eventLog.write("fault", { message });
  return trace;
}

function classesOf(error) {
  const names = [];
  for (let base = Object(error); (base = Object.getPrototypeOf(base)); ) names.push(base.constructor?.name);
  return names;
}
