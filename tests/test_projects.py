"""Installing a target over an app's own versions, with toy wheels and no network."""

import json
import subprocess
import zipfile
from dataclasses import replace

import pytest
import uv

from support import write
from verify_claims._projects.project import read_project
from verify_claims._running.processes import Processes
from verify_claims._targets.building import Builder
from verify_claims._targets.given import read_given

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
LINES = "".join(f"{name}=={version} \\\n    --hash=sha256:00  # via app\n" for name, version in PINS.items())
POETRY = '[tool.poetry.dependencies]\npython = "^3.10"\nframe = "^1"\nextra = "*"\nshared = {version = "*"}\n'
PIPENV = json.dumps({"default": {name: {"version": f"=={version}"} for name, version in PINS.items()}})


@pytest.fixture
def build(tmp_path, monkeypatch):
    (tmp_path / "wheels").mkdir()
    for stem, needs in WHEELS.items():
        name, version = stem.split("-")
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        with zipfile.ZipFile(tmp_path / "wheels" / f"{stem}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(
                f"{stem}.dist-info/METADATA", "\n".join([*lines, *(f"Requires-Dist: {n}" for n in needs)])
            )
            wheel.writestr(
                f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any"
            )
            wheel.writestr(f"{stem}.dist-info/RECORD", "")
    write(tmp_path, {"uv.toml": f"no-index = true\nfind-links = [{json.dumps(str(tmp_path / 'wheels'))}]"})
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("VERIFY_CLAIMS_CACHE", str(tmp_path / "the cache"))

    def build(files, requirement):
        write(tmp_path / "app", files)
        (target,) = read_given([requirement]).targets.values()
        target = replace(target, project=read_project(tmp_path / "app"))
        return Builder(Processes(), lambda _: None, refresh=False).environment(target, [])

    return build


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "-r more/base.txt", "more/base.txt": LINES},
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
