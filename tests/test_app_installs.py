"""Markers, overrides, Pythons and shared installations, with toy wheels and no network."""

import json
import platform
import subprocess

import pytest
import uv

from support import write
from toy_indexes import build_over, publish, use_toy_index, whose
from verify_claims._apps.app import find_app
from verify_claims._checks.versions import describe_differences
from verify_claims._errors import InputError
from verify_claims._installer import resolver
from verify_claims._projects import pythons
from verify_claims._projects.project import read_project
from verify_claims._results import TargetFacts

WHEELS = {"frame-1": [], "parser-1": ["lib>=2"], "lib-1": [], "lib-2": [], "lib-3": []}
OURS = ".".join(platform.python_version_tuple()[:2])
# A backend that makes an editable wheel with an entry point, so that nothing has to be fetched to build it.
BACKEND = """
    import os, pathlib, zipfile

    def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
        version = pathlib.Path("pyproject.toml").read_text().split('version = "')[1][0]
        name, info = f"app-{version}-py3-none-any.whl", f"app-{version}.dist-info"
        with zipfile.ZipFile(os.path.join(wheel_directory, name), "w") as wheel:
            wheel.writestr("app.pth", os.path.abspath("code"))
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\\nName: app\\nVersion: {version}\\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
            wheel.writestr(f"{info}/entry_points.txt", "[console_scripts]\\nshop = shop:main\\n")
            wheel.writestr(f"{info}/RECORD", "")
        return name
"""
BUILD = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def project(*needs, more="", version=1):
    return f'[project]\nname = "app"\nversion = "{version}"\ndependencies = {json.dumps(needs)}\n{more}\n'


def forked(table, key):
    entry = f'[[{table}]]\nname = "lib"\nversion = "%s"\n{key} = "python_version %s \'3.90\'"\n'
    return entry % (1, "<") + entry % (2, ">=")


@pytest.fixture
def build(tmp_path, monkeypatch):
    for stem, needs in WHEELS.items():
        publish(tmp_path / "public", stem, needs, code=f"WHOSE = '{stem}'")
    use_toy_index(tmp_path, monkeypatch)

    def build(files, folder="app", *, lock=False):
        write(tmp_path / folder, files)
        if lock:
            subprocess.run([uv.find_uv_bin(), "lock", "--quiet"], cwd=tmp_path / folder, check=True)
        return build_over(tmp_path / folder, "frame==1")

    return build


FORKS = {
    "pylock.toml": forked("packages", "marker"),
    "poetry.lock": forked("package", "markers"),
    "pdm.lock": forked("package", "marker"),
}


@pytest.mark.parametrize("name", FORKS)
def test_markers_choose_among_two_locked_versions(build, name):
    environment = build({"pyproject.toml": project("lib"), name: FORKS[name]})
    assert (environment.packages["lib"], environment.moved) == ("1", ())


def test_markers_are_evaluated_for_the_apps_python(build, monkeypatch):
    monkeypatch.setattr(resolver, "_marker_values", lambda _: {"python_version": "3.90"})
    assert build({"pyproject.toml": project("lib"), "pdm.lock": FORKS["pdm.lock"]}).packages["lib"] == "2"


@pytest.mark.parametrize(
    "files",
    [
        {"pylock.toml": '[[packages]]\nname = "absent"\nversion = "1"\nmarker = "sys_platform == \'aix\'"'},
        {"pylock.toml": '[[packages]]\nname = "absent"\nversion = "1"\nmarker = "\'dev\' in extras"'},
        {"pyproject.toml": '[tool.poetry.dependencies]\nabsent = {version = "1", platform = "aix"}'},
    ],
)
def test_a_package_for_another_system_is_skipped(build, files):
    assert build(files).packages == {"frame": "1"}


@pytest.mark.parametrize(
    ("files", "version"),
    [
        ({"pyproject.toml": '[tool.poetry.dependencies]\nlib = "1 || 2"'}, "2"),
        ({"requirements.txt": "-c limits.txt\nparser", "limits.txt": "lib<3"}, "2"),
        ({"pyproject.toml": project("parser", more='[tool.uv]\nconstraint-dependencies = ["lib<3"]')}, "2"),
        ({"pyproject.toml": project("parser", more='[tool.pdm.resolution.overrides]\nlib = "1"')}, "1"),
        ({"pyproject.toml": project("parser", more='[tool.uv]\nexclude-dependencies = ["lib"]')}, None),
        ({"requirements.txt": "--find-links ./wheels\nlib", "wheels/README": ""}, "3"),
    ],
)
def test_the_apps_limits_hold(build, files, version):
    assert build(files).packages.get("lib") == version


def test_an_override_holds_unless_the_target_names_its_package(build, tmp_path):
    files = {"pyproject.toml": project("parser", more='[tool.uv]\noverride-dependencies = ["lib==1"]')}
    environment = build(files, lock=True)
    assert (environment.packages["lib"], environment.moved) == ("1", ())
    assert build_over(tmp_path / "app", "lib==3").packages["lib"] == "3"


