// Runs one job: a single operation in its own process.

import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { sentence } from "./failures.mjs";
import * as guard from "./guard.mjs";
import * as eventLog from "./event_log.mjs";
import * as program from "./program.mjs";
import { CannotObserve, EVENT_LOG, REQUEST, Unsupported, VERSION } from "./protocol.mjs";

const OPERATIONS = {
  import: async (...given) => (await import("./introspection.mjs")).imports(...given),
  shape: async (...given) => (await import("./introspection.mjs")).shape(...given),
  timing: async (...given) => (await import("./timing.mjs")).observe(...given),
  workflow: program.observe,
};

/** Carry out the request in `folder`, and exit without waiting for timers that it started. */
export async function run(folder, home) {
  eventLog.begin(join(folder, EVENT_LOG));
  let ended = false;
  const end = (event, facts) => {
    ended = true;
    eventLog.write(event, facts);
    process.exit(0);
  };
  process.on("uncaughtException", (error) => end("fault", { message: `nothing caught ${sentence(error)}` }));
  process.on("beforeExit", () => end("fault", { message: "the check waits for a promise that never settles" }));
  process.on("exit", (code) => {
    if (!ended) eventLog.write("fault", { message: `the checked code called exit(${code})` });
  });
  try {
    const request = JSON.parse(readFileSync(join(folder, REQUEST), "utf8"));
    isolate(request);
    if (request.protocol !== VERSION) {
      throw new CannotObserve(`this worker does not speak protocol ${request.protocol}`);
    }
    if (!Object.hasOwn(OPERATIONS, request.operation)) {
      throw new Unsupported("this claim runs Python, and the target is for Node");
    }
    const context = { adapters: home.adapters, load: loading(folder, home) };
    end("answer", { answer: await OPERATIONS[request.operation](request.payload, context) });
  } catch (error) {
    const message = error instanceof CannotObserve ? error.message : `the check raised ${sentence(error)}`;
    end("fault", { message, unsupported: error instanceof Unsupported });
  }
}

function isolate({ work, env, allow }) {
  process.chdir(work);
  for (const name of ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"]) process.env[name] = work;
  Object.assign(process.env, env);
  guard.allow(allow, work);
}

/** Return a function that runs source as a module with the target's packages, and returns its exports. */
function loading(folder, { environment, loader }) {
  if (loader) return (name, source) => loader.run(name, source);
  symlinkSync(join(environment, "node_modules"), join(folder, "node_modules"), "junction");
  return (name, source) => {
    writeFileSync(join(folder, name), source);
    return import(pathToFileURL(join(folder, name)));
  };
}
