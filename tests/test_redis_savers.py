"""Savers, stores and caches on Redis run on a scratch database of a real server."""

import contextlib
import os
import threading

import pytest
import redis

from support import write
from test_own_savers import REDIS, TURNS, check, claim, needs_redis, verdict
from verify_claims._databases import local_redis
from verify_claims._databases.redis import Redis
from verify_claims._errors import NoVerdict
from verify_claims_worker.own.redis_names import digest

HAS_MODULES = bool(REDIS and local_redis.modules_of(REDIS))
PLAIN = [["langgraph-checkpoint-plainredis"]] * 2
TWO_TURNS = ["one", "1", "two", "3"]
OWN = """
    import pickle, redis, redis.asyncio
    from langgraph.cache.redis import RedisCache
    from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
    from langgraph.config import get_store
    from langgraph.store.base import BaseStore, PutOp
    from langgraph.types import CachePolicy
    from langgraph_checkpoint_plainredis import AsyncRedisSaver, RedisSaver

    URL = os.environ["REDIS_URL"]

    class Latest(BaseCheckpointSaver):
        prefix = "thread:"

        def __init__(self, client):
            super().__init__()
            self.client = client

        def put(self, config, checkpoint, metadata, new_versions):
            thread = config["configurable"]["thread_id"]
            config = {"configurable": {"thread_id": thread, "checkpoint_id": checkpoint["id"]}}
            self.client.set(self.prefix + thread, pickle.dumps((config, checkpoint, metadata)))
            return config

        def put_writes(self, *_):
            pass

        def get_tuple(self, config):
            saved = self.client.get(self.prefix + config["configurable"]["thread_id"])
            return saved and CheckpointTuple(*pickle.loads(saved), pending_writes=[])

    class Moved(Latest):
        prefix = "threads:"

    def sending(*command):
        class Sending(Latest):
            def put_writes(self, *_):
                self.client.execute_command(*command)

        return builder().compile(Sending(redis.from_url(URL)))

    own = builder().compile(Latest(redis.Redis("cache.invalid", 6380, db=3, password="real", ssl=True)))
    moved = builder().compile(Moved(redis.from_url(URL)))
    packaged = lambda: builder().compile(RedisSaver(url=URL))
    with_module, flushing = lambda: sending("NO.SUCH", "key"), lambda: sending("FLUSHALL")

    async def asynchronous():
        await (client := redis.asyncio.from_url("unix:///nowhere/redis.sock")).ping()
        return builder().compile(AsyncRedisSaver(client))

    def querying():
        client = redis.from_url(URL)
        return builder(lambda state: {"log": [str(client.get("price"))]}).compile(Latest(client))

    class Counts(BaseStore):
        def batch(self, ops):
            client = redis.from_url(URL)
            return [client.incr(op.key) if isinstance(op, PutOp) else [] for op in ops]

        abatch = None

        def total(self):
            return redis.from_url(URL).get("visits").decode()

    def storing():
        node = lambda state: {"log": [get_store().put(("all",), "visits", {}) or get_store().total()]}
        return builder(node).compile(RedisSaver(url=URL), store=Counts())

    def cached():
        policy, calls = CachePolicy(key_func=lambda state: "same"), []
        node = lambda state: calls.append(1) or {"log": [f"call {len(calls)}"]}
        made = StateGraph(State).add_node("step", node, cache_policy=policy).add_edge(START, "step")
        graph = made.compile(RedisSaver(url=URL), cache=RedisCache(redis.from_url(URL)))
        assert isinstance(graph.cache, RedisCache)
        return graph
"""
OFFICIAL = """
    from langgraph.checkpoint.redis import RedisSaver

    with RedisSaver.from_conn_string(os.environ["REDIS_URL"]) as saver:
        saver.setup()
        graph = builder().compile(saver)
"""


def log_of(run, name):
    status, text = verdict(run, name)
    assert status == "holds" and "did not run" not in text, text
    return run.result(name, "b")["observed"]["state"]["log"]


def hooked(folder, code):
    write(
        folder, {"hook/sitecustomize.py": f"from verify_claims._databases import local_redis, redis\n{code}"}
    )
    return {"PYTHONPATH": str(folder / "hook")}


@pytest.fixture(scope="module")
def on_redis(tmp_path_factory):
    names = ("own", "packaged", "asynchronous", "cached", "querying", "with_module")
    deployed = {"input": None, "scenarios": [{"steps": [{"run": {"log": []}}] * 2, "deploy-after": 1}]}
    claims = [
        *map(claim, names, names),
        claim("deployed", "own", **deployed),
        claim(
            "storing",
            "storing",
            input=None,
            steps=[*TURNS[:1], {"run": TURNS[1], "kill": {"before": "step"}}, "retry"],
        ),
        claim("moved", "own", "moved", search=True, budget="1"),
    ]
    return check(tmp_path_factory.mktemp("redis"), OWN, claims, install=PLAIN)


@pytest.fixture
def server():
    with local_redis.running(REDIS) as url:
        yield url


@needs_redis
@pytest.mark.parametrize("name", ["own", "packaged", "asynchronous"])
def test_a_saver_runs_on_a_database_that_no_other_run_sees(on_redis, name):
    assert log_of(on_redis, name) == TWO_TURNS


@needs_redis
def test_a_thread_and_a_store_outlive_a_kill(on_redis):
    assert log_of(on_redis, "storing") == ["one", "1", "two", "2"]


