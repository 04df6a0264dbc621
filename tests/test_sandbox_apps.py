"""A user's app in the sandbox. Every file, listener and server is the test's own."""

import os
import sys

import platformdirs
import pytest

from own_support import check, claim
from sandbox_support import heard, listening, snapshot, with_a_landlock_that_does_nothing, without_landlock
from support import LANGGRAPH, cli, run_script, targets, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is tested on Linux only")
CACHE = platformdirs.user_cache_dir()
GRAPH = """
import os, pathlib, subprocess, sys
from langgraph.graph import START, StateGraph

HERE = pathlib.Path(__file__).parent

def graph(node):
    return StateGraph(dict).add_node("n", lambda state: {"out": node()}).add_edge(START, "n").compile()

def shell(line):
    return subprocess.run(["bash", "-c", line], capture_output=True, text=True).stdout
"""


def app(**nodes):
    return GRAPH + "".join(f"{name} = graph(lambda: {code})\n" for name, code in nodes.items())


def compare(folder, graph, *options, search="--no-search", **more):
    if not (folder / "in.json").exists():
        write(folder, {"in.json": "{}"})
    sides = targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}")
    return cli("compare", graph, "--input=in.json", search, *sides, *options, cwd=folder, **more)


def only(run):
    (result,) = (result for result in run.report["results"] if result["target"] == "b")
    return result


def test_an_app_changes_no_file_and_reaches_no_listener(tmp_path):
    write(tmp_path, {"data/inbox.txt": "precious"})
    inbox, before = tmp_path / "data/inbox.txt", snapshot(tmp_path / "data")
    with listening() as allowed, listening(("127.0.0.2", port := allowed.getsockname()[1])) as other_host:
        nodes = {
            "appends": f"open('{inbox}', 'a').write('paid')",
            "removes": f"shell('rm {inbox}')",
            "notifies": f"shell('echo x > /dev/tcp/127.0.0.2/{port}')",
            "tests": f"shell('echo x > /dev/tcp/127.0.0.1/{port} && echo sent')",
        }
        write(tmp_path, {"app/app.py": app(**nodes)})
        run = check(tmp_path / "app", [claim(name, name, allow=[f"localhost:{port}"]) for name in nodes])
        assert (heard(allowed), heard(other_host)) == (True, False)
    assert snapshot(tmp_path / "data") == before
    results = {name: run.result(name, "b") for name in nodes}
    assert [result["status"] for result in results.values()] == [
        "error",
        "inconclusive",
        "inconclusive",
        "holds",
    ]
    assert all(f"a write to {inbox}" in results[name]["summary"] for name in ("appends", "removes"))
    assert f"a connection to 127.0.0.2:{port}" in results["notifies"]["summary"]
    assert run.status == 3


@pytest.mark.slow
def test_a_c_client_reaches_no_database(tmp_path):
    with listening() as tcp, listening(f"{tmp_path}/.s.PGSQL.5432") as unix:
        port = tcp.getsockname()[1]
        connect = "__import__('psycopg').pq.PGconn.connect(b'{} connect_timeout=2').status"
        nodes = {
            "tcp": connect.format(f"host=127.0.0.1 port={port}"),
            "unix": connect.format(f"host={tmp_path}"),
        }
        write(tmp_path, {"app/app.py": app(**nodes), "app/requirements.txt": "psycopg[binary]"})
        run = check(tmp_path / "app", [claim(name, name, project=".") for name in nodes])
        assert not heard(tcp) and not heard(unix)
    assert {run.result(name, "b")["status"] for name in nodes} == {"inconclusive"}
    assert f"127.0.0.1:{port}" in run.result("tcp", "b")["summary"]
    assert ".s.PGSQL.5432" in run.result("unix", "b")["summary"]


def test_a_child_process_works_in_the_copy_and_the_project_stays_as_it_was(tmp_path):
    project = tmp_path / "home/shop"
    files = {
        "pyproject.toml": '[build-system]\nrequires=["setuptools"]\n[project]\nname="shop"\nversion="1"',
        ".env": "KEY=FAKE_value",
        "in.json": "{}",
        "src/shop/__init__.py": "",
        "src/shop/data.txt": "precious",
        "src/shop/graph.py": app(child="shell('python -m shop.job') + (HERE / 'data.txt').read_text()"),
        "src/shop/job.py": """
            import pathlib
            here = pathlib.Path(__file__).parent
            (here / "data.txt").write_text("child read " + repr((here.parents[1] / ".env").read_text()))
        """,
    }
    write(project, files)
    before = snapshot(project)
    run = compare(project, "shop.graph:child", "--project=.", search="--budget=3")
    assert (only(run)["status"], only(run)["observed"]["state"]) == ("holds", {"out": "child read ''"})
    assert snapshot(project) == before


