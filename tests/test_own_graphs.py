"""Comparing graphs that users wrote. One run checks every claim, with a planted change as the other side."""

import json
import socket
import threading

import pytest
import yaml

from support import AS_OF, LANGGRAPH, LOCUS, cli, targets, write

APP = """
    import dataclasses, datetime, json, operator, os, pathlib, random
    import socket, time, urllib.request, uuid, warnings
    from typing import Annotated, Any, TypedDict
    from langchain_core.messages import AIMessage, convert_to_openai_messages
    from langchain_core.tools import tool
    from langchain_core.utils.function_calling import convert_to_openai_tool
    from langgraph.checkpoint.memory import MemorySaver
    from langgraph.graph import END, START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition
    from langgraph.store.memory import InMemoryStore
    from pydantic import BaseModel

    REAL = pathlib.Path(os.environ.get("REAL", "."))

    class State(TypedDict):
        out: Any
        log: Annotated[list, operator.add]

    def giving(value, **options):
        def build():
            builder = StateGraph(State)
            builder.add_node("make", lambda state: {"out": value()})
            builder.add_node("then", lambda state: {"log": ["then"]})
            builder.add_edge(START, "make")
            builder.add_edge("make", "then")
            return builder.compile(**options) if options else builder
        return build

    @dataclasses.dataclass
    class Ticket:
        id: uuid.UUID
        opened: datetime.datetime

    class Note(BaseModel):
        text: str
        due: float

    def fresh():
        text = f"T-{uuid.uuid4().hex[:8]} at {datetime.datetime.now():%Y-%m-%d %H:%M}"
        note = Note(text=text, due=time.time() + 9e4)
        return [Ticket(uuid.uuid4(), datetime.datetime.now()), note, {str(uuid.uuid4()): os.getcwd()}]

    generated = giving(fresh)
    customer = giving(lambda: {"id": "11111111-1111-4111-8111-111111111111"})
    other_customer = giving(lambda: {"id": "22222222-2222-4222-8222-222222222222"})
    due = giving(lambda: datetime.datetime(2020, 1, 1))
    later = giving(lambda: datetime.datetime(2020, 1, 2))
    score = giving(lambda: {"score": 0.7, "count": 1})
    near_score = giving(lambda: {"score": 0.7004, "count": 1})
    dice = giving(lambda: {"rolls": [1, random.random()]})
    broken = giving(lambda: 1 / 0)
    warn = lambda: warnings.warn("use the new way", DeprecationWarning)
    old_fashioned = giving(lambda: warn() or {"score": 0.7, "count": 1})

    def loop(rounds):
        builder = StateGraph(State).add_node("a", lambda _: {"log": ["a"]}).add_node("b", lambda _: {})
        builder.add_conditional_edges("a", lambda state: "a" if len(state["log"]) < rounds else "b")
        return builder.add_edge(START, "a")

    two_rounds, three_rounds = loop(2), loop(3)

    def outdated():
        from langgraph.graph import NoLongerThere

    def fan(names):
        builder = StateGraph(State)
        for node, item in zip("ab", names):
            builder.add_node(node, lambda state, item=item: {"log": [item]})
            builder.add_edge(START, node)
        return builder

    fan_xy, fan_yx, fan_xx = fan("xy"), fan("yx"), fan("xx")

    class RealSaver(MemorySaver):
        def put(self, *arguments):
            (REAL / "checkpointed").touch()
            return super().put(*arguments)

    class RealStore(InMemoryStore):
        def batch(self, operations):
            (REAL / "stored").touch()
            return super().batch(operations)

    def meddle():
        from langgraph.config import get_store
        get_store().put(("users",), "a", {"seen": True})
        pathlib.Path(__file__).with_name("data.txt").write_text("changed")
        keys = {"key": os.environ["SHOP_API_KEY"], "token": os.environ["TOKEN"]}
        return {"env": (REAL / ".env").read_text(), **keys}

    meddling = giving(meddle, checkpointer=RealSaver(), store=RealStore())
    dial = lambda: socket.create_connection(("127.0.0.1", int(os.environ["PORT"])))
    dialling = giving(lambda: dial().recv(9).decode())

    def agent(prompt="Help.", price=5):
        @tool
        def quote(item: str) -> dict:
            '''Find a price.'''
            return {"item": item, "price": price}

        def ask(state):
            messages = [{"role": "system", "content": prompt}, *convert_to_openai_messages(state["messages"])]
            body = {"model": "m", "messages": messages, "tools": [convert_to_openai_tool(quote)]}
            url, key = os.environ["OPENAI_BASE_URL"] + "/chat/completions", os.environ["OPENAI_API_KEY"]
            request = urllib.request.Request(url, json.dumps(body).encode(), {"api-key": key})
            reply = json.load(urllib.request.urlopen(request))["choices"][0]["message"]
            return {"messages": [reply | {"content": reply["content"] or ""}]}

        builder = StateGraph(MessagesState)
        builder.add_node("ask", ask)
        builder.add_node("tools", ToolNode([quote]))
        builder.add_edge(START, "ask")
        builder.add_conditional_edges("ask", tools_condition)
        builder.add_edge("tools", "ask")
        return builder.compile()

    dearer, curt = agent(price=6), agent("Be curt.")
"""
CHAT = {"messages": [{"role": "user", "content": "What does tea cost?"}]}
REPLIES = [
    {"user": "tea", "tool-calls": [{"name": "quote", "arguments": {"item": "tea"}}]},
    {"after-tool": "quote", "text": "Not much."},
]


