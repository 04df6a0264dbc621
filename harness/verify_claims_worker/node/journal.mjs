// A job's channel to the host. Each entry is one unsynced append, which survives a SIGKILL.

import { openSync, writeSync } from "node:fs";

let descriptor = null;
const early = []; // what a spare process met before it had a job

export function begin(path) {
  descriptor = openSync(path, "a");
  for (const line of early) writeSync(descriptor, line);
}

export function write(event, facts) {
  const line = `${JSON.stringify({ event, ...facts })}\n`;
  if (descriptor === null) early.push(line);
  else writeSync(descriptor, line);
}
