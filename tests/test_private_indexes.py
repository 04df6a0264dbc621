"""A package comes from where the app's files say, and never from a stranger on the default index."""

import hashlib
import json
import re
import shutil
import subprocess

import pytest
import uv

from support import write
from toy_indexes import build_over, publish, served, target_over, use_toy_index, whose
from verify_claims._apps.app import find_app
from verify_claims._errors import NoVerdict
from verify_claims._programs.header import header
from verify_claims._results import TargetFacts


def project(needs="lib==1", more=""):
    return f'[project]\nname = "app"\nversion = "1"\ndependencies = ["{needs}"]\n{more}'


def pipenv(first):
    sources = [{"name": first, "url": "INDEX"}]
    lib = {"version": "==1", "index": first, "hashes": ["sha256:HASH"]}
    return json.dumps({"_meta": {"sources": sources}, "default": {"lib": lib}})


FILE = "INDEX/lib/lib-1-py3-none-any.whl"
PYLOCK = '[[packages]]\nname = "lib"\nversion = "1"\n'
WHEELS = f'wheels = [{{url = "{FILE}", hashes = {{sha256 = "HASH"}}}}]\n'
LOCKED = '[[package]]\nname = "lib"\nversion = "1"\nfiles = [{file = "lib.whl", hash = "sha256:HASH"}]\n'
POETRY_LOCK = f"""
[[package]]
name = "top"
version = "1"
dependencies = {{lib = "*", elsewhere = {{version = "*", markers = "os_name == 'none'"}}}}
[[package]]
name = "elsewhere"
version = "1"
source = {{type = "legacy", url = "INDEX", reference = "own"}}
{LOCKED}source = {{type = "legacy", url = "INDEX", reference = "own"}}
"""
PDM = '[[tool.pdm.source]]\nurl = "INDEX"\n'
# These name one index for lib, or its hash. So they hold even when that index no longer knows lib.
STRICT = {
    "uv.toml-default": {"pyproject.toml": project(), "uv.toml": '[[index]]\nurl = "INDEX"\ndefault = true'},
    "uv.toml-pip": {"requirements.txt": "lib==1", "uv.toml": '[pip]\nindex-url = "INDEX"'},
    "index-url": {"requirements.txt": "-i INDEX\nlib==1"},
    "index-url-of-constraints": {"requirements.txt": "-c c.txt\nlib==1", "c.txt": "--index-url=INDEX"},
    "no-index": {"requirements.txt": "--no-index\n-f INDEX/lib/\nlib==1"},
    "hash": {"requirements.txt": "--extra-index-url INDEX\nlib==1 \\\n  --hash=sha256:HASH"},
    "url": {"requirements.txt": f"lib @ {FILE} --hash=sha256:HASH"},
    "bare-url": {"requirements.txt": f"{FILE} --hash=sha256:HASH"},
    "pylock-files": {"pyproject.toml": project("top"), "pylock.toml": PYLOCK + WHEELS},
    "pylock-index": {"pylock.toml": f'{PYLOCK}index = "INDEX"\n{WHEELS}'},
    "poetry.lock": {"pyproject.toml": project("top"), "poetry.lock": POETRY_LOCK},
    "poetry-primary": {"pyproject.toml": project(more='[[tool.poetry.source]]\nname = "own"\nurl = "INDEX"')},
    "pdm.lock": {"pyproject.toml": project(more=f'{PDM}name = "own"'), "pdm.lock": LOCKED},
    "pdm-named-pypi": {"pyproject.toml": project(more=f'{PDM}name = "pypi"')},
    "pdm-include": {"pyproject.toml": project(more=f'{PDM}name = "own"\ninclude_packages = ["li*"]')},
    "pdm.toml": {"pyproject.toml": project(), "pdm.toml": '[pypi]\nurl = "INDEX"'},
    "pipenv": {"Pipfile.lock": pipenv("own")},
    "pipenv-named-pypi": {"Pipfile.lock": pipenv("pypi")},
}
APPS = STRICT | {
    "uv.toml": {"pyproject.toml": project(), "uv.toml": '[[index]]\nurl = "INDEX"'},
    "uv.toml-above": {"requirements.txt": "lib==1", "../uv.toml": 'extra-index-url = ["INDEX"]'},
    "extra-index-url": {"requirements.txt": "--extra-index-url INDEX\nlib==1"},
    "find-links": {"requirements.txt": "--find-links INDEX/lib/\nlib"},
    "file": {"requirements.txt": "../private/lib/lib-1-py3-none-any.whl --hash=sha256:HASH"},
    "find-links-folder": {"requirements.txt": "-f ../private/lib\ntop"},
}
HASHED = [name for name, files in APPS.items() if "HASH" in str(files)]