@needs_redis
def test_a_cache_stays_on_redis(on_redis):
    assert log_of(on_redis, "cached") == ["one", "call 1", "two", "call 1"]


@needs_redis
def test_a_deploy_finds_threads_that_the_new_saver_cannot_read(on_redis):
    assert verdict(on_redis, "deployed")[0] == "holds"
    status, text = verdict(on_redis, "moved")
    assert status == "refuted", text
    assert on_redis.result("moved", "b")["findings"][0]["story"]["scenario"]["deploy-after"] == 1


@needs_redis
def test_the_apps_other_commands_are_refused(on_redis):
    status, text = verdict(on_redis, "querying")
    assert status == "error" and "a connection to database.invalid:6379 was refused" in text


@needs_redis
def test_a_command_that_the_server_lacks_is_no_agreement(on_redis):
    status, text = verdict(on_redis, "with_module")
    assert status == "inconclusive" and "unknown command" in text and "Redis 8" in text


@needs_redis
def test_a_test_server_is_left_as_it_was(tmp_path, server):
    with redis.from_url(server, db=15) as client:
        client.set("thread:1", "precious")
        run = check(
            tmp_path, OWN, [claim("own", "own"), claim("flush", "flushing")], "--redis", server, install=PLAIN
        )
        assert log_of(run, "own") == TWO_TURNS
        assert "the Redis command FLUSHALL was refused" in verdict(run, "flush")[1]
        assert client.get("thread:1") == b"precious" and list(client.info("keyspace")) == ["db15"]
        assert client.info("commandstats")["cmdstat_get"]["calls"] > 2
    outputs = [run.stdout, *(file.read_text() for file in run.out.rglob("*") if file.is_file())]
    assert not any(redis.connection.parse_url(server)["password"] in output for output in outputs)


@needs_redis
def test_a_key_that_someone_else_wrote_meanwhile_is_kept_and_so_is_its_database(server):
    with contextlib.closing(Redis(f"{server}/2")) as scratch, redis.from_url(f"{server}/2") as client:
        scratch.database("one").named.add(digest(b"ours"))
        client.mset({"ours": 1, "theirs": 2})
        scratch.drop("one")
        assert client.keys() == [b"theirs"]
        with pytest.raises(NoVerdict, match="need an empty database"):
            scratch.database("two")


@needs_redis
def test_owners_take_turns_in_database_0_and_are_no_administrators():
    with contextlib.closing(Redis(None)) as scratch:
        first = scratch.database("one", searches=True)
        with redis.Redis(first.host, first.port, username=first.username, password=first.password) as client:
            client.set("left", "behind")
            threading.Timer(0.1, scratch.drop, ["one"]).start()
            assert scratch.database("two", searches=True).number == 0 and not client.exists("left")
            with pytest.raises(redis.exceptions.NoPermissionError):
                client.config_get("dir")


@pytest.mark.parametrize("url", ["rediss://:planted@localhost", "redis://:planted@localhost:port", "planted"])
def test_a_bad_url_is_not_quoted(url):
    with pytest.raises(NoVerdict, match="--redis takes a URL") as raised:
        Redis(url).database("one")
    assert "planted" not in str(raised.value)


def test_a_server_with_both_modules_is_preferred(tmp_path, monkeypatch):
    files = ["plain/bin/redis-server", "plain/lib/redis/modules/redisearch.so", "stack/bin/redis-server"]
    files += ["stack/bin/redis-stack-server", "stack/lib/rejson.so", "stack/lib/redisearch.so"]
    write(tmp_path, dict.fromkeys(files, ""))
    (tmp_path / "redis-stack-server").symlink_to(tmp_path / "stack/bin/redis-stack-server")
    monkeypatch.setenv("PATH", f"{tmp_path / 'plain/bin'}{os.pathsep}{tmp_path}")
    assert local_redis.find_program() == tmp_path / "stack/bin/redis-server"


def test_with_no_server_a_substitute_vouches_only_for_equal_code(tmp_path):
    env = hooked(tmp_path, "local_redis.find_program = lambda: None")
    run = check(tmp_path, OWN, [claim("own", "own"), claim("moved", "own", "moved")], install=PLAIN, env=env)
    for name, expected in (("own", "holds"), ("moved", "inconclusive")):
        status, text = verdict(run, name)
        assert status == expected and "Latest did not run" in text and "install redis-server" in text


@pytest.mark.slow
@needs_redis
def test_the_official_saver_runs_only_where_the_server_has_its_modules(tmp_path):
    run = check(tmp_path, OFFICIAL, [claim("redis", "graph")], install=[["langgraph-checkpoint-redis"]] * 2)
    status, text = verdict(run, "redis")
    assert status == "holds" and run.result("redis", "b")["observed"]["state"]["log"] == TWO_TURNS
    assert ("RedisSaver did not run, as the Redis server lacks RedisJSON" in text) != HAS_MODULES


@pytest.mark.slow
@needs_redis
@pytest.mark.skipif(HAS_MODULES, reason="the saver would work")
def test_the_official_saver_is_pointed_at_the_server(tmp_path):
    env = hooked(tmp_path, "redis.Redis.problem = lambda *_, **__: None")
    install = [["langgraph-checkpoint-redis"]] * 2
    status, text = verdict(
        check(tmp_path, OFFICIAL, [claim("redis", "graph")], install=install, env=env), "redis"
    )
    assert status == "inconclusive" and "unknown command 'FT." in text, text
