"""Benchmarks. Ratios are judged on given numbers: no verdict here depends on a clock."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

from support import AS_OF, LANGGRAPH, LOCUS, ROOT, cli, targets, toy_environment, write
from verify_claims import check
from verify_claims._engine.reader import combine_steps
from verify_claims._errors import InputError
from verify_claims._files.document import parse_document
from verify_claims._judging.order import Order
from verify_claims._kinds import arithmetic, read_question
from verify_claims._measured import formulas, ratios, schedule
from verify_claims._measured.thresholds import AcceptedRange
from verify_claims._reports.page.plots import plots
from verify_claims._results import Result, Results, Step, TargetFacts
from verify_claims._workflows.parser import read_workflow


def document(text):
    return parse_document(text, Path("given.yaml"))


def side(name, times, x=1, nodes=10):
    output = combine_steps([Step(action="run", outcome="completed", state={"x": x})])
    timed = [ratios.Round(output, nodes, {"run": time}) for time in times]
    return ratios.Side(name, checks=[ratios.Round(output, nodes)], timed=timed)


def judged(claim, ours, theirs):
    question = read_question("benchmark", document(f"{{workflow: bench/chain, size: 2, {claim}}}"))
    return ratios.judge(question.claimed, ours, theirs, Order(question.ours[0]))


@pytest.mark.parametrize(
    ("claim", "theirs", "status"),
    [
        ("ratio: 9", [89, 90, 91], "holds"),
        ("ratio: 9", [81, 90, 99], "holds"),
        ("ratio: 9", [80, 90, 91], "inconclusive"),
        ("ratio: 9", [70, 75, 82], "inconclusive"),
        ("ratio: 9", [70, 75, 80], "refuted"),
        ("ratio: 9", [200, 210, 220], "refuted"),
        ("ratio: 9, tolerance: 30%", [70, 75, 80], "holds"),
        ("ratio: {at-least: 9}", [200, 210, 900], "holds"),
        ("ratio: {at-least: 9}", [89, 210, 900], "inconclusive"),
        ("ratio: {at-most: 2}", [21, 22, 23], "refuted"),
        ("ratio: 9, nodes: 1", [89, 90, 91], "refuted"),
        # With enough repeats, one slow run decides nothing.
        ("ratio: 9", [90] * 10 + [500], "holds"),
    ],
)
def test_a_ratio_is_judged_with_its_noise(claim, theirs, status):
    verdict = judged(claim, side("ours", [10, 10, 10]), side("theirs", theirs))
    assert (verdict.status, bool(verdict.findings)) == (status, status == "refuted")


def test_noise_on_our_own_side_counts_too():
    assert judged("ratio: 9", side("ours", [10, 10, 12]), side("theirs", [90] * 3)).status == "inconclusive"


def test_another_output_refutes_even_the_right_ratio_and_shows_no_timing():
    verdict = judged("ratio: 9", side("ours", [10] * 3, x=2), side("theirs", [90] * 3))
    assert (verdict.status, verdict.measured) == ("refuted", None)


def test_arithmetic_on_timings_keeps_their_noise():
    def status(low):
        ranges = {"a": [Fraction(90), Fraction(low), Fraction(91)]}
        return arithmetic.judge(
            "a / 10", formulas.parse("a / 10"), AcceptedRange("9", Fraction(8), None), ranges
        ).status

    assert (status(85), status(70)) == ("holds", "inconclusive")


@pytest.mark.parametrize(
    ("outputs", "rounds"),
    [({"a": 1, "b": 1, "c": 2}, "abc" + "ac" + "abbaab"), ({"a": 1, "c": 2}, "ac" + "ac")],
)
def test_outputs_come_first_and_repeats_are_interleaved(outputs, rounds):
    log = []

    class Given:
        configuration = ""

        def __init__(self, name, x):
            self.name, self.x = name, x

        def round(self, **_):
            log.append(self.name)
            return side(self.name, [1], self.x).timed[0]

    entrants = [
        schedule.BenchmarkSide(ratios.Side(name), lambda name=name, x=x: Given(name, x))
        for name, x in outputs.items()
    ]
    order = Order(read_question("benchmark", document("bench/chain")).ours[0])
    schedule.race(entrants, order, 3, fresh=True)
    assert "".join(log) == rounds


def test_the_plots_always_have_a_no_gain_row():
    measured = judged("", side("a", [1, 2, 3]), side("b", [100] * 3)).measured
    rows = [
        Result(pack="p", claim=str(size), target="a", status="holds", measured=one)
        for size in (10, 100)
        for one in [measured.model_copy(update={"workload": "mine", "size": size})]
    ]
    mine, no_gain = plots(Results(targets={"a": TargetFacts()}, results=rows))
    fast, slow = mine.series["a"].points, mine.series["b"].points
    assert fast[0].x < fast[1].x and slow[0].y < fast[0].high < fast[0].y < fast[0].low
    assert (no_gain.no_gain, no_gain.series) == (True, {})


def test_a_size_gives_a_thousand_nodes():
    workflow = read_workflow(document("bench/chain"), 1000)
    assert (len(workflow.nodes), len(workflow.levels[0].links.edges), workflow.file.limit) == (
        1000,
        1001,
        1010,
    )
    assert workflow.nodes["n1000"].compute == {"x": "x + 1000"}


SIZED = """\
size: 3
state: {x$i: {default: $i}, text: {default: $$i}}
nodes:
  n$i: {count: x$i}
  j: {}
