import json
import math
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import cli, write
from toy_claims import wheel
from verify_claims._history.search import Boundary, search


@settings(deadline=None, database=None)
@given(st.data())
def test_the_search_finds_the_change_around_releases_with_no_verdict(data):
    count = data.draw(st.integers(2, 200))
    change = data.draw(st.integers(1, count - 1))
    broken = data.draw(st.sets(st.integers(0, count - 1), max_size=10))
    asked = []

    def verdict(index):
        asked.append(index)
        return None if index in broken else "holds" if index >= change else "refuted"

    before = [index for index in range(change) if index not in broken]
    after = [index for index in range(change, count) if index not in broken]
    assert search(count, verdict) == (Boundary(before[-1], after[0]) if before and after else None)
    assert len(asked) == len(set(asked))
    assert broken or len(asked) <= 2 + math.ceil(math.log2(count))


def _publish(folder, name, releases):
    """A project of a JSON index. Each release is its version, day of January, source and metadata."""
    files = []
    for version, day, source, metadata in releases:
        built = wheel(folder, name, version, source, metadata)
        file = {"filename": built.name, "url": f"../{built.name}", "hashes": {}}
        python = {"requires-python": ">=3.50"} if "Requires-Python" in metadata else {}
        files.append(file | python | {"upload-time": f"2025-01-{day:02}T12:00:00Z"})
    write(
        folder,
        {f"{name}/index.html": json.dumps({"meta": {"api-version": "1.1"}, "name": name, "files": files})},
    )


@pytest.fixture(scope="module")
def bisect(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bisect")
    old, new, needs = "from part import old\n", "from part import new\n", "Requires-Dist: part\n"
    _publish(folder, "part", [("1", 1, "old = 1", ""), ("2", 10, "new = 1", "")])
    _publish(
        folder,
        "toy",
        [
            ("1.0", 2, old, needs),  # these import only with the `part` of their own day
            ("1.1", 3, old, needs),
            ("1.2rc1", 4, old + "a = 1", needs),
            ("1.2", 5, old + "a = 1", needs),
            ("1.3", 11, "raise RuntimeError('broken')", needs),
            ("1.4", 12, new + "a = b = 1", "Requires-Python: >=3.50\n"),
            ("1.10", 13, new + "a = b = 1", needs),
        ],
    )
    claims = "[{id: a, import: 'toy:a'}, {id: ab, import: 'toy:b'}, {id: same, import: toy}]"
    write(folder, {"part.yaml": "targets: {toy: toy}\nclaims: [{id: theirs, import: 'part:new'}]\n"})
    write(
        folder, {"c.yaml": f"targets: {{toy: {{install: toy==1.10, as-of: 2025-02-01}}}}\nclaims: {claims}\n"}
    )

    class Index(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def guess_type(self, path):
            return "application/vnd.pypi.simple.v1+json" if path.endswith(".html") else "application/zip"

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {
            "UV_DEFAULT_INDEX": f"http://127.0.0.1:{server.server_port}",
            "UV_CACHE_DIR": str(folder / "uv"),
            "VERIFY_CLAIMS_CACHE": str(folder / "cache"),
            "NO_PROXY": "127.0.0.1",
        }
        yield lambda claim, first, last, file="c.yaml": cli(
            "bisect",
            file,
            "-k",
            claim,
            "--package=toy",
            "--from",
            first,
            "--to",
            last,
            cwd=folder,
            env=env,
        )
        server.shutdown()


@pytest.mark.slow
def test_each_release_gets_the_dependencies_of_its_own_day(bisect):
    run = bisect("a", "1.0", "1.2")
    assert (run.status, run.report["bisect"]) == (0, {"before": "1.1", "after": "1.2"})
    assert {name: facts["packages"]["part"] for name, facts in run.report["targets"].items()} == {
        "toy@1.0": "1",
        "toy@1.1": "1",
        "toy@1.2": "1",
    }


@pytest.mark.slow
def test_releases_that_will_not_import_or_install_leave_a_range(bisect):
    run = bisect("ab", "1.0", "1.10")
    assert run.report["bisect"] == {"before": "1.2", "after": "1.10", "untested": ["1.3", "1.4"]}
    assert "leaves a range" in run.stdout


@pytest.mark.slow
def test_a_release_is_not_blamed_for_what_its_dependency_changed(bisect):
    run = bisect("theirs", "1.2", "1.3", "part.yaml")
    assert run.report["bisect"] == {"before": "1.2", "after": "1.3", "dependencies": ["part 1 → 2"]}
    assert "The cause may be a dependency" in run.stdout


@pytest.mark.slow
def test_no_change_is_said_and_is_no_success(bisect):
    run = bisect("same", "1.0", "1.1")
    assert (run.status, run.report["bisect"]) == (3, {"before": None, "after": None})
    assert "holds in both 1.0 and 1.1" in run.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a", "1.5", "1.10"), 'no release 1.5. Did you mean "1.10"?'),
        (("a", "1.10", "1.2"), "older release first"),
        (("nothing", "1.0", "1.2"), "Choose from: a, ab, same"),
    ],
)
def test_bad_input(bisect, arguments, message):
    run = bisect(*arguments)
    assert (run.status, message in run.stderr) == (2, True)


@pytest.mark.slow
def test_run_sync_came_to_locus_in_b20(tmp_path):
    options = ["-k", "run-sync", "--package", "locus-sdk", "--from", "0.2.0b15", "--to", "3.0.1"]
    run = cli("bisect", "locus-parity", *options, cwd=tmp_path)
    assert run.report["bisect"] == {"before": "0.2.0b19", "after": "0.2.0b20"}
    assert len(run.report["results"]) <= 6
