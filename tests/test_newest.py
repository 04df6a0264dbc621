"""An unpinned target means the newest release."""

import base64
import hashlib
import io
import json
import os
import shutil
import tarfile
import time

import pytest

from support import git, write
from toy_claims import wheel
from toy_indexes import build_over, local_package, publish, served, use_toy_index, whose
from verify_claims._errors import NoVerdict
from verify_claims._targets import cache


def a_night_passes():
    then = time.time() - 23 * 60 * 60
    for file in (cache.root() / "newest").iterdir():
        os.utime(file, (then, then))


@pytest.fixture
def index(tmp_path, monkeypatch):
    use_toy_index(tmp_path, monkeypatch)
    with served(tmp_path / "public", caching="max-age=1000000") as server:
        monkeypatch.setenv("UV_DEFAULT_INDEX", server.url)
        monkeypatch.setenv("npm_config_registry", server.url)
        monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
        monkeypatch.setenv("npm_config_fetch_retry_mintimeout", "1")
        yield server


def release_on_npm(folder, url, versions):
    listed = {}
    for version in versions:
        manifest, file = {"name": "frame", "version": version}, folder / f"frame-{version}.tgz"
        folder.mkdir(exist_ok=True)
        if not file.exists():
            with tarfile.open(file, "w:gz") as archive:
                entry, text = tarfile.TarInfo("package/package.json"), json.dumps(manifest).encode()
                entry.size = len(text)
                archive.addfile(entry, io.BytesIO(text))
        digest = base64.b64encode(hashlib.sha512(file.read_bytes()).digest()).decode()
        listed[version] = manifest | {
            "dist": {"tarball": f"{url}/{file.name}", "integrity": f"sha512-{digest}"}
        }
    write(
        folder, {"frame": json.dumps({"name": "frame", "dist-tags": {"latest": version}, "versions": listed})}
    )


@pytest.mark.parametrize(
    "spec",
    [
        "frame",
        "frame<9",
        pytest.param("npm:frame", marks=pytest.mark.skipif(not shutil.which("npm"), reason="npm")),
    ],
)
def test_it_is_resolved_again_each_night(index, tmp_path, spec):
    def release(*versions):
        if spec.startswith("npm:"):
            return release_on_npm(tmp_path / "public", index.url, versions)
        publish(tmp_path / "public", f"frame-{versions[-1]}")
        return os.utime(tmp_path / "public/frame/index.html", (0, time.time() + 10 * len(versions)))

    release("1.0.0")
    first = build_over(None, spec)
    (home,) = (slot.folder for slot in cache.slots())
    (home / "in-use").touch()
    a_night_passes()
    assert build_over(None, spec) == first

    index.status = 503
    assert build_over(None, spec) == first
    a_night_passes()
    with pytest.raises(NoVerdict, match="pin it or give --as-of"):
        build_over(None, spec)

    index.status = None
    release("1.0.0", "2.0.0")
    assert (first.packages, build_over(None, spec).packages) == ({"frame": "1.0.0"}, {"frame": "2.0.0"})
    assert (home / "in-use").exists()


def test_a_pinned_target_needs_no_index_once_it_is_built(index, tmp_path):
    publish(tmp_path / "public", "frame-1")
    first = build_over(None, "frame==1")
    index.status = 503
    assert build_over(None, "frame==1") == first and not (cache.root() / "newest").exists()


def test_neither_the_apps_pin_nor_another_package_holds_it_back(index, tmp_path):
    for stem, needs in {"frame-1": [], "frame-2": [], "plugin-1": ["frame<2"]}.items():
        publish(tmp_path / "public", stem, needs)
    write(tmp_path / "app", {"requirements.txt": "frame==1\nplugin==1"})
    assert build_over(tmp_path / "app", "frame").packages == {"frame": "2", "plugin": "1"}


@pytest.mark.parametrize("form", ["git+{}@main", "lib @ git+{}"])
def test_a_branch_means_its_newest_commit(index, tmp_path, form):
    local_package(folder := tmp_path / "repository", "lib")
    git(folder, "init", "-q", "-b", "main")
    for author in ("first", "second"):
        wheel(folder, "lib", "1", f"WHOSE = {author!r}")
        git(folder, "add", ".")
        git(folder, "commit", "-q", "-m", author)
        assert whose(build_over(None, form.format(folder.as_uri())), "lib") == author
        a_night_passes()
