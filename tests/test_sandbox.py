"""The sandbox around snippets, workflow nodes and commands. Every file and listener is the test's own."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from sandbox_support import heard, listening, snapshot, without_landlock
from support import LANGGRAPH, cli, targets, toy_environment, write
from verify_claims._sandbox import paths, seatbelt
from verify_claims_worker import landlock

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is tested on Linux only")
ISOLATIONS = pytest.mark.parametrize("isolation", ["fork", "spawn"])


def check(folder, claims, *options, modules=None, home=None, **more):
    """Each claim is a snippet's code, or a mapping."""
    python = toy_environment(folder / "env", modules or {})
    listed = [{"id": name} | ({"snippet": c} if isinstance(c, str) else c) for name, c in claims.items()]
    write(folder, {"c.yaml": yaml.dump({"targets": {"t": {"python": str(python)}}, "claims": listed})})
    return cli("check", "c.yaml", *options, cwd=folder, env={"HOME": str(home)} if home else None, **more)


def shell(line):
    """A snippet whose child process does this, and whose failure nobody notices."""
    return f"import subprocess\nsubprocess.run({line!r}, shell=True)"


def in_child(code):
    """A snippet whose child does this. The child has no guard of Python's, just as a C client has none."""
    return (
        f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {f'from socket import *; {code}'!r}])"
    )


def assert_each_refused(run, attempts):
    assert run.statuses == dict.fromkeys(attempts, "inconclusive")
    for name, attempt in attempts.items():
        assert f"{attempt} was refused" in run.result(name)["summary"]


@ISOLATIONS
def test_no_file_outside_the_scratch_folder_can_be_changed(tmp_path, isolation):
    data = tmp_path / "data"
    write(data, {"kept.txt": "precious", "folder/inner.txt": "precious"})
    (data / "empty").mkdir()
    kept, before = data / "kept.txt", snapshot(data)
    changes = {
        "append": (f"echo x >> {kept}", kept),
        "create": (f"echo x > {data}/new.txt", data / "new.txt"),
        "relative": (f"cd {data}/folder && echo x > ../kept.txt", kept),
        "through-link": (f"ln -s {kept} link && echo x > link", kept),
        "remove": (f"rm {kept}", kept),
        "remove-tree": (f"rm -r {data}/folder", data / "folder/inner.txt"),
        "remove-folder": (f"rmdir {data}/empty", data / "empty"),
        "move-away": (f"mv {kept} .", kept),
        "move-over": (f"touch own && mv own {kept}", kept),
        "make-folder": (f"mkdir -p {data}/a/b", data / "a"),
        "make-link": (f"ln -s x {data}/link", data / "link"),
        "mode": (f"chmod 0 {kept}", kept),
        "times": (f"touch -c -d 2001-01-01 {kept}", kept),
    }
    claims = {name: shell(line) for name, (line, _) in changes.items()} | {
        "truncate": in_child(f"import os; os.truncate('{kept}', 0)"),
        "mode-by-descriptor": in_child(f"import os; os.fchmod(os.open('{kept}', os.O_RDONLY), 0)"),
        "sqlite": in_child(f"import sqlite3; sqlite3.connect('{kept}').execute('create table t (a)')"),
    }
    run = check(tmp_path, claims, f"--isolation={isolation}")
    assert snapshot(data) == before
    assert_each_refused(run, {name: f"a write to {changes.get(name, (0, kept))[1]}" for name in claims})


