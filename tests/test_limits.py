"""Past a limit comes a refusal that names it. docs/limits.md states them."""

import gc
import json
import tracemalloc

import pytest

from support import AS_OF, LANGGRAPH, ROOT, write
from toy_claims import project
from verify_claims._checks.session import Session
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import InputError
from verify_claims._files import document, text
from verify_claims._options import Options
from verify_claims._running import limits
from verify_claims._running.job import Job, read_reply
from verify_claims._running.worker import Worker
from verify_claims._workflows.language import MAX_NODES
from verify_claims._workflows.parser import read_workflow
from verify_claims_worker import protocol

LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
TOO_MUCH = {
    "20 MB": lambda: "#" * (text.MAX_BYTES + 1),
    "64 levels": lambda: "[" * 100_000,
    "1,000,000 values": lambda: LAUGHS,
    "5,000 nodes": lambda: json.dumps({"nodes": {f"n{n}": {} for n in range(MAX_NODES + 1)}}),
}
PAGE = ROOT / "docs" / "limits.md"


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_a_file_past_a_limit(tmp_path, limit):
    (tmp_path / "w.yaml").write_text(TOO_MUCH[limit]())
    with pytest.raises(InputError, match=f"w.yaml.*the limit of {limit}"):
        read_workflow(document.read_document(tmp_path / "w.yaml"))
    assert limit in PAGE.read_text()


def test_a_flat_file_is_refused_where_it_passes_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(document, "MAX_VALUES", 10)
    with pytest.raises(InputError, match=r"w\.yaml:11:"):
        document.parse_document("- x\n" * 100, tmp_path / "w.yaml")


@pytest.mark.parametrize(
    ("limit", "stated", "code"),
    [
        ("MAX_MEMORY", f"{limits.MAX_MEMORY >> 30} GB", "import time; time.sleep(600)"),
        ("MAX_OUTPUT", f"{limits.MAX_OUTPUT >> 20} MB", "print('xx')"),
        ("MAX_EVENT_LOG", f"{limits.MAX_EVENT_LOG >> 20} MB", "pass"),
    ],
)
def test_a_check_past_a_limit(tmp_path, monkeypatch, limit, stated, code):
    monkeypatch.setattr(limits, limit, 1)
    project(
        tmp_path, json.dumps({"targets": {"t": {"python": ".env"}}, "claims": [{"id": "a", "snippet": code}]})
    )
    with Session(make_plan(read_packs(["toy.claims.yaml"], tmp_path), Options()), Options()) as session:
        (result,) = session.run().results
    assert result.status == "error" and "than the limit of" in result.summary
    assert stated in PAGE.read_text()


def retained(work):
    """Return the bytes that the host still holds after `work`, while it keeps the result."""
    tracemalloc.start()
    try:
        result = work()
        gc.collect()
        return tracemalloc.get_traced_memory()[0], result
    finally:
        tracemalloc.stop()


def test_the_host_keeps_one_run_of_each_result_and_runs_the_reference_once(tmp_path, monkeypatch):
    size, jobs, run = 300_000, [], Worker.run
    monkeypatch.setattr(Worker, "run", lambda worker, job: jobs.append(job.operation) or run(worker, job))
    # A node that uses `random` makes each side run 12 times.
    node = f"import random\ndef large(state, context):\n    return dict(x=random.choice('x') * {size})"
    workflow = {"state": {"x": {}}, "nodes": {"a": {"call": "n.py:large"}}, "edges": ["START -> a -> END"]}
    sides = {name: {"install": LANGGRAPH, "as-of": AS_OF} for name in "abc"}
    claims = [{"id": name, "equivalent": {"workflow": workflow}} for name in ("warm-up", "measured")]
    write(tmp_path, {"n.py": node, "c.json": json.dumps({"targets": sides, "claims": claims})})
    plan = make_plan(read_packs(["c.json"], tmp_path), Options())
    with Session(plan, Options()) as session:
        session.check(plan.items[1])
        jobs.clear()
        held, results = retained(lambda: [session.check(item) for item in plan.items[3:]])
    assert [result.status for result in results] == ["holds"] * 3
    assert jobs == ["workflow"] * 3 * 12
    assert held < 12 * size


def test_a_growing_list_is_held_once_and_unchanged(tmp_path):
    items = [{"n": 1}, *(f"{number:1000}" for number in range(100))]
    logs = [*(items[:count] for count in range(len(items))), [{"n": True}, *items[1:]], []]
    lines = [json.dumps({"event": "entered", "node": "a", "state": {"log": log}}) + "\n" for log in logs]
    (tmp_path / protocol.EVENT_LOG).write_text("".join(lines))
    read_reply(tmp_path, Job("workflow", {}), 0)  # what the first read builds does not count
    held, reply = retained(lambda: read_reply(tmp_path, Job("workflow", {}), 0))
    assert json.dumps([event["state"]["log"] for event in reply.log]) == json.dumps(logs)
    assert held < len("".join(lines)) / 5
