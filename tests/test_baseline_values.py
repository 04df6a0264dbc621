"""A known finding fails once it observes another value, and never for a value that varies by itself."""

import datetime
import json
from pathlib import Path

import pytest
import yaml

from support import AS_OF, LANGGRAPH, cli, toy_environment, write
from verify_claims import check
from verify_claims._baseline.values import is_unchanged
from verify_claims._judging import stable_text

FILE, BASELINE = "c.claims.yaml", Path("claims-baseline.yaml")
TOY = {"toy": {"python": ".env"}}
TWO = {name: {"install": LANGGRAPH, "as-of": AS_OF} for name in "ab"}
ONE = {"a": TWO["a"]}
APP = """
    import os, uuid
    from langgraph.graph import START, StateGraph

    def build(refund):
        node = lambda state: {{"refund": refund(), "id": str(uuid.uuid4())}}
        return StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()

    old, new = build(lambda: 49.9), build(lambda: {})
    """
PORT = {"equivalent": {"graph": {"a": "app.py:old", "b": "app.py:new"}, "input": {"n": 1}}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy = "def strict():\n    return 1\n\ndef deaf(**options):\n    return strict()\n"
    toy_environment(tmp_path / ".env", {"toy.py": toy})


def checked(claim, lineup=TOY, files=None, **options):
    write(Path(), {FILE: json.dumps({"targets": lineup, "claims": [{"id": "c", **claim}]})} | (files or {}))
    return check(FILE, **options)


def changes(results):
    found = [change for result in results.results for one in result.errors for change in one.changes]
    assert (results.exit_status(), results.stale) == (1 if found else 0, [])
    return found


def command(code, **expect):
    return {"command": {"run": ["$python", "-c", code], "expect": expect}}


def logging(*items):
    workflow = {"state": {"log": {"default": []}}, "nodes": {"n": {"set": {"log": items}}}}
    return {"behaviour": {"workflow": workflow | {"edges": ["START -> n"]}, "expect": {"state": {"log": []}}}}


CHANGES = {
    "exception": (
        {"snippet": "assert 1 == 2, 'cosmetic'"},
        {"snippet": "raise RuntimeError('data lost')"},
        "raises was AssertionError: cosmetic, and is now RuntimeError: data lost",
    ),
    "output": (
        {"snippet": {"code": "print(2)", "output": "1"}},
        {"snippet": {"code": "print(3)", "output": "1"}},
        "prints was 2, and is now 3",
    ),
    "exit": (command("exit(1)"), command("exit(2)"), "exit was 1, and is now 2"),
    "stderr": (command("exit('a')"), command("exit('b')"), "last line was a, and is now b"),
    "stdout": (
        command("print(2)", stdout="x"),
        command("print(3)", stdout="x"),
        "stdout was 2, and is now 3",
    ),
    "json": (
        command("print([2])", json={"[0]": 1}),
        command("print([3])", json={"[0]": 1}),
        "[0] was 2, and is now 3",
    ),
    "keyword": (
        {"shape": {"of": "toy:strict", "accepts": ["k"]}},
        {"shape": {"of": "toy:deaf", "accepts": ["k"]}},
        "keyword was rejected, and is now dropped",
    ),
    "arithmetic": (
        {"arithmetic": {"of": "1 + 1", "expect": 5}},
        {"arithmetic": {"of": "1 + 2", "expect": 5}},
        "value was 2, and is now 3",
    ),
    "order": (logging(1, 2), logging(2, 1), "state.log was [1, 2], and is now [2, 1]"),
}


@pytest.mark.parametrize("kind", CHANGES)
def test_a_changed_value_fails_until_the_baseline_is_updated(kind):
    before, after, change = CHANGES[kind]
    lineup = ONE if "behaviour" in before else TOY
    checked(before, lineup, update_baseline=True)
    assert changes(checked(before, lineup)) == []
    assert changes(checked(after, lineup)) == [change]
    checked(after, lineup, update_baseline=True)
    assert changes(checked(after, lineup)) == []


def test_a_changed_count():
    claim = {"count": {"files": "a.txt", "lines": "raw", "expect": 9}}
    checked(claim, {}, {"a.txt": "a\n"}, update_baseline=True)
    assert changes(checked(claim, {}, {"a.txt": "a\nb\n"})) == ["count was 1, and is now 2"]


def test_an_apps_changed_difference_is_shown_with_old_and_new(tmp_path):
    checked(PORT, TWO, {"app.py": APP.format(50.5)}, update_baseline=True)
    assert changes(checked(PORT, TWO)) == []
    write(tmp_path, {"app.py": APP.format(-99999)})
    run = cli("check", FILE, cwd=tmp_path)
    assert (run.status, "Findings: 0 new, 1 changed, 0 known." in run.stdout) == (1, True)
    change = "state.refund was 50.5 (reference: 49.9), and is now -99999 (reference: 49.9)"
    assert change in run.stdout
    for name in ("summary.md", "issues.md", "junit.xml", "results.sarif", "index.html"):
        assert change in (run.out / name).read_text(), name
    merged = cli("merge", run.out, "--out=merged", cwd=tmp_path)
    assert (merged.status, merged.stdout.count(change)) == (1, 1)


def test_an_app_that_fails_in_another_way():
    checked(PORT, TWO, {"app.py": APP.format("{}['k']")}, update_baseline=True)
    (change,) = changes(checked(PORT, TWO, {"app.py": APP.format("1 / 0")}))
    assert "was failed with KeyError" in change and "is now failed with ZeroDivisionError" in change


def test_no_secret_is_stored(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "planted-token-123")
    claim = {"equivalent": PORT["equivalent"] | {"env": {"SHOP_TOKEN": None}}}
    checked(claim, TWO, {"app.py": APP.format("os.environ['SHOP_TOKEN']")}, update_baseline=True)
    assert "planted" not in BASELINE.read_text() and "state.refund: '\"***" in BASELINE.read_text()
    checked({"snippet": "raise OSError('no postgres://me:' + 'planted@db/shop')"}, update_baseline=True)
    assert "planted" not in BASELINE.read_text() and "postgres://me:***@db/shop" in BASELINE.read_text()


def test_more_receipts_than_the_known_duplicate():
    def killed(times):
        workflow = {"nodes": {"pay": {"effect": "payment"}}, "edges": ["START -> pay -> END"]}
        kill = {"kill": {"after-effect": "pay"}}
        steps = [{"run": {}, **kill}, *[{"retry": None, **kill}] * (times - 1), "retry"]
        expect = {"safe": ["effect-happens-once"]}
        return {"behaviour": {"workflow": workflow, "steps": steps, "durability": "sync", "expect": expect}}

    checked(killed(1), ONE, update_baseline=True)
    assert changes(checked(killed(1), ONE)) == []
    (change,) = changes(checked(killed(2), ONE))
    assert change.endswith("was 2, and is now 3")


@pytest.mark.parametrize(
    "text",
    [
        "uuid.uuid4()",
        "uuid.uuid4().hex[:8]",
        "random.SystemRandom().random()",
        "os.getpid()",
        "object()",
        "tempfile.mkdtemp()",
        "os.path.abspath('data.txt')",
        "datetime.datetime.now()",
        "'x' * 400 + str(os.getpid())",
    ],
)
def test_what_varies_by_itself_stays_known_and_the_rest_still_counts(text):
    def raising(name):
        return {"snippet": f"import datetime, os, random, tempfile, uuid\nraise {name}('got ' + str({text}))"}

    checked(raising("ValueError"), update_baseline=True)
    before = BASELINE.read_text()
    assert changes(checked(raising("ValueError"))) == []
    checked(raising("ValueError"), update_baseline=True)
    assert BASELINE.read_text() == before
    assert len(changes(checked(raising("OSError")))) == 1


def test_durations_and_the_order_of_concurrent_items_are_left_out():
    assert stable_text.of_text("3 failed in 0.12s") == stable_text.of_text("3 failed in 1.5s")
    assert stable_text.of_text("the limit is 30s") != stable_text.of_text("the limit is 60s")
    assert stable_text.of_value({"k": [2, 1]}, unordered=True) == stable_text.of_value(
        {"k": [1, 2]}, unordered=True
    )
    assert stable_text.of_value("x" * 400 + "a") != stable_text.of_value("x" * 400 + "b")


def test_a_date_may_move_with_the_calendar():
    def day(offset):
        return datetime.date.today() + datetime.timedelta(offset)

    assert [is_unchanged(f"due {day(20)}", f"due {day(n)}", day(-10)) for n in (20, 30, 7)] == [
        True,
        True,
        False,
    ]
    claim = {"snippet": "import datetime\nraise ValueError(datetime.date.today())"}
    checked(claim, update_baseline=True)
    BASELINE.write_text(BASELINE.read_text().replace(str(day(0)), str(day(-40))))
    assert changes(checked(claim)) == []


def test_prose_and_lines_do_not_count():
    checked({"snippet": "raise KeyError(1)"}, update_baseline=True)
    BASELINE.write_text(BASELINE.read_text().replace("line 1 raises", "it threw"))
    assert changes(checked({"snippet": "pass\npass\nraise KeyError(1)"})) == []


def test_an_entry_without_values_stays_known_and_an_update_keeps_what_people_wrote():
    checked({"snippet": "raise KeyError(1)"}, update_baseline=True)
    lines = [
        line for line in BASELINE.read_text().splitlines(True) if not line.strip().startswith(("obs", "rai"))
    ]
    BASELINE.write_text("".join(lines).replace("reason: ''", "# Ours.\n    reason: soon  # or later"))
    assert changes(checked({"snippet": "raise KeyError(2)"})) == []
    for number in (2, 3):
        checked({"snippet": f"raise KeyError({number})"}, update_baseline=True)
        (entry,) = yaml.safe_load(BASELINE.read_text())["known"]
        assert entry["observed-values"] == {"raises": f"KeyError: {number}"}
        assert entry["message"] == f"line 1 raises KeyError: {number}"
        assert "    # Ours.\n    reason: soon  # or later\n" in BASELINE.read_text()
