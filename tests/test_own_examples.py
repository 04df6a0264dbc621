"""The example apps, across a real upgrade and a real port."""

import json
import shutil

import pytest
import yaml

from support import AS_OF, LANGGRAPH, ROOT, cli, write

pytestmark = pytest.mark.slow
AGENT = ROOT / "examples" / "support-agent"
TARGETS = [f"--target=new={LANGGRAPH}", "--target=old=langgraph==1.0.5", "--as-of=old=2025-12-20"]
TURNS = ["--input", "turns.json", "--no-search"]
REFUND = {"messages": [{"role": "user", "content": "Please refund the kettle."}]}


def test_the_support_agent_does_the_same_on_both_releases(tmp_path):
    run = cli("compare", "agent", "--project", AGENT, *TURNS, *TARGETS, cwd=tmp_path)
    assert run.status == 0
    assert "old does the same as new." in run.stdout
    observed = run.result("agent", "old")["observed"]
    assert [step["outcome"] for step in observed["steps"]] == [*["completed", "paused"] * 2, "completed"]
    assert observed["runs"] == {"agent": 6, "tools": 2, "approval": 4}
    locked = dict(line.split("==") for line in (AGENT / "requirements.txt").read_text().splitlines()[1:])
    new, old = (run.report["targets"][name]["packages"] for name in ("new", "old"))
    assert new == locked
    assert (old["langgraph"], old["humanize"]) == ("1.0.5", locked["humanize"])


def test_a_change_in_one_side_is_caught(tmp_path):
    tools = shutil.copytree(AGENT, tmp_path / "changed") / "support_agent" / "tools.py"
    tools.write_text(tools.read_text().replace('"amount": amount', '"amount": round(amount)'))
    projects = [f"--project={AGENT}", "--project=old=changed"]
    run = cli("compare", "agent", *projects, *TURNS, *TARGETS, cwd=tmp_path)
    assert run.status == 1
    parting = run.result("agent", "old")["findings"][0]["parting"]["text"]
    assert parting.startswith("In step 3 (resume, stream messages), call 1 of issue_refund has")
    assert "49.9" in parting and "50" in parting


def test_the_port_differs_in_what_its_client_sends_and_in_nothing_else(tmp_path):
    claims = shutil.copytree(ROOT / "examples" / "research-port", tmp_path / "port") / "port.claims.yaml"
    content = yaml.safe_load(claims.read_text())
    strict = {key: value for key, value in content["claims"][0]["equivalent"].items() if key != "ignore"}
    content["claims"].append({"id": "strict", "equivalent": strict})
    claims.write_text(yaml.safe_dump(content))
    run = cli("check", claims, cwd=tmp_path)
    assert run.result("research-loop", "locus")["status"] == "holds"
    assert len(run.result("research-loop", "locus")["observed"]["state"]["notes"]) == 6
    assert run.result("strict", "locus")["findings"][0]["observed"].startswith("model.top_p is 0.9")


@pytest.fixture(scope="module")
def restarts(tmp_path_factory):
    def behaviour(name, steps, **more):
        fields = {"graph": "agent", "project": str(AGENT), "durability": "sync", "effects": "issue_refund"}
        return {"id": name, "target": "new", "behaviour": fields | {"steps": steps} | more}

    def killed(**point):
        return [REFUND, {"resume": True, "kill": point}, "retry"]

    once = {"safe": ["effect-happens-once", "finished-nodes-do-not-rerun"], "outcome": "completed"}
    upgrade = [{"run": REFUND, "target": "old"}, {"resume": True, "kill": {"before": "agent"}}, "retry"]
    claims = [
        behaviour("before", killed(before="tools"), expect=once),
        behaviour("after", killed(after="tools"), expect=once),
        behaviour("misspelt", killed(after="tool"), expect={"outcome": "completed"}),
        {"id": "upgrade", "equivalent": {"graph": "agent", "project": str(AGENT), "steps": upgrade}},
    ]
    lineup = {"old": {"install": "langgraph==1.0.5", "as-of": "2025-12-20"}}
    lineup["new"] = {"install": LANGGRAPH, "as-of": AS_OF}
    folder = tmp_path_factory.mktemp("restarts")
    write(folder, {"own.yaml": yaml.safe_dump({"targets": lineup, "claims": claims}, sort_keys=False)})
    return cli("check", "own.yaml", cwd=folder)


