"""An app's own checkpointer and store run on scratch storage, and its threads outlive a deploy."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import psutil
import psycopg
import pytest
import yaml

from support import AS_OF, LANGGRAPH, cli, write
from verify_claims._databases import local_postgres, local_redis
from verify_claims._databases.postgres import Postgres

PROGRAMS = local_postgres.find_programs()
needs_postgres = pytest.mark.skipif(not PROGRAMS and not os.environ.get("CI"), reason="no PostgreSQL server")
REDIS = local_redis.find_program()
needs_redis = pytest.mark.skipif(not REDIS and not os.environ.get("CI"), reason="no Redis server")
SAVERS = ["langgraph-checkpoint-sqlite", "langgraph-checkpoint-postgres", "psycopg[binary]"]
TURNS = [{"log": ["one"]}, {"log": ["two"]}]
GRAPHS = """
    import contextlib, operator, os, sqlite3
    from typing import Annotated, TypedDict
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    class State(TypedDict):
        log: Annotated[list[str], operator.add]

    def builder(node=lambda state: {"log": [str(len(state["log"]))]}, name="step"):
        return StateGraph(State).add_node(name, node).add_edge(START, name)

    def ask(state):
        return {"log": [str(interrupt("Go on?"))]}
"""
SQLITE = """
    from langgraph.checkpoint.memory import MemorySaver
    from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

    def saver(kind=SqliteSaver, **options):
        return kind(sqlite3.connect("threads.db", check_same_thread=False), **options)

    class Forgetful(SqliteSaver):
        def get_tuple(self, config):
            return None

    class Reversed(JsonPlusSerializer):
        def dumps_typed(self, value):
            kind, data = super().dumps_typed(value)
            return kind, data[::-1]

        def loads_typed(self, typed):
            return super().loads_typed((typed[0], typed[1][::-1]))

    plain = lambda: builder().compile(saver())
    forgetful = lambda: builder().compile(saver(Forgetful))
    reformatted = lambda: builder().compile(saver(serde=Reversed()))
    asks = lambda: builder(ask, "review").compile(saver())
    renamed = lambda: builder(ask, "approval").compile(saver())
    served, served_renamed = builder(ask, "review"), builder(ask, "approval")
    passing = lambda: builder(ask, "review").compile(MemorySaver())
    passing_renamed = lambda: builder(ask, "approval").compile(MemorySaver())

    class Note:
        text = "kept"

    pickled = builder(lambda state: {"log": [Note() if len(state["log"]) == 1 else state["log"][1].text]})

    @contextlib.asynccontextmanager
    async def elsewhere():
        async with AsyncSqliteSaver.from_conn_string(os.environ["REAL"]) as made:
            yield builder().compile(made)
"""
POSTGRES = """
    import psycopg, psycopg_pool
    from langgraph.checkpoint.postgres import PostgresSaver
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from langgraph.config import get_store
    from langgraph.store.postgres import PostgresStore

    URL, OPTIONS = os.environ["DB_URL"], {"autocommit": True, "row_factory": psycopg.rows.dict_row}

    def remember(state):
        get_store().put(("notes",), state["log"][-1], {})
        return {"log": [f"{len(get_store().search(('notes',)))} in {type(get_store()).__name__}"]}

    @contextlib.contextmanager
    def plain():
        with PostgresSaver.from_conn_string(URL) as saver, PostgresStore.from_conn_string(URL) as store:
            saver.setup()
            yield builder(remember).compile(saver, store=store)

    @contextlib.asynccontextmanager
    async def pooled():
        async with psycopg_pool.AsyncConnectionPool(URL, kwargs=OPTIONS, open=False) as pool:
            yield builder().compile(AsyncPostgresSaver(pool))

    def querying():
        def query(state):
            return {"log": [str(psycopg.connect(URL).execute("SELECT 1").fetchone())]}

        return builder(query).compile(PostgresSaver(psycopg.connect(URL, **OPTIONS)))
