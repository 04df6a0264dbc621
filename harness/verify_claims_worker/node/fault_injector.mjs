// The `trace` of a step with its own process. It adds effects, injected faults and race barriers. This is the
// Node version of the Python module of the same name, which describes the plan.

import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { types } from "node:util";

import * as eventLog from "./event_log.mjs";
import { plain } from "./plain.mjs";

// A framework that locks the thread keeps the other racers out of their nodes, so this wait needs a timeout.
const BARRIER_TIMEOUT = 2000;
const IDLE = new Int32Array(new SharedArrayBuffer(4));

export function withFaults(trace, { folder, keyed, fault, race }) {
  const passedBarriers = new Set();
  const waiting = []; // nodes that are about to pause by returning
  let reached = 0;
  const headStart = race?.seat === race?.seats[0] ? race?.during : null;

  /** Yield until every racer has reached the stage. */
  function* waitAtBarrier(stage, milliseconds) {
    if (!race || passedBarriers.has(stage)) return;
    passedBarriers.add(stage);
    writeFileSync(`${race.seat}.${stage}`, "");
    const deadline = performance.now() + milliseconds;
    while (!race.seats.every((seat) => existsSync(`${seat}.${stage}`)) && performance.now() < deadline) yield;
  }

  function* overlap(node) {
    if (headStart && headStart !== node) return;
    yield* waitAtBarrier("built", Infinity);
    // Each racer has now read the checkpoint. Without this barrier, overlap depends on load.
    yield* waitAtBarrier("entered", BARRIER_TIMEOUT);
  }

  function injectIfDue(at, node) {
    if (fault?.at !== at || fault.node !== node || ++reached !== fault.run) return;
    eventLog.write("struck", { node });
    if (fault.how === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("an injected fault"), { name: "ConnectionError" });
  }

  function finishes(node) {
    injectIfDue("after", node);
    eventLog.write("finished", { node });
  }

  function injectingTrace(node, state, body) {
    const finish = (result) => {
      if (waiting.includes(node)) waiting.splice(waiting.indexOf(node), 1);
      else finishes(node);
      return result;
    };
    const perform = (attempt) => {
      injectIfDue("before", node);
      const result = body(attempt);
      return result instanceof Promise ? result.then(finish) : finish(result);
    };
    return trace(node, state, (attempt) => {
      // An async node must not block the event loop, on which the framework writes its checkpoints.
      if (race && types.isAsyncFunction(body)) return waitFor(overlap(node)).then(() => perform(attempt));
      for (const _ of overlap(node)) Atomics.wait(IDLE, 0, 0, 1);
      return perform(attempt);
    });
  }

  function effect(node, action, value) {
    let committed;
    try {
      committed = commit(join(folder, "sink.jsonl"), action, plain(value), keyed);
    } catch (error) {
      trace.fault(`the sink failed: ${error.message}`); // a framework may swallow this
      throw error;
    }
    eventLog.write("effect", { node, ...committed });
    injectIfDue("after-effect", node);
    return committed.receipt;
  }

  const waits = (node) => waiting.push(node);
  const awaitRelease = () => waitFor(headStart ? [] : waitAtBarrier("built", Infinity));
  return Object.assign(injectingTrace, { effect, awaitRelease, waits, finishes, fault: trace.fault });
}

async function waitFor(barrier) {
  for (const _ of barrier) await setTimeout(1);
}

/** Append to the sink, which is a log because Node 20 has no SQLite. Atomic appends decide who came first. */
function commit(file, id, value, keyed) {
  const attempt = randomUUID();
  appendFileSync(file, `${JSON.stringify({ id, value, keyed, attempt })}\n`);
  const entries = readFileSync(file, "utf8").split("\n").slice(0, -1).map((line) => JSON.parse(line));
  const earlier = entries.filter((entry) => entry.id === id).findIndex((entry) => entry.attempt === attempt);
  return { receipt: `${id}#${keyed ? 1 : earlier + 1}`, new: !(keyed && earlier) };
}
