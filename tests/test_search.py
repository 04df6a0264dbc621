"""The search finds planted changes in small apps with no input, and says what its verdict rests on."""

import json
import signal
import subprocess
import sys

import pytest
import yaml

from support import AS_OF, LANGGRAPH, ROOT, Run, cli, environment_of, inherited, write

PLANTED = {
    "triage": {
        "boundary": ('"amount"] >= 500', '"amount"] > 500'),
        "keyword": ('"lawyer" in', '"attorney" in'),
        "edited-answer": ("['amount'], 900)", "['amount'], 950)"),
    },
    "weather": {
        "body": ('["speed"] > 90', '["speed"] >= 90'),
        "status": ('"no such city"', '"unknown city"'),
        "rounds": ("rounds > 3", "rounds > 4"),
    },
    "planner": {
        "json-in-text": ('"most_tasks", 4', '"most_tasks", 5'),
        "pattern": ("found[1]", "found[0]"),
        "open-input": ('"NOW "', '"SOON "'),
    },
}
COUNTER = """
    from typing import TypedDict
    from langgraph.graph import END, START, StateGraph

    def make(fee, heavy=lambda s: s["kg"] > 30):
        b = StateGraph(dict)
        b.add_node("weigh", lambda s: s)
        b.add_node("surcharge", lambda s: {**s, "fee": fee})
        b.add_edge(START, "weigh")
        b.add_conditional_edges("weigh", lambda s: "surcharge" if heavy(s) else END, ["surcharge", END])
        return b.compile()

    before, after, never = make(5), make(500), make(5, lambda s: False)
"""


def python(source=COUNTER):
    """A worker imports the model's client if it is installed, which doubles its start-up time."""
    return str(environment_of(LANGGRAPH, *["langchain-openai"] * ("openai" in source)).interpreter)


def check(folder, name, variants, **more):
    """Compares the app with each variant, which is a list of replacements."""
    source = (ROOT / "tests" / "search_apps" / f"{name}.py").read_text()
    for side, replacements in ({"main": []} | variants).items():
        text = source
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        write(folder, {f"{side}/app.py": text})
    sides = ["main", *variants]
    claim = {"graph": "app.py:graph", "project": {side: side for side in sides}} | more
    targets = {side: {"python": python(source)} for side in sides}
    content = {"targets": targets, "claims": [{"id": name, "equivalent": claim}]}
    write(folder, {"claims.yaml": yaml.safe_dump(content, sort_keys=False)})
    return cli("check", "claims.yaml", cwd=folder)


def compare(folder, one, other, *options):
    write(folder, {"app.py": COUNTER})
    sides = [f"--target=main={python()}", f"--target=pr={python()}", f"--graph=pr=app.py:{other}"]
    return cli("compare", f"app.py:{one}", *sides, *options, cwd=folder)


@pytest.mark.slow
@pytest.mark.parametrize("name", PLANTED)
def test_each_planted_change_is_found_and_traced_to_its_line(tmp_path, name):
    run = check(tmp_path, name, {side: [change] for side, change in PLANTED[name].items()}, budget=60)
    for side, (old, new) in PLANTED[name].items():
        result = run.result(name, side)
        assert result["status"] == "refuted", (side, result["summary"])
        (story,) = (finding["story"] for finding in result["findings"] if finding["severity"] == "error")
        assert new in story["code"]
        assert old in story["reference_code"]
        assert len(story["scenario"]["steps"]) <= 2


@pytest.mark.slow
def test_a_rewrite_holds_and_a_changed_line_that_never_runs_does_not(tmp_path):
    rewrite = [('if state["amount"] >= 500:', 'if not state["amount"] < 500:')]
    dead = [("def refund(state):\n", "def refund(state):\n    if state is None:\n        return {}\n")]
    run = check(tmp_path, "triage", {"rewrite": rewrite, "dead": dead}, budget=40)
    assert run.result("triage", "rewrite")["summary"].startswith(
        "No difference in 40 scenarios. Reached 4 of 4 nodes,"
    )
    assert run.result("triage", "rewrite")["status"] == "holds"
    result = run.result("triage", "dead")
    assert result["status"] == "inconclusive"
    assert "The changed line app.py:42 never ran." in result["summary"]
    assert "--waive app.py:42" in result["summary"]
    assert 42 in result["coverage"]["sources"][0]["never_ran"]