@pytest.fixture
def index(tmp_path, monkeypatch):
    """The private index. The default one has a stranger's lib, of the same version and of a later one."""
    use_toy_index(tmp_path, monkeypatch)
    for stem, needs in {
        "frame-2": ["core"],
        "core-1": [],
        "top-1": ["lib"],
        "lib-1": [],
        "lib-2": [],
    }.items():
        publish(tmp_path / "public", stem, needs, "WHOSE = 'theirs'")
    publish(tmp_path / "private", "lib-1", code="WHOSE = 'ours'")
    with served(tmp_path / "private") as server:
        yield server


@pytest.fixture
def app(tmp_path, index):
    def app(files):
        digest = hashlib.sha256((tmp_path / "private" / FILE.removeprefix("INDEX/")).read_bytes()).hexdigest()
        known = {"INDEX": index.url, "HASH": digest}
        texts = {name: re.sub(r"\b(INDEX|HASH)\b", lambda m: known[m[0]], t) for name, t in files.items()}
        write(tmp_path / "app", texts)
        return tmp_path / "app"

    return app


def uv_in(folder, *arguments):
    return subprocess.run([uv.find_uv_bin(), *arguments], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("kind", APPS)
def test_a_package_comes_from_the_apps_index_and_the_target_from_the_default(app, kind):
    environment = build_over(app(APPS[kind]), "frame==2")
    assert (whose(environment, "lib"), whose(environment, "core")) == ("ours", "theirs")


@pytest.mark.parametrize("kind", STRICT)
def test_an_index_that_lost_the_package_is_an_error(app, index, kind):
    index.status = 404
    with pytest.raises(NoVerdict, match="lib"):
        build_over(app(APPS[kind]), "frame==2")


@pytest.mark.parametrize("status", [401, 403, 503])
@pytest.mark.parametrize("kind", ["uv.toml", "find-links"])
def test_an_index_that_does_not_answer_is_an_error(app, index, kind, status, monkeypatch):
    monkeypatch.setenv("UV_INDEX_STRATEGY", "unsafe-best-match")
    index.status = status
    with pytest.raises(NoVerdict, match=str(status)):
        build_over(app(APPS[kind]), "frame==2")


@pytest.mark.parametrize("option", ["--extra-index-url INDEX", "-f INDEX/lib/"])
def test_an_index_that_lacks_the_pinned_version_is_an_error(app, option):
    with pytest.raises(NoVerdict, match="is not on its index"):
        build_over(app({"requirements.txt": f"{option}\nlib==2"}), "frame==2")


@pytest.mark.parametrize(
    ("url", "message"), [("../gone", "does not exist"), ("INDEX/${UNSET_TOKEN}", "variable UNSET_TOKEN")]
)
def test_an_index_that_cannot_be_located_is_an_error(app, url, message):
    with pytest.raises(NoVerdict, match=message):
        build_over(app({"requirements.txt": f"--extra-index-url {url}\nlib"}), "frame==2")


@pytest.mark.parametrize("kind", HASHED)
def test_a_file_with_another_hash_is_refused(app, tmp_path, kind):
    folder = app(APPS[kind])
    publish(tmp_path / "private", "lib-1", code="WHOSE = 'tampered'")
    with pytest.raises(NoVerdict, match=r"(?i)hash mismatch"):
        build_over(folder, "frame==2")


@pytest.mark.parametrize("command", [["lock"], ["pip", "compile", "pyproject.toml", "-o", "pylock.toml"]])
@pytest.mark.parametrize("option", ["--index=INDEX", "--find-links=../wheels"])
def test_a_lock_file_that_uv_wrote_is_enough(app, index, tmp_path, command, option):
    folder = app({"pyproject.toml": project("top"), "../wheels/.keep": ""})
    shutil.copy(publish(tmp_path / "private", "lib-3", code="WHOSE = 'ours'"), tmp_path / "wheels")
    assert uv_in(folder, *command, option.replace("INDEX", index.url)).returncode == 0
    publish(tmp_path / "public", "lib-3", code="WHOSE = 'theirs'")
    assert whose(build_over(folder, "frame==2"), "lib") == "ours"


def test_a_target_moves_a_hashed_public_package_of_pylock(app, tmp_path):
    folder = app({"pyproject.toml": project("core")})
    assert uv_in(folder, "pip", "compile", "pyproject.toml", "-o", "pylock.toml").returncode == 0
    publish(tmp_path / "public", "core-2")
    publish(tmp_path / "public", "frame-3", ["core>=2"])
    assert build_over(folder, "frame==3").moved == ("core 1 to 2",)


@pytest.mark.parametrize("kind", ["uv.toml", "poetry.lock", "pylock-files"])
def test_a_target_that_names_a_private_package_stays_on_its_index(app, kind):
    assert whose(build_over(app(APPS[kind]), "lib"), "lib") == "ours"
    with pytest.raises(NoVerdict, match="lib"):
        build_over(app(APPS[kind]), "lib==2")


@pytest.mark.parametrize("variable", [None, "UV_NO_CONFIG"])
def test_the_apps_index_holds_wherever_uv_finds_its_own_settings(app, monkeypatch, variable):
    monkeypatch.delenv("UV_CONFIG_FILE")
    if variable:
        monkeypatch.setenv(variable, "1")
    assert whose(build_over(app(APPS["uv.toml"]), "frame==2"), "lib") == "ours"


def test_the_pip_config_file_of_an_apps_settings_names_its_index(app):
    settings = {"graphs": {"g": "app.py:g"}, "dependencies": ["lib==1"], "pip_config_file": "pip.conf"}
    files = {"langgraph.json": json.dumps(settings), "pip.conf": "[global]\nindex-url = INDEX", "app.py": ""}
    found = find_app("g", None, app(files), None)
    assert whose(build_over(None, "frame==2", project=found.project), "lib") == "ours"


def test_the_environment_keeps_no_password_of_an_index(app, index):
    url = index.url.replace("//", "//me:planted-password@")
    home = build_over(app({"requirements.txt": f"-i {url}\nlib"}), "frame==2").interpreter.parent.parent
    assert not [f for f in home.rglob("*") if f.is_file() and b"planted-password" in f.read_bytes()]


@pytest.mark.parametrize(("files", "status"), [(APPS["uv.toml"], 1), ({"requirements.txt": "lib==1"}, 0)])
def test_a_reproducer_installs_only_for_an_app_with_no_index_of_its_own(app, tmp_path, files, status):
    folder = app(files)
    pins = header(target_over(folder, "lib==1"), build_over(folder, "lib==1"), TargetFacts())
    write(tmp_path, {"script.py": f"{pins}import lib"})
    assert uv_in(tmp_path, "run", "script.py").returncode == status


def test_a_reproducer_does_not_ask_an_index_for_a_local_package(index, tmp_path):
    file = str(tmp_path / "private" / FILE.removeprefix("INDEX/"))
    pins = header(target_over(None, file), build_over(None, file), TargetFacts(distribution="lib"))
    assert "dependencies = []" in pins and "lib came from local files" in pins


@pytest.mark.parametrize("kind", ["uv.toml", "index-url"])
def test_a_mirror_in_uvs_older_variable_is_only_the_default(app, index, tmp_path, monkeypatch, kind):
    monkeypatch.delenv("UV_DEFAULT_INDEX")
    monkeypatch.setenv("UV_INDEX_URL", (tmp_path / "public").as_uri())
    assert whose(build_over(app(APPS[kind]), "frame==2"), "lib") == "ours"
    index.status = 404
    with pytest.raises(NoVerdict, match="lib"):
        build_over(app(APPS["index-url"]), "frame==2", pins=("core==1",))
