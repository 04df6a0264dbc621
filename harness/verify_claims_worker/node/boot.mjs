// The entry point of a Node target: `boot.mjs ENVIRONMENT ADAPTERS MODE …`.
// The host starts `serve` and `once JOB_FOLDER`. The server starts `prepare CACHE PACKAGE…` and `spare CACHE`.

import { readFileSync } from "node:fs";

import * as guard from "./guard.mjs";
import { run } from "./job.mjs";

const [environment, adapters, mode, path, ...packages] = process.argv.splice(2);
const home = { environment, adapters };

guard.install();
if (mode === "serve") {
  (await import("./server.mjs")).serve(home);
} else if (mode === "once") {
  await run(path, home);
} else {
  const { Loader } = await import("./loader.mjs");
  if (mode === "prepare") {
    await Loader.prepare(environment, packages, path);
    process.exit(0);
  }
  // If preloading fails, the job uses Node's own loader and reports the error from there.
  const loader = await Loader.preloaded(environment, path).catch(() => null);
  const folder = readFileSync(0, "utf8");
  if (!folder) process.exit(0); // the server has ended
  await run(folder, { ...home, loader });
}