def test_a_change_that_no_scenario_could_show_is_no_pass(tmp_path):
    sides = {
        "raises": [("* 0.9", "* 0.5")],
        "refused": [("AUDIT = False", "AUDIT = True")],
        "random": [("RISK = 0", "RISK = 0.5")],
    }
    run = check(tmp_path, "billing", sides, budget=25)
    assert {side: run.result("billing", side)["status"] for side in sides} == dict.fromkeys(
        sides, "inconclusive"
    )
    assert "The changed line app.py:18 never ran." in run.result("billing", "raises")["summary"]
    assert "on one side only: a write to" in run.result("billing", "refused")["summary"]
    assert "differs from itself" in run.result("billing", "random")["summary"]


def test_a_secret_in_a_scripted_reply_is_in_no_mutation(tmp_path):
    secret = "sk-Ab3dEf6hIj9kLm2nOp5q"
    more = {"env": [f"SHOP_TOKEN={secret}"], "replies": [{"when": "Do", "text": f"SCORE: 1 {secret}"}]}
    run = check(tmp_path, "planner", {"pr": [PLANTED["planner"]["pattern"]]}, budget=20, **more)
    assert "***SHOP_TOKEN***" in json.dumps(run.result("planner", "pr")["search"]["kept"])
    for file in run.out.rglob("*.*"):
        assert secret[:12].lower() not in file.read_text().lower(), file


def test_a_node_that_the_input_misses_is_searched_and_saved_as_a_suite(tmp_path):
    write(tmp_path, {"in.json": '{"kg": 2}'})
    run = compare(tmp_path, "before", "after", "--input=in.json", "--budget=12", "--save=suite.yaml")
    assert run.status == 1
    (finding,) = run.result("app-before", "pr")["findings"]
    assert finding["story"]["given"] == ['The input is {"kg": 31}.']
    assert "5 on main, and 500 on pr" in finding["message"]

    saved = yaml.safe_load((tmp_path / "suite.yaml").read_text())["claims"][0]["equivalent"]
    assert {"steps": [{"run": {"kg": 31}}]} in saved["scenarios"]
    assert "search" not in saved
    again = cli("check", "suite.yaml", cwd=tmp_path).result("app-before", "pr")
    assert again["status"] == "refuted"
    assert again["summary"].endswith("No others were searched for.")


def test_without_a_search_the_verdict_says_that_it_covers_only_the_input(tmp_path):
    write(tmp_path, {"in.json": '{"kg": 2}'})
    run = compare(tmp_path, "before", "after", "--input=in.json", "--no-search")
    assert run.status == 0
    assert "covers only the given input" in run.stdout


def test_a_node_that_never_finishes_is_no_pass_until_it_is_waived(tmp_path):
    run = compare(tmp_path, "never", "never", "--budget=5")
    assert run.status == 3
    assert "The node surcharge never finished." in run.result("app-never", "pr")["summary"]
    assert "Not reached: " in run.stdout
    assert compare(tmp_path, "never", "never", "--budget=5", "--waive=surcharge").status == 0


def test_one_seed_gives_the_same_scenarios_whatever_the_number_of_jobs(tmp_path):
    def kept(jobs):
        run = compare(tmp_path, "before", "before", "--budget=20", "--seed=3", f"--jobs={jobs}")
        return run.result("app-before", "pr")["search"]["kept"]

    assert len(first := kept(1)) > 2
    assert first == kept(3)


def test_nothing_is_searched_unasked_where_generated_data_could_reach_a_service(tmp_path):
    run = compare(tmp_path, "before", "after", "--allow=127.0.0.1:9")
    assert run.status == 3
    assert "Give --input FILE, or --search" in run.result("app-before", "pr")["summary"]


def test_shards_of_a_search_merge_into_one_verdict(tmp_path):
    for index in (1, 2):
        compare(tmp_path, "before", "after", "--budget=8", f"--shard={index}/2", f"--out=shard{index}")
    result = cli("merge", "shard1", "shard2", cwd=tmp_path).result("app-before", "pr")
    assert (result["status"], result["scenarios"]) == ("refuted", 16)
    assert result["summary"].startswith("1 difference in 16 scenarios. Reached 2 of 2 nodes")