"""


def claim(name, one, other=None, **more):
    graphs = {"a": f"app.py:{one}", "b": f"app.py:{other or one}"}
    return {"id": name, "equivalent": {"graph": graphs, "input": TURNS} | more}


def check(folder, source, claims, *options, install=(SAVERS, SAVERS), base=LANGGRAPH, env=None):
    targets = {
        name: {"install": [base, *more], "as-of": AS_OF} for name, more in zip("ab", install, strict=True)
    }
    files = {"app.py": GRAPHS + source, "own.yaml": yaml.safe_dump({"targets": targets, "claims": claims})}
    write(folder, files)
    return cli("check", "own.yaml", *options, cwd=folder, env=env)


def verdict(run, name):
    result = run.result(name, "b")
    return result["status"], json.dumps([result["summary"], result["findings"], result.get("caveats")])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("savers")


@pytest.fixture(scope="module")
def on_sqlite(folder):
    with contextlib.closing(sqlite3.connect(folder / "real.db")) as real:
        real.execute("CREATE TABLE orders (id)")
    write(folder, {"langgraph.json": json.dumps({"checkpointer": {"serde": {"pickle_fallback": True}}})})
    saved = [{"steps": [{"run": {"log": []}}, {"resume": "yes"}], "deploy-after": 1}]
    searched = {"search": True, "budget": "1", "input": None, "ignore": ["nodes", "events"]}
    claims = [
        claim("class", "plain", "forgetful"),
        claim("elsewhere", "elsewhere", env={"REAL": str(folder / "real.db")}),
        claim("pickled", "pickled", ignore="log[1]"),
        claim("saved", "asks", "renamed", input=None, scenarios=saved, ignore="nodes"),
        claim("format", "plain", "reformatted", **searched),
        claim("renamed", "asks", "renamed", **searched),
        claim("served-same", "served", **searched),
        claim("served-renamed", "served", "served_renamed", **searched),
        claim("in-memory", "passing", "passing_renamed", **searched),
    ]
    return check(folder, SQLITE, claims)


def test_the_apps_own_saver_class_runs(on_sqlite):
    assert verdict(on_sqlite, "class")[0] == "refuted"


def test_a_saver_works_and_its_real_file_is_untouched(on_sqlite, folder):
    assert verdict(on_sqlite, "elsewhere")[0] == "holds"
    assert on_sqlite.result("elsewhere", "b")["observed"]["state"]["log"] == ["one", "1", "two", "3"]
    with contextlib.closing(sqlite3.connect(folder / "real.db")) as real:
        assert real.execute("SELECT name FROM sqlite_master").fetchall() == [("orders",)]


def test_the_serializer_of_langgraph_json_is_applied(on_sqlite):
    assert on_sqlite.result("pickled", "b")["observed"]["state"]["log"][-1] == "kept"


@pytest.mark.parametrize("name", ["format", "renamed", "served-renamed", "saved"])
def test_a_change_that_breaks_saved_threads_is_found(on_sqlite, name):
    status, text = verdict(on_sqlite, name)
    assert status == "refuted", text
    assert on_sqlite.result(name, "b")["findings"][0]["story"]["scenario"]["deploy-after"] == 1


@pytest.mark.parametrize("name", ["served-same", "in-memory"])
def test_a_deploy_makes_no_difference_if_threads_fit_or_are_not_kept(on_sqlite, name):
    status, text = verdict(on_sqlite, name)
    assert status == "holds", text


@pytest.mark.slow
def test_a_saver_that_an_upgrade_breaks_is_refuted(tmp_path):
    source = """
    from langgraph.checkpoint.sqlite import SqliteSaver
    graph = builder().compile(SqliteSaver(sqlite3.connect(":memory:", check_same_thread=False)))
    """
    install = [
        ["langgraph-checkpoint-sqlite==2.0.10", f"langgraph-checkpoint=={v}"] for v in ("2.1.2", "3.0.0")
    ]
    run = check(tmp_path, source, [claim("dumps", "graph")], install=install, base="langgraph==1.0.1")
    status, text = verdict(run, "dumps")
    assert status == "refuted" and "no attribute 'dumps'" in text


@needs_postgres
def test_postgres_savers_get_a_scratch_database_and_other_queries_are_refused(tmp_path):
    claims = [
        claim("plain", "plain", search=True, budget="1"),
        claim("pooled", "pooled"),
        claim("querying", "querying"),
    ]
    run = check(tmp_path, POSTGRES, claims)
    assert [verdict(run, name)[0] for name in ("plain", "pooled")] == ["holds", "holds"], run.stdout
    states = [run.result(name, "b")["observed"]["state"]["log"] for name in ("plain", "pooled")]
    assert states == [["one", "1 in PostgresStore", "two", "2 in PostgresStore"], ["one", "1", "two", "3"]]
    status, text = verdict(run, "querying")
    assert status == "error" and "a connection to database.invalid:5432 was refused" in text


OLD_POSTGRES = [
    [f"langgraph-checkpoint-postgres=={version}", "langgraph-checkpoint==2.1.0", "psycopg[binary]"]
    for version in ("2.0.21", "2.0.23")
]
MESSAGES = """
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.postgres import PostgresSaver

    @contextlib.contextmanager
    def graph():
        with PostgresSaver.from_conn_string(os.environ["DB_URL"]) as saver:
            saver.setup()
            yield builder(lambda state: {"log": [AIMessage("Hello")]}).compile(saver)
