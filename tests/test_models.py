"""The real clients on the real frameworks. Every endpoint is a loopback server that a test started."""

import itertools
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import (
    LANGGRAPH,
    OLD_LOCUS,
    Run,
    cli,
    environment_of,
    interpreter_of,
    run_script,
    targets,
    write,
)
from verify_claims._models.chat import Reply, ToolCall
from verify_claims._models.mock_server import MockServer, fake_reply
from verify_claims._models.signatures import Identity

KEY = "sk-planted-0123456789"
PAIRS = [f"{framework}-{provider}" for framework in ("langgraph", "locus") for provider in ("openai", "oci")]
TWO = targets(LANGGRAPH, OLD_LOCUS)
FAILURES = {"401": "401", "429": "429", "500": "500", "empty": "the reply is empty"}
NODES = """
    import uuid


    def ask(state, context):
        return {"reply": context.ask(state["prompt"])}


    def ask_twice(state, context):
        return {"reply": [context.ask(state["prompt"]), context.ask(state["prompt"])]}


    def ask_at_random(state, context):
        return {"reply": context.ask(f"{state['prompt']} {uuid.uuid4()}")}


    def ask_about_state(state, context):
        return {"reply": context.ask(f"The extra key is {dict(state).get('extra', 'absent')}")}
"""


def pairs(names=PAIRS):
    specs = [f"{name}={LANGGRAPH if name.startswith('langgraph') else OLD_LOCUS}" for name in names]
    return [*targets(*specs), *(f"--model={name}={name.partition('-')[2]}" for name in names), "--jobs=1"]


def asking(prompt, function="ask"):
    return {
        "state": {"prompt": {"default": prompt}, "reply": {"default": ""}},
        "nodes": {"a": {"call": f"nodes.py:{function}"}},
        "edges": ["START -> a -> END"],
    }


# Locus keeps a key that the state does not declare, and LangGraph drops it.
EXTRA_KEY = asking("", "ask_about_state") | {
    "validate": False,
    "nodes": {"z": {"set": {"extra": "kept"}}, "a": {"call": "nodes.py:ask_about_state"}},
    "edges": ["START -> z -> a -> END"],
}


def research(topic):
    return {"workflow": "research-loop", "steps": [{"run": {"topic": topic}}]}


def claims(folder, **entries):
    listed = [{"id": name, **entry} for name, entry in entries.items()]
    write(folder, {"nodes.py": NODES, "claims.yaml": json.dumps({"claims": listed})})
    return "claims.yaml"


def unsteady(secrets):
    """A provider that never gives the same answer twice, fails on request, and repeats secrets."""
    count, reviews = itertools.count(), itertools.cycle([0.9, 0.1, 0.95])

    def answer(request):
        prompt = request.prompt
        if prompt.isdecimal():
            return Reply(status=int(prompt), text=f"refused {secrets}")
        if prompt in ("empty", "stall"):
            return Reply(stall=prompt == "stall")
        if prompt.startswith("Rate"):  # the review node quotes so much of this that it cuts the key in two
            return Reply(
                text=f"{'Lovely! ' * 8}{secrets}" if "unscored" in prompt else f"Score: {next(reviews)}"
            )
        return Reply(text=f"{fake_reply(request).text} (take {next(count)})")

    return answer


def account(provider, identity, folder):
    config = identity.write(folder)
    assert provider.url.startswith("http://127.0.0.1:")
    return {
        "OPENAI_API_KEY": KEY,
        "OPENAI_BASE_URL": provider.base_url,
        "OCI_ENDPOINT": provider.url,
        "OCI_CONFIG_FILE": str(config),
        "OCI_PROFILE": "security_token",
        "OCI_COMPARTMENT_ID": "ocid1.compartment.oc1..test",
        "OCI_REGION": "eu-frankfurt-1",
    }


@dataclass
class Live:
    run: Run
    folder: Path
    provider: MockServer
    token: str
    key_ids: set[str]


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder, identity, key_ids = tmp_path_factory.mktemp("live"), Identity(), set()

    def verify(path, headers, body):
        key_ids.add(re.search(r'keyId="([^"]*)"', headers["authorization"])[1])
        return identity.verify(path, headers, body)

    file = claims(
        folder,
        **{f"fails-{name}": {"equivalent": {"workflow": asking(name)}} for name in FAILURES},
        research={"equivalent": research("tides"), "show": True},
        unscored={"equivalent": research("unscored")},
        twice={"equivalent": {"workflow": asking("Roll a die", "ask_twice")}},
        random={"equivalent": {"workflow": asking("Pick", "ask_at_random")}},
        extra={"equivalent": {"workflow": EXTRA_KEY}},
        expects={"behaviour": {"workflow": asking("Hello"), "expect": {"state": {"reply": "Hi"}}}},
    )
    with MockServer(unsteady(f"{KEY} {identity.token}"), verify) as provider:
        env = account(provider, identity, folder)
        run = cli("check", file, *pairs(), cwd=folder, env=env)
    return Live(run, folder, provider, identity.token, key_ids)


