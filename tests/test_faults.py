"""Signals, kills, a full disk and a crowded --out lose nothing, and leave nothing behind."""

import contextlib
import json
import shutil
import signal
import socket
import sys
import time

import pytest

from processes import ended, eventually, is_gone, running
from support import cli, toy_environment, write
from toy_claims import project
from verify_claims import check
from verify_claims._errors import InputError
from verify_claims._history import diff_report
from verify_claims._history.changes import between
from verify_claims._models.recording import Recording
from verify_claims._reports import durability, folder, matrix, ownership, timings
from verify_claims._results import Results

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

STRAYS = """
import os, subprocess, sys, time
sleep = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
apart = dict(start_new_session=True)
ways = [dict(), dict(apart, stderr=subprocess.DEVNULL), dict(apart, env=dict())]
pids = [os.getpid(), *(subprocess.Popen(sleep, **way).pid for way in ways)]
with open("pids.new", "w") as file:
    print(*pids, file=file)
os.rename("pids.new", "pids")
while os.path.exists("pids"):
    time.sleep(0.05)
"""


def with_strays(cwd):
    claims = [{"id": "first", "import": "os"}, {"id": "strays", "snippet": STRAYS}]
    python = str(toy_environment(cwd / "env", {}))
    write(cwd, {"claims/c.json": json.dumps({"targets": {"t": {"python": python}}, "claims": claims})})


def strays_started(cwd):
    """Return the file of their ids in the scratch folder. The check goes on until that file is gone."""

    def find():
        with contextlib.suppress(FileNotFoundError):  # an earlier check's folder was removed meanwhile
            return next((cwd / "tmp").glob("*/*/work/pids"), None)

    eventually(find)
    shutil.copy(file := find(), cwd)
    return file


def nothing_is_left(cwd):
    eventually(lambda: all(map(is_gone, (cwd / "pids").read_text().split())))
    eventually(lambda: not list((cwd / "tmp").iterdir()))


def test_a_grandchild_in_a_session_of_its_own_ends_with_the_run(tmp_path):
    with_strays(tmp_path)
    with running(tmp_path, "--jobs=1") as process:
        strays_started(tmp_path).unlink()
        assert ended(process, tmp_path).status == 0
    nothing_is_left(tmp_path)


@pytest.mark.parametrize(("number", "isolation"), [(signal.SIGINT, "fork"), (signal.SIGTERM, "spawn")])
def test_a_signal_keeps_what_was_finished_even_if_it_is_repeated(tmp_path, number, isolation):
    with_strays(tmp_path)
    with running(tmp_path, "--jobs=1", f"--isolation={isolation}") as process:
        strays_started(tmp_path)
        for _ in range(20):
            process.send_signal(number)
            time.sleep(0.001)
        run = ended(process, tmp_path)
    assert (run.status, run.statuses, run.report["complete"]) == (130, {"first": "holds"}, False)
    assert "incomplete" in run.issues and "incomplete" in run.stdout
    nothing_is_left(tmp_path)


@pytest.mark.parametrize("isolation", ["fork", "spawn"])
def test_nothing_outlives_a_host_that_is_killed(tmp_path, isolation):
    with_strays(tmp_path)
    with running(tmp_path, f"--isolation={isolation}"):
        strays_started(tmp_path)
    nothing_is_left(tmp_path)


def signalled_in(module, function):
    return f"""
import {module} as module
original = module.{function}
module.{function} = lambda *given: signal.raise_signal(signal.SIGTERM) or original(*given)
"""


def test_a_signal_before_the_run_is_no_refutation(tmp_path):
    before = signalled_in("verify_claims._claims.planner", "make_plan")
    with running(project(tmp_path), "check", "toy.claims.yaml", before=before) as process:
        run = ended(process, tmp_path)
    assert (run.status, run.out.exists()) == (130, False) and "Stopped" in run.stderr


def test_a_signal_lets_the_reports_be_written(tmp_path):
    before = signalled_in("verify_claims._reports.issues", "render")
    with running(project(tmp_path), "check", "toy.claims.yaml", before=before) as process:
        run = ended(process, tmp_path)
    assert (run.status, len(run.statuses), run.report["complete"]) == (1, 3, True)


def contents(out):
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    """A project, and the results whose report is in its default folder."""
    cwd = project(tmp_path_factory.mktemp("earlier"))
    return cwd, check(cwd / "toy.claims.yaml", out=cwd / "reports" / "latest")


def test_a_full_disk_leaves_the_earlier_report_whole_and_shows_the_verdicts(earlier):
    cwd, _ = earlier
    whole = contents(cwd / "reports")
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    with running(cwd, "check", "toy.claims.yaml", "-k", "present", before=limit, env=env) as process:
        run = ended(process, cwd)
    assert run.status == 2 and "index.html: cannot be written" in run.stderr and "1 holds" in run.stdout
    assert contents(cwd / "reports") == whole


