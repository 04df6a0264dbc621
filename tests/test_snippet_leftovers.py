"""A snippet holds only if all of it ran, and none of it failed unnoticed."""

import sys

import pytest
import yaml

from support import cli, run_script, toy_environment

FAILS = "async def main():\n    assert False\n"
THREAD = "import threading, time\nt = threading.Thread(target=lambda: time.sleep(0.2) or 1 / 0)\nt.start()\n"
POOL = "import concurrent.futures as c\nwith c.ThreadPoolExecutor() as p:\n    f = p.submit(lambda: 1 / 0)\n"
TASK = f"import asyncio\n{FAILS}"
CASES = {
    "uncalled": ("def test_x():\n    assert False", "error", "defines test_x() and never calls it"),
    "uncalled-method": ("class TestA:\n    def test_x(self):\n        assert False", "error", "test_x()"),
    "one-of-two": ("def test_a(): pass\ndef test_b(): pass\ntest_a()", "error", "test_b()"),
    "unawaited": (f"{FAILS}main()", "error", "never awaits main()"),
    "unawaited-and-kept": (f"{FAILS}kept = main()", "error", "never awaits main()"),
    "unawaited-in-silence": (
        f"import warnings\nwarnings.simplefilter('ignore')\n{FAILS}main()",
        "error",
        "main()",
    ),
    "unawaited-library": ("import asyncio\nasyncio.sleep(1)", "error", "never awaits sleep()"),
    "thread": (f"{THREAD}t.join()", "refuted", "ZeroDivisionError"),
    "thread-not-joined": (THREAD, "refuted", "ZeroDivisionError"),
    "future": (POOL, "error", "ZeroDivisionError"),
    "task": (
        f"{TASK}asyncio.ensure_future(main()) if await asyncio.sleep(0, 1) else 0\nawait asyncio.sleep(0.01)",
        "error",
        "AssertionError",
    ),
    "task-kept": (
        f"{TASK}kept = asyncio.create_task(main())\nawait asyncio.sleep(0.01)",
        "error",
        "AssertionError",
    ),
    "called": ("import functools\n@functools.cache\ndef test_x(): pass\ntest_x()", "holds", "runs"),
    "called-by-unittest": (
        "import unittest\nclass T(unittest.TestCase):\n    def test_x(self): pass\nunittest.main(exit=False)",
        "holds",
        "runs",
    ),
    "awaited": ("import asyncio\nasync def test_x(): pass\nasyncio.run(test_x())", "holds", "runs"),
    "closed": (f"{FAILS}main().close()", "holds", "runs"),
    "future-read": (f"{POOL}assert f.exception()", "holds", "runs"),
    "idle-pool": (
        "import concurrent.futures as c\npool = c.ThreadPoolExecutor()\npool.submit(int).result()",
        "holds",
        "runs",
    ),
    "helper": ("def testimony(): pass", "holds", "runs"),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leftovers")
    claims = [{"id": name, "snippet": code} for name, (code, _, _) in CASES.items()]
    targets = {"t": {"python": str(toy_environment(folder / "env", {}))}}
    (folder / "c.yaml").write_text(yaml.dump({"targets": targets, "claims": claims}))
    return cli("check", "c.yaml", cwd=folder)


@pytest.mark.parametrize("name", CASES)
def test_the_verdict(run, name):
    _, status, words = CASES[name]
    assert run.result(name)["status"] == status, run.result(name)["summary"]
    assert words in run.result(name)["summary"]


def test_the_reproducer_fails_for_an_exception_in_a_thread(run, tmp_path):
    done = run_script(sys.executable, run.out / run.result("thread")["findings"][0]["reproducer"], tmp_path)
    assert (done.returncode, "observed: ZeroDivisionError" in done.stdout) == (1, True)
