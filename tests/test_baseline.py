import codecs
import json
import os
from pathlib import Path

import pytest
import yaml

from support import ROOT, cli, toy_environment, write
from toy_claims import CLAIMS, define, project
from verify_claims import InputError, check
from verify_claims._baseline.matcher import apply
from verify_claims._baseline.parser import read_baseline
from verify_claims._history.changes import between

FILE = "toy.claims.yaml"
BASELINE = Path("claims-baseline.yaml")


@pytest.fixture(autouse=True)
def known(tmp_path, monkeypatch):
    monkeypatch.chdir(project(tmp_path))
    assert check(FILE, update_baseline=True).exit_status() == 0


def entries():
    return yaml.safe_load(BASELINE.read_text())["known"] or []


def edit(old, new, path=BASELINE, count=1):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, count))


def test_a_known_finding_is_listed_with_its_reason_and_does_not_fail(tmp_path):
    edit("reason: ''", "reason: waits for 2.0")
    edit("link: ''", "link: https://example.org/7")
    run = cli("check", FILE, cwd=tmp_path)
    assert run.status == 0
    assert [finding["known"] for finding in run.result("absent")["findings"]] == [True, True]
    assert "0 new, 2 known" in run.stdout
    assert "waits for 2.0 <https://example.org/7>" in run.issues
    assert check(FILE, no_baseline=True).exit_status() == 1


def test_a_new_finding_fails_within_a_claim_that_has_known_ones():
    edit("toy:lost]", "toy:lost, toy:third]", Path(FILE))
    results = check(FILE)
    assert [finding.known for finding in results.results[1].findings] == [True, True, False]
    assert results.exit_status() == 1


def test_a_fixed_entry_fails_until_it_is_removed(tmp_path):
    define(tmp_path, "here", "lost")
    run = cli("check", FILE, cwd=tmp_path)
    assert run.status == 1
    assert "claims-baseline.yaml:15: toy/absent on toy is listed as known, but" in run.stdout
    assert check(FILE, update_baseline=True).exit_status() == 0
    assert ["gone" in entry["message"] for entry in entries()] == [True]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("claim: absent", "claim: renamed", "no such claim"),
        ("pack: toy", "pack: other", 'no pack "other"'),
        ("target: toy", "target: other", "no such target"),
    ],
)
def test_an_entry_that_matches_nothing_fails(old, new, why):
    edit(old, new)
    (stale,) = check(FILE).stale
    assert (why in stale.message, stale.line, stale.fixed) == (True, 5, False)


def test_a_deselected_claim_keeps_its_entries_and_a_deleted_file_does_not(tmp_path):
    write(tmp_path, {"other.claims.yaml": CLAIMS.replace("toy:gone, toy:lost", "toy")})
    before = BASELINE.read_text()
    for options in ({"keyword": "present"}, {"shard": "1/2"}, {"targets": ["x=.env"], "keyword": "present"}):
        assert check(FILE, update_baseline=True, **options).exit_status() == 0
    assert check("other.claims.yaml", update_baseline=True).exit_status() == 0
    assert check(FILE, targets=["elsewhere=.env"]).stale == []
    assert BASELINE.read_text() == before
    Path(FILE).unlink()
    assert len(check("other.claims.yaml").stale) == 2


@pytest.mark.slow
def test_a_command_on_other_pages_fixes_nothing(tmp_path):
    def docs(*arguments):
        return cli("docs", "--target=.env", *arguments, cwd=tmp_path).status

    page = "```python\nfrom toy import {}\n```\n"
    write(tmp_path, {"a.md": page.format("gone"), "b.md": page.format("here")})
    assert [docs("a.md"), docs("a.md", "--update-baseline"), docs("b.md")] == [1, 0, 0]
    assert check(FILE).exit_status() == 0
    write(tmp_path, {"a.md": page.format("here")})
    assert docs("a.md") == 1


def test_an_error_is_never_known_and_fixes_nothing():
    edit("import: [toy:gone, toy:lost]", "snippet: import os; os._exit(9)", Path(FILE))
    before = BASELINE.read_text()
    results = check(FILE, update_baseline=True)
    assert (results.results[1].status, results.exit_status(), results.stale) == ("error", 3, [])
    assert BASELINE.read_text() == before