@pytest.mark.parametrize("name", [*ownership.ALWAYS, "repro", "issues"])
def test_a_users_file_with_one_of_our_names_is_refused_before_the_run(earlier, tmp_path, monkeypatch, name):
    monkeypatch.setattr("verify_claims._checks.session.Session.run", lambda _: pytest.fail("it ran"))
    write(tmp_path, {name: "# Issues\n\nMy own, about verify-claims", ".verify-claims-files": name})
    mine = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name}: .* choose another --out"):
        check(earlier[0] / "toy.claims.yaml", out=tmp_path)
    assert contents(tmp_path) == mine


def test_a_copy_of_our_report_is_ours_and_the_files_beside_it_are_not(earlier, tmp_path):
    cwd, results = earlier
    out = shutil.copytree(cwd / "reports" / "latest", tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    mine = {"notes.md": "mine", "matrix.md": "# Matrix\n", "repro/mine.py": "mine"}
    write(out, mine)
    for written in (results, Results(), results.model_copy(update={"complete": False}), results):
        folder.prepare(out)
        folder.write(written, out)
        assert json.loads((out / "results.json").read_text()) == written.model_dump()
    assert {name: (out / name).read_text() for name in mine} == mine


def test_the_files_that_few_runs_write_are_known_too(earlier, tmp_path):
    files = {
        **matrix.render(earlier[1]),
        **timings.render(earlier[1]),
        "durability.md": durability.render(earlier[1]),
        "recording.json": Recording(runs=[]).text(),
        "diff.md": diff_report.markdown(between(earlier[1], earlier[1])),
    }
    write(tmp_path, files)
    assert [name for name in files if ownership.is_foreign(tmp_path, name)] == []


def test_a_file_that_appears_during_the_run_costs_only_its_own_report(earlier, tmp_path):
    write(tmp_path, {"index.html": "mine"})
    with pytest.raises(InputError, match=r"index\.html"):
        folder.write(earlier[1], tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine" and (tmp_path / "results.json").exists()


BACKEND = """
import os, pathlib, time, zipfile

def build_editable(folder, *_, **__):
    if not (pids := pathlib.Path(os.environ["PIDS"])).exists():
        pids.with_suffix(".new").write_text(f"{os.getpid()} {os.getppid()}")
        pids.with_suffix(".new").rename(pids)
        time.sleep(600)
    with zipfile.ZipFile(f"{folder}/slow-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("slow.py", "")
        wheel.writestr("slow-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: slow\\nVersion: 1")
        wheel.writestr("slow-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("slow-1.dist-info/RECORD", "")
    return "slow-1-py3-none-any.whl"
"""


def test_the_run_after_a_kill_during_an_install_builds_again(tmp_path):
    files = {
        "slow/backend.py": BACKEND,
        "slow/pyproject.toml": """
            build-system = {requires = [], build-backend = "backend", backend-path = ["."]}
            project = {name = "slow", version = "1"}
        """,
        "claims/c.yaml": "{targets: {t: ../slow}, claims: [{id: a, import: slow}]}",
    }
    write(tmp_path, files)
    env = {"VERIFY_CLAIMS_CACHE": str(tmp_path / "cache"), "UV_CACHE_DIR": str(tmp_path / "uv")}
    env["PIDS"] = str(tmp_path / "pids")
    with running(tmp_path, env=env):
        eventually((tmp_path / "pids").exists)
    eventually(lambda: all(map(is_gone, (tmp_path / "pids").read_text().split())))
    assert cli(cwd=tmp_path, env=env).statuses == {"a": "holds"}


def test_an_unreachable_index_is_an_error_that_keeps_its_password(tmp_path):
    write(tmp_path, {"claims/c.yaml": "{targets: {t: some-package}, claims: [{id: a, import: os}]}"})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        index = f"http://me:planted@127.0.0.1:{deaf.getsockname()[1]}/simple"
        env = {
            "UV_DEFAULT_INDEX": index,
            "UV_HTTP_RETRIES": "0",
            "UV_NO_CONFIG": "1",
            "NO_PROXY": "127.0.0.1",
        }
        run = cli(cwd=tmp_path, env=env | {"VERIFY_CLAIMS_CACHE": str(tmp_path / "cache")})
    assert (run.status, run.statuses) == (3, {"a": "error"})
    assert "the install failed" in run.stdout and "127.0.0.1" in run.stdout
    assert "planted" not in f"{run.stdout}{run.stderr}{contents(run.out)}"
