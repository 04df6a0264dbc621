"""Node targets, on the real LangGraph.js."""

import http.server
import json
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from support import AS_OF, LANGGRAPH, cli, environment_of, targets, write
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import InputError
from verify_claims._options import Options
from verify_claims._targets.target_options import read_given
from verify_claims_adapters.models import fake

JS = "@langchain/langgraph@1.7.5"
needs_node = pytest.mark.skipif(shutil.which("npm") is None, reason="needs Node and npm")

CLAIMS = """
    targets:
      js: {install: "@langchain/langgraph@1.7.5", as-of: AS_OF}
    definitions:
      - &graph |
        import { Annotation, START, StateGraph } from "@langchain/langgraph";
        const graph = new StateGraph(Annotation.Root({ x: Annotation() }))
          .addNode("a", () => ({})).addEdge(START, "a").compile();
    claims:
      - {id: holds-import, import: ["@langchain/langgraph:StateGraph.addNode", "zod/v4", "node:fs"]}
      - {id: holds-rare-modes, stream: {modes: [messages, tools, checkpoints]}}
      - {id: holds-commonjs, import: "eventemitter3:EventEmitter"}
      - {id: refuted-name, import: "@langchain/langgraph:Stategraph"}
      - {id: refuted-path, import: "@langchain/langgraph/nowhere"}
      - {id: unsupported-type, import: "@langchain/langgraph:StreamMode"}
      - {id: error-peer, import: "@langchain/langgraph-sdk/react"}
      - id: holds-class
        shape: {of: "@langchain/langgraph:StateGraph", has: [addNode, nodes], lacks: add_node}
      - {id: holds-live, shape: {setup: *graph, of: graph, has: [invoke, getState], lacks: ainvoke}}
      - {id: refuted-live, shape: {setup: *graph, of: graph, has: get_state, lacks: invoke}}
      - {id: refuted-field, shape: {of: "@langchain/langgraph:StateGraph", lacks: [nodes, addEdge]}}
      - id: refuted-member
        shape: {of: "@langchain/langgraph:STREAM_EVENTS_V3_MODES", members: [values, nodes]}
      - {id: unsupported-accepts, shape: {of: "@langchain/langgraph:StateGraph", accepts: context}}
      - {id: unsupported-snippet, snippet: import json}
      - {id: error-setup, shape: {setup: "const = 1", of: x, has: y}}
      - {id: error-exit, shape: {setup: "process.exit(3)", of: x, has: y}}
      - {id: error-stuck, shape: {setup: "await new Promise(() => {})", of: x, has: y}}
      - {id: error-fetch, shape: {setup: "const x = await fetch('http://127.0.0.1:PORT')", of: x, has: ok}}
      - id: holds-guard
        shape:
          setup: |
            import { lookup } from "node:dns/promises";
            import { get } from "node:http";
            const attempts = [() => lookup("localhost"), () => get("http://127.0.0.1:PORT")];
            const code = (attempt) => Promise.resolve().then(attempt).catch((error) => error.code);
            const codes = await Promise.all(attempts.map(code));
          of: "[codes.join()]"
          members: ["EACCES,EACCES"]
      - {id: refuted-stream, stream: {modes: [updates, nodes]}}
      - id: holds-research
        behaviour: {workflow: research-loop, expect: {state: {iter: 3, confidence: 0.9}, runs: {review: 3}}}
      - {id: refuted-research, behaviour: {workflow: research-loop, expect: {state: {iter: 2}}}}
      - {id: refuted-limit, behaviour: {workflow: behaviours/default-limit-30, expect: {outcome: completed}}}
      - id: refuted-clash
        behaviour:
          workflow: {state: {a: {default: 0}}, nodes: {a: {}}, edges: [START -> a]}
          expect: {outcome: completed}
      - id: refuted-accepted
        behaviour:
          workflow: {state: {x: {}}, nodes: {a: {}}, edges: [START -> a]}
          expect: {outcome: rejected}
      - id: refuted-streamed
        behaviour:
          workflow: {state: {x: {default: 0}}, nodes: {a: {fail: KeyError}}, edges: [START -> a]}
          steps: [stream: values]
          expect: {state: {x: 0}}
      - id: holds-own-file
        behaviour:
          workflow: {state: {x: {}}, nodes: {a: {call: "both.py:run"}}, edges: [START -> a]}
          expect: {state: {x: "a/b\\n  c"}}
      - id: unsupported-python
        behaviour:
          workflow: {state: {x: {}}, nodes: {a: {call: "only.py:run"}}, edges: [START -> a]}
          expect: {outcome: completed}
      - id: error-float
        behaviour:
          workflow: {state: {x: {default: 2.0}}, nodes: {a: {compute: {x: str(x)}}}, edges: [START -> a]}
          expect: {state: {x: "2.0"}}
"""