def test_an_update_keeps_what_people_added(tmp_path):
    edit("  - pack", "  # Goes with its entry.\n  - pack")
    text = BASELINE.read_text().rpartition("  - pack")
    kept = "  # Ours.\n  - pack" + text[2].replace(
        "reason: ''", "reason: >\n      née 1.10  # text\n    due: 1.10"
    )
    BASELINE.write_text(text[0] + kept)
    define(tmp_path, "gone")
    check(FILE, update_baseline=True)
    assert kept in BASELINE.read_text()
    assert "Goes with" not in BASELINE.read_text()
    assert [entry["claim"] for entry in entries()] == ["absent", "present"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(yaml.safe_load(text), indent=1).encode(),
        lambda text: yaml.safe_dump(yaml.safe_load(text)).encode(),
        lambda text: text.replace("format: 1", "format: '1'").encode(),
        lambda text: f"---\n{text}...\n".encode(),
    ],
    ids=["windows", "utf-16", "json", "sorted", "quoted", "markers"],
)
def test_it_opens_and_updates_as_people_save_it(save, tmp_path):
    edit("reason: ''", "reason: née")
    BASELINE.write_bytes(save(BASELINE.read_text()))
    define(tmp_path, "lost")
    results = check(FILE, update_baseline=True)
    assert [finding.reason for result in results.results for finding in result.errors] == [None, "née"]
    assert results.exit_status() == 0


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    before, replace = BASELINE.read_text(), os.replace

    def full(source, destination):
        if Path(destination).name == BASELINE.name:
            raise OSError(28, "No space left on device")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", full)
    define(tmp_path)
    with pytest.raises(InputError, match="No space"):
        check(FILE, update_baseline=True)
    assert BASELINE.read_text() == before
    assert list(tmp_path.glob(".*.tmp")) == []


def test_an_update_keeps_a_link_and_the_permissions(tmp_path):
    real = BASELINE.rename("real.yaml")
    real.chmod(0o640)
    BASELINE.symlink_to(real)
    define(tmp_path, "here", "gone", "lost")
    check(FILE, update_baseline=True)
    assert (BASELINE.is_symlink(), real.stat().st_mode & 0o777, entries()) == (True, 0o640, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 1\nknwon: []\n", r'b.yaml:2:1: unknown key "knwon". Did you mean "known"'),
        ("format: 1\nknown:\n- {pack: a, claim: b, target: c}\n", r'b.yaml:3:3: the key "id" is missing'),
        ("format: 2\n", "later verify-claims"),
        (CLAIMS, "not a baseline"),
    ],
)
def test_a_file_that_is_wrong_is_refused_and_not_overwritten(text, message):
    Path("b.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        check(FILE, baseline="b.yaml", update_baseline=True)
    assert Path("b.yaml").read_text() == text


def test_a_baseline_that_is_named_must_exist():
    with pytest.raises(InputError, match="--update-baseline"):
        check(FILE, baseline="nowhere.yaml")


def test_a_known_difference_does_not_hide_another_in_the_same_comparison(tmp_path):
    example = ROOT / "examples" / "adapter"
    sound = (example / "tinyflow" / "tinyflow.py").read_text()
    for name, wrong in (("sound", {}), ("one", {"a": 9}), ("two", {"a": 9, "b": 9})):
        source = sound.replace("        return state\n", f"        return state | {wrong}\n")
        toy_environment(tmp_path / name, {"tinyflow.py": source})
    workflow = {
        "state": {"a": {"default": 0}, "b": {"default": 0}},
        "nodes": {"n": {}},
        "edges": ["START -> n"],
    }

    def compared(environment, **options):
        adapter = {"adapter": str(example / "tinyflow_adapter")}
        targets = {"old": adapter | {"python": "./sound"}, "new": adapter | {"python": f"./{environment}"}}
        claims = {"targets": targets, "claims": [{"id": "same", "equivalent": {"workflow": workflow}}]}
        Path("c.json").write_text(json.dumps(claims))
        return check("c.json", **options)

    before = compared("one", update_baseline=True)
    worse = compared("two")
    assert (before.exit_status(), worse.exit_status(), worse.stale) == (0, 1, [])
    assert worse.results[1].findings[0].message.endswith("also differs in state.b")
    assert [change.text for change in between(before, worse).of("new")] == [
        "the run now also differs in state.b"
    ]

    assert compared("two", update_baseline=True).exit_status() == 0
    assert [entry["differs-in"] for entry in entries()[2:]] == [["state.a"], ["state.b"]]
    assert len(apply(read_baseline(BASELINE), before).stale) == 1

    unspecific = [{key: value for key, value in entries()[2].items() if key != "differs-in"}]
    BASELINE.write_text(yaml.safe_dump({"format": 1, "known": unspecific}))
    assert apply(read_baseline(BASELINE), worse).exit_status() == 0
