"""Runs of the bundled packs. Each is made once, however many tests and pytest-xdist workers read it."""

import json
import os
from collections import Counter

import pytest
from filelock import FileLock

from support import Run, cli
from verify_claims._reports import folder
from verify_claims._results import Results


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Files with many slow tests start first, so that no worker is left alone with one at the end."""
    slow = Counter(item.path for item in items if item.get_closest_marker("slow"))
    items.sort(key=lambda item: -slow[item.path])


@pytest.fixture(scope="session")
def run_once(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def run(*arguments):
        cwd = shared / "-".join(arguments)
        with FileLock(f"{cwd}.lock"):
            if not (cwd / "ended.json").exists():
                (cwd / "scratch").mkdir(parents=True)
                done = cli(*arguments, cwd=cwd, env={"TMPDIR": str(cwd / "scratch")}, timeout=3600)
                assert not list(cwd.glob("scratch/verify-claims-*"))
                (cwd / "ended.json").write_text(json.dumps([done.status, done.stdout, done.stderr]))
        return Run(*json.loads((cwd / "ended.json").read_text()), cwd / "reports" / "latest")

    return run


@pytest.fixture(scope="session")
def matrix(run_once):
    return run_once("matrix", "--exit-zero")


@pytest.fixture(scope="session")
def pack_on(request, run_once, tmp_path_factory):
    """Return the report of a pack on some targets: a part of the matrix, if any selected test needs that."""
    has_matrix = any("matrix" in item.fixturenames for item in request.session.items)

    def report(pack, *names):
        if not has_matrix and names == ("langgraph", "locus"):  # the packs' own targets
            return run_once("check", pack)
        whole = Results.model_validate(request.getfixturevalue("matrix").report)
        rows = [row for row in whole.results if row.pack == pack and row.target in (*names, "plain-function")]
        facts = {row.target: whole.targets[row.target] for row in rows}
        out = tmp_path_factory.mktemp(pack)
        folder.write(whole.model_copy(update={"results": rows, "targets": facts}), out)
        return Run(0, "", "", out)

    return report
