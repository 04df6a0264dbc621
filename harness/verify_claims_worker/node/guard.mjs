// Refuses and counts each connection and DNS look-up that the run did not allow.
// The sandbox enforces the limits. This guard adds the host's name to the report, which the sandbox never sees.

import dgram from "node:dgram";
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import { resolve, sep } from "node:path";

import * as eventLog from "./event_log.mjs";

const allowed = [];
let scratch = null;

export function install() {
  // fetch, http, https, http2 and tls all connect through this.
  checkFirst(net.Socket.prototype, "connect", checkConnection);
  for (const name of ["connect", "send"]) checkFirst(dgram.Socket.prototype, name, () => refuse("a datagram"));
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    const names = Object.getOwnPropertyNames(owner).filter((name) => /^(lookup|resolve|reverse)/.test(name));
    for (const name of names) checkFirst(owner, name, name === "lookup" ? checkLookup : refuseLookup);
  }
  syncBuiltinESMExports();
}

/** Allow each `HOST:PORT`, and Unix sockets under `folder`. */
export function allow(addresses, folder) {
  for (const address of addresses) {
    const [, host, port] = /^\[?(.*?)\]?:(\d+)$/.exec(address);
    allowed.push({ host: host.toLowerCase(), port });
  }
  scratch = resolve(folder) + sep;
}

function checkFirst(owner, name, check) {
  const original = owner[name];
  const checked = function (...given) {
    check(...given);
    return original.apply(this, given);
  };
  // util.promisify reads symbols on the function.
  for (const symbol of Object.getOwnPropertySymbols(original)) checked[symbol] = original[symbol];
  owner[name] = checked;
}

function checkConnection(...given) {
  const [first, second] = Array.isArray(given[0]) ? given[0] : given; // net.connect passes one array
  let options = first;
  if (typeof first !== "object") {
    options = Number.isNaN(Number(first)) ? { path: first } : { port: first };
    if (typeof second === "string") options.host = second;
  }
  if (options.path) {
    const inside = scratch && !options.path.includes("\0") && resolve(options.path).startsWith(scratch);
    if (!inside) refuse(`a connection to ${JSON.stringify(options.path)}`);
    return;
  }
  const [host, port] = [(options.host || "localhost").toLowerCase(), String(options.port)];
  if (!allowed.some((one) => one.host === host && one.port === port)) refuse(`a connection to ${host}:${port}`);
}

function checkLookup(host) {
  if (host && !net.isIP(host) && !allowed.some((one) => one.host === host.toLowerCase())) refuseLookup(host);
}

function refuseLookup(host) {
  refuse(`a look-up of ${host}`);
}

function refuse(attempt) {
  eventLog.write("refused", { attempt });
  throw Object.assign(new Error(`checks run in a sandbox, so ${attempt} was refused`), { code: "EACCES" });
}