def test_a_kill_before_the_tool_refunds_once_and_a_kill_after_it_twice(restarts):
    before, after = restarts.result("before"), restarts.result("after")
    assert (before["status"], before["observed"]["receipts"]) == ("holds", 1)
    assert (after["status"], after["observed"]["receipts"]) == ("refuted", 2)
    assert [step["outcome"] for step in after["observed"]["steps"]] == ["paused", "killed", "completed"]
    assert any("SIGKILL after tools" in line for line in after["findings"][0]["timeline"])


def test_a_kill_that_never_comes_is_no_pass(restarts):
    assert restarts.result("misspelt")["status"] == "inconclusive"


def test_a_thread_that_paused_on_the_old_release_goes_on_under_the_new(restarts):
    result = restarts.result("upgrade", "new")
    assert result["status"] == "holds"
    steps = result["observed"]["steps"]
    assert [(step.get("target"), step["outcome"]) for step in steps] == [
        ("old", "paused"),
        (None, "killed"),
        (None, "completed"),
    ]
    assert steps[-1]["runs"] == {"agent": 1}
    assert steps[-1]["state"]["messages"][-1]["content"] == "Your refund is on its way."


OTHERS = """
    import datetime
    from langchain_anthropic import ChatAnthropic
    from langchain_openai import ChatOpenAI
    from langgraph.func import entrypoint, task
    from langgraph.prebuilt import create_react_agent
    from pydantic import BaseModel

    class Answer(BaseModel):
        cities: list[str]

    def weather(city: str) -> str:
        '''The weather in a city.'''
        return "sunny"

    def agent(model):
        prompt = f"It is {datetime.datetime.now()}."
        return create_react_agent(model, [weather], prompt=prompt, response_format=Answer)

    def claude():
        return agent(ChatAnthropic(model="claude-haiku-4-5"))

    def responses():
        return agent(ChatOpenAI(model="m", use_responses_api=True, base_url="https://models.invalid/api"))

    @task
    def ask(text):
        return ChatOpenAI().invoke(text).content

    @entrypoint()
    def tasks(state):
        return [future.result() for future in (ask("one"), ask("two"))]
"""


def test_apps_on_other_clients_need_no_script(tmp_path):
    needs = "langchain-anthropic\nlangchain-openai\n"
    question = {"messages": [["user", "The weather in Rome?"]]}
    turns = [question, *({"run": question, "stream": mode} for mode in ("messages", "updates"))]
    claims = [
        {"id": name, "equivalent": {"graph": f"app.py:{name}", "project": ".", "input": turns}}
        for name in ("claude", "responses", "tasks")
    ]
    target = {"install": LANGGRAPH, "as-of": AS_OF}
    content = json.dumps({"targets": {"a": target, "b": target}, "claims": claims})
    write(tmp_path, {"app.py": OTHERS, "requirements.txt": needs, "own.yaml": content})
    run = cli("check", "own.yaml", cwd=tmp_path)
    assert {result["status"] for result in run.report["results"]} == {"holds"}, run.stdout
    assert {result["network_attempts"] for result in run.report["results"]} == {0}
    for name in ("claude", "responses"):
        observed = run.result(name, "b")["observed"]
        assert observed["runs"]["tools"] == 3
        assert observed["state"]["structured_response"] == {"cities": ["some cities"]}
    assert run.result("tasks", "b")["observed"]["runs"] == {"tasks": 3, "tasks/ask": 6}