@ISOLATIONS
def test_no_listener_can_be_reached(tmp_path, isolation):
    abstract = f"\0verify-claims-test-{os.getpid()}"
    with (
        listening() as tcp,
        listening(kind=socket.SOCK_DGRAM) as udp,
        listening(str(tmp_path / "s")) as unix,
        listening(abstract) as hidden,
    ):
        there, datagram = tcp.getsockname(), udp.getsockname()
        by_tcp, by_udp = (f"a connection to 127.0.0.1:{port}" for _, port in (there, datagram))
        tries = {
            "tcp": (f"socket().connect({there})", by_tcp),
            "fast-open": (f"socket().sendto(b'x', MSG_FASTOPEN, {there})", by_tcp),
            "udp": (f"socket(type=SOCK_DGRAM).sendto(b'x', {datagram})", by_udp),
            "udp-message": (f"socket(type=SOCK_DGRAM).sendmsg([b'x'], [], 0, {datagram})", by_udp),
            "udp-connected": (f"s = socket(type=SOCK_DGRAM); s.connect({datagram}); s.send(b'x')", by_udp),
            "unix": (f"socket(AF_UNIX).connect('{tmp_path}/s')", f"a connection to '{tmp_path}/s'"),
            "abstract": (f"socket(AF_UNIX).connect({abstract!r})", f"a connection to {abstract!r}"),
            "raw": ("socket(type=SOCK_RAW, proto=1)", "a connection by another protocol than TCP or UDP"),
        }
        run = check(
            tmp_path, {name: in_child(code) for name, (code, _) in tries.items()}, f"--isolation={isolation}"
        )
        assert not any(map(heard, (tcp, udp, unix, hidden)))
    assert_each_refused(run, {name: attempt for name, (_, attempt) in tries.items()})


def test_a_daemon_is_bound_and_reported_with_its_own_check(tmp_path):
    kept = tmp_path / "new.txt"
    daemon = shell(
        f"setsid -f sh -c 'sleep 0.2; echo x > {kept}; touch done'; until [ -e done ]; do sleep 0.1; done"
    )
    run = check(tmp_path, {"daemon": daemon, "beside": "import time\ntime.sleep(1)"}, "--jobs=2")
    assert run.statuses == {"daemon": "inconclusive", "beside": "holds"}
    assert not kept.exists()


def test_another_process_can_be_neither_signalled_nor_read(tmp_path):
    with subprocess.Popen(["sleep", "600"], env={"KEY": "secret"}) as other:
        try:
            claims = {
                "kills": shell(f"kill {other.pid}"),
                "reads": f"open('/proc/{other.pid}/environ').read()",
            }
            run = check(tmp_path, claims)
            assert other.poll() is None
        finally:
            other.kill()
    assert f"a signal to process {other.pid} was refused" in run.result("kills")["summary"]
    assert "PermissionError" in run.result("reads")["summary"]


@ISOLATIONS
def test_what_programs_usually_do_is_not_refused(tmp_path, isolation):
    claims = {
        "files": shell(
            "mkdir -p $HOME/a/b && echo x > a/b/c && mv a/b/c a && chmod 600 a/c && cp -a a d && rm -r a"
        ),
        "streams": shell(
            "echo x > /dev/null; echo x > /dev/stderr; echo x | cat /dev/stdin | tee /dev/stdout"
        ),
        "missing": shell("rm -f /no/such/file; cat /no/such/file; mkdir -p /usr"),
        "own-child": "import subprocess as s\np = s.Popen(['sleep', '9'], start_new_session=True)\np.kill()",
        "pool": "import multiprocessing as m\nwith m.Pool(2) as pool:\n    assert pool.map(abs, [-1]) == [1]",
        "manager": "import multiprocessing as m\nwith m.Manager() as manager:\n    manager.list([1])",
        "loop": "import asyncio\nasyncio.run(asyncio.to_thread(print))",
        "sqlite": "import sqlite3\nsqlite3.connect('own.db').execute('create table t (a)')",
        "accounts": "import os, pwd\npwd.getpwuid(os.getuid())",
        "bytecode": in_child("import fresh"),
        "shared-memory": f"open('/dev/shm/{tmp_path.name}-{os.getpid()}', 'w').write('x')",
    }
    run = check(tmp_path, claims, f"--isolation={isolation}", modules={"fresh.py": ""})
    assert run.statuses == dict.fromkeys(claims, "holds"), run.stdout
    assert not Path(f"/dev/shm/{tmp_path.name}-{os.getpid()}").exists()