def claim(name, one, other=None, **more):
    graphs = {"a": f"app.py:{one}", "b": f"app:{other or one}"}
    return {"id": name, "equivalent": {"graph": graphs, "input": {"log": []}} | more}


@pytest.fixture(scope="module")
def service():
    """The port of a server that greets whoever connects."""
    with socket.create_server(("127.0.0.1", 0)) as server:

        def serve():
            while True:
                try:
                    with server.accept()[0] as connection:
                        connection.sendall(b"hello")
                except OSError:
                    return

        threading.Thread(target=serve, daemon=True).start()
        yield server.getsockname()[1]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    write(folder, {"app.py": APP, ".env": "SHOP_API_KEY=the-real-key", "data.txt": "real"})
    return folder


@pytest.fixture(scope="module")
def run(folder, service):
    scripted = {"input": CHAT, "replies": REPLIES}
    claims = [
        claim("generated", "generated", input=[{"run": {"log": []}, "stream": "updates"}]),
        claim("constant-id", "customer", "other_customer"),
        claim("constant-date", "due", "later"),
        claim("tolerated", "score", "near_score", tolerance=0.001),
        claim("beyond-tolerance", "score", "near_score", tolerance={"out.score": "0.01%"}),
        claim("dice", "dice"),
        claim("dice-ignored", "dice", ignore=["out.rolls[1]", "no.such"]),
        claim("broken", "broken"),
        claim("broken-reference", "broken", "score"),
        claim("deprecated", "score", "old_fashioned"),
        claim("raced", "fan_xy", "fan_yx", ignore="nodes"),
        claim("repeated", "fan_xy", "fan_xx"),
        claim("meddling", "meddling", env={"REAL": str(folder), "TOKEN": None}),
        claim("offline", "dialling", env={"PORT": service}),
        claim("allowed", "dialling", env={"PORT": service}, allow=f"127.0.0.1:{service}"),
        claim("rounds", "two_rounds", "three_rounds"),
        claim("outdated", "score", "outdated"),
        claim("missing", "scores"),
        claim("tool", "agent", "dearer", **scripted),
        claim("tool-ignored", "agent", "dearer", **scripted, ignore="**.price"),
        claim("prompt", "agent", "curt", **scripted),
        claim("stubbed", "agent", "dearer", **scripted, tools={"quote": {"price": 1}}),
        claim("unscripted", "agent", input=CHAT),
    ]
    target = {"install": LANGGRAPH, "as-of": AS_OF}
    write(folder, {"own.yaml": yaml.safe_dump({"targets": {"a": target, "b": target}, "claims": claims})})
    return cli("check", "own.yaml", cwd=folder, env={"TOKEN": "a-secret-token"})


def finding(run, claim):
    result = run.result(claim, "b")
    assert result["status"] == "refuted", result["summary"]
    return result["findings"][0]


def messages(run, claim):
    result = run.result(claim, "b")
    assert result["status"] == "holds", result["summary"]
    return [finding["message"] for finding in result["findings"]]


def test_generated_ids_and_times_make_no_difference(run):
    assert messages(run, "generated") == []
    observed = run.result("generated", "b")["observed"]
    assert observed["ignored"] == ["generated ids", "timestamps"]
    assert observed["state"]["out"][:2] == [
        {"id": "<id>", "opened": "<time>"},
        {"text": "T-<id> at <time>", "due": "<time>"},
    ]


def test_an_id_or_a_date_that_is_not_generated_counts(run):
    assert finding(run, "constant-id")["message"].startswith('state.out.id is "22222222-')
    assert finding(run, "constant-date")["parting"]["text"] == (
        'Run 1 of then finds state.out "2020-01-01T00:00:00" on a, and "2020-01-02T00:00:00" on b.'
    )
    assert run.status == 1
    assert "Where the runs part" in run.issues


