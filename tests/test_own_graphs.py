"""Comparing graphs that users wrote. One run checks every claim, with a planted change as the other side."""

import socket
import threading

import pytest

from own_support import check, claim, finding, messages
from support import write

APP = """
    import dataclasses, datetime, operator, os, pathlib, random
    import socket, time, uuid, warnings
    from typing import Annotated, Any, TypedDict
    from langgraph.checkpoint.base import BaseCheckpointSaver
    from langgraph.graph import START, StateGraph
    from langgraph.store.base import BaseStore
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

    class RealSaver(BaseCheckpointSaver):
        def put(self, *arguments):
            (REAL / "checkpointed").touch()

    class RealStore(BaseStore):
        def batch(self, operations):
            (REAL / "stored").touch()

        abatch = batch

    def meddle():
        from langgraph.config import get_store
        get_store().put(("users",), "a", {"seen": True})
        pathlib.Path(__file__).with_name("data.txt").write_text("changed")
        keys = {"key": os.environ["SHOP_API_KEY"], "token": os.environ["TOKEN"]}
        return {"env": (REAL / ".env").read_text(), **keys}

    meddling = giving(meddle, checkpointer=RealSaver(), store=RealStore())
    dial = lambda: socket.create_connection(("127.0.0.1", int(os.environ["PORT"])))
    dialling = giving(lambda: dial().recv(9).decode())
"""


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
    ]
    return check(folder, claims, env={"TOKEN": "a-secret-token"})


def test_generated_ids_and_times_make_no_difference(run):
    assert messages(run, "generated") == []
    observed = run.result("generated", "b")["observed"]
    assert observed["ignored"] == ["generated ids", "timestamps"]
    assert observed["state"]["out"][:2] == [
        {"id": "<id>", "opened": "<time>"},
        {"text": "T-<id> at <time>", "due": "<time+1d1h>"},
    ]


def test_an_id_or_a_date_that_is_not_generated_counts(run):
    assert finding(run, "constant-id")["observed"].startswith('state.out.id is "22222222-')
    assert finding(run, "constant-date")["parting"]["text"] == (
        'Run 1 of then finds state.out "2020-01-01T00:00:00" on a, and "2020-01-02T00:00:00" on b.'
    )
    assert run.status == 1
    assert "First divergence" in run.issues


def test_a_tolerance_is_applied_and_shown(run):
    assert messages(run, "tolerated") == []
    assert run.result("tolerated", "b")["observed"]["ignored"] == ["state.out.score within 0.001"]
    assert finding(run, "beyond-tolerance")["message"] == "state.out.score is 0.7 on a, and 0.7004 on b"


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
    assert finding(run, "repeated")["observed"].startswith('state.log[1] is "x"')


def test_real_data_is_untouched_and_no_secret_is_shown(run, folder):
    assert messages(run, "meddling") == []
    state = run.result("meddling", "b")["observed"]["state"]
    assert state["out"] == {"env": "", "key": "dummy-key-for-checks", "token": "***TOKEN***"}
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


def test_the_runs_part_at_the_extra_round_and_not_at_what_follows_from_it(run):
    assert finding(run, "rounds")["parting"]["text"] == "Run 3 of a does not happen on a, and does on b."


def test_an_app_that_loads_on_one_target_only_is_refuted(run):
    assert "fails on import with ImportError" in finding(run, "outdated")["message"]
    assert "(<environment>" in finding(run, "outdated")["message"]