def test_a_lock_is_read_in_place_whichever_uv_the_app_asks_for(build, tmp_path):
    write(tmp_path / "app", {"pyproject.toml": project("lib")})
    subprocess.run([uv.find_uv_bin(), "lock", "-q", "-P", "lib==2"], cwd=tmp_path / "app", check=True)
    environment = build({"pyproject.toml": project("lib", more='[tool.uv]\nrequired-version = "==0.5.1"')})
    assert environment.packages["lib"] == "2"
    assert sorted(path.name for path in (tmp_path / "app").iterdir()) == ["pyproject.toml", "uv.lock"]


def test_the_source_of_the_settings_file_is_installed_from_the_workspaces_lock(build, tmp_path):
    settings = {"source": {"kind": "uv", "root": ".", "package": "app"}, "graphs": {"g": "./one/app.py:g"}}
    files = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["one"]', "one/pyproject.toml": project("lib")}
    write(tmp_path / "app", files | {"langgraph.json": json.dumps(settings), "one/app.py": ""})
    subprocess.run([uv.find_uv_bin(), "lock", "-q", "-P", "lib==2"], cwd=tmp_path / "app", check=True)
    found = find_app("g", None, tmp_path / "app", None).project
    assert build_over(None, "frame==1", project=found).packages["lib"] == "2"


def test_two_checkouts_share_their_dependencies_and_nothing_of_their_code(build, tmp_path):
    def checkout(name, version, *needs, **modules):
        code = f"import importlib.metadata as m\ndef main(): print('{name}', m.version('app'))"
        files = {"pyproject.toml": project(*needs, more=BUILD, version=version), "backend.py": BACKEND}
        more = {f"code/{module}.py": text for module, text in modules.items()}
        return build(files | more | {"code/shop.py": code}, name)

    old = checkout("old", 1, "lib", removed="WHOSE = 'old'")
    publish(tmp_path / "public", "lib-4")
    new = checkout("new", 2, "lib")
    assert old.packages["lib"] == new.packages["lib"] == "3"
    said = [subprocess.check_output([one.interpreter.with_name("shop")], text=True) for one in (old, new)]
    assert said == ["old 1\n", "new 2\n"]
    assert whose(old, "removed") == "old"
    with pytest.raises(subprocess.CalledProcessError):
        whose(new, "removed")
    other = checkout("other", 2, "lib<4", "parser")
    assert "parser" in other.packages
    compiled = [next(one.interpreter.parents[1].rglob("lib.*.pyc"), None) for one in (old, new, other)]
    assert compiled[0].samefile(compiled[1]) and compiled[0].samefile(compiled[2])


@pytest.mark.parametrize("line", ["./lib-1-py3-none-any.whl[fast]", "lib @ {folder}/lib-1-py3-none-any.whl"])
def test_a_local_wheel_that_is_built_again_is_installed_again(tmp_path, line):
    write(tmp_path, {"requirements.txt": line.format(folder=tmp_path.as_uri())})
    found = []
    for content in ("old", "old", "new"):
        (tmp_path / "lib-1-py3-none-any.whl").write_text(content)
        found.append(read_project(tmp_path).fingerprint())
    assert found[0] == found[1] != found[2]


def test_checkouts_whose_dependencies_only_a_build_can_tell_share_nothing(tmp_path):
    for name in ("old", "new"):
        write(tmp_path / name, {"pyproject.toml": '[project]\nname = "app"\ndynamic = ["dependencies"]'})
    assert read_project(tmp_path / "old").fingerprint() != read_project(tmp_path / "new").fingerprint()


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({".python-version": "3.25.2"}, "==3.25.*"),
        ({".python-version": "my-environment"}, None),
        ({".python-version": "3.8"}, None),
        ({".python-version": "3.25", "pyproject.toml": project(more='requires-python = "<3.25"')}, None),
        ({"pyproject.toml": project(more=f'requires-python = ">={OURS}"')}, None),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.25"'}, "<4.0,>=3.25"),
        ({"pyproject.toml": project(more='requires-python = ">=3.8,<3.11"')}, "<3.11,>=3.10,>=3.8"),
    ],
)
def test_the_python_to_look_for(tmp_path, files, wanted):
    write(tmp_path, files)
    assert pythons.request(read_project(tmp_path).python) == wanted


def test_an_invalid_python_range_names_its_file(tmp_path):
    write(tmp_path, {"pyproject.toml": project(more='requires-python = "new"')})
    with pytest.raises(InputError, match="not a range of Python versions"):
        read_project(tmp_path)


def test_the_versions_that_matter_are_named_first():
    names = [*"abcdef", "frame", "frame-store", "own"]
    old = TargetFacts(python="3.11.7", packages=dict.fromkeys([*names, "gone"], "1"), distribution="frame")
    new = TargetFacts(python="3.12.1", packages=dict.fromkeys(names, "2"), distribution="frame")
    assert describe_differences("main", old, new, {"own", "gone"}) == (
        "Versions that differ from main: Python 3.11.7 to 3.12.1, frame 1 to 2, frame-store 1 to 2, "
        "own 1 to 2, gone 1 removed, a 1 to 2, and 5 more in results.json."
    )
    assert describe_differences("main", old, old, ()) is None
