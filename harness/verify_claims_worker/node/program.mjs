// Runs the source that an adapter's template generated, one call for each step.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { describe, explained, sentence } from "./failures.mjs";
import * as eventLog from "./event_log.mjs";
import { plain } from "./plain.mjs";
import { CannotObserve, Unsupported } from "./protocol.mjs";
import { tracer } from "./tracer.mjs";

export async function observe(payload, { adapters, load }) {
  globalThis.trace = tracer(payload);
  if (payload.disturbance) globalThis.trace = (await import("./fault_injector.mjs")).withFaults(trace, payload.disturbance);
  if (payload.model) globalThis.ask = await connect(payload.model, adapters);
  const names = await functionsOf(payload, load);

  const driver = payload.driver ? await import(pathToFileURL(payload.driver)) : {};
  const [account, graphs] = [{}, new Map()];
  driver.listen?.(account);
  for (const call of payload.calls) {
    for (const key of Object.keys(account)) delete account[key];
    const started = performance.now();
    const result = await step(call, names, graphs);
    const seconds = (performance.now() - started) / 1000;
    eventLog.write("step", { result: plain(result), account: plain(account), seconds });
  }
  return { drawing: payload.draw ? await drawing(driver, graphs) : null };
}

/** Load the source, and return the functions that the calls name. */
export async function functionsOf(payload, load) {
  const used = [...new Set(payload.calls.flatMap((call) => [call.build, call.function]))];
  const entries = used.map((name) => `${name}: typeof ${name} === "function" && ${name}`);
  const source = `${payload.source}\nexport default { ${entries.join(", ")} };\n`;
  const { default: names } = await explained("the generated source", () => load("workflow.mjs", source));
  const missing = used.filter((name) => !names[name]);
  if (missing.length) throw new CannotObserve(`the adapter's template did not define ${missing.join(", ")}`);
  return names;
}

async function step(call, names, graphs) {
  let outcome = "rejected";
  try {
    if (!graphs.has(call.build)) graphs.set(call.build, await names[call.build]());
    await trace.awaitRelease?.();
    outcome = "failed";
    // Keyword arguments follow the others. `thread` is the only keyword.
    return await names[call.function](graphs.get(call.build), ...call.arguments, ...Object.values(call.keywords));
  } catch (error) {
    return { outcome, error: describe(error) };
  }
}

async function drawing(driver, [first]) {
  try {
    return (first && (await driver.draw?.(first[1]))) ?? null;
  } catch (error) {
    return `%% The framework could not draw this graph: ${sentence(error)}`; // a drawing never affects a verdict
  }
}

/** Return the program's `ask`. A model's Node client is the .mjs file beside its Python module. */
export async function connect({ client, settings }, adapters) {
  const [module, name] = client.split(":");
  const file = `${join(adapters, ...module.split(".").slice(1))}.mjs`;
  if (!existsSync(file)) throw new Unsupported("a Node target can ask only the fake model or a recording");
  const answer = await explained("the model's client", async () => (await import(pathToFileURL(file)))[name](settings));
  return async (prompt) => {
    try {
      const reply = await answer(prompt);
      eventLog.write("asked", { prompt, reply });
      return reply;
    } catch (error) {
      if (error.name === "Unrecorded") eventLog.write("unrecorded", { prompt });
      // Log the fault: a framework may swallow the exception, and must not be blamed for it.
      eventLog.write("fault", { message: `the model did not answer: ${sentence(error)}` });
      throw error;
    }
  };
}
