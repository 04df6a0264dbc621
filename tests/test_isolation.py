"""No check can hang, crash, pollute or reach past another."""

import socket

import pytest
import yaml

from processes import eventually, is_gone
from support import cli, toy_environment

MODULES = {
    "shared.py": "value = 0",
    "hangs.py": "import time\ntime.sleep(600)",
    "crashes.py": "import os\nos._exit(7)",
    "threads.py": """
        import queue, threading
        asked, answered = queue.Queue(), queue.Queue()
        threading.Thread(target=lambda: answered.put(asked.get()), daemon=True).start()
    """,
}


def check(folder, claims, *options, env=None):
    python = toy_environment(folder / "env", MODULES)
    listed = [{"id": name, **claim} for name, claim in claims.items()]
    (folder / "c.yaml").write_text(yaml.dump({"targets": {"t": {"python": str(python)}}, "claims": listed}))
    return cli("check", "c.yaml", *options, cwd=folder, env=env)


@pytest.mark.parametrize("isolation", ["fork", "spawn"])
def test_a_check_that_misbehaves_is_one_error(tmp_path, isolation):
    child = """
import subprocess, sys
raise ValueError(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid)
"""
    cases = {
        "pollutes": ({"snippet": "import shared\nshared.value = 1"}, "holds", ""),
        "hangs": ({"snippet": "import time\ntime.sleep(600)"}, "error", "timed out"),
        "exits": ({"snippet": "raise SystemExit(0)"}, "error", "exit(0)"),
        "dies": ({"snippet": "import os\nos.kill(os.getpid(), 9)"}, "error", "SIGKILL"),
        "floods": ({"snippet": "while True: print('x' * 100000)"}, "error", "printed more than"),
        "crashes-on-import": ({"import": "crashes"}, "error", "status 7"),
        "prints-a-reply": ({"snippet": """print('{"event": "answer"}')\n1 / 0"""}, "refuted", "ZeroDivision"),
        "needs-its-thread": (
            {"snippet": "import threads as t\nt.asked.put(1)\nt.answered.get()"},
            "holds",
            "",
        ),
        "leaves-a-child": ({"snippet": child}, "refuted", "ValueError"),
        "unpolluted": ({"snippet": "import shared\nassert shared.value == 0"}, "holds", ""),
    }
    claims = {name: claim for name, (claim, _, _) in cases.items()}
    run = check(tmp_path, claims, "--timeout=6", f"--isolation={isolation}", "--exit-zero")
    assert run.statuses == {name: status for name, (_, status, _) in cases.items()}
    assert all(words in run.result(name)["summary"] for name, (_, _, words) in cases.items())
    assert run.status == 3
    eventually(lambda: is_gone(int(run.result("leaves-a-child")["summary"].split()[-1])), seconds=5)


@pytest.mark.slow
def test_a_module_that_hangs_on_import_costs_only_its_own_claim(tmp_path):
    run = check(tmp_path, {"hangs": {"import": "hangs"}, "fine": {"import": "shared"}}, "--timeout=5")
    assert run.statuses == {"hangs": "error", "fine": "holds"}


def test_the_checks_after_one_that_kills_the_worker_go_on(tmp_path):
    killer = "import os, time\nos.kill(os.getppid(), 9)\ntime.sleep(600)"
    run = check(
        tmp_path, {"kills": {"snippet": killer}, "next": {"import": "shared"}}, "--jobs=1", "--no-sandbox"
    )
    assert run.statuses == {"kills": "error", "next": "holds"}
    assert run.result("kills")["summary"] == "the worker died"


def test_checks_run_offline_and_without_credentials(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"import socket\nsocket.create_connection(('127.0.0.1', {listener.getsockname()[1]}))"
        claims = {
            "connects": {"snippet": connect},
            "tries": {"snippet": f"try:\n    exec({connect!r})\nexcept OSError:\n    pass"},
            "looks-up": {"snippet": "import socket\nsocket.getaddrinfo('localhost', 80)"},
            "bare": {
                "snippet": "from os import *\nassert not getenv('MY_KEY') and not listdir(getenv('HOME'))"
            },
            "no-host-packages": {"snippet": "import importlib.util as u\nassert not u.find_spec('pydantic')"},
        }
        run = check(tmp_path, claims, env={"MY_KEY": "secret"})
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert run.statuses == dict.fromkeys(claims, "holds") | {
        "connects": "error",
        "looks-up": "error",
        "tries": "inconclusive",
    }
    assert [run.result(name)["network_attempts"] for name in ("connects", "tries", "bare")] == [1, 1, 0]
