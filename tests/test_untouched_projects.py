"""Installing a folder writes nothing into it, and its code is still read in place."""

import json

import pytest

from support import git, write
from toy_indexes import build_over, whose

BUILD = '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n'
LIB = {"lib/setup.py": "import setuptools; setuptools.setup(name='own-lib', py_modules=['code_of'])"}
APP = '[project]\nname = "app"\nversion = "1"\n'
NEEDS = f'{APP}dependencies = ["own-lib"]\n'
SOURCE = '[tool.uv.sources]\nown-lib = {path = "../lib"}\n'
# The files, the module that is edited, the app's folder, and the target.
LAYOUTS = {
    "app": ({"app/pyproject.toml": APP + BUILD}, "app/src/code_of/__init__.py", "app", "packaging==25.0"),
    "flat-with-reports": (
        {"app/pyproject.toml": APP + BUILD, "app/reports/latest/issues.md": ""},
        "app/code_of/__init__.py",
        None,
        "./app",
    ),
    "setup.py": (LIB, "lib/code_of.py", "lib", "packaging==25.0"),
    "target": (LIB, "lib/code_of.py", None, "./lib"),
    "uv-source": (LIB | {"app/pyproject.toml": NEEDS + SOURCE}, "lib/code_of.py", "app", "packaging==25.0"),
    "target-source": (LIB | {"app/pyproject.toml": NEEDS + SOURCE + BUILD}, "lib/code_of.py", None, "./app"),
    "requirements": (LIB | {"app/requirements.txt": "../lib"}, "lib/code_of.py", "app", "packaging==25.0"),
    "workspace": (
        {
            "pyproject.toml": '[tool.uv.workspace]\nmembers = ["app", "lib"]',
            "app/pyproject.toml": f"{NEEDS}[tool.uv.sources]\nown-lib = {{workspace = true}}",
            "lib/pyproject.toml": APP.replace("app", "own-lib") + BUILD,
        },
        "lib/code_of.py",
        "app",
        "packaging==25.0",
    ),
}


@pytest.fixture
def top(tmp_path, monkeypatch):
    (folder := tmp_path / "my work").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("VERIFY_CLAIMS_CACHE", str(tmp_path / "the cache"))
    return folder


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nothing_is_written_and_an_edit_is_seen(top, layout):
    files, module, app, target = LAYOUTS[layout]
    write(top, files | {module: "WHOSE = 'first'", f"{module.split('/')[0]}/.env": "KEY=planted"})
    before = snapshot(top)
    environment = build_over(app and top / app, target)
    assert snapshot(top) == before
    assert whose(environment, "code_of") == "first"
    write(top, {module: "WHOSE = 'edited'"})
    assert whose(build_over(app and top / app, target), "code_of") == "edited"
    home = environment.interpreter.parent.parent
    urls = [json.loads(file.read_text())["url"] for file in home.rglob("direct_url.json")]
    assert urls and all(url.startswith(top.as_uri()) for url in urls)
    assert not list(home.rglob(".env"))


def test_a_build_reads_the_repository_and_its_generated_module_is_found(top):
    settings = """
        [build-system]
        requires = ["setuptools", "setuptools-scm"]
        [project]
        name = "app"
        dynamic = ["version"]
        [tool.setuptools_scm]
        root = ".."
        version_file = "src/shop/_version.py"
    """
    write(top / "app", {"pyproject.toml": settings})
    write(top / "app", {"src/shop/__init__.py": "from shop._version import version as WHOSE"})
    for words in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Add shop"], ["tag", "v4.5"]):
        git(top, *words)
    before = snapshot(top)
    assert whose(build_over(None, "./app"), "shop") == "4.5"
    assert snapshot(top) == before
