// The event log, through which a job reports to the host. Each event is one append, which survives a SIGKILL.

import { openSync, writeSync } from "node:fs";

let descriptor = null;
const early = []; // events that a spare process logged before it had a job

export function begin(path) {
  descriptor = openSync(path, "a");
  early.forEach(append);
}

export function write(event, facts) {
  const line = `${JSON.stringify({ event, ...facts })}\n`;
  if (descriptor === null) early.push(line);
  else append(line);
}

/** Append a line, or exit: a framework could swallow the error and be judged on an incomplete log. */
function append(line) {
  try {
    writeSync(descriptor, line);
  } catch (error) {
    descriptor = null;
    console.error(`the event log could not be written: ${error.message}`);
    process.exit(1);
  }
}