def test_a_tolerance_is_applied_and_shown(run):
    assert messages(run, "tolerated") == []
    assert run.result("tolerated", "b")["observed"]["ignored"] == ["state.out.score within 0.001"]
    assert (
        finding(run, "beyond-tolerance")["message"]
        == "state.out.score is 0.7004; on a, state.out.score is 0.7"
    )


def test_a_graph_that_differs_from_itself_is_inconclusive_until_the_path_is_ignored(run):
    for target in "ab":
        assert run.result("dice", target)["status"] == "inconclusive"
        assert "differs from itself in state.out.rolls[1]" in run.result("dice", target)["summary"]
    assert messages(run, "dice-ignored") == ['the ignored path "no.such" matches nothing']
    assert run.result("dice-ignored", "b")["observed"]["ignored"] == ["out.rolls[1]"]


def test_failing_at_once_on_every_target_is_no_pass(run):
    assert {run.result("broken", target)["status"] for target in "ab"} == {"inconclusive"}
    assert "on a, the run fails with ZeroDivisionError" in finding(run, "broken-reference")["message"]


def test_a_new_deprecation_is_a_warning_with_its_line(run):
    (message,) = messages(run, "deprecated")
    assert message.startswith("new DeprecationWarning at app.py:") and message.endswith("use the new way")


def test_concurrent_items_may_swap_places_and_repeats_count(run):
    assert messages(run, "raced") == []
    assert finding(run, "repeated")["message"].startswith('state.log[1] is "x"')


def test_real_data_is_untouched_and_no_secret_is_shown(run, folder):
    assert messages(run, "meddling") == []
    state = run.result("meddling", "b")["observed"]["state"]
    assert state["out"] == {"env": "", "key": "dummy-key-for-checks", "token": "***"}
    assert not (folder / "checkpointed").exists() and not (folder / "stored").exists()
    assert (folder / "data.txt").read_text() == "real"
    outputs = [file.read_text() for file in run.out.rglob("*") if file.is_file()]
    assert not any("a-secret-token" in text for text in (run.stdout, *outputs))


def test_a_service_is_reached_only_if_it_is_allowed(run):
    assert run.result("offline", "b")["status"] == "error"
    assert "--allow HOST:PORT" in run.result("offline", "b")["summary"]
    assert run.result("allowed", "b")["observed"]["state"]["out"] == "hello"


def test_a_name_that_the_file_lacks_is_an_error(run):
    assert run.result("missing", "a")["status"] == "error"
    assert 'Did you mean "score"?' in run.result("missing", "a")["summary"]


def test_the_runs_part_at_the_tool_or_the_request_that_changed(run):
    assert (
        finding(run, "tool")["parting"]["text"]
        == "Call 1 of quote has tools.quote.result.price 5 on a, and 6 on b."
    )
    assert messages(run, "tool-ignored") == []
    assert finding(run, "prompt")["parting"]["text"] == (
        'Request 1 to the model has model.messages[0].content "Help." on a, and "Be curt." on b.'
    )


def test_the_runs_part_at_the_extra_round_and_not_at_what_follows_from_it(run):
    assert finding(run, "rounds")["parting"]["text"] == "Run 3 of a happens on b, and not on a."


def test_an_app_that_loads_on_one_target_only_is_refuted(run):
    assert "rejected at build with ImportError" in finding(run, "outdated")["message"]
    assert "(<environment>" in finding(run, "outdated")["message"]


def test_a_stub_takes_the_place_of_the_tool(run):
    assert messages(run, "stubbed") == []
    assert run.result("stubbed", "b")["observed"]["state"]["messages"][2]["content"] == '{"price": 1}'


def test_with_no_script_a_call_is_made_up_and_the_tool_is_spared(run):
    (message,) = messages(run, "unscripted")
    assert "the code of quote was not run" in message
    observed = run.result("unscripted", "b")["observed"]
    assert observed["runs"] == {"ask": 2, "tools": 1}
    assert "price" not in observed["state"]["messages"][2]["content"]


