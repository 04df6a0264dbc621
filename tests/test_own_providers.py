"""Apps that ask other providers, embed texts, or are recorded."""

import json
import subprocess
import threading

import pytest
import urllib3
import werkzeug
import yaml
from werkzeug.serving import make_server

from model_support import clients_python
from own_support import claim, finding
from support import AS_OF, LANGGRAPH, ROOT, cli, environment_of, write
from verify_claims._errors import InputError
from verify_claims._models.chat import Message, Reply, Request
from verify_claims._models.formats.registry import format_of
from verify_claims._models.mock_server import MockServer
from verify_claims._models.providers import addressed
from verify_claims._models.recording import Recording
from verify_claims._models.sent import Sent
from verify_claims_worker.protocol import URL_HEADER

APP = """
    import json, os, urllib.error, urllib.request
    from langgraph.graph import START, StateGraph

    def one(node):
        return StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()

    def post(url, **body):
        try:
            return json.load(urllib.request.urlopen(url, json.dumps({"model": "m", **body}).encode()))
        except urllib.error.HTTPError as error:
            return {"status": error.code, "wait": error.headers["retry-after"]}

    def chat(url, text):
        return post(url, messages=[{"role": "user", "content": text}], stream=False)

    def asking(text):
        def node(state):
            post(os.environ["OPENAI_BASE_URL"] + "/embeddings", input=text)
            return {"said": chat("http://models.invalid/api/chat", "hello")["message"]["content"]}
        return one(node)

    tea, coffee = asking("tea"), asking("coffee")
    OPENAI = "https://api.openai.com/v1/chat/completions"
    recorded = one(lambda state: {"first": chat(OPENAI, "hi"), "again": chat(OPENAI, "hi")})
    down = one(lambda state: chat(OPENAI, "down"))
    claude = one(lambda state: chat("https://api.anthropic.com/v1/messages", "hi"))
"""
REFUSING = {"choices": [{"message": {"content": None, "refusal": "No."}, "logprobs": {"content": []}}]}


def check(folder, target, claims, *options, env=None):
    write(folder, {"own.yaml": yaml.safe_dump({"targets": {"a": target, "b": target}, "claims": claims})})
    return cli("check", "own.yaml", "--timeout=300", *options, cwd=folder, env=env)


def test_a_changed_text_to_embed_is_a_difference_and_ollama_is_answered_on_any_host(tmp_path):
    write(tmp_path, {"app.py": APP})
    run = check(tmp_path, {"install": LANGGRAPH, "as-of": AS_OF}, [claim("text", "tea", "coffee")])
    assert "coffee" in json.dumps(finding(run, "text"))
    assert "hello" in run.result("text", "b")["observed"]["state"]["said"]


def test_a_recording_keeps_errors_and_refusals_and_asks_no_other_provider(tmp_path):
    asked = []

    @werkzeug.Request.application
    def provider(request):
        if request.json["messages"][0]["content"] == "down":
            return werkzeug.Response("Overloaded", 503)
        asked.append((request.path, request.headers["authorization"]))
        if len(asked) == 1:
            return werkzeug.Response("{}", 429, {"Retry-After": "2", "Set-Cookie": "planted-cookie"})
        return werkzeug.Response(json.dumps(REFUSING))

    server = make_server("127.0.0.1", 0, provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    write(tmp_path, {"app.py": APP})
    env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.port}/v1", "OPENAI_API_KEY": "planted-key"}
    claims = [claim("recorded", "recorded"), claim("claude", "claude"), claim("down", "down")]
    run = check(tmp_path, {"install": LANGGRAPH, "as-of": AS_OF}, claims, "--model=openai", env=env)
    server.shutdown()

    assert asked == [("/v1/chat/completions", "Bearer planted-key")] * 2
    replayed, claude = run.result("recorded", "b"), run.result("claude", "b")
    assert replayed["status"] == "holds", replayed["summary"]
    assert replayed["observed"]["state"] == {"first": {"status": 429, "wait": "2"}, "again": REFUSING}
    assert replayed["observed"]["model"] == {"name": "openai:m", "source": "live"}
    assert claude["status"] == "error" and "it is for anthropic, not for openai" in claude["summary"]
    assert run.result("down", "b")["status"] == "inconclusive"
    assert "planted" not in (run.out / "recording.json").read_text()


CLIENTS_APP = """
    from langchain_ollama import ChatOllama
    from langchain_openai import ChatOpenAI, OpenAIEmbeddings
    from langgraph.graph import START, StateGraph
    from pydantic import BaseModel

    class Review(BaseModel):
        score: int

    def node(state):
        forced = ChatOpenAI(use_responses_api=True).with_structured_output(Review, method="function_calling")
        local = ChatOllama(model="qwen3:8b", validate_model_on_init=True).with_structured_output(Review)
        size = len(OpenAIEmbeddings().embed_query("Thé vert"))  # which tiktoken encodes first
        return {"scores": [forced.invoke("Rate").score, local.invoke("Rate").score], "size": size}

    graph = StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()
"""


@pytest.mark.slow
def test_clients_that_first_fetch_a_tokenizer_or_a_list_of_models_run_offline(tmp_path):
    write(tmp_path, {"app.py": CLIENTS_APP, "in.json": '{"q": 1}'})
    sides = [f"--target={name}={clients_python()}" for name in "ab"]
    run = cli(
        "compare", "app.py:graph", "--input=in.json", "--no-search", "--timeout=300", *sides, cwd=tmp_path
    )
    assert run.status == 0, run.stdout + run.stderr
    observed = run.result("app-graph", "b")["observed"]
    assert observed["state"] == {"scores": [1, 1], "size": 1536}
    assert "Thé vert" in json.dumps(observed, ensure_ascii=False)


