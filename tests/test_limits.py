"""Past a limit comes a refusal that names it. docs/limits.md states them."""

import json
import weakref

import pytest

from support import ROOT
from toy_claims import project
from verify_claims._checks.check import Check
from verify_claims._checks.session import Session
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import InputError
from verify_claims._files import document, text
from verify_claims._options import Options
from verify_claims._running import limits
from verify_claims._running.job import Job, read_reply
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


def test_a_claims_memo_lasts_until_its_last_target_is_checked(tmp_path, monkeypatch):
    project(tmp_path, "{targets: {a: {python: .env}, b: {python: .env}}, claims: [{id: a, import: os}]}")
    monkeypatch.setattr(Check, "result", lambda check: weakref.ref(check.memo))
    plan = make_plan(read_packs(["toy.claims.yaml"], tmp_path), Options())
    with Session(plan, Options()) as session:
        memo = session.check(plan.items[0])
        assert memo() is not None
        assert session.check(plan.items[1]) is memo and memo() is None


def test_a_growing_list_is_held_once_and_unchanged(tmp_path):
    logs = [[{"n": 1}], [{"n": 1}, "b"], [{"n": True}, "b", "c"], []]
    lines = [json.dumps({"event": "entered", "state": {"log": log}}) + "\n" for log in logs]
    (tmp_path / protocol.JOURNAL).write_text("".join(lines))
    read = [entry["state"]["log"] for entry in read_reply(tmp_path, Job("workflow", {}), 0).journal]
    assert json.dumps(read) == json.dumps(logs) and read[0][0] is read[1][0]
