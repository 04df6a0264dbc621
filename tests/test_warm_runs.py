"""A run that a search steers is forked from a warm process, and must be as a run in a new process is."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from support import AS_OF, LANGGRAPH, write
from verify_claims._apps.steering import Steering
from verify_claims._apps.steps import AppStep
from verify_claims._checks.check import Check
from verify_claims._checks.session import Session
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._engine.subject import ProcessSetup
from verify_claims._errors import NoVerdict
from verify_claims._kinds.app_runs import AppRuns
from verify_claims._memo import Memo
from verify_claims._options import Options

# Each app's one node evaluates the expression that it is given.
NODE = """
import asyncio, os, pathlib, random, shutil, subprocess, sys, time, warnings
from typing import Any, TypedDict
from langgraph.graph import StateGraph
from langgraph.types import RetryPolicy, interrupt

IMPORTED_BY, LOOP, seen = os.getpid(), asyncio.get_event_loop(), []

class State(TypedDict):
    do: str
    got: Any

def node(state):
    return {"got": eval(state["do"])}

builder = StateGraph(State)
builder.add_node(node, retry_policy=RetryPolicy(initial_interval=600, retry_on=ZeroDivisionError))
builder.set_entry_point("node")
graph = builder.compile()
"""
MODEL = "from langchain_openai import ChatOpenAI\nmodel = ChatOpenAI(model='m')\n"
APPS = {
    "plain": MODEL
    + """
import tenacity
warnings.warn("old", DeprecationWarning)
pathlib.Path("made.txt").write_text("at import")
fixed, loose = random.Random(7), random.Random()
library = open(os.__file__, "rb", buffering=0)

@tenacity.retry(wait=tenacity.wait_fixed(400), stop=tenacity.stop_after_delay(1000), retry_error_callback=id)
def flaky():
    seen.append(1 / len(seen.append(0) or ""))

def vandalise():
    for path in ("data/kept.txt", "made.txt", "~/new.txt"):
        pathlib.Path(path).expanduser().write_text("changed")
    shutil.rmtree("gone")
    os.symlink("data", "gone")
    os.chmod("data", 0o500)

def files():
    found = pathlib.Path.home().rglob("*")
    return {str(p): p.is_file() and p.read_text() for p in found if p.suffix != ".py"}
