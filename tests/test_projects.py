"""Installing a target over an app's own versions, with toy wheels and no network."""

import json
import re
import subprocess

import pytest
import uv

from support import AS_OF, git, write
from toy_claims import wheel
from toy_indexes import OURS, build_over, local_package, publish, use_toy_index, whose
from verify_claims._installer.project_install import installed

# frame 2 needs a newer core, and plugin forbids frame 2. Nothing needs another extra.
WHEELS = {
    "frame-1": ["core>=1"],
    "frame-2": ["core>=2", "shared"],
    "plugin-1": ["frame<2"],
    **{f"{name}-{version}": [] for name in ("core", "shared", "extra") for version in (1, 2)},
}
PINS = {"frame": "1", "core": "1", "shared": "1", "extra": "1"}
PYPROJECT = '[project]\nname = "app"\nversion = "1"\ndependencies = ["frame<2", "extra", "shared"]\n'
TABLES = "".join(f'[[package]]\nname = "{name}"\nversion = "{version}"\n' for name, version in PINS.items())
LINES = "".join(
    f"{name}=={version} \\\n    ; python_version > '3'  # via app\n" for name, version in PINS.items()
)
POETRY = '[tool.poetry.dependencies]\npython = "^3.10"\nframe = "^1"\nextra = "*"\nshared = {version = "*"}\n'
PIPENV = json.dumps({"default": {name: {"version": f"=={version}"} for name, version in PINS.items()}})


@pytest.fixture
def build(tmp_path, monkeypatch):
    for stem, needs in WHEELS.items():
        publish(tmp_path / "public", stem, needs)
    use_toy_index(tmp_path, monkeypatch)

    def build(files, requirement, as_of=None):
        write(tmp_path / "app", files)
        return build_over(tmp_path / "app", requirement, as_of=as_of)

    return build


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "-r more/base.txt", "more/base.txt": LINES},
        {"requirements.txt": "-c base.txt\n-r base.txt", "base.txt": LINES},
        {"pyproject.toml": PYPROJECT, "pdm.lock": TABLES},
        {"pyproject.toml": POETRY, "poetry.lock": TABLES},
        {"Pipfile.lock": PIPENV},
    ],
    ids=lambda files: list(files)[-1],
)
def test_a_target_moves_only_what_it_names_and_needs(build, files):
    environment = build(files, "frame==2")
    assert environment.packages == {"frame": "2", "core": "2", "shared": "1", "extra": "1"}
    assert environment.moved == ("core 1 to 2",)


def test_the_versions_of_uv_lock_are_kept(build, tmp_path):
    write(tmp_path / "app", {"pyproject.toml": PYPROJECT})
    lock = [uv.find_uv_bin(), "lock", "--quiet", *(f"--upgrade-package={name}==1" for name in PINS)]
    subprocess.run(lock, cwd=tmp_path / "app", check=True)
    before = (tmp_path / "app" / "uv.lock").read_text()
    assert build({}, "frame==2").packages == {"frame": "2", "core": "2", "shared": "1", "extra": "1"}
    assert (tmp_path / "app" / "uv.lock").read_text() == before


def test_a_target_is_tried_even_if_another_package_forbids_it(build):
    packages = build({"requirements.txt": "plugin==1\nframe==1"}, "frame==2").packages
    assert (packages["frame"], packages["plugin"]) == ("2", "1")


def test_a_changed_lock_file_gives_a_new_environment(build):
    assert build({"requirements.txt": "extra==1"}, "frame==1").packages["extra"] == "1"
    assert build({"requirements.txt": "extra==2"}, "frame==1").packages["extra"] == "2"


@pytest.fixture
def places(tmp_path):
    """The app's own `lib` in each place that it may be. The default index has a stranger's."""
    for version in (1, 2):
        publish(tmp_path / "public", f"lib-{version}", code="WHOSE = 'theirs'")
    publish(tmp_path / "private", "lib-1", code=OURS)
    local_package(tmp_path / "my lib", "lib")
    local_package(tmp_path / "repository" / "inner", "lib")
    for words in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-q", "-m", "Add lib"]):
        git(tmp_path / "repository", *words)
    known = {
        "COMMIT": git(tmp_path / "repository", "rev-parse", "HEAD"),
        "GIT": (tmp_path / "repository").as_uri(),
        "PRIVATE": (tmp_path / "private").as_uri(),
        "WHEEL": "../private/lib/lib-1-py3-none-any.whl",
    }
    return lambda files: {
        name: re.sub("|".join(known), lambda m: known[m[0]], text) for name, text in files.items()
    }


def poetry(entry, more=""):
    return {"pyproject.toml": f"[tool.poetry.dependencies]\nlib = {entry}\n{more}"}


def pep621(line, more=""):
    return {"pyproject.toml": f'[project]\nname = "app"\nversion = "1"\ndependencies = ["{line}"]\n{more}'}


