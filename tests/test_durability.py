"""The pack `durability`, against what hand-wired programs do on the same frameworks."""

import os
import signal
import subprocess
import sys

import pytest

from answers_support import answer_of
from processes import eventually, processes_in
from support import AS_OF, LANGGRAPH, LOCUS, OLD_LOCUS, cli, interpreter_of, run_script, targets, write
from verify_claims._claims.parser import read_packs
from verify_claims._durability.properties import causes
from verify_claims._errors import InputError

FRAMEWORKS = ["langgraph", "locus", "agent-framework", "google-adk", "burr", "pydantic-graph"]
FRAMEWORKS += ["llama-index-workflows", "langgraph-js"]


def sink(result):
    return result["observed"]["attempts"], result["observed"]["receipts"]


def outcomes(result):
    return [step["outcome"] for step in result["observed"]["steps"] if not step.get("skipped")]


@pytest.fixture(scope="module")
def pack(pack_on):
    return pack_on("durability", "langgraph", "locus")


def test_the_pack(pack):
    rows = {
        "pending-review": ("holds", 0, 0),
        "approval": ("holds", 1, 1),
        "rejection": ("holds", 0, 0),
        "stale-approval": ("holds", 0, 0),
        "resume-after-completion": ("holds", 1, 1),
        "code-before-pause": ("refuted", 2, 2),
        "raise-after-commit": ("refuted", 2, 2),
        "raise-after-commit-keyed": ("holds", 2, 1),
        "kill-after-commit-sync": ("refuted", 2, 2),
        "kill-after-commit-async": ("refuted", 2, 2),
        "kill-after-commit-exit": ("refuted", 1, 1),
        "kill-in-last-node-sync": ("holds", 0, 0),
        "concurrent-approvals": ("refuted", 2, 2),
        "edit-text-after-approval": ("holds", 0, 0),
        "store-truncated": ("holds", 0, 0),
        "store-emptied": ("refuted", 0, 0),
        "store-emptied-retry": ("holds", 0, 0),
        "wrong-thread": ("refuted", 0, 0),
        "control-memory-saver": ("holds", 0, 0),
    }
    seen = {claim: pack.result(claim, "langgraph") for claim in rows}
    assert {claim: (result["status"], *sink(result)) for claim, result in seen.items()} == rows
    assert "SqliteSaver(" in seen["approval"]["program"]
    assert seen["pending-review"]["observed"]["pending"] is True
    assert outcomes(seen["resume-after-completion"]) == ["paused", "completed", "completed"]
    assert [step["receipts"] for step in seen["code-before-pause"]["observed"]["steps"]] == [1, 2]
    assert outcomes(seen["raise-after-commit"]) == ["paused", "failed", "completed"]
    assert outcomes(seen["kill-after-commit-sync"]) == ["paused", "killed", "completed"]
    assert outcomes(seen["kill-after-commit-exit"]) == ["paused", "killed", "paused"]
    assert seen["kill-in-last-node-sync"]["observed"]["steps"][1]["runs"] == {"n10": 1}
    assert [racer["outcome"] for racer in seen["concurrent-approvals"]["observed"]["steps"][1]["racers"]] == [
        "completed"
    ] * 2
    assert "of 10 runs" in seen["concurrent-approvals"]["summary"]
    assert seen["edit-text-after-approval"]["observed"]["state"]["text"] == "Pay 900 to Acme"
    assert seen["store-truncated"]["observed"]["error"]["type"] == "DatabaseError"
    assert seen["store-emptied"]["observed"]["runs"]["prepare"] == 2
    assert seen["wrong-thread"]["observed"]["runs"]["prepare"] == 2

    _answers_and_causes(pack)
    _locus(pack)
    _documented_is_not_safe(pack)
    _controls(pack)
    _every_breach_has_a_cure_that_is_shown(pack)


