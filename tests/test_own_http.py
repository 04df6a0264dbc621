"""An app's HTTP requests and stubbed functions. Every host is `.invalid`, or a listener of the test's own."""

import gzip
import json
import threading

import pytest
import werkzeug
from werkzeug.serving import make_server

from own_support import check, claim, finding, messages
from support import LANGGRAPH, cli, targets, write

APP = """
    import contextlib, json, os, smtplib, urllib.request
    import httpx, requests
    from langgraph.graph import START, StateGraph
    from store import Index, count, make_retriever, pages, LOADED

    URL = "https://shop.invalid/orders"

    def graph(node):
        return StateGraph(dict).add_node("n", lambda state: {"out": node()}).add_edge(START, "n").compile()

    def attempt(action):
        with contextlib.suppress(Exception):
            return action()

    def order(amount, key="one"):
        return httpx.post(URL + "?b=1&a=2", json={"amount": amount, "api_key": "FAKE_" + key}).status_code

    five, six = graph(lambda: order(5)), graph(lambda: order(6))
    five_by_requests = graph(
        lambda: requests.post(URL + "?a=2&b=1", json={"api_key": "FAKE_two", "amount": 5}).status_code
    )
    passes_on = graph(lambda: [requests.get(URL).json(), urllib.request.urlopen(URL).url])
    defaults = graph(lambda: [data := httpx.get(URL).json(), data.get("orders", [])])
    scrapes = graph(lambda: requests.post(URL).text.count("<li>"))
    reads = graph(lambda: attempt(lambda: json.load(urllib.request.urlopen(URL + "?page=2"))["orders"]))
    mails = graph(lambda: smtplib.SMTP("mail.invalid"))

    async def search(state, config):
        with make_retriever(config) as retriever:
            found = await retriever.ainvoke(state.get("query", "kettles"), config)
        texts = [(one.page_content, one.metadata) for one in found]
        return {"out": [texts, await Index().find("x"), count("a"), count("b"), list(pages()), LOADED]}

    async def search_other(state, config):
        return await search({"query": "pots"}, config)

    retrieves, retrieves_other = (
        StateGraph(dict).add_node("n", node).add_edge(START, "n").compile() for node in (search, search_other)
    )

    def clients():
        url = os.environ["SHOP"]
        return [
            httpx.post(url, json={"n": 1}, headers={"Authorization": "Bearer FAKE_header"}).json()["echo"],
            requests.post(url + "?token=FAKE_query", data={"n": 2}).json()["echo"],
            requests.get(url + "/logo").content.hex(),
        ]

    real = graph(clients)
    changed = graph(lambda: httpx.post(os.environ["SHOP"], json={"n": 3}).status_code)
"""
STORE = """
    import contextlib

    @contextlib.contextmanager
    def make_retriever(config):
        import elasticsearch
        yield elasticsearch.connect()

    class Index:
        async def find(self, text, limit=3):
            raise ConnectionError

    def count(name):
        raise ConnectionError

    def pages():
        yield from 1 / 0

    LOADED = count("at import")
"""
FUNCTIONS = {
    "store.make_retriever": {"$retriever": ["plain", {"page_content": "Kettle", "metadata": {"id": 7}}]},
    "store.Index.find": {"$new": "types.SimpleNamespace", "hits": 4},
    "store.count": [{"arguments": {"name": "a"}, "result": 1}, {"result": 2}],
    "store.pages": ["p1", "p2"],
}
ORDERS = [
    {"url": "https://shop.invalid/orders?page=1", "body": {"orders": ["first"]}},
    {"url": "https://shop.invalid/*", "method": "get", "body": {"orders": ["second"]}},
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("http")
    write(folder, {"app.py": APP, "store.py": STORE})
    claims = [
        claim("body", "five", "six"),
        claim("client", "five", "five_by_requests"),
        claim("ignored", "five", "six", ignore=["http.body.amount"]),
        *(claim(name, name) for name in ("passes_on", "defaults", "scrapes", "mails")),
        claim("stubbed", "reads", tools={"http": ORDERS}),
    ]
    for one in claims:  # the module `store` fails to load without its stub
        one["equivalent"].setdefault("tools", {})["functions"] = {"store.count": 0}
    claims += [
        claim("retriever", "retrieves", "retrieves_other", tools={"functions": FUNCTIONS}),
        claim("misspelt", "five", tools={"functions": {"store.count": 0, "store.page": 0}}),
    ]
    return check(folder, claims)


def test_a_changed_request_is_a_difference(run):
    assert "http.body.amount is 5 on a, and 6 on b" in finding(run, "body")["message"]
    assert run.result("ignored", "b")["status"] == "holds"


def test_the_client_the_order_of_fields_and_credentials_make_no_difference(run):
    result = run.result("client", "b")
    assert result["status"] == "holds", result["summary"]
    assert any("generated the reply to 1 of 1 HTTP request" in caveat for caveat in result["caveats"])
    assert not any(b"FAKE_" in file.read_bytes() for file in run.out.rglob("*") if file.is_file())


def test_a_generated_reply_will_do_for_an_app_that_passes_it_on(run):
    assert run.result("passes_on", "b")["status"] == "holds"
    assert run.result("passes_on", "b")["observed"]["state"]["out"][1] == "https://shop.invalid/orders"


@pytest.mark.parametrize(("name", "why"), [("defaults", 'lacks the "orders"'), ("scrapes", "nothing of use")])
def test_a_fallback_after_a_generated_reply_earns_no_pass(run, name, why):
    result = run.result(name, "b")
    assert result["status"] == "inconclusive" and why in result["summary"]


def test_the_first_stub_that_applies_answers(run):
    assert "no request matched the stub for https://shop.invalid/orders" in messages(run, "stubbed")
    assert run.result("stubbed", "b")["observed"]["state"] == {"out": ["second"]}


def test_a_client_that_cannot_be_intercepted_is_named(run):
    result = run.result("mails", "b")
    assert result["status"] == "error"
    assert "The client is smtplib" in result["summary"] and "dotted name" in result["summary"]


def test_functions_are_stubbed_and_their_calls_compared(run):
    texts = [["plain", {}], ["Kettle", {"id": 7}]]
    found = {"<type>": "SimpleNamespace", "hits": 4}
    assert run.result("retriever", "a")["observed"]["state"] == {"out": [texts, found, 1, 2, ["p1", "p2"], 2]}
    assert 'query is "kettles" on a, and "pots" on b' in finding(run, "retriever")["message"]


def test_a_stub_that_matches_no_function_is_an_error(run):
    result = run.result("misspelt", "b")
    assert result["status"] == "error"
    assert '"store.page" matches no function. Did you mean "pages"?' in result["summary"]


@werkzeug.Request.application
def shop(request):
    if request.path.endswith("logo"):
        return werkzeug.Response(b"\xff\x00")
    body = json.dumps({"echo": request.get_data(as_text=True), "access_token": "FAKE_reply"})
    headers = {"Content-Encoding": "gzip", "Set-Cookie": "id=FAKE_cookie"}
    return werkzeug.Response(gzip.compress(body.encode()), headers=headers, mimetype="application/json")


def test_a_test_service_is_recorded_and_replayed(tmp_path):
    write(tmp_path, {"app.py": APP, "store.py": STORE.replace('count("at import")', "0"), "in.json": "{}"})
    server = make_server("127.0.0.1", 0, shop, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"127.0.0.1:{server.port}"
    env = f"SHOP=http://{address}/shop"
    options = ["--input=in.json", "--no-search", f"--env={env}", f"--allow={address}", "--record=kept.json"]
    live = cli("compare", "app.py:real", *targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}"), *options, cwd=tmp_path)
    server.shutdown()
    assert live.status == 0, live.stdout + live.stderr
    (state,) = (one["observed"]["state"] for one in live.report["results"] if one["target"] == "b")
    assert state["out"][1:] == ["n=2", "ff00"]
    assert "FAKE_" not in (tmp_path / "kept.json").read_text()
    replay = {"tools": "kept.json", "env": [env]}
    run = check(tmp_path, [claim("same", "real", **replay), claim("changed", "real", "changed", **replay)])
    assert (run.result("same", "b")["status"], run.result("same", "b")["observed"]["state"]) == (
        "holds",
        state,
    )
    assert "the recording lacks" in finding(run, "changed")["message"]