@pytest.fixture(scope="module")
def stood_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-in")
    env = {"OPENAI_API_KEY": "", "OCI_CONFIG_FILE": str(folder / "none"), "OCI_CLI_AUTH": ""}
    return cli("compare", "research-loop", "--stand-in", *pairs(), cwd=folder, env=env)


@pytest.mark.parametrize("pair", PAIRS)
def test_each_pair_runs_the_research_loop_with_no_account(stood_in, pair):
    result = stood_in.result("research-loop", pair)
    observed = result["observed"]
    assert (stood_in.status, result["status"]) == (0, "holds")
    assert (observed["state"]["iter"], len(observed["state"]["notes"])) == (3, 6)
    request = observed["exchanges"][0]["request"]
    paths = {"langgraph-oci": "/20231130/actions/chat", "locus-oci": "/openai/v1/chat/completions"}
    assert request["path"] == paths.get(pair, "/v1/chat/completions")
    assert request["model"] == ("openai.gpt-4o-mini" if pair.endswith("oci") else "gpt-4o-mini")
    assert request["temperature"] == 0.2


def test_differences_in_the_requests_are_listed(stood_in):
    (warning,) = stood_in.result("research-loop", "locus-openai")["findings"]
    assert warning["severity"] == "warning"
    assert "adds top_p=0.9" in warning["message"] and "temperature" not in warning["message"]
    assert "adds top_p=0.9" in stood_in.stdout


def test_a_client_is_installed_only_when_asked_for(stood_in):
    packages = {name: facts["packages"] for name, facts in stood_in.report["targets"].items()}
    assert [pair for pair in PAIRS if "oci" in packages[pair]] == ["langgraph-oci", "locus-oci"]
    assert [pair for pair in PAIRS if "langchain-openai" in packages[pair]] == ["langgraph-openai"]


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("failure", FAILURES)
def test_a_providers_failure_is_an_error(live, pair, failure):
    result = live.run.result(f"fails-{failure}", pair)
    assert (result["status"], result["findings"]) == ("error", [])
    assert "the model did not answer" in result["summary"] and FAILURES[failure] in result["summary"]


def test_retries_are_bounded(live):
    attempts = Counter(request.prompt for request in live.provider.requests)
    assert (attempts["429"], attempts["500"], attempts["empty"]) == (3 * 4, 3 * 4, 4)
    assert attempts["401"] <= 2 * 4  # a client may read its token again, once


def test_a_security_token_signs(live):
    assert live.key_ids == {f"ST${live.token}"}


def test_live_runs_that_differ_only_by_their_answers_hold(live):
    results = [live.run.result("research", pair) for pair in PAIRS]
    assert {result["status"] for result in results} == {"holds"}
    assert {result["observed"]["state"]["iter"] for result in results} == {1, 2}
    assert len({result["observed"]["state"]["draft"] for result in results}) == 4
    assert "Live answers vary" in live.run.stdout and "(take" in live.run.stdout


def test_a_live_run_is_paid_for_once(live):
    prompts = [request.prompt for request in live.provider.requests]
    asked = sum(len(live.run.result("research", pair)["observed"]["exchanges"]) for pair in PAIRS)
    assert sum("Topic: tides" in prompt for prompt in prompts) == asked
    assert prompts.count("Hello") == 4


def test_runs_that_cannot_be_replayed_are_judged_by_structure(live):
    result = live.run.result("random", "locus-oci")
    assert result["status"] == "holds" and "same structure" in result["summary"]


def test_live_answers_refute_no_expectation(live):
    assert {live.run.result("expects", pair)["status"] for pair in PAIRS} == {"inconclusive"}


def test_a_review_with_no_score_is_reported(live):
    reference, swallowing = (live.run.result("unscored", pair) for pair in ("langgraph-oci", "locus-oci"))
    assert (reference["status"], reference["observed"]["outcome"]) == ("holds", "failed")
    assert "the review holds no score" in reference["findings"][0]["message"]
    assert (swallowing["status"], swallowing["observed"]["state"]["confidence"]) == ("refuted", 0)
    assert "the review holds no score" in swallowing["observed"]["node_errors"][0]["message"]


@pytest.mark.parametrize(("claim", "shows"), [("unscored", "completed"), ("extra", "extra key is kept")])
def test_a_live_refutation_has_a_reproducer_that_needs_no_model(live, claim, shows):
    (finding,) = live.run.result(claim, "locus-openai")["findings"]
    done = run_script(interpreter_of(OLD_LOCUS), live.run.out / finding["reproducer"], live.folder)
    assert done.returncode == 1 and shows in done.stdout.partition("observed:")[2]


