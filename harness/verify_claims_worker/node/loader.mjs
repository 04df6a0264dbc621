// Loads a framework's own ES modules from one cache file.
//
// Node cannot fork, and most of an import goes to finding, reading and parsing hundreds of files. The server
// does that once; each job then only links and evaluates. `--isolation spawn` uses Node's loader instead.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import util from "node:util";
import v8 from "node:v8";
import vm from "node:vm";

const require = createRequire(import.meta.url);

export class Loader {
  #environment;
  #records; // by URL: an ES module's source, code and links, or any other module's names
  #modules = new Map();
  #linking = Promise.resolve();

  constructor(environment, records = new Map()) {
    this.#environment = environment;
    this.#records = records;
  }

  /** Write the cache for these packages, without evaluating their ES modules. */
  static async prepare(environment, packages, cache) {
    const loader = new Loader(environment);
    const source = packages.map((name) => `import ${JSON.stringify(name)};`).join("\n");
    await loader.#link(loader.#program("preload.mjs", source));
    for (const [url, record] of loader.#records) {
      // Cached code loses the callback that `import()` needs to reach this loader.
      if (record.source && !/\bimport\s*\(/.test(record.source)) {
        record.code = (await loader.#modules.get(url)).createCachedData();
      }
    }
    writeFileSync(`${cache}.${process.pid}`, v8.serialize({ source, records: loader.#records }));
    renameSync(`${cache}.${process.pid}`, cache);
  }

  static async preloaded(environment, cache) {
    const { source, records } = v8.deserialize(readFileSync(cache));
    const loader = new Loader(environment, records);
    await loader.run("preload.mjs", source);
    return loader;
  }

  run(name, source) {
    return this.#evaluate(this.#program(name, source));
  }

  #program(name, source) {
    const url = pathToFileURL(join(this.#environment, name)).href;
    if (!this.#records.has(url)) this.#records.set(url, { source, links: new Map() });
    return this.#module(url);
  }

  async #evaluate(pending) {
    const module = await this.#link(pending);
    await module.evaluate();
    return module.namespace;
  }

  /** Link one module graph at a time, since two graphs may share a module. */
  #link(pending) {
    const linked = this.#linking.then(async () => {
      const module = await pending;
      if (module.status === "unlinked") await module.link((name, { identifier }) => this.#find(name, identifier));
      return module;
    });
    this.#linking = linked.catch(() => {});
    return linked;
  }

  #find(name, parent) {
    const { links } = this.#records.get(parent);
    if (!links.has(name)) links.set(name, import.meta.resolve(name, parent));
    return this.#module(links.get(name));
  }

  #module(url) {
    if (!this.#modules.has(url)) this.#modules.set(url, this.#create(url));
    return this.#modules.get(url);
  }

  async #create(url) {
    if (!this.#records.has(url)) this.#records.set(url, await read(url));
    const { source, code, names } = this.#records.get(url);
    if (names) return required(url, names);
    return new vm.SourceTextModule(source, {
      identifier: url,
      cachedData: code,
      initializeImportMeta: (meta) => {
        const filename = fileURLToPath(url);
        const resolve = (name) => import.meta.resolve(name, url);
        Object.assign(meta, { url, filename, dirname: dirname(filename), resolve });
      },
      importModuleDynamically: (name) => this.#evaluate(this.#find(name, url)),
    });
  }
}

async function read(url) {
  if (url.startsWith("file:") && isEsModule(fileURLToPath(url))) {
    return { source: readFileSync(new URL(url), "utf8"), links: new Map() };
  }
  return { names: url.endsWith(".json") ? ["default"] : Object.keys(await import(url)) };
}

/** Wrap a built-in, CommonJS or JSON module, with the export names that Node would give it. */
function required(url, names) {
  function evaluate() {
    const exports = require(url.startsWith("file:") ? fileURLToPath(url) : url);
    // A file that Node found to be an ES module only by its syntax has its own default.
    const isNamespace = util.types.isModuleNamespaceObject(exports);
    for (const name of names) {
      const all = !isNamespace && (name === "default" || name === "module.exports");
      this.setExport(name, all ? exports : exports[name]);
    }
  }
  return new vm.SyntheticModule(names, evaluate, { identifier: url });
}

function isEsModule(file) {
  return file.endsWith(".mjs") || (file.endsWith(".js") && packageType(dirname(file)) === "module");
}

const types = new Map();

function packageType(folder) {
  if (!types.has(folder)) {
    const file = join(folder, "package.json");
    if (existsSync(file)) types.set(folder, JSON.parse(readFileSync(file, "utf8")).type);
    else types.set(folder, dirname(folder) === folder ? undefined : packageType(dirname(folder)));
  }
  return types.get(folder);
}