def test_secret_files_reach_no_process_of_the_app(tmp_path):
    names = [".env", ".envrc", ".env-prod", "prod.env", "secrets.toml", ".streamlit/secrets.toml", ".netrc"]
    names += ["secrets.txt", "credentials.csv"]
    nodes = {
        "in_python": f"[open(top + name).read() for name in {names} for top in ('', '{tmp_path}/')]",
        "in_child": f"shell('cat {' '.join(names)} linked settings.toml')",
        "real_path": f"shell('cat {tmp_path}/.envrc')",
    }
    write(
        tmp_path, dict.fromkeys(names, "KEY=FAKE_value") | {"settings.toml": "public", "app.py": app(**nodes)}
    )
    (tmp_path / "linked").symlink_to(".env")
    run = check(tmp_path, [claim(name, name) for name in nodes])
    assert [run.result(name, "b")["status"] for name in nodes] == ["holds", "holds", "inconclusive"]
    assert run.result("in_child", "b")["observed"]["state"] == {"out": "public"}
    assert not any(b"FAKE_value" in file.read_bytes() for file in run.out.rglob("*") if file.is_file())


def test_what_is_too_large_to_copy_is_read_only(tmp_path):
    nodes = {
        "beside": "[open('orders', 'w').write('gone'), open('model.bin').read(1), len(os.listdir('many'))]",
        "large": "shell('echo x > model.bin')",
        "among_many": "shell('rm many/0')",
    }
    write(tmp_path, {"app.py": app(**nodes), "orders": "precious", "model.bin": "m"})
    write(tmp_path, {f"many/{number}": "" for number in range(5001)})
    os.truncate(tmp_path / "model.bin", 210 << 20)
    run = check(tmp_path, [claim(name, name) for name in nodes])
    assert [run.result(name, "b")["status"] for name in nodes] == ["holds", "inconclusive", "inconclusive"]
    assert run.result("beside", "b")["observed"]["state"] == {"out": [4, "m", 5001]}
    unprotected = compare(tmp_path, "app.py:large", "--no-sandbox")
    assert "Move many out of the folder" in only(unprotected)["summary"]
    assert (tmp_path / "orders").read_text() == "precious"
    assert (tmp_path / "model.bin").stat().st_size == 210 << 20 and (tmp_path / "many/0").exists()


def test_an_app_right_in_the_home_does_not_get_the_home(tmp_path):
    files = {".ssh/config": "", "notes/diary.txt": "", "lib/helper.py": ""}
    write(tmp_path, files | {"app.py": app(lists="sorted(os.listdir())")})
    run = compare(tmp_path, "app.py:lists", env={"HOME": str(tmp_path), "XDG_CACHE_HOME": CACHE})
    assert only(run)["observed"]["state"] == {"out": ["app.py", "in.json", "lib"]}


@pytest.mark.parametrize(
    ("kernel", "reason"),
    [
        (without_landlock, "it needs Linux 5.19 or later"),
        (with_a_landlock_that_does_nothing, "a test file outside the scratch folder could be changed"),
    ],
)
def test_an_app_is_refused_where_the_sandbox_does_not_hold(tmp_path, kernel, reason):
    write(tmp_path, {"app/app.py": app(writes=f"shell('touch {tmp_path}/ran')")})
    run = compare(tmp_path / "app", "app.py:writes", search="--budget=3", prepare=kernel)
    assert (run.status, only(run)["status"], (tmp_path / "ran").exists()) == (3, "error", False)
    assert reason in only(run)["summary"] and "--no-sandbox" in only(run)["summary"]
    run = compare(tmp_path / "app", "app.py:writes", "--no-sandbox", prepare=kernel)
    assert (run.status, (tmp_path / "ran").exists()) == (0, True)
    assert "Ran without a sandbox" in (run.out / "summary.md").read_text()


def test_a_reproducer_is_sandboxed_too(tmp_path):
    write(tmp_path, {"app/app.py": app(one="1", two="2"), "kept.txt": "precious"})
    run = compare(tmp_path / "app", "app.py:one", "--graph=b=app.py:two")
    write(tmp_path, {"app/app.py": app(two=f"shell('rm {tmp_path}/kept.txt') or 2")})
    script = run.out / only(run)["findings"][0]["reproducer"]
    done = run_script(sys.executable, script, tmp_path / "app")
    assert "observed: " in done.stdout or "was refused" in done.stderr, done.stderr
    assert (tmp_path / "kept.txt").exists()
