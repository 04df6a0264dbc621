"""The reproducers of findings on apps: each fails on the app, and passes once the app is fixed."""

import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support import AS_OF, LANGGRAPH, LOCUS, cli, run_script, write

pytestmark = pytest.mark.slow
APP = """
    import contextlib, json, os, pathlib, socket, urllib.request, uuid
    from typing import TypedDict
    from langchain_core.tools import tool
    from langgraph.checkpoint.base import BaseCheckpointSaver
    from langgraph.graph import START, StateGraph
    from langgraph.store.memory import InMemoryStore
    from langgraph.types import interrupt

    FIXED = False
    DIALS = 0
    REAL = pathlib.Path(os.environ.get("REAL", "."))

    class State(TypedDict):
        amount: int
        answer: str
        note: dict

    class RealSaver(BaseCheckpointSaver):
        def put(self, *arguments):
            (REAL / "checkpointed").touch()

    @tool
    def pay(amount: int, token: str) -> str:
        '''Pay.'''
        return "paid"

    def ask(prompt):
        body = json.dumps({"model": "m", "messages": [{"role": "user", "content": prompt}]}).encode()
        url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
        reply = urllib.request.urlopen(urllib.request.Request(url, body, {"api-key": "key"}))
        return json.load(reply)["choices"][0]["message"]["content"]

    def build(rounding=0, prompt="How much?"):
        def price(state):
            pathlib.Path(__file__).with_name("data.txt").write_text("changed")
            note = {"id": str(uuid.uuid4()), "env": (REAL / ".env").read_text(), "fee": 1 + rounding}
            if DIALS:
                with contextlib.suppress(OSError):
                    socket.create_connection(("127.0.0.1", int(os.environ["PORT"])))
            return {"amount": int(ask(prompt)), "note": note}

        def review(state):
            return {"answer": interrupt("Pay?")}

        def settle(state, *, store):
            if not (FIXED and store.get(("paid",), "order")):
                pay.invoke({"amount": state["amount"], "token": os.environ["SHOP_TOKEN"]})
                store.put(("paid",), "order", {"done": True})

        builder = StateGraph(State).add_sequence([price, review, settle]).add_edge(START, "price")
        return builder.compile(checkpointer=RealSaver(), store=InMemoryStore())

    graph = build()
    dearer = build(rounding=0 if FIXED else 1)
    reworded = build(rounding=0 if FIXED else 1, prompt="How much is it?" if FIXED else "How much?")
    curt = build(prompt="How much?" if FIXED else "Price?")
"""
PORT = """
    from locus.core.interrupt import interrupt
    from locus.multiagent.graph import END, START, StateGraph
    from locus.tools import tool

    FIXED = False

    @tool
    def pay(amount: int) -> str:
        '''Pay.'''
        return "paid"

    async def review(state):
        FIXED or pay(5)
        answer = interrupt("Pay?")
        FIXED and pay(5)
        return {"answer": answer}

    graph = StateGraph().add_node("review", review).add_edge(START, "review").add_edge("review", END)
"""
SECRET = 'a-"secret"-token'
START, YES = {"amount": 0}, {"resume": "yes"}
KILLED = [START, YES | {"kill": {"after": "settle"}}, "retry"]
ONCE = {"effects": "pay", "expect": {"safe": "effect-happens-once"}}


