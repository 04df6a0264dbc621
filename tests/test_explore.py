import itertools
import os
import signal
import subprocess
import sys

import pytest
import yaml

from processes import ended, running
from support import LANGGRAPH, LOCUS, cli, interpreter_of, run_script, targets
from verify_claims._exploring import generator
from verify_claims._exploring.case import Case, SavedCase
from verify_claims._exploring.causes import Causes
from verify_claims._exploring.families import FAMILIES
from verify_claims._exploring.oracles import CaseDifference, Race
from verify_claims._exploring.shrinker import is_valid, simpler
from verify_claims._exploring.traits import traits
from verify_claims._workflows.features import FEATURES

EVERYTHING = generator.Space(list(FAMILIES), FEATURES)


def drawn(seed, count, folder):
    return list(itertools.islice(generator.cases(EVERYTHING, seed, folder), count))


def found(run):
    return {result["claim"]: result for result in run.report["results"] if result["status"] == "refuted"}


def test_cases_are_valid_terminate_and_follow_the_seed(tmp_path):
    cases = drawn(1, 150, tmp_path)
    assert all(map(is_valid, cases))
    assert [case.key for case in drawn(1, 150, tmp_path)] == [case.key for case in cases]
    assert [case.key for case in drawn(2, 20, tmp_path)] != [case.key for case in cases[:20]]
    assert all(smaller.size < case.size for case in cases[:30] for smaller in simpler(case))


def forked(nodes, edges=(), routes=None):
    edges = [(("START",), "a"), (("START",), "b"), *edges]
    return Case({"x": {"default": 0}}, nodes, edges, routes or {}).tidied()


class Scripted:
    """An oracle whose symptom is a function of a case's traits."""

    def __init__(self, symptom, races_after=None):
        self.symptom, self.races_after = symptom, races_after

    def find_difference(self, case):
        symptom = self.symptom(traits(case))
        return CaseDifference(symptom, SavedCase(case.data)) if symptom else None

    def race(self, case, repeats):
        races = self.races_after and repeats >= self.races_after
        return Race("theirs", "it varies", SavedCase(case.data)) if races else None


def grouped(oracle, *cases):
    causes = Causes(oracle, lambda: False)
    for case in cases:
        causes.add(case, oracle.find_difference(case))
    return causes


SEEN = forked({"a": {"set": {"x": 1}}, "b": {}})


@pytest.mark.parametrize("order", [1, -1])
def test_a_route_that_turns_on_a_siblings_write_is_the_same_cause(order):
    def symptom(found):
        return "sibling-write" in found and ("fewer-runs" if "routes" in found else "other-state")

    routed = forked({**SEEN.nodes, "c": {}}, routes={"b": [{"if": "x == 0", "to": ["c"]}, {"to": ["END"]}]})
    (cause,) = grouped(Scripted(symptom), *[SEEN, routed][::order]).found
    assert (cause.name, cause.hits) == ("branches-sibling-write--other-state", 2)


def test_a_siblings_write_does_not_hide_a_dropped_branch():
    def symptom(found):
        return "other-state" if "sibling-write" in found else "uneven" in found and "fewer-runs"

    both = forked({**SEEN.nodes, "c": {}}, [(("b",), "c")])
    names = [cause.name for cause in grouped(Scripted(symptom), SEEN, both).found]
    assert names == ["branches-sibling-write--other-state", "branches-uneven--fewer-runs"]


@pytest.mark.parametrize("runs", [1, 6])
def test_a_side_that_varies_makes_a_race_and_no_cause(runs):
    causes = grouped(Scripted(lambda found: "branches" in found and "more-runs", races_after=runs), SEEN)
    assert (causes.found, causes.races["theirs"].hits) == ([], 1)


def test_a_cause_stands_if_the_smaller_one_that_replaced_it_was_a_race():
    oracle = Scripted(lambda found: "uneven" in found and "fewer-runs")
    causes = grouped(oracle, forked({"a": {}, "b": {}, "c": {}}, [(("b",), "c")]))
    oracle.symptom = lambda found: "branches" in found and "fewer-runs"
    even = forked({"a": {}, "b": {}})
    causes.add(even, oracle.find_difference(even))
    (smaller,) = causes.found
    assert (smaller.name, smaller.hits) == ("branches--fewer-runs", 2)
    causes.withdraw(smaller, Race("theirs", "it varies", SavedCase(even.data)))
    assert [cause.name for cause in causes.found] == ["branches-uneven--fewer-runs"]
    assert causes.races["theirs"].hits == 1