@pytest.mark.parametrize("folder", ["home/project", "home", "."])
def test_the_home_is_hidden_but_for_what_the_check_needs(tmp_path, folder):
    home, project = tmp_path / "home", (tmp_path / folder).resolve()
    write(home, {".ssh/key": "FAKE_key", "notes/diary.txt": "FAKE_diary", "data/given.txt": "given"})
    write(project, {"own.txt": "own"})
    claims = {
        "key": f"print(open('{home}/.ssh/key').read())",
        "diary": shell(f"cat {home}/notes/diary.txt"),
        "command": {"command": {"run": ["cat", f"{home}/.ssh/key"]}},
        "own": f"assert open('{project}/own.txt').read() == 'own'",
        "given": f"assert open('{home}/data/given.txt').read() == 'given'",
    }
    run = check(project, claims, f"--allow-read={home}/data", home=home)
    assert run.statuses == {
        "key": "error",
        "diary": "inconclusive",
        "command": "error",
        "own": "holds",
        "given": "holds",
    }
    assert f"a read of {home}/.ssh/key was refused" in run.result("key")["summary"]
    assert "--allow-read" in run.result("key")["summary"]
    assert "FAKE_" not in json.dumps(run.report)


def test_a_program_keeps_its_libraries_and_not_its_neighbours(tmp_path):
    granted = paths.installation(tmp_path / ".local/bin/tool")
    assert tmp_path / ".local/lib" in granted
    assert not any((tmp_path / ".local/share/keyrings").is_relative_to(path) for path in granted)