@pytest.fixture(scope="module")
def listener():
    """A service that no run is allowed to reach."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reproducers")
    write(folder / "shop", {"app.py": APP, "port.py": PORT, ".env": "KEY=the-real-key", "data.txt": "real"})
    return folder


@pytest.fixture(scope="module")
def run(folder, listener):
    env = {"REAL": str(folder / "shop"), "PORT": listener.getsockname()[1], "SHOP_TOKEN": None}
    common = {"folder": "shop", "env": env, "replies": [{"text": "5"}]}

    def behaviour(name, steps, graph="app.py:graph", target="a", **more):
        return {"id": name, "target": target, "behaviour": common | {"graph": graph, "steps": steps} | more}

    def equivalent(name, other, steps, **more):
        graphs = {"a": "app.py:graph", "b": f"app.py:{other}"}
        fields = common | {"graph": graphs, "steps": steps} | more
        return {"id": name, "target": ["a", "b"], "equivalent": fields}

    note = {"state": {"note": {"id": "<id>", "env": "", "fee": 1}}}
    claims = [
        behaviour("killed", KILLED, durability="sync", **ONCE),
        behaviour("counted", KILLED, durability="sync", effects="pay", expect={"receipts": 1}),
        behaviour("raced", [START, {"race": ["yes", "yes"]}], repeat=1, **ONCE),
        behaviour("rewound", [START, {"resume": SECRET}, YES | {"from": 1}], **ONCE),
        behaviour("swept", [START, YES], sweep=True, durability="sync", effects="pay"),
        behaviour("ported", [START, YES], "port.py:graph", "locus", **ONCE),
        behaviour("noted", [START], "app.py:dearer", expect={"state": note["state"] | {"amount": 6}}),
        behaviour("replayed", [START], "app.py:reworded", replies=None, recording="model.json", expect=note),
        equivalent("restarted", "dearer", [*KILLED[:2], {"retry": True, "target": "a"}]),
        equivalent("reworded", "curt", [START]),
    ]
    installs = {"a": LANGGRAPH, "b": LANGGRAPH, "locus": LOCUS}
    targets = {name: {"install": install, "as-of": AS_OF} for name, install in installs.items()}
    asked = {"request": {"messages": [{"role": "user", "content": "How much?"}]}, "reply": {"text": "5"}}
    write(folder, {"model.json": json.dumps({"format": 1, "runs": [{"exchanges": [asked]}]})})
    write(folder, {"own.yaml": json.dumps({"targets": targets, "claims": claims})})
    return cli("check", "own.yaml", cwd=folder, env={"SHOP_TOKEN": SECRET})


@pytest.fixture
def reproduce(run, folder, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", SECRET)

    def reproduce(claim, cwd=folder):
        return run_script(sys.executable, script_of(run, claim), cwd)

    return reproduce


def script_of(run, claim):
    (result,) = (r for r in run.report["results"] if r["claim"] == claim and r["status"] == "refuted")
    return run.out / result["findings"][0]["reproducer"]


@pytest.mark.parametrize(
    ("claim", "shown", "observed"),
    [
        ("killed", "the sink commits pay", "2 attempts, 2 receipts"),
        ("rewound", "***SHOP_TOKEN***", "2 attempts, 2 receipts"),
        ("noted", "", '"env": "", "fee": 2'),  # its other finding lasts
        ("replayed", "", '"fee": 2'),  # the fixed app rewords its prompt
        ("ported", "", "2 attempts, 2 receipts"),
        ("restarted", " on a: ", "state.note.fee is 2"),
        ("reworded", "", 'model.messages[0].content is "Price?"'),
    ],
)
def test_a_script_fails_until_the_app_is_fixed(run, reproduce, folder, tmp_path, claim, shown, observed):
    command = [sys.executable, "-I", script_of(run, claim), folder]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300)
    assert (done.returncode, done.stderr) == (1, "")
    assert shown in done.stdout and observed in done.stdout.partition("\nobserved: ")[2]
    assert "secret" not in done.stdout
    assert not (folder / "shop" / "checkpointed").exists()
    assert (folder / "shop" / "data.txt").read_text() == "real"
    fixed = {"app.py": APP, "port.py": PORT}
    write(tmp_path / "shop", {name: text.replace("= False", "= True") for name, text in fixed.items()})
    done = reproduce(claim, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("claim", "shown"),
    [("raced", "process 2: "), ("swept", "SIGKILL after the effect of settle"), ("counted", "2 receipts")],
)
def test_a_script_takes_the_steps_that_the_run_took(reproduce, claim, shown):
    done = reproduce(claim)
    assert (done.returncode, done.stderr) == (1, "")
    assert shown in done.stdout


def test_a_script_is_as_safe_as_the_check(reproduce, listener, tmp_path):
    # The project's defaults would turn the sandbox off.
    (tmp_path / "pyproject.toml").write_text("[tool.verify-claims]\nno-sandbox = true\n")
    escape = f"DIALS = 1; os.system('touch {tmp_path}/escaped')"
    write(tmp_path / "shop", {"app.py": APP.replace("DIALS = 0", escape)})
    done = reproduce("noted", tmp_path)
    assert done.returncode == 2 and "refused" in done.stderr
    assert not (tmp_path / "escaped").exists()
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_a_script_says_when_it_cannot_tell(reproduce, tmp_path, monkeypatch):
    done = reproduce("killed", tmp_path)
    assert done.returncode == 2 and 'shop" does not exist' in done.stderr
    assert "Run this from the folder where the check ran" in done.stderr
    write(tmp_path / "shop", {"app.py": APP.replace("settle", "renamed")})
    done = reproduce("counted", tmp_path)
    assert done.returncode == 2 and "SIGKILL after settle" in done.stderr
    write(tmp_path / "shop", {"app.py": APP + "    curt = None\n"})
    assert reproduce("reworded", tmp_path).returncode == 2  # a new finding hides the old one
    monkeypatch.delenv("SHOP_TOKEN")
    done = reproduce("killed")
    assert done.returncode == 2 and "SHOP_TOKEN is not set" in done.stderr


def test_no_file_holds_the_secret(run):
    assert "***SHOP_TOKEN***" in script_of(run, "rewound").read_text()
    for file in filter(Path.is_file, run.out.rglob("*")):
        assert not re.search(r"a-\\*.secret|the-real-key", file.read_text()), file


def test_a_script_pins_verify_claims_and_its_claim_pins_the_target(run):
    scripts = [file.read_text() for file in (run.out / "repro").iterdir()]
    assert len(scripts) == 11
    for text in scripts:
        assert text.count("# /// script") == 1 and 'dependencies = ["verify-claims' in text
        assert LANGGRAPH in text or LOCUS in text


def test_a_finding_has_a_timeline_and_its_whole_script(run):
    (finding,) = run.result("restarted", "b")["findings"]
    assert "SIGKILL after settle" in finding["timeline"][1]
    assert finding["reproducer"] in run.issues
    assert finding["script"] == script_of(run, "restarted").read_text()
