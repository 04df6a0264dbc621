// Speaks the fork server's protocol. Node cannot fork, so a spare process waits with the framework loaded.

import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, renameSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { OUTPUT, REQUEST, VERSION } from "./protocol.mjs";

const LOADER_FLAGS = ["--experimental-vm-modules", "--experimental-import-meta-resolve", "--no-warnings"];

export function serve({ environment, adapters }) {
  const children = new Set();
  let [cache, spare, count] = [null, null, 0];

  /** Start a process with its output in a file, because a process cannot move its descriptors later. */
  function start(flags, mode, ...rest) {
    const log = resolve(`node-${process.pid}-${count++}.log`);
    const output = openSync(log, "a");
    const command = [...flags, process.argv[1], environment, adapters, mode, ...rest];
    const child = spawn(process.execPath, command, { detached: true, stdio: ["pipe", output, output] });
    closeSync(output);
    child.stdin.on("error", () => {}); // the exit status reports the failure
    children.add(child);
    const status = new Promise((done) => {
      child.on("error", () => done(127));
      child.on("exit", (code, signal) => done(code ?? -constants.signals[signal]));
    }).finally(() => children.delete(child));
    return { child, log, status };
  }

  async function preload(packages) {
    if (packages.length) {
      // A target's servers, one for each seed, share the cache.
      const key = createHash("sha256").update(JSON.stringify([environment, packages])).digest("hex");
      const file = resolve(`node-${key.slice(0, 16)}.cache`);
      if (!existsSync(file)) await start(LOADER_FLAGS, "prepare", file, ...packages).status;
      cache = existsSync(file) ? file : null;
    }
    if (cache) spare = start(LOADER_FLAGS, "spare", cache);
    say({ ready: VERSION });
  }

  function begin(job) {
    // Claims about names are always answered by Node's own loader.
    const warm = cache && JSON.parse(readFileSync(join(job, REQUEST), "utf8")).operation === "workflow";
    if (warm && !children.has(spare.child)) spare = start(LOADER_FLAGS, "spare", cache);
    const { child, log, status } = warm ? spare : start([], "once", job);
    renameSync(log, join(job, OUTPUT));
    child.stdin.end(warm ? job : "");
    say({ job, pid: child.pid });
    status.then((exit) => say({ job, exit }));
    if (warm) spare = start(LOADER_FLAGS, "spare", cache);
  }

  process.on("exit", () => children.forEach(killGroup));
  const requests = createInterface({ input: process.stdin });
  requests.on("close", () => process.exit(0)); // the host has finished or died
  requests.on("line", (line) => {
    const request = JSON.parse(line);
    if (request.preload) preload(request.preload);
    else begin(request.job);
  });
}

function say(message) {
  writeSync(1, `${JSON.stringify(message)}\n`);
}

function killGroup(child) {
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {
    // the process has already exited
  }
}
