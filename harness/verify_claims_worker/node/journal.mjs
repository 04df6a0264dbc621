// A job's channel to the host. Each entry is one unsynced append, which survives a SIGKILL.

import { openSync, writeSync } from "node:fs";

let descriptor = null;
const early = []; // what a spare process met before it had a job

export function begin(path) {
  descriptor = openSync(path, "a");
  early.forEach(append);
}

export function write(event, facts) {
  const line = `${JSON.stringify({ event, ...facts })}\n`;
  if (descriptor === null) early.push(line);
  else append(line);
}

/** A framework could swallow the error, and be judged on a trace with a gap. So the job ends, with no answer. */
function append(line) {
  try {
    writeSync(descriptor, line);
  } catch (error) {
    descriptor = null;
    console.error(`its trace could not be written: ${error.message}`);
    process.exit(1);
  }
}