def pipenv(entry, *sources):
    indexes = [{"name": name, "url": "PRIVATE" if name == "own" else "unused"} for name in sources]
    return {"Pipfile.lock": json.dumps({"_meta": {"sources": indexes}, "default": {"lib": entry}})}


OWN = 'name = "own"\nurl = "PRIVATE"\n'
LOCKED = '[[package]]\nname = "lib"\nversion = "1"\n'
UV_EXPLICIT = f'[tool.uv.sources]\nlib = {{index = "own"}}\n[[tool.uv.index]]\n{OWN}explicit = true'
OVERRIDE = '[tool.uv]\noverride-dependencies = ["lib>=1"]\n'
ORIGINS = {
    "poetry-folder": poetry('{path = "../my lib", develop = true}'),
    "poetry-file": poetry('{path = "WHEEL"}'),
    "poetry-git": poetry('{git = "GIT", branch = "main", subdirectory = "inner"}'),
    "poetry-locked-commit": poetry('{git = "GIT", branch = "gone", subdirectory = "inner"}')
    | {
        "poetry.lock": f'{LOCKED}[package.source]\ntype = "git"\nurl = "GIT"\nreference = "gone"\n'
        'resolved_reference = "COMMIT"\nsubdirectory = "inner"'
    },
    "poetry-index": poetry('"*"', f'[[tool.poetry.source]]\n{OWN}priority = "supplemental"'),
    "poetry-explicit": poetry('{source = "own"}', f'[[tool.poetry.source]]\n{OWN}priority = "explicit"'),
    "poetry-beside-project": pep621("lib", '[tool.poetry.dependencies]\nlib = {path = "../my lib"}'),
    "pdm-folder": pep621("lib @ file:///${PROJECT_ROOT}/../my%20lib"),
    "pdm-index": pep621("lib", f"[[tool.pdm.source]]\n{OWN}"),
    "pylock-folder": {"pylock.toml": '[[packages]]\nname = "lib"\ndirectory = {path = "../my lib"}'},
    "pipenv-folder": pipenv({"path": "../my lib", "editable": True}, "pypi"),
    "pipenv-git": pipenv({"git": "GIT", "ref": "COMMIT", "subdirectory": "inner"}, "pypi"),
    "pipenv-first-index": pipenv({"version": "==1", "index": "own"}, "own"),
    "pipenv-second-index": pipenv({"version": "==1", "index": "own"}, "pypi", "own"),
    "uv-index": pep621("lib", f"[[tool.uv.index]]\n{OWN}"),
    "uv-explicit": pep621("lib", UV_EXPLICIT),
    "uv-overridden-index": pep621("lib", OVERRIDE + UV_EXPLICIT),
    "uv-overridden-folder": pep621("lib", f'{OVERRIDE}[tool.uv.sources]\nlib = {{path = "../my lib"}}'),
}


@pytest.mark.parametrize("origin", ORIGINS)
def test_an_own_package_is_never_swapped_for_a_strangers_of_that_name(build, places, origin):
    environment = build(places(ORIGINS[origin]), "frame==2")
    assert whose(environment, "lib") == "ours"
    # Nor may a reproducer ask the default index for it.
    assert not [line for line in installed(environment) or [] if line.startswith("lib==")]


@pytest.mark.parametrize(
    "files",
    [pep621("lib", UV_EXPLICIT), pep621("lib @ git+GIT@main#subdirectory=inner")],
    ids=["index", "git"],
)
def test_nor_is_it_with_a_lock_of_uv(build, places, tmp_path, files):
    write(tmp_path / "app", places(files))
    subprocess.run([uv.find_uv_bin(), "lock", "--quiet"], cwd=tmp_path / "app", check=True)
    assert whose(build({}, "frame==2"), "lib") == "ours"


def test_a_date_does_not_shut_out_an_index_that_tells_none(build, places, tmp_path):
    frame = wheel(tmp_path, "frame", "3", "")
    assert whose(build(places(ORIGINS["poetry-explicit"]), str(frame), AS_OF), "lib") == "ours"


@pytest.mark.parametrize("files", [ORIGINS["poetry-folder"], {"requirements.txt": "-e ../my lib"}])
def test_a_target_overrides_the_apps_own_copy_of_it(build, places, files):
    assert whose(build(files, "lib==2"), "lib") == "theirs"


@pytest.mark.parametrize(
    "files", [poetry('{path = "../lib", extras = ["more"]}'), {"requirements.txt": "-e ../lib[more]"}]
)
def test_a_local_package_brings_its_extras_and_gives_way_to_the_target(build, tmp_path, files):
    extras = 'optional-dependencies = {more = ["lib[most]"], most = ["extra==1"], other = ["plugin"]}'
    local_package(tmp_path / "lib", "lib", f'dependencies = ["frame<2", "core==1"]\n{extras}')
    packages = build(files, "frame==2").packages
    assert packages == {"frame": "2", "core": "2", "shared": "2", "extra": "1", "lib": "1"}