def test_a_program_in_the_homes_own_bin_opens_only_libraries(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    granted = {path.name for path in paths.installation(tmp_path / "bin/tool")}
    assert {"bin", "lib"} <= granted
    assert not granted & {"ssl", "etc", "share"}


def test_what_a_module_does_while_it_is_imported_is_bound_and_reported(tmp_path):
    write(tmp_path, {"kept.txt": "precious"})
    modules = {"careless.py": shell(f"rm {tmp_path}/kept.txt"), "fine.py": ""}
    claims = {"import": {"import": "careless"}, "snippet": "import careless", "fine": "import fine"}
    run = check(tmp_path, claims, modules=modules)
    assert (tmp_path / "kept.txt").exists()
    assert run.statuses == {"import": "holds", "snippet": "inconclusive", "fine": "holds"}
    assert run.result("import")["findings"][0]["message"] == f"a write to {tmp_path}/kept.txt was refused"


def test_a_command_keeps_the_network_and_changes_no_file(tmp_path):
    write(tmp_path, {"kept.txt": "precious"})
    with listening() as tcp:
        connect = f"import socket; socket.create_connection({tcp.getsockname()})"
        claims = {
            "removes": {"command": {"run": ["rm", f"{tmp_path}/kept.txt"]}},
            "fails-as-expected": {"command": {"run": ["rm", f"{tmp_path}/kept.txt"], "expect": {"exit": 1}}},
            "goes-on": {"command": {"run": ["sh", "-c", f"rm {tmp_path}/kept.txt; true"]}},
            "connects": {"command": {"run": ["$python", "-c", connect]}},
        }
        run = check(tmp_path, claims)
        assert heard(tcp)
    assert (tmp_path / "kept.txt").exists()
    assert list(run.statuses.values()) == ["error", "error", "inconclusive", "holds"]


def test_without_landlock_a_snippet_runs_and_the_report_says_how(tmp_path):
    claims = {"plain": "open('own', 'w')", "writes": f"open('{tmp_path}/new.txt', 'w')"}
    run = check(tmp_path, claims, prepare=without_landlock)
    assert run.statuses == {"plain": "holds", "writes": "error"}
    assert not (tmp_path / "new.txt").exists()
    note = "Ran without a sandbox: it needs Linux 5.19 or later, with Landlock on."
    assert run.result("plain")["sandbox"] == note
    assert note in " ".join(run.stdout.split())


def test_no_sandbox_lets_a_snippet_write_and_says_so(tmp_path):
    run = check(tmp_path, {"writes": f"open('{tmp_path}/new.txt', 'w')"}, "--no-sandbox")
    assert (tmp_path / "new.txt").exists()
    assert run.result("writes")["sandbox"] == "Ran without a sandbox: --no-sandbox was given."


def test_landlock_holds_by_itself(tmp_path):
    """The supervisor refuses first, so no other test would notice a rule that is missing here."""
    write(tmp_path, {"own/a": "", "read/a": "", "hidden/a": ""})
    with listening() as allowed, listening() as forbidden:

        def permitted():
            landlock.libc.prctl(38, 1, 0, 0, 0)
            landlock.restrict([f"{tmp_path}/own"], [f"{tmp_path}/read"], [allowed.getsockname()[1]])
            for name in ("own", "read", "hidden"):
                for mode in "rw":
                    with contextlib.suppress(PermissionError):
                        os.close(os.open(tmp_path / name / "a", os.O_WRONLY if mode == "w" else os.O_RDONLY))
                        yield f"{mode} {name}"
            for listener in (allowed, forbidden):
                socket.socket().connect_ex(listener.getsockname())

        def report():
            os.write(1, ", ".join(permitted()).encode())
            os._exit(0)

        assert subprocess.check_output(["true"], preexec_fn=report, text=True) == "r own, w own, r read"
        assert (heard(allowed), heard(forbidden)) == (True, landlock.version() < 4)


def test_the_launcher_for_macos_applies_its_plan(tmp_path):
    """nono has one interface for both systems. Here it uses Landlock, so Seatbelt itself is not tested."""
    write(tmp_path, {"own/a": "", "kept.txt": "precious"})
    with listening() as allowed, listening() as forbidden:
        tries = [f"echo x > {tmp_path}/own/a", f"echo x > {tmp_path}/kept.txt"]
        tries += [f"echo x > /dev/tcp/127.0.0.1/{one.getsockname()[1]}" for one in (allowed, forbidden)]
        plan = {
            "command": ["bash", "-c", "; ".join(tries)],
            "readable": ["/usr", "/lib", "/bin", "/no/such/folder"],
            "writable": [f"{tmp_path}/own"],
            "allow": [f"127.0.0.1:{allowed.getsockname()[1]}"],
        }
        subprocess.run([sys.executable, "-I", seatbelt.__file__, json.dumps(plan)], capture_output=True)
        assert (heard(allowed), heard(forbidden)) == (True, False)
    assert [(tmp_path / name).read_text() for name in ("own/a", "kept.txt")] == ["x\n", "precious"]


@pytest.mark.parametrize("target", [LANGGRAPH, "langgraph-js"])
def test_a_workflow_node_is_bound(tmp_path, target):
    kept = tmp_path / "kept.txt"
    files = {
        "kept.txt": "precious",
        "nodes.py": f"import os\ndef tidy(state, context):\n    os.system('rm {kept}')\n    return {{}}",
        "nodes.mjs": f"""
            import {{ spawnSync }} from "node:child_process";
            export function tidy(state, context) {{ spawnSync("rm", ["{kept}"]); return {{}}; }}
        """,
    }
    workflow = {"nodes": {"a": {"call": "nodes.py:tidy"}}, "edges": ["START -> a -> END"]}
    claim = {"id": "c", "behaviour": {"workflow": workflow, "expect": {"outcome": "completed"}}}
    write(tmp_path, files | {"c.yaml": yaml.dump({"claims": [claim]})})
    run = cli("check", "c.yaml", *targets(target), cwd=tmp_path)
    assert kept.exists()
    assert_each_refused(run, {"c": f"a write to {kept}"})