""",
    "seeded": "random.seed(7)\n_graph = graph\ndef graph():\n    seen.append(os.getpid())\n    return _graph",
    "threaded": "from concurrent.futures import *\npool = ThreadPoolExecutor(1)\npool.submit(int).result()",
    "writing": "log = open('log.txt', 'w+')",
    "reaping": "import signal\nsignal.signal(signal.SIGCHLD, signal.SIG_IGN)",
    "asking": MODEL + "said = model.invoke('hello').content",
    "broken": "warnings.warn('once', DeprecationWarning)\nprint('importing')\nraise ValueError('no')",
}


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("apps")
    behaviour = {"project": ".", "input": {}, "expect": {"outcome": "completed"}}
    pack = {
        "targets": {"a": {"install": LANGGRAPH, "as-of": AS_OF}},
        "claims": [{"id": name, "behaviour": behaviour | {"graph": f"{name}.py:graph"}} for name in APPS],
    }
    files = {f"{name}.py": NODE + source for name, source in APPS.items()}
    files["requirements.txt"] = "langchain-openai"
    write(folder, files | {"data/kept.txt": "kept", "gone/inner.txt": "inner", "own.json": json.dumps(pack)})
    options = Options(jobs=2, timeout=300)
    plan = make_plan(read_packs(["own.json"], folder), options)
    with Session(plan, options) as session:
        yield {item.claim.id: launcher_of(item, session) for item in plan.items}


def launcher_of(item, session):
    return AppRuns(item.claim.question.comparison, Check(item, session, Memo())).app(item.target).launcher


def steering(text="steered", **probes):
    def model(_, reply):
        return reply.model_copy(update={"text": text})

    return Steering(model, lambda _, reply: reply, probes={"coverage": True} | probes)


def run(launcher, expression, *more, cold=False, **how):
    steps = [AppStep("run", {"do": expression}, waits=False, needs_checkpointer=bool(more)), *more]
    return launcher.run(steps, ProcessSetup(1), None, None if cold else steering(**how))


def got(launcher, expression, *more, **how):
    reply = run(launcher, expression, *more, **how)
    reply.answer()
    result = reply.events("step")[-1]["result"]
    assert result["outcome"] == "completed", result
    return result["state"]["got"]


def kinds(reply):
    return [event["event"] for event in reply.log if event["event"] not in ("coverage", "route", "client")]


def test_runs_share_one_import_and_nothing_else(apps):
    expression = """[IMPORTED_BY, seen.append(1) or seen, model.invoke('hi').id[:0], library.read(20),
        model.root_client.chat.completions.create(model='m', messages=[{'role': 'user', 'content': 'a'}]).id,
        fixed.random(), os.getpid(), random.random(), loose.random()]"""
    first, second = got(apps["plain"], expression), got(apps["plain"], expression)
    assert first[:6] == second[:6] and first[1] == [1]
    assert all(one != other for one, other in zip(first[6:], second[6:], strict=True))
    assert got(apps["plain"], "IMPORTED_BY == os.getpid()", fresh=True)


def test_each_run_has_its_own_replies_and_the_events_of_the_import(apps):
    expression = "model.invoke('hi').content"
    assert [got(apps["plain"], expression, text=text) for text in "ab"] == ["a", "b"]
    warm = run(apps["plain"], expression)
    assert kinds(warm) == kinds(run(apps["plain"], expression, cold=True))
    assert [event["message"] for event in warm.events("deprecated")] == ["old"]


def test_a_run_gets_a_checkpointer_only_if_its_own_steps_need_one(apps):
    resume = AppStep("resume", "yes", needs_checkpointer=True)
    for _ in range(2):
        assert got(apps["plain"], "graph.checkpointer") is None
        assert got(apps["plain"], "interrupt('?')", resume) == "yes"


def test_a_seed_and_a_factory_of_the_app_count_once(apps):
    drawn = got(apps["seeded"], "random.random()", cold=True)
    runs = [
        got(apps["seeded"], "[random.random(), seen == [IMPORTED_BY], os.getpid() in seen]") for _ in "ab"
    ]
    assert runs == [[drawn, True, False]] * 2


def test_files_are_restored(apps):
    before = got(apps["plain"], "files()")
    assert {"at import", "kept", "inner"} <= set(before.values())
    for change in ("vandalise()", "shutil.rmtree(os.getcwd())", "open('made.txt', 'r+').write('AT')"):
        assert got(apps["plain"], f"[{change}, files()][1]") != before
        assert got(apps["plain"], "files()") == before


def test_a_run_that_goes_wrong_leaves_the_process_in_use(apps, tmp_path):
    plain, parent = apps["plain"], got(apps["plain"], "IMPORTED_BY")
    with pytest.raises(NoVerdict, match=r"timed out after 0\.2 s"):
        run(plain, "time.sleep(600)", seconds=0.2)
    with pytest.raises(NoVerdict, match="printed more than the limit"):
        run(plain, "print('x' * 9_000_000)")
    with pytest.raises(NoVerdict, match="killed by SIGKILL"):
        run(plain, "os.kill(os.getpid(), 9)").answer()
    canary = tmp_path / "canary"
    assert run(plain, f"open({str(canary)!r}, 'w')").refused == [f"a write to {canary}"]
    assert not canary.exists()
    stray = got(plain, "subprocess.Popen(['sleep', '600'], start_new_session=True).pid")
    with contextlib.suppress(psutil.NoSuchProcess):
        assert psutil.Process(stray).status() == psutil.STATUS_ZOMBIE
    reply = run(plain, "IMPORTED_BY")
    assert (reply.events("step")[0]["result"]["state"]["got"], reply.refused, reply.output) == (
        parent,
        [],
        "",
    )


def test_an_event_loop_of_the_import_serves_each_run(apps):
    expression = """[LOOP is asyncio.get_event_loop(),
        LOOP.run_until_complete(asyncio.sleep(0.01, 'a')), LOOP.close()]"""
    assert [got(apps["plain"], expression) for _ in "ab"] == [[True, "a", None]] * 2


def test_retries_do_not_wait(apps):
    assert got(apps["plain"], "seen.append(0) or 1 / (len(seen) - 1)", seconds=60) == 1
    assert got(apps["plain"], "flaky() and len(seen)", seconds=60) == 4  # at 0, 400, 800 and 1200 s


def test_only_libraries_are_imported_ahead(apps):
    expression = (
        "['wave' in sys.modules, 'seeded' in sys.modules, __import__('wave'), __import__('seeded')][:2]"
    )
    assert [got(apps["plain"], expression) for _ in "ab"] == [[False, False], [True, False]]


def test_a_library_that_reads_a_variable_of_the_app_is_not_imported_ahead(apps):
    expression = """['pickletools' in sys.modules, __import__('pickletools'),
        os.environ.update(PYTHONDOCS='set'), __import__('pydoc').Doc.PYTHONDOCS][::3]"""
    assert [got(apps["plain"], expression) for _ in "ab"] == [[False, "set"], [True, "set"]]


def test_what_a_model_client_builds_on_first_use_is_built_ahead(apps):
    built = "sys.modules['openai._utils._transform'].get_type_hints.cache_info().misses"
    expression = f"[{built}, model.invoke('hi').content, {built}]"
    got(apps["plain"], expression)
    before, _, after = got(apps["plain"], expression)
    assert before == after > 0


@pytest.mark.parametrize(
    ("name", "expression", "expected"),
    [
        ("threaded", "pool.submit(str, 'a').result()", "aaa"),
        ("writing", "[log.write('a'), log.seek(0), log.read()][2]", "aaa"),
        ("reaping", "'a'", "aaa"),
        ("asking", "said", "abc"),
    ],
)
def test_an_import_that_cannot_be_shared_is_repeated(apps, name, expression, expected):
    assert "".join(got(apps[name], expression, text=text, seconds=60) for text in "abc") == expected


def test_a_failed_import_ends_as_in_a_new_process(apps):
    replies = [run(apps["broken"], "0", cold=cold) for cold in (True, False, False)]
    seen = [(kinds(reply), reply.output, reply.events("step")[0]["result"]) for reply in replies]
    assert seen[0][2]["outcome"] == "rejected" and seen == [seen[0]] * 3


def test_processes_are_at_most_the_jobs_and_leave_no_files_behind(apps):
    with ThreadPoolExecutor(4) as pool:
        parents = set(pool.map(lambda _: got(apps["seeded"], "IMPORTED_BY"), range(8)))
    assert len(parents) == 2
    before = len(list(Path(apps["seeded"].host.scratch).rglob("*")))
    got(apps["seeded"], "open('new.txt', 'w').write('a')")
    assert len(list(Path(apps["seeded"].host.scratch).rglob("*"))) <= before
