import json
from pathlib import Path

import pytest

from support import LANGGRAPH, OLD_LOCUS, cli, targets
from toy_claims import project
from verify_claims import InputError, check
from verify_claims._history.merger import merge


@pytest.fixture
def shards(tmp_path, monkeypatch):
    monkeypatch.chdir(project(tmp_path))
    return [(Path(str(i)), check("toy.claims.yaml", shard=f"{i}/4", out=f"s/{i}")) for i in (1, 2, 3, 4)]


def test_merged_shards_equal_the_whole_run(shards, tmp_path):
    check("toy.claims.yaml", out="whole")
    run = cli("merge", "s/4", "s/2", "s/1", "s/3", cwd=tmp_path)
    assert run.status == 1
    for name in ("results.json", "issues.md", "junit.xml", "results.sarif"):
        assert (run.out / name).read_text() == (tmp_path / "whole" / name).read_text()
    assert [results.exit_status() for _, results in shards] == [0, 1, 0, 0]


def test_a_missing_shard_is_an_error(shards, tmp_path):
    run = cli("merge", "s/1", "s/3", "s/4", cwd=tmp_path)
    assert (run.status, "missing shard: 2/4" in run.stderr, run.out.exists()) == (2, True, False)


def test_what_does_not_belong_together_is_refused(shards):
    other, whole = check("toy.claims.yaml", shard="4/4", keyword="sent"), check("toy.claims.yaml")
    for parts, message in [
        ([*shards, shards[0]], "shard 1 is in"),
        ([*shards[:3], (Path("other"), other)], "different runs"),
        ([*shards, (Path("whole"), whole)], "whole run"),
        ([(Path("a"), whole), (Path("b"), whole)], "use diff"),
    ]:
        with pytest.raises(InputError, match=message):
            merge(parts)


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "a/b", "1/0"])
def test_a_shard_is_i_of_n(shard):
    with pytest.raises(InputError, match="I/N"):
        check("locus-parity", shard=shard)


@pytest.mark.slow
def test_shards_of_a_real_pack_equal_its_whole_run(tmp_path):
    def timeless(run):
        return json.loads(json.dumps(run.report), object_hook=lambda d: d | {"seconds": 0})

    command = ["check", "locus-parity", *targets(LANGGRAPH, OLD_LOCUS)]
    whole = timeless(cli(*command, cwd=tmp_path))
    for index in (1, 2):
        cli(*command, f"--shard={index}/2", f"--out={index}", cwd=tmp_path)
    merged = timeless(cli("merge", "1", "2", cwd=tmp_path))

    def verdicts(report):
        return [(r["claim"], r["target"], r["status"], r["findings"]) for r in report["results"]]

    assert (verdicts(merged), merged["targets"]) == (verdicts(whole), whole["targets"])