@pytest.mark.slow
def test_a_live_model_is_asked_once_and_its_recording_is_replayed_from_a_saved_claim(tmp_path):
    from verify_claims._models.script import Script
    from verify_claims._models.stand_in import StandIn

    write(tmp_path, {"app.py": APP, "in.json": json.dumps(CHAT)})
    command = ["compare", "app.py:agent", "--input=in.json", *targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}")]
    with StandIn(Script.model_validate({"replies": REPLIES}).answer) as provider:
        live = cli(*command, "--model=openai", "--record=live.json", cwd=tmp_path, env=provider.env)
    assert (live.status, len(provider.requests)) == (0, 2)
    assert (live.out / "recording.json").read_text() == (tmp_path / "live.json").read_text()

    replay = ["--model=replay:live.json", "--tools=live.json"]
    assert cli(*command, *replay, "--graph=b=app.py:dearer", "--save=ci/own.yaml", cwd=tmp_path).status == 0
    write(tmp_path, {"app.py": APP.replace("agent(price=6)", 'agent("Be kind.")')})
    changed = cli("check", "own.yaml", cwd=tmp_path / "ci")
    assert changed.status == 1
    assert 'messages[0].content was "Help." and is now "Be kind."' in finding(changed, "app-agent")["message"]


PORT = """
    from locus.core.interrupt import interrupt
    from locus.multiagent.graph import END, START, StateGraph
    from locus.tools import tool

    @tool
    def double(number: int) -> int:
        '''Double it.'''
        return number * 2

    async def confirm(state):
        return {"ok": interrupt("Sure?")}

    def chain(**nodes):
        graph = StateGraph()
        for name, node in nodes.items():
            graph.add_node(name, node)
        for source, to in zip([START, *nodes], [*nodes, END]):
            graph.add_edge(source, to)
        return graph.compile()

    def build():
        return chain(inner=chain(work=lambda state: {"n": double(state["n"])}), confirm=confirm)
"""
ORIGINAL = """
    from typing import TypedDict
    from langchain_core.tools import tool
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    class State(TypedDict):
        n: int
        ok: bool

    @tool
    def double(number: int) -> int:
        '''Double it.'''
        return number * 2

    def chain(**nodes):
        builder = StateGraph(State).add_sequence(list(nodes.items()))
        return builder.add_edge(START, next(iter(nodes))).compile()

    async def build(config):
        inner = chain(work=lambda state: {"n": double.invoke({"number": state["n"]})})
        return chain(inner=inner, confirm=lambda state: {"ok": interrupt("Sure?")})
"""


def test_a_port_with_a_subgraph_a_tool_and_a_pause(tmp_path):
    write(tmp_path, {"a.py": ORIGINAL, "b.py": PORT, "in.json": '[{"n": 2}, {"resume": true}]'})
    options = ["--graph=locus=b.py:build", "--input=in.json", *targets(LANGGRAPH, LOCUS)]
    run = cli("compare", "a.py:build", *options, cwd=tmp_path)
    assert "locus does the same as langgraph." in run.stdout
    observed = run.result("a-build", "locus")["observed"]
    assert observed["runs"] == {"inner": 1, "inner/work": 1, "confirm": 2}
    assert observed["state"] == {"n": 4, "ok": True}
    assert [call["received"] for call in observed["steps"][0]["calls"]] == [4]


@pytest.mark.parametrize(
    ("arguments", "turns", "message"),
    [
        (["app.py:g"], None, "give --input FILE"),
        (["ap.py:g"], "{}", 'Did you mean "app.py"?'),
        (["agnet", "--project=."], "{}", 'Did you mean "agent"?'),
        (["agent", "--project=nowhere"], "{}", 'the folder "nowhere" does not exist'),
        (["agent"], "[]", "in.json:1:1: the input is one state"),
        (["agent"], '[{"resume": 1}]', "Begin with a state"),
        (["agent"], '[{},\n {"resume": 1, "strem": "values"}]', 'in.json:2:16: unknown key "strem"'),
        (["agent"], '[{}, {"run": {}, "resume": 1}]', "exactly one of"),
        (["agent", "--allow=localhost"], "{}", "is not HOST:PORT"),
        (["agent", "--env=NOT_SET_ANYWHERE"], "{}", "is not set"),
        (["agent", "--ignore=a[x"], "{}", "is not a path"),
        (["agent", "--tolerance=-1"], "{}", "is not a tolerance"),
        (["agent", "--graph=c=app.py:g"], "{}", 'unknown target "c"'),
        (["agent", "--save=app.py"], "{}", "exists already"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, arguments, turns, message):
    from click.testing import CliRunner

    from verify_claims._cli.main import cli as main

    write(
        tmp_path,
        {"app.py": "", "langgraph.json": '{"graphs": {"agent": "app.py:g"}}', "in.json": turns or ""},
    )
    monkeypatch.chdir(tmp_path)
    given = [
        *arguments,
        *(["--input=in.json"] if turns else []),
        *targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}"),
    ]
    result = CliRunner().invoke(main, ["compare", *given])
    assert result.exit_code == 2
    assert message in result.stderr