def reproduce(run, result, folder, *extras):
    """Runs each of the result's reproducers beside the target's packages, and gives the last lines."""
    if not (folder / "node_modules").exists():
        (folder / "node_modules").symlink_to(environment_of(JS, *extras).folder / "node_modules")
    for finding in result["findings"]:
        if finding["severity"] == "error":
            script = shutil.copy(run.out / finding["reproducer"], folder)
            done = subprocess.run(["node", script], cwd=folder, capture_output=True, text=True, timeout=300)
            yield done.returncode, done.stdout.splitlines()[-2:] or done.stderr


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder, requests = tmp_path_factory.mktemp("node"), []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        files = {
            "js.yaml": CLAIMS.replace("AS_OF", AS_OF).replace("PORT", str(server.server_port)),
            "only.py": "def run(state, context): pass",
            "both.py": "def run(state, context): pass",
            "both.mjs": """
                import { join as glue } from "node:path/posix";
                const build = `b
                  c`;
                export const run = () => ({ x: glue("a", build) });
            """,
        }
        write(folder, files)
        run = cli("check", "js.yaml", cwd=folder)
        server.shutdown()
    run.requests = requests
    return run


@needs_node
def test_each_claim_gets_the_status_in_its_name(checked):
    assert checked.statuses == {claim: claim.partition("-")[0] for claim in checked.statuses}
    facts = checked.report["targets"]["js"]
    assert (facts["adapter"], facts["packages"]["@langchain/langgraph"]) == ("langgraph-js", "1.7.5")
    assert f"Node {facts['node']}" in checked.issues
    assert "the nearest name is `StateGraph`" in checked.result("refuted-name")["summary"]
    assert 'needs "react"' in checked.result("error-peer")["summary"]
    assert checked.result("refuted-limit")["observed"]["runs"] == {"a": 25}
    assert checked.result("refuted-clash")["observed"]["outcome"] == "rejected"


@needs_node
def test_the_guard_refuses_and_counts(checked):
    assert checked.requests == []
    assert checked.result("holds-guard")["network_attempts"] == 2
    assert checked.result("error-fetch")["network_attempts"] == 1


@needs_node
def test_every_reproducer_stands_alone_and_fails(checked, tmp_path):
    refuted = [result for result in checked.report["results"] if result["status"] == "refuted"]
    assert f"npm install {JS} --before={AS_OF}" in refuted[0]["findings"][0]["script"]
    for result in refuted:
        for status, (expected, observed) in reproduce(checked, result, tmp_path):
            assert (status, expected[:9], observed[:9]) == (1, "expected:", "observed:"), result["claim"]


@needs_node
@pytest.mark.parametrize(
    ("claim", "fault", "cure"),
    [
        ("refuted-limit", "invoke(values)", "invoke(values, { recursionLimit: 99 })"),
        ("refuted-accepted", '.addEdge(START, "a")', ""),
        ("refuted-streamed", "throw Object", "Object"),
    ],
)
def test_a_reproducer_passes_once_the_difference_is_gone(checked, tmp_path, claim, fault, cure):
    (tmp_path / "node_modules").symlink_to(environment_of(JS).folder / "node_modules")
    script = checked.result(claim)["findings"][0]["script"]
    (tmp_path / "fixed.mjs").write_text(script.replace(fault, cure))
    assert subprocess.run(["node", "fixed.mjs"], cwd=tmp_path, capture_output=True).returncode == 0