def _answers_and_causes(pack):
    rows = {
        "approval": ("yes", None, None, None),
        "edit-revision-after-approval": ("yes", None, None, None),
        "store-truncated": ("raises", None, None, None),
        "control-memory-saver": ("no", None, None, None),
        "code-before-pause": ("twice", "silent", causes.REPLAYED.title, "once"),
        "raise-after-commit": ("twice", "silent", causes.INTERRUPTED.title, "once"),
        "kill-after-commit-sync": ("twice", "silent", causes.INTERRUPTED.title, "once"),
        "kill-after-commit-exit": ("it is lost", "silent", causes.SAVED_LATE.title, "it is kept"),
        "concurrent-approvals": ("both", "silent", causes.UNLOCKED.title, "one"),
        "approval-during-save": ("twice", "silent", causes.UNLOCKED.title, "once"),
        "resume-earlier-checkpoint": ("no", "silent", causes.FIRST_ANSWER.title, "yes"),
        "wrong-thread": ("it starts over", "silent", causes.NOTHING_SAVED.title, "raises"),
    }
    answers = {claim: pack.result(claim, "langgraph")["answer"] for claim in rows}
    assert rows == {
        claim: (a["text"], a.get("harm"), a.get("cause", {}).get("title"), a.get("idiom", {}).get("text"))
        for claim, a in answers.items()
    }
    for result in pack.report["results"]:
        if result["status"] == "refuted":
            titles = {(finding["cause"], finding["title"]) for finding in result["findings"]}
            assert titles == {(result["answer"]["cause"]["title"],) * 2}, result["claim"]


def _locus(pack):
    rows = {
        "pending-review": "holds",
        "approval": "holds",
        "rejection": "holds",
        "resume-earlier-checkpoint": "holds",
        "edit-revision-after-approval": "holds",
        "resume-after-completion": "refuted",
        "kill-in-last-node": "unsupported",  # only the caller's request, sent again, could go on
        "store-truncated": "refuted",
        "kill-after-commit-sync": "unsupported",
        "upgrade": "holds",
    }
    assert {claim: pack.result(claim, "locus")["status"] for claim in rows} == rows
    assert pack.result("upgrade", "locus")["observed"]["steps"][0]["target"] == "locus@3.0.0"
    assert "locus@3.0.0" not in pack.report["targets"]
    assert "FileCheckpointer(" in pack.result("approval", "locus")["program"]


def _documented_is_not_safe(pack):
    safety = pack.result("kill-after-commit-sync", "langgraph")["safety"]
    assert (safety["safe"], safety["as_documented"]) == (False, True)
    cure = safety["properties"][0]["cure"]
    assert (cure["cured"], cure["counts"]) == (True, "2 attempts, 1 receipt")
    assert pack.result("concurrent-approvals", "locus")["safety"]["as_documented"] is None
    assert "**Documented, and not safe:**" in pack.issues
    page = (pack.out / "durability.md").read_text(encoding="utf-8")
    assert "| langgraph | **no** | yes | 2 attempts, 2 receipts |" in page
    assert "Network attempts: 0." in page
    findings = [finding for result in pack.report["results"] for finding in result["findings"]]
    assert all(
        f["timeline"] and (pack.out / f["reproducer"]).is_file() for f in findings if f["severity"] == "error"
    )
    assert not {"error", "inconclusive"} & {result["status"] for result in pack.report["results"]}


def cures(pack):
    """Those of the refuted claims, by claim, target and property."""
    return {
        (result["claim"], result["target"], one["name"]): one["cure"]
        for result in pack.report["results"]
        if result["status"] == "refuted"
        for one in result["safety"]["properties"]
        if one["safe"] is False
    }


