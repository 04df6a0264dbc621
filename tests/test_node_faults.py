"""On Node too, a check for which the disk or the memory ran out is an `error`, and never `refuted`."""

import json
import shutil
import sys

import pytest

from support import AS_OF, write
from verify_claims import check
from verify_claims._running import limits

pytestmark = pytest.mark.skipif(shutil.which("npm") is None, reason="needs Node and npm")

NODES = """
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    import { Worker } from "node:worker_threads";

    const full = () => Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
    const wrapped = (cause) => new Error("could not save", { cause });

    export function throws() { throw new RangeError("an ordinary failure"); }
    export function disk() { throw full(); }
    export function wraps() { throw wrapped(wrapped(new AggregateError([new Error("other"), full()]))); }
    export function allocates() { new ArrayBuffer(2 ** 52); }
    export function reads() { fs.readFileSync("nodes.py"); }
    export function waits() { return new Promise((done) => setTimeout(done, 600_000)); }

    export function heap() {
      const hoard = "for (const kept = []; ; ) kept.push(Array(1000).fill({}));";
      const options = { eval: true, execArgv: [], resourceLimits: { maxOldGenerationSizeMb: 8 } };
      return new Promise((_, fail) => new Worker(hoard, options).on("error", fail));
    }

    // The disk is full for one write, which is the trace of the next node. A retry gets past it.
    export function journal() {
      const { writeSync } = fs;
      fs.writeSync = () => {
        fs.writeSync = writeSync;
        syncBuiltinESMExports();
        throw full();
      };
      syncBuiltinESMExports();
    }
"""
SHORT = "ran out of space or memory"
# What the first node does, and the words of its result.
ERRORS = {
    "disk": SHORT,
    "wraps": SHORT,
    "allocates": SHORT,
    "heap": SHORT,
    "journal": "no space left",
    "reads": "empty folder",
}


def checked(folder, *functions):
    def claim(function):
        nodes = {"a": {"call": f"nodes.py:{function}"}, "b": {"retry": 2}}
        workflow = {"state": {"x": {}}, "nodes": nodes, "edges": ["START -> a -> b"]}
        return {"id": function, "behaviour": {"workflow": workflow, "expect": {"runs": {"b": 2}}}}

    target = {"install": "@langchain/langgraph@1.7.5", "as-of": AS_OF}
    files = {
        "nodes.mjs": NODES,
        "nodes.py": "".join(f"def {name}(state, context): ...\n" for name in functions),
        "c.json": json.dumps({"targets": {"js": target}, "claims": [*map(claim, functions)]}),
    }
    write(folder, files)
    return {result.claim: result for result in check(folder / "c.json").results}


def test_a_shortage_is_an_error_and_another_failure_is_not(tmp_path):
    results = checked(tmp_path, "throws", *ERRORS)
    statuses = {name: result.status for name, result in results.items()}
    assert statuses == {"throws": "refuted"} | dict.fromkeys(ERRORS, "error")
    for name, words in ERRORS.items():
        assert words in results[name].summary


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_check_past_the_limit_of_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY", 1)
    result = checked(tmp_path, "waits")["waits"]
    assert result.status == "error" and "of memory" in result.summary