"""


@pytest.fixture(scope="module")
def server():
    with local_postgres.running(PROGRAMS) as url:
        yield url


@pytest.mark.slow
@needs_postgres
def test_a_test_server_shows_a_savers_regression_and_is_left_as_it_was(tmp_path, server):
    claims, options = [claim("messages", "graph")], ("--postgres", server)
    run = check(tmp_path, MESSAGES, claims, *options, install=OLD_POSTGRES, base="langgraph==0.4.10")
    status, text = verdict(run, "messages")
    assert status == "refuted" and "AIMessage is not JSON serializable" in text
    with psycopg.connect(server) as connection:
        assert connection.execute("SELECT count(*) FROM pg_database").fetchone() == (3,)
        assert connection.execute("SELECT to_regclass('checkpoints')").fetchone() == (None,)
        outputs = [run.stdout, *(file.read_text() for file in run.out.rglob("*") if file.is_file())]
        assert not any(connection.info.password in output for output in outputs)


@pytest.mark.slow
@pytest.mark.parametrize(("other", "expected"), [(0, "holds"), (1, "inconclusive")])
def test_with_no_server_a_substitute_vouches_only_for_equal_packages(tmp_path, other, expected):
    hidden = (
        "from verify_claims._databases import local_postgres\nlocal_postgres.find_programs = lambda: None"
    )
    write(tmp_path, {"hook/sitecustomize.py": hidden})
    more = {"install": (OLD_POSTGRES[0], OLD_POSTGRES[other]), "env": {"PYTHONPATH": str(tmp_path / "hook")}}
    run = check(tmp_path, MESSAGES, [claim("messages", "graph")], base="langgraph==0.4.10", **more)
    status, text = verdict(run, "messages")
    assert status == expected, text
    assert "PostgresSaver did not run" in text and "apt-get install postgresql" in text


@needs_postgres
def test_a_database_is_empty_for_its_next_owner_and_gives_no_superuser():
    with contextlib.closing(Postgres(None)) as postgres:
        with contextlib.closing(psycopg.connect(postgres.database("one").url, autocommit=True)) as left_open:
            left_open.execute("CREATE SCHEMA own; CREATE TABLE own.a (id int); CREATE TABLE b (id int)")
            assert postgres.database("two") != postgres.database("one")
            postgres.drop("one")
        with psycopg.connect(postgres.database("three").url) as connection:
            assert connection.execute("SELECT count(*) FROM pg_stat_user_tables").fetchone() == (0,)
            assert connection.execute("SHOW is_superuser").fetchone() == ("off",)


@pytest.mark.parametrize(
    "name", [pytest.param("postgres", marks=needs_postgres), pytest.param("redis", marks=needs_redis)]
)
def test_the_server_and_its_files_go_when_the_run_is_killed(name):
    code = f"from verify_claims._databases.{name} import *; p = {name.title()}(None)"
    code += "; print(p.database(1)); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", code], **pipes) as host:
        host.stdout.readline()
        (main,) = (one for one in psutil.Process(host.pid).children() if one.name().startswith(name))
        (log,) = {Path(file.path) for file in main.open_files() if file.path.endswith("/log")}
        processes = [main, *main.children()]
        host.send_signal(signal.SIGKILL)

    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 30
    while log.parent.exists() or any(map(is_alive, processes)):
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.slow
@needs_postgres
def test_the_durability_pack_runs_on_postgres(tmp_path):
    run = cli("check", "durability-postgres", "-k", "kill-after-commit", cwd=tmp_path)
    result = run.result("kill-after-commit")
    assert result["status"] == "refuted" and "PostgresSaver(" in result["program"]
    assert [step["receipts"] for step in result["observed"]["steps"]][:3] == [0, 1, 2]