def sent_to(origin, path, **body):
    return Sent("POST", path, {}, json.dumps(body).encode(), origin)


@pytest.mark.parametrize(
    ("origin", "path", "provider", "url"),
    [
        ("", "/v1", "openai", "https://gateway.invalid/ai"),
        ("https://api.openai.com", "/v1", "openai", "https://gateway.invalid/ai"),
        ("https://gateway.invalid", "/ai", "openai", "https://gateway.invalid/ai"),
        ("https://openrouter.ai", "/api/v1", "openrouter", "https://openrouter.ai/api/v1"),
        ("https://api.deepseek.com", "", "deepseek", "https://api.deepseek.com"),
        (
            "https://api.groq.com.invalid",
            "/openai/v1",
            None,
            "no key is known to be for api.groq.com.invalid",
        ),
        ("http://api.groq.com", "/openai/v1", None, "no key is known"),
        ("https://other.openai.azure.com", "/openai/v1", None, "no key is known"),
        ("", "/openai/deployments/d", None, "AZURE_OPENAI_ENDPOINT is not set"),
    ],
)
def test_a_key_is_for_one_endpoint(origin, path, provider, url):
    sent = sent_to(origin, f"{path}/chat/completions", messages=[])
    arguments = sent, format_of(sent), {"OPENAI_BASE_URL": "https://gateway.invalid/ai"}
    if provider is None:
        with pytest.raises(InputError, match=url):
            addressed(*arguments)
    else:
        found, to = addressed(*arguments)
        assert (found.name, to) == (provider, f"{url}/chat/completions")


@pytest.mark.parametrize("path", ["/v1/messages", "/forms/1/responses", "/api/chat", "/model/7/converse"])
def test_another_service_with_such_a_path_is_no_model(path):
    assert format_of(sent_to("https://service.invalid", path, to="someone", text="hi")) is None


@pytest.mark.parametrize(
    "change",
    [
        {"content": [{"type": "text", "text": "hi", "cache_control": {"type": "ephemeral"}}]},
        {"content": "hi", "role": "assistant"},
    ],
)
def test_all_of_a_message_is_compared(change):
    def read(message):
        sent = sent_to("", "/v1/messages", messages=[{"role": "user", "content": "hi"} | message])
        return format_of(sent).read(sent).conversation()

    assert read(change) != read({})


def test_results_with_no_ids_are_paired_with_their_calls():
    calls = [{"functionCall": {"name": name, "args": {}}} for name in "ab"]
    results = [{"functionResponse": {"name": name, "response": {}}} for name in "ba"]
    contents = [{"role": "model", "parts": calls}, {"role": "user", "parts": results}]
    sent = sent_to("", "/v1beta/models/m:generateContent", contents=contents)
    calling, *answers = format_of(sent).read(sent).messages
    assert [answer.tool_call_id for answer in answers] == [call.id for call in reversed(calling.tool_calls)]
    assert len({call.id for call in calling.tool_calls}) == 2


def test_an_older_recording_of_a_forced_tool_replays():
    request = {"messages": [{"role": "user", "content": "hi"}]}
    request["parameters"] = {"tool_choice": {"type": "function", "name": "f"}}
    recording = Recording.model_validate(
        {"runs": [{"exchanges": [{"request": request, "reply": {"text": "ok"}}]}]}
    )
    parameters = {"tool_choice": {"type": "function", "function": {"name": "f"}}}
    asked = Request(messages=[Message(role="user", content="hi")], parameters=parameters)
    assert recording.player()(asked) == Reply(text="ok")


def test_a_model_that_searches_cites_a_source():
    contents, messages = [{"parts": [{"text": "tea"}]}], [{"role": "user", "content": "tea"}]
    with MockServer() as server:
        url = f"{server.url}/v1beta/models/m:generateContent"
        gemini = urllib3.request("POST", url, json={"contents": contents, "tools": [{"googleSearch": {}}]})
        url, headers = f"{server.url}/chat/completions", {URL_HEADER: "https://api.perplexity.ai/"}
        perplexity = urllib3.request("POST", url, json={"messages": messages}, headers=headers)
    (chunk,) = gemini.json()["candidates"][0]["groundingMetadata"]["groundingChunks"]
    assert perplexity.json()["citations"] == [chunk["web"]["uri"]]


@pytest.mark.slow
def test_geminis_grpc_clients_use_rest():
    code = """if True:
        import asyncio, sys
        from verify_claims_worker.own import model_clients
        model_clients.prepare()
        from google.ai import generativelanguage_v1beta as gemini

        async def main():
            options = {"api_endpoint": sys.argv[1], "api_key": "k"}
            client = gemini.GenerativeServiceAsyncClient(client_options=options)
            request = {"model": "models/m", "contents": [{"parts": [{"text": "hi"}]}]}
            got = [await client.generate_content(request, timeout=60)]
            got += [chunk async for chunk in await client.stream_generate_content(request, timeout=60)]
            print([one.candidates[0].content.parts[0].text for one in got])

        asyncio.run(main())
    """
    python = environment_of("google-ai-generativelanguage==0.6.18").interpreter
    with MockServer(lambda _: Reply(text="a b")) as server:
        printed = subprocess.check_output(
            [python, "-c", code, server.url], env={"PYTHONPATH": ROOT / "harness"}
        )
    assert printed.decode().strip() == "['a b', 'a', ' b']"