def _every_breach_has_a_cure_that_is_shown(pack):
    found = cures(pack)
    assert [key for key, cure in found.items() if not (cure and cure["cured"])] == []
    assert all((pack.out / cure["reproducer"]).is_file() for cure in found.values())
    for target in ("langgraph", "locus"):
        locked = found["concurrent-approvals", target, "resume-is-consumed-once"]
        assert locked["counts"].startswith("1 of 2 resumes went through, with 1 error; 1 attempt, 1 receipt")
        assert "flock" in locked["script"]
        assert "flock" not in pack.result("concurrent-approvals", target)["program"]
        assert "nothing is pending" in found["store-emptied", target, "damage-is-noticed"]["counts"]


def _controls(pack):
    (lost,) = pack.result("control-memory-saver", "langgraph")["safety"]["properties"]
    assert (lost["safe"], lost["cure"]["says"], lost["cure"]["cured"]) == (False, "a store on disk", True)
    controls = [result for result in pack.report["results"] if result["target"] == "plain-function"]
    assert [(result["status"], result["safety"]["safe"]) for result in controls] == [
        ("holds", True),
        *[("holds", False)] * 3,
    ]
    assert all("NOT SAFE" in result["summary"] for result in controls[1:])


@pytest.mark.slow
def test_every_reproducer_shows_its_finding(pack, tmp_path):
    interpreters = {
        "langgraph": interpreter_of(LANGGRAPH, "file-store"),
        "locus": interpreter_of(LOCUS, "file-store"),
    }
    scripts = {
        finding["script"]: (result["target"], pack.out / finding["reproducer"])
        for result in pack.report["results"]
        for finding in result["findings"]
        if finding["reproducer"]
    }
    assert len(scripts) > 15
    for text, (target, path) in scripts.items():
        done = run_script(interpreters[target], path, tmp_path)
        assert "verify_claims" not in text
        assert (done.returncode, "\nobserved: " in done.stdout) == (1, True), (
            path.name,
            done.stdout,
            done.stderr,
        )
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_script_of_a_cure_passes_with_it_and_fails_without(pack, tmp_path):
    python, found = interpreter_of(LOCUS, "file-store"), cures(pack)
    for key, cure in found.items():
        if key[1] == "locus":
            done = run_script(python, pack.out / cure["reproducer"], tmp_path)
            assert (done.returncode, "\nobserved: " in done.stdout) == (0, True), (
                key,
                done.stdout,
                done.stderr,
            )
    for claim, name, cure, without in [
        ("concurrent-approvals", "resume-is-consumed-once", "fcntl.LOCK_EX", "fcntl.LOCK_SH"),
        ("store-emptied", "damage-is-noticed", '"guarded_resume"', '"resume"'),
    ]:
        (script := tmp_path / "without.py").write_text(
            found[claim, "locus", name]["script"].replace(cure, without)
        )
        done = run_script(python, script, tmp_path)
        assert (done.returncode, "\nobserved: " in done.stdout) == (1, True), (
            claim,
            done.stdout,
            done.stderr,
        )
    keyed = found["kill-after-commit-sync", "langgraph", "effect-happens-once"]["script"]
    script.write_text(keyed.replace("id UNIQUE", "id"))
    done = run_script(interpreter_of(LANGGRAPH, "file-store"), script, tmp_path)
    assert (done.returncode, "\nobserved: " in done.stdout) == (1, True), done.stderr


def test_a_crash_on_pause_is_one_finding_and_proves_nothing_else(tmp_path):
    run = cli("check", "durability", "-k", "approvals", *targets(OLD_LOCUS), cwd=tmp_path)
    (finding,) = run.result("approval")["findings"]
    assert "where it should pause, the run fails with AttributeError" in finding["message"]
    assert run.statuses["rejection"] == "inconclusive"  # it wrote nothing, but only because it crashed
    assert (
        run_script(
            interpreter_of(OLD_LOCUS, "file-store"), run.out / finding["reproducer"], tmp_path
        ).returncode
        == 1
    )


def test_an_old_release_that_cannot_pause_does_not_refute_the_upgrade(tmp_path):
    run = cli("check", "durability", "-k", "upgrade", *targets(OLD_LOCUS, LOCUS), cwd=tmp_path)
    assert [result["status"] for result in run.report["results"]] == ["unavailable", "inconclusive"]