@pytest.mark.slow
def test_ctrl_c_keeps_what_was_found(tmp_path):
    write(tmp_path, {"app.py": COUNTER})
    sides = [f"--target=main={python()}", f"--target=pr={python()}", "--graph=pr=app.py:after"]
    command = [sys.executable, "-m", "verify_claims", "compare", "app.py:before", *sides, "--budget=3m"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=inherited(),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        assert any("1 difference" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 130
    result = Run(130, "", "", tmp_path / "reports" / "latest").result("app-before", "pr")
    assert (result["status"], result["search"]["stopped"]) == ("refuted", "interrupted")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"budget": "soon"}, 'budget: "soon" is no budget'),
        ({"input": {}, "budget": 5}, '"budget" is for a search, and none is made'),
        (
            {"scenarios": [{"steps": [{"run": {}, "kill": {"before": "a"}}]}]},
            "a scenario runs in one process",
        ),
        ({"scenarios": [{"steps": [{}], "replies": {"a": [{"txt": "x"}]}}]}, 'Did you mean "text"?'),
    ],
)
def test_a_bad_search_is_refused_with_its_line(tmp_path, fields, message):
    claim = {"id": "x", "equivalent": {"graph": "app.py:before"} | fields}
    content = {"targets": {"a": LANGGRAPH, "b": LANGGRAPH}, "claims": [claim]}
    write(tmp_path, {"app.py": COUNTER, "claims.yaml": json.dumps(content, indent=1)})
    run = cli("check", "claims.yaml", cwd=tmp_path)
    assert run.status == 2
    assert message in run.stderr
    assert "claims.yaml:" in run.stderr


@pytest.mark.slow
def test_an_upgrade_that_stops_handling_a_tools_error_is_found(tmp_path):
    app = '''
        from langchain_core.tools import tool
        from langchain_openai import ChatOpenAI
        from langgraph.prebuilt import create_react_agent

        @tool
        def price(item: str) -> int:
            """What an item costs."""
            return {"kettle": 30}[item]

        graph = create_react_agent(ChatOpenAI(model="gpt-4o-mini"), [price])
    '''
    write(tmp_path, {"app.py": app, "requirements.txt": "langgraph==1.0.1\nlangchain-openai\n"})
    sides = [f"--target={name}=langgraph-prebuilt=={n}" for name, n in (("old", "1.0.1"), ("new", "1.0.2"))]
    run = cli(
        "compare", "app.py:graph", "--project=.", *sides, f"--as-of={AS_OF}", "--budget=3", cwd=tmp_path
    )
    finding = run.result("app-graph", "new")["findings"][0]
    assert finding["failures"]["new"]["type"] == "KeyError"
    assert "the model calls price" in finding["story"]["given"][1]


@pytest.mark.parametrize("broken", ["main", "pr"])
@pytest.mark.parametrize("stage", ["install", "import"])
def test_a_side_that_cannot_start_is_the_only_error(tmp_path, broken, stage):
    write(tmp_path, {"app.py": COUNTER, "lacking.py": "import absent_package"})
    targets, graphs = dict.fromkeys(["main", "pr"], python()), dict.fromkeys(["main", "pr"], "app.py:before")
    if stage == "install":
        targets[broken], cause = "langgraph==99", "the install failed"
    else:
        graphs[broken], cause = "lacking.py:graph", "absent_package"
    options = [f"--target={side}={target}" for side, target in targets.items()]
    options += [f"--graph={side}={graph}" for side, graph in graphs.items()]
    run = cli("compare", "app.py:before", *options, cwd=tmp_path)
    results = {one["target"]: one for one in run.report["results"]}
    assert [side for side, one in results.items() if one["status"] == "error"] == [broken]
    assert cause in results[broken]["summary"]
    assert run.status == 3
    if broken == "main":
        assert results["pr"]["status"] == "inconclusive"
        assert results["pr"]["summary"].startswith("the reference main has no verdict")
        assert not results["pr"].get("failure")
