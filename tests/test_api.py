import re

import pytest

import verify_claims
from support import AS_OF, LANGGRAPH, LOCUS, ROOT
from toy_claims import project
from verify_claims import InputError, assert_passes, check, compare


def test_the_public_names_are_those_in_the_manual():
    section = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8").partition("## The Python API")[2]
    documented = re.findall(r"^\| `(\w+)", section, re.MULTILINE)
    assert sorted(documented) == sorted(verify_claims.__all__) == dir(verify_claims)
    assert [getattr(verify_claims, name).__name__ for name in documented] == documented
    assert not hasattr(verify_claims, "Session")


def test_check_gives_results_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(project(tmp_path))
    results = check(tmp_path / "toy.claims.yaml", timeout=120)
    assert [result.status for result in results.results] == ["holds", "refuted", "unchecked"]
    assert not (tmp_path / "reports").exists()
    with pytest.raises(AssertionError, match=r"toy\.claims\.yaml:7: `toy` has no `gone`"):
        assert_passes(results)
    with pytest.raises(AssertionError, match="Nothing was checked"):
        assert_passes(check("toy.claims.yaml", keyword="by-eye"))
    assert_passes(check("toy.claims.yaml", keyword="present"))


@pytest.mark.parametrize(
    ("options", "message"), [({"timout": 1}, 'Did you mean "timeout"'), ({"jobs": 0}, "not in the range")]
)
def test_options_are_checked_as_the_command_checks_them(options, message):
    with pytest.raises(InputError, match=message):
        check("locus-parity", **options)


@pytest.mark.slow
def test_compare_runs_the_real_frameworks():
    results = compare("behaviours/uneven-join", targets=[LANGGRAPH, LOCUS], as_of=AS_OF)
    assert [(r.status, r.observed.runs["j"]) for r in results.results] == [("holds", 2), ("refuted", 1)]