edges: [START -> n$i, n$* -> j]
"""


def test_a_sized_workflow_joins_and_keeps_its_lines():
    workflow = read_workflow(document(SIZED))
    assert workflow.first_input == {"x1": 1, "x2": 2, "x3": 3, "text": "$i"}
    assert workflow.levels[0].links.joins == [(["n1", "n2", "n3"], "j")]
    with pytest.raises(InputError, match=r'given\.yaml:4:.*"x4" is not a key'):
        read_workflow(document(SIZED.replace("count: x$i", "count: x$(i+1)")))


CLAIMS = f"""
    targets:
      langgraph: {{install: {LANGGRAPH}, as-of: {AS_OF}}}
      locus: {{install: {LOCUS}, as-of: {AS_OF}}}
      unlimited: {{install: apache-burr==0.43.0, as-of: {AS_OF}}}
    definitions: &few {{workflow: bench/few-changed, size: 5}}
    claims:
      - {{id: none, target: langgraph, benchmark: {{<<: *few, nodes: 5}}}}
      - {{id: default, target: langgraph, benchmark: {{<<: *few, cache: default, nodes: 1}}}}
      - id: key
        target: langgraph
        benchmark: {{<<: *few, cache: key, against: {{cache: none}}, nodes: 1}}
      - id: input
        target: langgraph
        benchmark: {{<<: *few, cache: input, against: {{cache: none}}, nodes: 1}}
      - {{id: no-limit, target: unlimited, benchmark: {{workflow: bench/chain, size: 5, nodes: 5}}}}
      - {{id: lacking, target: locus, benchmark: {{<<: *few, cache: key, nodes: 1}}}}
      - id: differs
        target: locus
        benchmark: {{workflow: behaviours/short-branch-ends, against: langgraph, ratio: {{at-least: 0}}}}
      - {{id: share, arithmetic: {{of: a / b, given: {{a: key, b: none}}, expect: 20%}}}}
    """


def test_real_frameworks(tmp_path):
    write(tmp_path, {"claims.yaml": CLAIMS})
    run = cli("check", "claims.yaml", "--jobs=1", cwd=tmp_path)
    assert run.statuses == dict.fromkeys(("none", "key", "input", "no-limit", "share"), "holds") | {
        "default": "refuted",
        "lacking": "unsupported",
        "differs": "refuted",
    }
    differs = run.result("differs")
    assert "measured" not in differs and not re.search(r'"seconds": 0\.\d*[1-9]', json.dumps(differs))
    assert (run.out / differs["findings"][0]["reproducer"]).is_file()


@pytest.mark.slow
def test_bench_keeps_the_no_gain_row_and_gives_each_framework_its_best_cache(tmp_path):
    both = targets(LANGGRAPH, "@langchain/langgraph@1.7.5")
    run = cli("bench", "few-changed", "--size=4", "--repeats=3", *both, cwd=tmp_path)
    assert run.status == 0, run.stdout
    for result in run.report["results"]:
        measured = result["measured"]
        found = measured["quantities"]
        assert measured["configuration"] == "cache: input"
        assert found["nodes"]["value"] == {"few-changed-4": 1, "no-gain-4": 4}[result["claim"]]
        assert [len(found[name]["samples"]) for name in ("import", "build", "run", "memory")] == [3, 3, 3, 1]
    page = (run.out / "index.html").read_text(encoding="utf-8")
    assert (len(run.report["results"]), page.count("<polyline"), page.count("data-no-gain")) == (4, 4, 1)


@pytest.mark.slow
def test_the_published_comparisons(run_once):
    run = run_once("check", "reactivegraph", "vincent", "ezgraph")
    systems = ("reactivegraph", "reactivegraph-driver", "vincent", "ezgraph")
    for result in run.report["results"]:
        expected = "unavailable" if result["target"] in systems else "holds"
        expected = "unchecked" if result["kind"] == "manual" else expected
        expected = "refuted" if result["claim"] == "fresh-thread-never-hits" else expected
        assert result["status"] == expected, result
        assert expected != "unavailable" or "--target" in result["summary"]
    assert run.status == 1


def test_a_ratio_with_no_second_side_neither_holds_nor_is_refuted(tmp_path):
    example = ROOT / "examples" / "adapter"
    python = toy_environment(
        tmp_path / "env", {"tinyflow.py": (example / "tinyflow/tinyflow.py").read_text()}
    )
    slow = {"python": str(python), "adapter": str(example / "tinyflow_adapter")}
    entry = {"workflow": {"nodes": {"a": {}}, "edges": ["START -> a"]}, "ratio": 9, "repeats": 3}
    claims = {
        "targets": {"slow": slow, "fast": {"python": "./nowhere", "optional": True}},
        "claims": [{"id": "a", "benchmark": entry}, {"id": "b", "benchmark": entry | {"against": "slow"}}],
    }
    write(tmp_path, {"c.json": json.dumps(claims)})
    results = check(tmp_path / "c.json")
    assert [result.status for result in results.results] == ["inconclusive", "unavailable"] * 2
    assert results.exit_status() == 3