@needs_node
@pytest.mark.parametrize("isolation", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_the_research_loop_asks_and_ends_as_in_python(tmp_path, isolation):
    reference = LANGGRAPH if isolation == "fork" else JS
    run = cli("compare", "research-loop", *targets(reference, JS), f"--isolation={isolation}", cwd=tmp_path)
    first, second = (result["observed"] for result in run.report["results"])
    assert run.status == 0
    assert len(first["exchanges"]) == 9 and first["exchanges"] == second["exchanges"]
    assert "review -.-> research" in second["drawing"]


@needs_node
def test_the_two_fake_models_answer_alike():
    prompts = [
        "hi",
        "List two new facts",
        "Write one paragraph\nTopic: é\r\nRound: 0",
        "Rate this draft\nRound: 7",
    ]
    module = Path(fake.__file__).with_suffix(".mjs").as_uri()
    source = (
        f"import {{ answer }} from '{module}'; console.log(JSON.stringify({json.dumps(prompts)}.map(answer)))"
    )
    done = subprocess.run(["node", "--input-type=module", "-e", source], capture_output=True, check=True)
    assert json.loads(done.stdout) == list(map(fake.answer, prompts))


@needs_node
def test_a_hanging_job_costs_one_error_and_envs_lists_the_target(tmp_path):
    write(tmp_path, {"c.yaml": "claims: [{id: loop, shape: {setup: 'for (;;);', of: x, has: y}}]"})
    run = cli("check", "c.yaml", *targets(JS), "--timeout=1", cwd=tmp_path)
    assert "timed out" in run.result("loop")["summary"]
    (tmp_path / "envs").mkdir()  # a cache of this one alone, since `envs` measures each
    (tmp_path / "envs" / "one").symlink_to(environment_of(JS).folder)
    listed = cli("envs", cwd=tmp_path, env={"VERIFY_CLAIMS_CACHE": str(tmp_path)}).stdout
    assert f"Node {environment_of(JS).node}  {JS}" in listed


def test_without_node_it_is_unavailable(tmp_path):
    write(tmp_path, {"c.yaml": "claims: [{id: a, import: '@langchain/langgraph'}, {id: b, import: zod}]"})
    run = cli("check", "c.yaml", "--target=langgraph-js", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert run.statuses == {"a": "unavailable", "b": "unavailable"}
    assert run.stdout.count("Install Node.js") == 1


def test_the_ways_to_write_a_target():
    specs = ["langgraph-js", "npm:@langchain/langgraph@1.7.4", JS, "npm:zod@^4", "x=npm:langgraph"]
    given = read_given(specs).targets
    assert {name: (one.install[0].text, one.adapter and one.adapter.name) for name, one in given.items()} == {
        "langgraph-js": ("@langchain/langgraph", "langgraph-js"),
        "langgraph-js@1.7.4": ("@langchain/langgraph@1.7.4", "langgraph-js"),
        "langgraph-js@1.7.5": (JS, "langgraph-js"),
        "zod": ("zod@^4", None),
        "x": ("langgraph", None),
    }


@pytest.mark.parametrize(
    ("target", "reference", "message"),
    [
        ("npm:--global", "a", "is not a package of npm"),
        ("{install: [npm:zod, six]}", "a", "from PyPI or from npm, not both"),
        ("{install: npm:zod, python: '3.12'}", "a", 'Remove "python"'),
        ("{install: six, adapter: langgraph-js}", "a", "this adapter is for node"),
        ("six", "a-b", 'write "a-b" as "module"'),
    ],
)
def test_bad_input(tmp_path, target, reference, message):
    write(tmp_path, {"c.yaml": f"targets:\n  t: {target}\nclaims: [{{id: a, import: {reference}}}]"})
    with pytest.raises(InputError, match=message) as caught:
        make_plan(read_packs(["c.yaml"], tmp_path), Options())
    assert caught.value.place.line


@needs_node
@pytest.mark.slow
def test_the_behaviours_differ_from_python_only_in_retries_and_the_step_limit(pack_on, tmp_path):
    run = pack_on("behaviours", "langgraph", "langgraph-js")
    others = {result["claim"]: result for result in run.report["results"] if result["status"] != "holds"}
    assert set(others) == {
        "retry-value-error",
        "task-retry-value-error",
        "default-limit-30",
        "default-limit-150",
    }
    assert {status for result in others.values() for status, _ in reproduce(run, result, tmp_path)} == {1}
    runs = [
        run.result(claim, "langgraph-js")["observed"]["runs"]["j"]
        for claim in ("uneven-join", "explicit-join")
    ]
    assert runs == [2, 1]


@needs_node
@pytest.mark.slow
def test_effects_kills_and_races_on_the_sqlite_saver(tmp_path):
    claims = """
        definitions:
          - &yes {verdict: approve, revision: 1}
          - &killed
            workflow: approval-gate
            steps: [run, {resume: *yes, kill: {after-effect: save}}, retry]
            expect: {safe: effect-happens-once}
        claims:
          - {id: approval, behaviour: {workflow: approval-gate, store: file, expect: {receipts: 1}}}
          - {id: killed, behaviour: *killed}
          - id: race
            behaviour: {workflow: approval-gate, steps: [run, race: [*yes, *yes]], expect: {receipts: 1}}
          - id: damage
            behaviour:
              workflow: approval-gate
              steps: [run, damage: truncate, resume: *yes]
              expect: {outcome: completed}
    """
    write(tmp_path, {"c.yaml": claims})
    run = cli("check", "c.yaml", *targets(JS), cwd=tmp_path)
    assert run.statuses == {"approval": "holds", "killed": "refuted", "race": "refuted", "damage": "refuted"}
    assert "2 attempts, 1 receipt" in run.result("killed")["findings"][0]["message"]  # the keyed sink's cure
    for claim, observed in {"killed": "2", "race": "2", "damage": '"failed"'}.items():
        shown = reproduce(run, run.result(claim), tmp_path, "@langchain/langgraph-checkpoint-sqlite")
        assert [(status, lines[1]) for status, lines in shown] == [(1, f"observed: {observed}")]