@pytest.fixture(scope="module")
def branches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explore")
    return cli(
        "explore", *targets(LANGGRAPH, LOCUS), "--seed=1", "--cases=60", "--features=branches", cwd=folder
    )


def test_many_hits_make_one_small_entry_for_each_cause(branches):
    says = {claim: result["says"] for claim, result in found(branches).items()}
    assert says.keys() == {
        "branches-uneven--fewer-runs",
        "branches-parallel-write--without-InvalidUpdateError",
    }
    assert "of 3 nodes" in says["branches-uneven--fewer-runs"]
    assert "`behaviours/short-branch-ends`" in says["branches-uneven--fewer-runs"]
    assert branches.issues.count("\n## ") == 2
    assert branches.status == 1


def test_check_replays_what_was_saved_with_the_same_ids(branches, tmp_path):
    replayed = cli("check", branches.out / "explore", cwd=tmp_path)
    assert found(replayed).keys() == found(branches).keys()
    for claim, result in found(branches).items():
        (finding,) = result["findings"]
        assert found(replayed)[claim]["findings"][0]["id"] == finding["id"]
        assert (
            run_script(interpreter_of(LOCUS), branches.out / finding["reproducer"], tmp_path).returncode == 1
        )


def test_bad_options(tmp_path):
    assert (
        'Did you mean "joins"?' in cli("explore", "--target=locus", "--features=jions", cwd=tmp_path).stderr
    )
    assert cli("explore", cwd=tmp_path).status == 2


@pytest.mark.slow
def test_all_features_find_distinct_causes(tmp_path):
    run = cli("explore", *targets(LANGGRAPH, LOCUS), "--seed=1", "--cases=100", cwd=tmp_path)
    assert len(found(run)) >= 4
    for claim in found(run):
        assert len(yaml.safe_load((run.out / "explore" / f"{claim}.yaml").read_text())["nodes"]) <= 5


@pytest.mark.slow
def test_a_difference_on_resuming_is_not_laid_to_a_behaviour_that_only_pauses(tmp_path):
    pair = targets(LANGGRAPH, "agent-framework-core==1.26.0")
    run = cli("explore", *pair, "--seed=1", "--cases=20", "--features=pauses", cwd=tmp_path)
    assert "the catalogue has it as `behaviours/resume-" in found(run)["pause-inside--fewer-runs"]["says"]


@pytest.mark.slow
def test_two_copies_of_one_version_do_not_differ(tmp_path):
    run = cli("explore", *targets(LOCUS, LOCUS), "--seed=3", "--cases=150", cwd=tmp_path)
    assert (run.status, found(run)) == (0, {})
    assert "no difference in 150 cases" in run.result("cases")["summary"]


@pytest.mark.slow
def test_one_target_is_checked_against_its_own_plain_run(tmp_path):
    run = cli("explore", *targets(LOCUS), "--seed=1", "--cases=50", "--features=reducers", cwd=tmp_path)
    says = found(run)["then-pause-after--raises-ValidationError"]["says"]
    assert says.endswith("the catalogue has it as `behaviours/pause-after`")
    assert not [claim for claim in found(run) if "stream" in claim]


@pytest.mark.slow
def test_ctrl_c_keeps_what_was_found(tmp_path):
    with running(tmp_path, "explore", *targets(LANGGRAPH, LOCUS), "--budget=600") as process:
        next(line for line in process.stderr if line.startswith("found on"))
        process.send_signal(signal.SIGINT)
        run = ended(process, tmp_path)
    assert (run.status, run.report["complete"]) == (130, False)
    assert found(run)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="without fork, each job has its own addresses")
def test_a_scattered_job_gets_other_addresses_than_its_sibling():
    script = """
import os
from verify_claims_worker.heap_layout import scatter
for _ in range(12):
    if os.fork() == 0:
        scatter()
        print([id(bytes(100)) for _ in range(2)], flush=True)
        os._exit(0)
    os.wait()
"""
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert len(set(lines)) > 3


@pytest.mark.slow
def test_an_order_that_follows_addresses_is_no_difference(tmp_path):
    llama = "llama-index-workflows==2.26.1"
    options = ["--seed=1", "--cases=100", "--features=joins,maps,reducers"]
    run = cli("explore", *targets(llama, llama), *options, cwd=tmp_path)
    assert (run.status, found(run)) == (0, {})