def test_no_secret_reaches_any_output(live):
    files = {path.name: path.read_text() for path in live.run.out.rglob("*") if path.is_file()}
    assert "Lovely! ***" in files["recording.json"] and "refused ***" in files["results.json"]
    for name, text in (files | {"terminal": live.run.stdout + live.run.stderr}).items():
        assert "planted" not in text and live.token not in text, name


@pytest.fixture(scope="module")
def replayed(live, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    recording = json.loads((live.run.out / "recording.json").read_text())
    recording["runs"] = [run for run in recording["runs"] if run["target"] == "langgraph-openai"]
    write(folder, {"reports/latest/recording.json": json.dumps(recording)})
    file = claims(
        folder,
        research={"equivalent": research("tides")},
        twice={"equivalent": {"workflow": asking("Roll a die", "ask_twice")}},
        extra={"equivalent": {"workflow": EXTRA_KEY}},
        stale={"equivalent": research("waves")},
    )
    return cli("check", file, *TWO, "--jobs=1", "--model=replay:reports/latest/recording.json", cwd=folder)


@pytest.mark.parametrize("claim", ["research", "twice"])
def test_a_recording_replays_exactly_on_any_target(live, replayed, claim):
    recorded = live.run.result(claim, "langgraph-openai")["observed"]["state"]
    for target in ("langgraph", "locus"):
        result = replayed.result(claim, target)
        assert (result["status"], result["observed"]["state"]) == ("holds", recorded)
    assert (replayed.out / "recording.json").exists()


def test_a_prompt_that_only_the_target_asks_refutes(replayed):
    result = replayed.result("extra", "locus")
    assert result["status"] == "refuted"
    assert (
        'was "The extra key is absent" and is now "The extra key is kept"' in result["findings"][0]["message"]
    )


def test_a_recording_of_something_else_is_an_error(replayed):
    for target in ("langgraph", "locus"):
        result = replayed.result("stale", target)
        assert result["status"] == "error" and re.search(r"Topic: \[-\w+-\]\{\+waves\+\}", result["summary"])


@pytest.mark.slow
def test_a_stall_is_an_error(tmp_path):
    file, identity = claims(tmp_path, stall={"equivalent": {"workflow": asking("stall")}}), Identity()
    with MockServer(unsteady(""), identity.verify) as provider:
        env = account(provider, identity, tmp_path) | {"OCI_PROFILE": "api_key"}
        run = cli("check", file, *pairs(), "--timeout=16", "--jobs=4", cwd=tmp_path, env=env)
    assert run.status == 3
    assert [result["status"] for result in run.report["results"]] == ["error"] * 4
    assert 4 <= len(provider.requests) <= 3 * 4


@pytest.mark.slow
def test_the_stand_in_with_a_security_token_and_another_model(tmp_path):
    options = [*TWO, "--stand-in", "--model=oci:meta.llama-3.3-70b-instruct", "--temperature=0"]
    run = cli("compare", "research-loop", *options, cwd=tmp_path, env={"OCI_CLI_AUTH": "security_token"})
    assert run.status == 0
    requests = [result["observed"]["exchanges"][0]["request"] for result in run.report["results"]]
    assert [(r["model"], r["temperature"]) for r in requests] == [("meta.llama-3.3-70b-instruct", 0)] * 2


OCI_STREAM = """
    import json

    import oci
    from oci.generative_ai_inference import GenerativeAiInferenceClient, models

    url = open("url").read()
    config = oci.config.from_file("profiles", "api_key")
    client = GenerativeAiInferenceClient(config, service_endpoint=url)
    assert client.base_client.endpoint.startswith(url)


    def chat(stream):
        request = models.GenericChatRequest(
            messages=[models.UserMessage(content=[models.TextContent(text="Hello")])], is_stream=stream
        )
        mode = models.OnDemandServingMode(model_id="m")
        details = models.ChatDetails(compartment_id="c", serving_mode=mode, chat_request=request)
        return client.chat(details, retry_strategy=oci.retry.NoneRetryStrategy()).data


    (call,) = chat(False).chat_response.choices[0].message.tool_calls
    events = [json.loads(event.data) for event in chat(True).events()]
    words = [event["message"]["content"][0]["text"] for event in events[:2]]
    print(call.name, call.arguments, words, events[-1]["finishReason"])
"""


@pytest.mark.slow
def test_the_oci_sdk_reads_tool_calls_and_events(tmp_path):
    interpreter = environment_of(LANGGRAPH, "oci").interpreter
    identity, reply = (
        Identity(),
        Reply(text="One moment", tool_calls=[ToolCall(name="f", arguments={"x": 1})]),
    )
    identity.write(tmp_path)
    with MockServer(lambda _: reply, identity.verify) as stand_in:
        write(tmp_path, {"url": stand_in.url, "chat.py": OCI_STREAM})
        done = run_script(interpreter, "chat.py", tmp_path)
    assert done.stdout == """f {"x": 1} ['One', ' moment'] tool_calls\n""", done.stderr
