// Runs generated source for a benchmark. This is the Node version of timing.py.

import { existsSync, readFileSync } from "node:fs";

import { describe, explained } from "./failures.mjs";
import * as eventLog from "./event_log.mjs";
import { plain } from "./plain.mjs";
import { connect, functionsOf } from "./program.mjs";

export async function observe(payload, { adapters, load }) {
  const runs = new Map();
  let entered = 0;
  globalThis.trace = (node, state, body) => {
    entered += 1;
    runs.set(node, (runs.get(node) ?? 0) + 1);
    return body(runs.get(node));
  };
  trace.fault = (message) => eventLog.write("fault", { message });
  if (payload.model) globalThis.ask = await connect(payload.model, adapters);

  const imports = payload.source.match(/^import [^;]*?["'][^"'\n]+["'];$/gm) ?? [];
  const [, importing] = await timed(() => explained("the generated source", () => load("imports.mjs", imports.join("\n"))));
  let [names, build] = await timed(() => functionsOf(payload, load));
  const graphs = new Map();
  for (const call of payload.calls) {
    const before = entered;
    let [outcome, result, seconds] = ["rejected", null, 0];
    try {
      if (!graphs.has(call.build)) {
        const [graph, building] = await timed(names[call.build]);
        graphs.set(call.build, graph);
        build += building;
      }
      outcome = "failed";
      const given = [graphs.get(call.build), ...call.arguments, ...Object.values(call.keywords)];
      [result, seconds] = await timed(() => names[call.function](...given));
    } catch (error) {
      result = { outcome, error: describe(error) };
    }
    eventLog.write("step", { result: plain(result), account: {}, seconds, nodes: entered - before });
  }
  return { import: importing, build, memory: peakMemory() };
}

async function timed(work) {
  const started = performance.now();
  const value = await work();
  return [value, (performance.now() - started) / 1000];
}

function peakMemory() {
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  return Number(status.match(/VmHWM:\s*(\d+) kB/)?.[1] ?? process.resourceUsage().maxRSS) * 1024;
}
