"""The catalogue, against what small programs in each framework's own API show."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import LANGGRAPH, LOCUS, ROOT, cli, interpreter_of, run_script, targets, write
from verify_claims._files.document import read_document

PACK = read_document(ROOT / "claims" / "behaviours.yaml").data
# By behaviour: a path into `observed`, and its value on LangGraph and on Locus.
DIFFERENCES = {
    "node-raises": ("outcome", "failed", "completed"),
    "parallel-writes": ("outcome", "failed", "completed"),
    "parallel-append-order": ("state.log", ["a", "b", "c"], ["c", "a", "b"]),
    "short-branch-ends": ("runs.long3", 1, None),
    "deferred-join": ("runs.j", 1, 2),
    "map-from-router": ("error.type", None, "TypeError"),
    "map": ("state.results", [10, 20, 30], []),
    "route-beside-edge": ("runs.always", 1, None),
    "route-to-end-beside-edge": ("runs.c", 1, None),
    "route-from-start": ("runs.a", 1, None),
    "no-entry-edge": ("outcome", "rejected", "completed"),
    "route-to-unknown-node": ("error.type", None, "KeyError"),
    "limit-exceeded": ("error.type", "GraphRecursionError", None),
    "default-limit-150": ("runs.a", 150, 100),
    "undeclared-key": ("state.extra", None, 2),
    "retry-value-error": ("runs.a", 1, 3),
    "cache-across-graphs": ("state.x", 2, 1),
    "subgraph-raises": ("outcome", "failed", "completed"),
    "subgraph-pauses": ("outcome", "paused", "completed"),
    "subgraph-pauses-before": ("outcome", "paused", "completed"),
    "goto-from-map-item": ("runs.chosen", 1, None),
    "stream-values-by-node": ("events.0.state.x", 1, 0),
    "stream-updates-async": ("events.0.update.x", 1, 0),
    "resume-sync-node": ("outcome", "completed", "paused"),
    "pause-reached-twice": ("outcome", "paused", "completed"),
    "pause-after": ("steps.0.error.type", None, "ValidationError"),
}
ALIKE = {
    "append-reducer": ("state.log", ["input", "a", "b"]),
    "goto-with-update": ("state.log", ["a", "b"]),
    "stream-nodes": ("events", ["a", "b"]),
    "uneven-join": ("runs.j", 2),
    "uneven-join-open-end": ("runs.j", 2),
    "retry-connection-error": ("runs.a", 3),
    "subgraph-append": ("state.log", ["a", "a", "inner"]),
    "resume-with-answer": ("runs.review", 2),
}


def at(result, path):
    value = result["observed"]
    for key in path.split("."):
        value = value[int(key)] if isinstance(value, list) else (value or {}).get(key)
    return value


@pytest.fixture(scope="module")
def catalogue(pack_on):
    return pack_on("behaviours", "langgraph", "locus")


def test_the_known_differences_are_found_by_running_them(catalogue):
    for claim, (path, *values) in DIFFERENCES.items():
        sides = [catalogue.result(claim, target) for target in ("langgraph", "locus")]
        assert [at(side, path) for side in sides] == values, claim
        assert [side["status"] for side in sides] == ["holds", "refuted"], claim
    for claim, (path, value) in ALIKE.items():
        assert (catalogue.result(claim, "locus")["status"], at(catalogue.result(claim, "locus"), path)) == (
            "holds",
            value,
        )
    assert catalogue.result("explicit-join", "locus")["status"] == "unsupported"
    assert {result["status"] for result in catalogue.report["results"]} == {"holds", "refuted", "unsupported"}


def test_the_issue_list_ranks_by_harm_and_calls_only_a_broken_promise_a_bug(catalogue):
    entries = catalogue.issues.split("\n## ")[1:]
    ranks = [2 if "and no fault:" in entry else int("An error is raised" in entry) for entry in entries]
    assert ranks == sorted(ranks) and set(ranks) == {0, 1, 2}
    bugs = [entry.partition("\n")[0] for entry in entries if "**Bug:**" in entry]
    assert bugs == [
        "locus-sdk 3.0.1: A stream of values gives the state from before each node",
        "locus-sdk 3.0.1: A router cannot start a map",
    ]
    assert sum("`node-raises`" in entry or "`stream-error`" in entry for entry in entries) == 1
    assert all("```mermaid" in entry and "# /// script" in entry for entry in entries)


def reproducers(run):
    for result in run.report["results"]:
        for finding in result["findings"]:
            if finding["severity"] == "error":
                yield result, run.out / finding["reproducer"]


def refuted(run):
    claims = [result["claim"] for result in run.report["results"] if result["status"] == "refuted"]
    assert set(claims) >= set(DIFFERENCES)
    return claims


def written(claim):
    (found,) = (entry for entry in PACK["claims"] if entry["id"] == claim)
    return found["equivalent"]


def assert_each_reproduces(run, interpreter, count):
    scripts = [script for _, script in reproducers(run)]
    assert len(scripts) == count
    with ThreadPoolExecutor(2) as pool:
        outputs = pool.map(lambda script: run_script(interpreter, script, run.out), scripts)
    for script, done in zip(scripts, outputs, strict=True):
        expected, observed = (line.partition(": ")[2] for line in done.stdout.splitlines()[-2:])
        assert done.returncode == 1 and expected != observed, script.name
        assert "NameError" not in done.stderr, script.name


def test_a_reproducer_is_short_and_is_the_source_that_ran(catalogue):
    for result, script in reproducers(catalogue):
        lines = script.read_text().splitlines()
        assert len(lines) < 80, script.name
        assert set(result["program"].splitlines()) <= set(lines), script.name
        assert "verify_claims" not in script.read_text()


@pytest.mark.slow
def test_every_reproducer_fails_while_the_difference_lasts(catalogue):
    assert_each_reproduces(catalogue, interpreter_of(LOCUS), len(refuted(catalogue)))


@pytest.mark.slow
def test_every_reproducer_of_the_other_side_fails_too(catalogue, tmp_path):
    claims = [{"id": claim, "equivalent": written(claim)} for claim in refuted(catalogue)]
    write(tmp_path, {"c.json": json.dumps({"claims": claims})})
    run = cli("check", "c.json", *targets(LOCUS, LANGGRAPH), cwd=tmp_path)
    assert_each_reproduces(run, interpreter_of(LANGGRAPH), len(claims))


@pytest.mark.slow
def test_a_version_does_not_differ_from_itself(catalogue, tmp_path):
    """Locus is the harder case, since its parallel nodes end in any order."""
    run = cli("check", "behaviours", *targets(f"one={LOCUS}", f"two={LOCUS}"), cwd=tmp_path)
    for result in run.report["results"]:
        can_run = catalogue.result(result["claim"], "locus")["status"] != "unsupported"
        assert result["status"] == ("holds" if can_run else "unsupported"), result["claim"]
    assert len(run.report["results"]) == 2 * len(PACK["claims"])
    assert run.status == 0


@pytest.mark.slow
def test_the_oldest_langgraph_runs_what_it_has(tmp_path):
    run = cli("check", "behaviours", *targets(f"new={LANGGRAPH}", "old=langgraph==0.2.60"), cwd=tmp_path)
    old = {result["claim"]: result["status"] for result in run.report["results"] if result["target"] == "old"}
    del old["sibling-of-paused-writer"]  # on 0.2.60 a race decides whether the pause cancels the sibling
    assert set(old.values()) == {"holds", "refuted", "unsupported"}
    assert [old[claim] for claim in ("cache-hit", "resume-with-answer", "default-limit-30")] == [
        "unsupported",
        "holds",
        "refuted",
    ]


def test_behaviour_and_stream_claims_can_hold_and_can_fail(tmp_path):
    claims = """
        claims:
          - id: right
            behaviour:
              workflow: behaviours/uneven-join
              expect: {outcome: completed, state: {log: [b1, a, j, b2, j]}, runs: {j: 2}}
          - id: wrong-count
            behaviour: {workflow: behaviours/uneven-join, expect: {runs: {j: 1}}}
          - id: impossible-order
            behaviour: {workflow: behaviours/uneven-join, expect: {state: {log: [a, b2, b1, j, j]}}}
          - id: each-step
            behaviour:
              workflow: behaviours/pause-inside
              steps: [run, {resume: go}]
              expect: {state: {answer: go}, steps: [{outcome: paused, runs: {b: 0}}]}
          - {id: modes, stream: {modes: [values, updates, custom]}}
          - {id: no-such-mode, stream: {modes: [values, nodes]}}
    """
    write(tmp_path, {"claims/c.yaml": claims})
    run = cli(*targets(LANGGRAPH), cwd=tmp_path)
    assert {claim for claim, status in run.statuses.items() if status != "holds"} == {
        "wrong-count",
        "impossible-order",
        "no-such-mode",
    }
    assert run.result("no-such-mode")["summary"] == "the stream mode `nodes` delivers no event"
    assert_each_reproduces(run, interpreter_of(LANGGRAPH), 3)


@pytest.mark.slow
def test_one_resume_answers_every_item_of_a_map_on_langgraph(tmp_path):
    claims = """
        claims:
          - id: all-answered
            behaviour:
              workflow: behaviours/pause-in-map-items
              steps: [run, {resume: approved}]
              expect: {outcome: completed, runs: {review: 4}}
    """
    write(tmp_path, {"claims/c.yaml": claims})
    assert cli(*targets(LANGGRAPH), cwd=tmp_path).statuses == {"all-answered": "holds"}
