"""Durability steps on a user's own workflows."""

import os
import socket
from pathlib import Path

import pytest
import uv

from support import AS_OF, LANGGRAPH, LOCUS, cli, interpreter_of, run_script, write
from verify_claims._claims.parser import read_packs
from verify_claims._errors import InputError

FILES = {
    "loop.yaml": """
        state: {n: {default: 0}, paid: {reducer: append}}
        nodes:
          pay: {effect: {id: "order-{n}", write: n, into: paid}, count: n}
        edges: [START -> pay]
        routes: {pay: [{if: n < 2, to: pay}]}
    """,
    "two-reviews.yaml": """
        nodes: {first: {pause: inside}, second: {pause: inside}}
        state: {x: {default: 0}}
        edges: [START -> first -> second -> END]
        steps: [run, resume: 1, resume: 2]
    """,
    "nodes.py": """
        import os
        import socket


        def dies(state, context):
            os.kill(os.getpid(), 9)


        def random(state, context):
            return {"x": os.urandom(8).hex()}


        def dials(state, context):
            try:
                socket.create_connection(("127.0.0.1", PORT))
            except OSError:
                pass
    """,
    "claims.yaml": f"""
        targets:
          langgraph: {{install: {LANGGRAPH}, as-of: {AS_OF}}}
          locus: {{install: {LOCUS}, as-of: {AS_OF}}}
        definitions: [&yes {{verdict: approve, revision: 1}}]
    """
    + """
        claims:
          - id: loop-sweep
            target: langgraph
            behaviour: {workflow: loop.yaml, durability: sync, sweep: true}
          - id: rounds-are-no-reruns
            target: langgraph
            behaviour:
              workflow: loop.yaml
              durability: sync
              steps: [{run: {}, kill: {before: pay, run: 2}}, retry]
              expect: {safe: [finished-nodes-do-not-rerun, effect-happens-once], receipts: 2}
          - id: rounds-run-again
            target: locus
            behaviour:
              workflow: loop.yaml
              steps: [{run: {}, kill: {before: pay, run: 2}}, retry]
              expect: {safe: finished-nodes-do-not-rerun}
          - id: lost-requests
            target: langgraph
            behaviour: {workflow: two-reviews.yaml, durability: exit, sweep: true}
          - id: asynchronous
            target: langgraph
            behaviour:
              workflow:
                nodes: {review: {pause: inside, async: true}, pay: {effect: pay, async: true}}
                edges: [START -> review -> pay -> END]
                state: {x: {default: 0}}
              steps: [run, resume: 1]
              expect: {safe: pending-review-survives-restart, receipts: 1}
          - id: never-reached
            target: locus
            behaviour:
              workflow: loop.yaml
              steps: [{run: {}, kill: {after: pay, run: 3}}]
              expect: {safe: effect-happens-once}
          - id: dies-by-itself
            target: locus
            behaviour:
              workflow: {nodes: {a: {call: "nodes.py:dies"}, b: }, edges: [START -> a -> b -> END]}
              steps: [{run: {}, kill: {before: b}}]
              expect: {outcome: killed}
          - id: random
            target: locus
            behaviour:
              workflow: {state: {x: }, nodes: {a: {call: "nodes.py:random"}}, edges: [START -> a -> END]}
              sweep: true
          - id: dials
            target: locus
            behaviour:
              workflow: {state: {x: }, nodes: {a: {call: "nodes.py:dials"}}, edges: [START -> a -> END]}
              store: file
              expect: {outcome: completed}
          - id: approval-is-no-rejection
            target: locus
            behaviour:
              workflow: approval-gate
              expect: {safe: [rejection-writes-nothing, stale-approval-writes-nothing]}
          - id: pays-twice
            target: locus
            behaviour:
              workflow: {nodes: {a: {effect: pay}, b: {effect: pay}}, edges: [START -> a -> b -> END]}
              expect: {safe: effect-happens-once}
          - id: wrong-count
            target: locus
            behaviour: {workflow: approval-gate, expect: {receipts: 2}}
          - id: safe-after-all
            target: locus
            behaviour:
              workflow: approval-gate
              expect: {unsafe: effect-happens-once}
              documented: {locus: It pays twice.}
          - id: false-cure
            target: locus
            behaviour:
              workflow: approval-gate
              steps: [run, damage: empty, resume: *yes]
              expect: {safe: damage-is-noticed}
              cure: {says: key the sink, sink: keyed}
          - id: check-without-lock
            target: locus
            behaviour:
              workflow: approval-gate
              steps: [run, race: [*yes, *yes]]
              repeat: 2
              expect: {safe: resume-is-consumed-once}
              cure: {says: look first, guard: check}
          - id: cure-that-harms
            target: locus
            behaviour:
              workflow: approval-gate
              steps: [run, resume: *yes, {resume: *yes, thread: mistyped}]
              expect: {safe: [wrong-thread-is-refused, effect-happens-once]}
              cure:
                says: look first, and pay twice
                guard: check
                steps: [run, resume: *yes, run, resume: *yes, {resume: *yes, thread: mistyped}]
                else: {says: only words}
          - id: approval-cut-short
            target: locus
            behaviour:
              workflow: approval-gate
              steps: [run, {resume: *yes, kill: {before: save}}]
              expect: {safe: rejection-writes-nothing}
          - id: approval-that-raised
            target: locus
            behaviour:
              workflow: approval-gate
              steps: [run, {resume: *yes, raise: {before: save}}]
              expect: {safe: rejection-writes-nothing}
          - id: counts-without-the-kill
            target: locus
            behaviour:
              workflow: approval-gate
              steps: [run, {resume: *yes, kill: {after-effect: save, run: 2}}]
              expect: {receipts: 1}
              documented: {locus: {says: It pays twice., expect: {receipts: 2}}}
          - id: alike-without-the-kill
            equivalent:
              workflow: approval-gate
              steps: [run, {resume: *yes, kill: {after-effect: save, run: 2}}]
          - id: never-built
            target: langgraph
            behaviour:
              workflow: {validate: false, nodes: {a: {pause: inside}}, edges: [a -> END]}
              steps: [run, damage: empty, retry, {resume: 1, thread: mistyped}]
              expect: {safe: [damage-is-noticed, wrong-thread-is-refused]}
          - id: other-framework
            target: locus
            behaviour:
              workflow: approval-gate
              steps: [{run: {}, target: langgraph}, resume: *yes]
              expect: {safe: pending-review-survives-restart}
          - id: alike
            equivalent: approval-gate
          - id: unlike
            equivalent:
              workflow: approval-gate
              steps: [run, {resume: *yes, raise: {after-effect: save}}, retry]
    """,
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("steps")
    with socket.create_server(("127.0.0.1", 0)) as server:
        write(folder, FILES | {"nodes.py": FILES["nodes.py"].replace("PORT", str(server.getsockname()[1]))})
        return cli("check", "claims.yaml", cwd=folder)


def test_steps_on_own_workflows(run):
    """One test, so that pytest-xdist does not make the run once for each claim."""
    statuses = {result["claim"]: result["status"] for result in run.report["results"]}
    assert statuses == {
        **dict.fromkeys(("rounds-are-no-reruns", "lost-requests", "asynchronous", "alike"), "holds"),
        **dict.fromkeys(("loop-sweep", "rounds-run-again", "approval-is-no-rejection"), "refuted"),
        **dict.fromkeys(
            ("wrong-count", "safe-after-all", "false-cure", "other-framework", "unlike"), "refuted"
        ),
        **dict.fromkeys(("check-without-lock", "cure-that-harms", "pays-twice"), "refuted"),
        **dict.fromkeys(("never-reached", "random", "never-built", "dials"), "inconclusive"),
        **dict.fromkeys(("approval-cut-short", "approval-that-raised"), "inconclusive"),
        **dict.fromkeys(("counts-without-the-kill", "alike-without-the-kill"), "inconclusive"),
        "dies-by-itself": "error",
    }
    swept = run.result("loop-sweep")["safety"]
    assert [point["recovers"] for point in swept["points"]] == [True, False, False] * 2
    assert swept["points"][4]["point"] == "SIGKILL after the effect of pay (run 2) in step 1"
    assert swept["properties"][0]["cure"]["cured"] is True
    assert any(point["sent_again"] for point in run.result("lost-requests")["safety"]["points"])
    assert "AsyncSqliteSaver(" in run.result("asynchronous")["program"]
    assert "went on after a connection to 127.0.0.1" in run.result("dials")["summary"]
    assert len(run.result("approval-is-no-rejection")["findings"]) == 2
    assert "sends the interrupted request again" in run.result("rounds-run-again")["caveats"][0]
    # Neither the caller's repeated request nor a workflow that pays twice is the framework's fault.
    assert run.result("rounds-run-again")["answer"] == {"text": "they run again", "harm": "silent"}
    assert run.result("pays-twice")["answer"]["text"] == "twice"
    assert "cause" not in run.result("pays-twice")["answer"]
    assert run.result("safe-after-all")["safety"]["as_documented"] is False
    for claim, counts in {
        "false-cure": "silently starts a new run",
        "check-without-lock": "2 of 2 resumes went through",
        "cure-that-harms": "2 attempts, 2 receipts",
    }.items():
        cure = run.result(claim)["safety"]["properties"][0]["cure"]
        assert (cure["cured"], counts in cure["counts"], "script" in cure) == (False, True, False), claim
        assert "tried, and it does not work" in run.result(claim)["findings"][0]["message"]
    assert [one["safe"] for one in run.result("never-built")["safety"]["properties"]] == [None, None]
    assert run.result("counts-without-the-kill")["safety"]["as_documented"] is None
    assert "the sink commits draft-1#1" in run.result("unlike", "locus")["findings"][0]["timeline"][1]


def reproduce(run, claim, target=None, change=("", "")):
    result = run.result(claim, target)
    finding = result["findings"][0]
    assert change[0] in finding["script"]
    (script := run.out / "changed.py").write_text(finding["script"].replace(*change), encoding="utf-8")
    done = run_script(
        interpreter_of(LOCUS if result["target"] == "locus" else LANGGRAPH, "file-store"), script, run.out
    )
    assert "\nobserved: " in done.stdout, done.stderr
    return done.returncode


@pytest.mark.slow
def test_reproducers_fail_until_the_cause_is_gone(run, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(uv.find_uv_bin()).parent}{os.pathsep}{os.environ['PATH']}")
    for claim in ("loop-sweep", "rounds-run-again", "wrong-count", "safe-after-all", "other-framework"):
        assert reproduce(run, claim) == 1, claim
    assert reproduce(run, "unlike", "locus") == 1
    assert (
        reproduce(
            run, "loop-sweep", change=('kill=["after-effect", "pay"]', 'kill=["after-effect", "other"]')
        )
        == 0
    )
    rejected = ('step("resume", {"verdict": "approve"', 'step("resume", {"verdict": "reject"')
    assert reproduce(run, "approval-is-no-rejection", change=rejected) == 0


@pytest.mark.parametrize(
    ("behaviour", "message"),
    [
        ("expect: {safe: effect-happen-once}", 'Did you mean "effect-happens-once"?'),
        ("expect: {safe: damage-is-noticed}", "would test nothing. Add a step: damage."),
        ("expect: {safe: effect-happens-once, unsafe: effect-happens-once}", 'is under "safe" too'),
        ("expect: {unsafe: recovers-from-every-kill}", 'needs "sweep: true"'),
        ("expect: {pending: true}", 'only "inspect" tells'),
        ("repeat: 3", 'the key "expect" is missing'),
        ("sweep: true, durability: snyc", 'Did you mean "sync"?'),
        ("sweep: true, documented: {langraph: yes it does}", 'Did you mean "langgraph"?'),
        ("sweep: true, steps: [run, damage: empty]", "step 2 (damage) cannot be in it"),
        ("sweep: true, steps: [{run: {}, kill: {before: sav}}]", 'Did you mean "save"?'),
        ("sweep: true, steps: [{run: {}, kill: {after-effect: record}}]", '"record" has no effect'),
        ("sweep: true, steps: [{run: {}, kill: {before: save, after: save}}]", "exactly one of: before"),
        ("sweep: true, steps: [run, {inspect: null, kill: {before: save}}]", "cannot have a fault"),
        ("sweep: true, cure: {says: a, else: {says: b, guard: lok}}", 'Did you mean "lock"?'),
        ("sweep: true, steps: [retry]", "nothing to retry"),
        ("sweep: true, steps: [damage: empty]", "cannot be the first step"),
        ("sweep: true, steps: [run, race: [1]]", "two answers or more"),
        ("sweep: true, steps: [run, {resume: 1, from: 2}]", "an earlier step"),
        ("sweep: true, steps: [run, {resume: 1, during: save}]", 'goes with "race"'),
    ],
)
def test_bad_input(tmp_path, behaviour, message):
    write(
        tmp_path, {"c.yaml": f"claims:\n  - id: c\n    behaviour: {{workflow: approval-gate, {behaviour}}}\n"}
    )
    with pytest.raises(InputError) as raised:
        read_packs(["c.yaml"], tmp_path)
    assert message in raised.value.message
    assert raised.value.place.line == 3