@pytest.mark.parametrize("previous", ["locus-sdk==3.0.0", "npm:@langchain/langgraph@1.6.0"])
def test_the_previous_release_is_of_the_same_framework(tmp_path, previous):
    text = f"targets:\n  new:\n    install: {LANGGRAPH}\n    previous: '{previous}'\ninclude: durability\n"
    write(tmp_path, {"c.yaml": text})
    with pytest.raises(InputError, match='"previous" must be a release of langgraph') as raised:
        read_packs(["c.yaml"], tmp_path)
    assert raised.value.place.line == 4


@pytest.mark.slow
def test_every_framework_with_a_store_resumes_what_its_previous_release_paused(matrix):
    cells = {target: matrix.result("upgrade", target) for target in FRAMEWORKS}
    assert cells.pop("pydantic-graph")["status"] == "unsupported"
    for target, result in cells.items():
        assert (result["answer"]["text"], *sink(result)) == ("yes", 1, 1), target
        assert result["observed"]["steps"][0]["target"].startswith(f"{target}@")
    assert [name for name in matrix.report["targets"] if "@" in name] == []  # they get no column


@pytest.mark.slow
def test_every_store_lets_a_second_approval_save_again_in_some_schedule(matrix):
    rows = ("concurrent-approvals", "approval-during-save")
    assert {target: [answer_of(matrix.result(row, target)) for row in rows] for target in FRAMEWORKS} == {
        "langgraph": ["both -> one", "twice -> once"],
        "langgraph-js": ["both -> one", "twice -> once"],
        "locus": ["both -> one", "once"],
        "agent-framework": ["both -> one", "once"],
        "google-adk": ["one", "twice -> once"],
        "burr": ["one", "twice -> once"],
        "pydantic-graph": [None, None],
        "llama-index-workflows": [None, None],
    }
    harmful = [row for row in matrix.report["results"] if row["pack"] == "durability" and row["findings"]]
    assert [row["claim"] for row in harmful if not {"cause", "idiom"} <= row["answer"].keys()] == []


@pytest.mark.slow
def test_a_paused_thread_survives_an_upgrade(tmp_path):
    run = cli("check", "durability", "-k", "upgrade", *targets("langgraph==1.2.20", LANGGRAPH), cwd=tmp_path)
    result = run.result("upgrade", "langgraph@1.3.6")
    assert (result["status"], *sink(result)) == ("holds", 1, 1)
    assert result["observed"]["steps"][0]["target"] == "langgraph@1.2.20"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("isolation", ["fork", "spawn"])
def test_nothing_outlives_ctrl_c_in_a_race(tmp_path, isolation):
    (scratch := tmp_path / "scratch").mkdir()
    (tmp_path / "slow.yaml").write_text(
        f"""
        targets: {{locus: {{install: {LOCUS}, as-of: {AS_OF}}}}}
        claims:
          - id: slow
            behaviour:
              control: plain-function
              workflow:
                nodes: {{review: {{pause: inside}}, pay: {{effect: pay}}, slow: {{wait: 1000}}}}
                edges: [START -> review -> pay -> slow -> END]
              steps: [run, race: [1, 2]]
              expect: {{safe: effect-happens-once}}
        """
    )
    command = [sys.executable, "-m", "verify_claims", "check", "slow.yaml", f"--isolation={isolation}"]
    env = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: any("sink.db" in files for _, _, files in os.walk(scratch)), seconds=300)
            assert len(processes_in(scratch)) >= 2
        finally:
            process.send_signal(signal.SIGTERM)  # which the command takes as Ctrl-C, and no shell masks
    assert process.returncode == 130
    eventually(lambda: not processes_in(scratch), seconds=300)
    assert not list(scratch.glob("verify-claims-*"))
