"""The reproducers of findings on users' graphs: each fails on the app, and passes once that is mended."""

import ast
import json
import os
import re
import socket
from pathlib import Path

import pytest
import uv

from support import AS_OF, LANGGRAPH, LOCUS, cli, interpreter_of, run_script, write

pytestmark = pytest.mark.slow
APP = """
    import contextlib, json, os, pathlib, socket, urllib.request, uuid
    from typing import TypedDict
    from langchain_core.tools import tool
    from langgraph.checkpoint.memory import MemorySaver
    from langgraph.graph import START, StateGraph
    from langgraph.store.memory import InMemoryStore
    from langgraph.types import interrupt

    MENDED = False
    DIALS = 0
    REAL = pathlib.Path(os.environ.get("REAL", "."))

    class State(TypedDict):
        amount: int
        answer: str
        note: dict

    class RealSaver(MemorySaver):
        def put(self, *arguments):
            (REAL / "checkpointed").touch()
            return super().put(*arguments)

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
            if not (MENDED and store.get(("paid",), "order")):
                pay.invoke({"amount": state["amount"], "token": os.environ["SHOP_TOKEN"]})
                store.put(("paid",), "order", {"done": True})

        builder = StateGraph(State).add_sequence([price, review, settle]).add_edge(START, "price")
        return builder.compile(checkpointer=RealSaver(), store=InMemoryStore())

    graph = build()
    dearer = build(rounding=0 if MENDED else 1)
    curt = build(prompt="How much?" if MENDED else "Price?")
"""
PORT = """
    from locus.core.interrupt import interrupt
    from locus.multiagent.graph import END, START, StateGraph
    from locus.tools import tool

    MENDED = False

    @tool
    def pay(amount: int) -> str:
        '''Pay.'''
        return "paid"

    async def review(state):
        MENDED or pay(5)
        answer = interrupt("Pay?")
        MENDED and pay(5)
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
        behaviour("rewound", [START, YES, YES | {"from": 1}], **ONCE),
        behaviour("swept", [START, YES], sweep=True, durability="sync", effects="pay"),
        behaviour("noted", [START], "app.py:dearer", expect=note),
        behaviour("ported", [START, YES], "port.py:graph", "locus", **ONCE),
        equivalent("restarted", "dearer", KILLED),
        equivalent("reworded", "curt", [START]),
        equivalent("handed-over", "dearer", [{"run": START}, YES | {"target": "a"}]),
    ]
    installs = {"a": LANGGRAPH, "b": LANGGRAPH, "locus": LOCUS}
    targets = {name: {"install": install, "as-of": AS_OF} for name, install in installs.items()}
    write(folder, {"own.yaml": json.dumps({"targets": targets, "claims": claims})})
    return cli("check", "own.yaml", cwd=folder, env={"SHOP_TOKEN": SECRET})


@pytest.fixture
def reproduce(run, folder, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", SECRET)
    monkeypatch.setenv("PATH", f"{Path(uv.find_uv_bin()).parent}{os.pathsep}{os.environ['PATH']}")

    def reproduce(claim, cwd=folder):
        (result,) = (r for r in run.report["results"] if r["claim"] == claim and r["status"] == "refuted")
        interpreter = interpreter_of(LOCUS if result["target"] == "locus" else LANGGRAPH, "file-store")
        return run_script(interpreter, run.out / result["findings"][0]["reproducer"], cwd)

    return reproduce


@pytest.mark.parametrize(
    ("claim", "observed"),
    [
        ("killed", "2 attempts, 2 receipts"),
        ("counted", "2"),
        ("rewound", "2 attempts, 2 receipts"),
        ("noted", '"fee": 2'),
        ("ported", "2 attempts, 2 receipts"),
        ("restarted", "state.note.fee is 2"),
        ("reworded", 'model.messages[0].content is "Price?"'),
    ],
)
def test_it_fails_until_the_app_is_mended(reproduce, tmp_path, claim, observed):
    done = reproduce(claim)
    assert done.returncode == 1, done.stderr
    assert observed in done.stdout.partition("\nobserved: ")[2]
    mended = {"app.py": APP, "port.py": PORT}
    write(tmp_path / "shop", {name: text.replace("= False", "= True") for name, text in mended.items()})
    done = reproduce(claim, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("claim", "shown"),
    [("raced", "process 2: "), ("swept", "SIGKILL after the effect of settle"), ("handed-over", " on a: ")],
)
def test_it_takes_the_steps_that_the_run_took(reproduce, claim, shown):
    done = reproduce(claim)
    assert (done.returncode, done.stderr) == (1, "")
    assert shown in done.stdout


def test_it_is_as_safe_as_the_run(reproduce, folder, listener, tmp_path):
    write(tmp_path / "shop", {"app.py": APP.replace("DIALS = 0", "DIALS = 1")})
    assert reproduce("killed", tmp_path).returncode == 1
    done = reproduce("killed")
    assert "the sink commits pay" in done.stdout and "secret" not in done.stdout
    assert '"env": ""' in reproduce("noted").stdout
    assert not (folder / "shop" / "checkpointed").exists()
    assert (folder / "shop" / "data.txt").read_text() == "real"
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_it_says_when_it_cannot_tell(reproduce, tmp_path, monkeypatch):
    done = reproduce("killed", tmp_path)
    assert done.returncode == 2 and "Run this from the folder where the check ran" in done.stderr
    write(tmp_path / "shop", {"app.py": APP.replace("settle", "renamed")})
    done = reproduce("counted", tmp_path)
    assert done.returncode == 2 and "did not come to SIGKILL after settle" in done.stderr
    monkeypatch.delenv("SHOP_TOKEN")
    done = reproduce("killed")
    assert done.returncode == 2 and "set SHOP_TOKEN" in done.stderr


def test_no_file_holds_the_secret_and_no_script_needs_us(run):
    for file in filter(Path.is_file, run.out.rglob("*")):
        assert not re.search(r"a-\\*.secret|the-real-key", file.read_text()), file
    scripts = [file.read_text() for file in (run.out / "repro").iterdir()]
    assert len(scripts) == 10
    for text in scripts:
        assert "verify_claims" not in text
        for module in re.findall(r"(?ms)^MODULES\[.*?\] = r'''(.*?)'''$", text):
            ast.parse(module, feature_version=(3, 10))


def test_a_finding_has_a_timeline_and_the_issue_names_its_script(run):
    (finding,) = run.result("restarted", "b")["findings"]
    assert "SIGKILL after settle" in finding["timeline"][1]
    assert finding["reproducer"] in run.issues and "MODULES" not in run.issues
