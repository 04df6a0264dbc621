"""A re-check reuses the result of a page only if a full check would give the same."""

import contextlib
import os
import py_compile
import re
import shutil
import time
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import verify_claims
from support import ROOT, Run, cli, toy_environment, write
from verify_claims._cli import main
from verify_claims._docs.cache import PageCache

PROJECT = {
    "shop/__init__.py": """
        import json, pathlib
        from base import Base

        class Cart(Base):
            def add(self): ...

        def cart() -> Cart: ...

        globals().update(json.loads((pathlib.Path(__file__).parents[1] / "names.json").read_text()))
    """,
    "shop/plugin.py": "import base\nsetattr(base.Base, 'pa' + 'y', lambda self: None)\n",
    "shop/other.py": "class Basket:\n    def put(self): ...\n",
    "shop/third.py": "class Basket:\n    def drop(self): ...\n",
    "names.json": '{"RATE": 1}',
    "example.py": "import shop\nshop.RATE\n",
}
BASE = {"base.py": "class Base:\n    def total(self): ...\n"}
PAGES = {
    "a": "import shop.plugin, shop.third\nfrom shop.other import Basket",
    "b": "from shop import Cart\nCart().add()\nCart().total()\nCart().pay()",
    "c": "Basket().put()",
    "d": '--8<-- "example.py"',
}


def in_this_process(*arguments, cwd, env):
    """As `cli`, without the time that Python takes to import the command."""
    with contextlib.chdir(cwd):
        done = CliRunner().invoke(
            main.cli, [*map(str, arguments), "--no-github"], env=env, catch_exceptions=False
        )
    return Run(done.exit_code, done.stdout, done.stderr, cwd / "reports" / "latest")


class Project:
    """A project that is installed in place, as by `pip install -e`, with its docs beside the code."""

    def __init__(self, home):
        self.folder, self.cache = home / "project", home / "cache"
        write(self.folder, PROJECT)
        self.write_pages(**PAGES)
        (self.folder / "reports").mkdir()
        self.python = toy_environment(home / "env", BASE | {"shop.pth": str(self.folder)})
        (self.site,) = home.glob("env/lib/*/site-packages")

    def write_pages(self, **pages):
        write(self.folder, {f"docs/{name}.md": f"```python\n{code}\n```\n" for name, code in pages.items()})

    def check(self, *options, python=None, run=in_this_process, **variables):
        """Returns how many pages were reused, and each fault."""
        env = {"VERIFY_CLAIMS_CACHE": str(self.cache), **variables}
        self.run = run(
            "docs", "docs", f"--target={python or self.python}", *options, cwd=self.folder, env=env
        )
        reused = re.search(r"reused the last result for (\d+)", self.run.stderr)
        findings = self.run.result("docs")["findings"]
        return int(reused[1]) if reused else 0, [one.get("title") or one["message"] for one in findings]


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path)
    assert made.check() == (0, [])
    return made


def edit_unseen(file, old, new):
    """Keeps the file's size, inode and mtime."""
    before = file.stat()
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size


def test_only_the_changed_page_is_checked_and_the_result_is_that_of_a_full_check(project):
    project.write_pages(b=PAGES["b"] + "\nCart().clear()", d="import shop\n```\n```python\nshop.gone")
    # `pay` exists only because the reused page `a` imports the plugin.
    assert project.check() == (2, ["`Cart` has no `clear`", "`shop` has no `gone`"])
    project.write_pages(a=PAGES["a"] + "\n```\n\n```python\nBasket()")
    assert project.check()[0] == 3
    partial = project.run.result("docs")
    assert project.check("--no-cache")[0] == 0
    assert project.run.result("docs") == partial


def test_a_page_is_checked_again_if_what_it_takes_from_another_page_changes(project):
    project.write_pages(a="import shop.plugin, shop.other\nfrom shop.third import Basket")
    assert project.check() == (2, ["`Basket` has no `put`"])
    project.write_pages(a="import shop.third\nfrom shop.other import Basket")
    assert project.check() == (0, ["`Cart` has no `pay`"])


def test_a_changed_include_is_checked(project):
    edit_unseen(project.folder / "example.py", "RATE", "RATS")
    assert project.check()[1] == ["`shop` has no `RATS`"]


def test_each_change_to_the_target_is_seen(project):
    source = project.folder / "shop" / "__init__.py"
    py_compile.compile(source)  # Python itself would go on running this after the edit
    assert project.check()[1] == []
    faults = []
    for file, old, new, fault in [
        (source, "def add", "def sum", "`Cart` has no `add`"),
        (project.site / "base.py", "total", "price", "`Cart` has no `total`"),
        (project.folder / "names.json", "RATE", "COST", "`shop` has no `RATE`"),
    ]:
        edit_unseen(file, old, new)
        faults.append(fault)
        assert project.check() == (0, faults)
    assert project.check() == (4, faults)


def test_a_module_that_appears_is_seen(project):
    project.write_pages(d="import shop.fresh")
    assert project.check()[1] == ["there is no module `shop.fresh`"]
    write(project.folder, {"shop/fresh.py": ""})
    assert project.check() == (0, [])


def test_another_interpreter_option_or_variable_reuses_nothing(project, tmp_path):
    files = {"base.py": "class Base: ...\n", "shop.pth": str(project.folder)}
    assert project.check(python=toy_environment(tmp_path / "other", files)) == (0, ["`Cart` has no `total`"])
    assert project.check("--allow-read", tmp_path) == (0, [])
    assert project.check(TZ="Pacific/Chatham") == (0, [])
    assert project.check() == (4, [])


def test_since_keeps_the_results_of_both_versions_apart(project, tmp_path):
    files = {"base.py": "class Base: ...\n", "shop.pth": str(project.folder)}
    newer, since = toy_environment(tmp_path / "other", files), f"--since={project.python}"
    assert project.check(since, python=newer)[1] == ["`Cart` has no `total`"]
    project.write_pages(a=PAGES["a"] + "\n```\n\n```python\nBasket()")
    assert project.check(since, python=newer) == (3, ["`Cart` has no `total`"])


def test_a_changed_verify_claims_reuses_nothing(tmp_path):
    project, copy = Project(tmp_path), tmp_path / "copy"
    shutil.copytree(Path(verify_claims.__file__).parents[1], copy)
    copied = {"run": cli, "PYTHONPATH": str(copy)}
    assert [project.check(**copied) for _ in range(2)] == [(0, []), (4, [])]
    uses = project.run.result("docs")["reading"]["uses"]
    edit_unseen(copy / "verify_claims_worker/docs/pages.py", '"uses": 0', '"uses": 7')
    for file in copy.glob("verify_claims_worker/docs/__pycache__/pages.*"):
        file.unlink()
    assert project.check(**copied) == (0, [])
    assert project.run.result("docs")["reading"]["uses"] == uses + 7


def test_a_damaged_cache_costs_only_time(project):
    project.write_pages(c="Basket().gone()")
    project.check()
    (file,) = (project.cache / "docs").iterdir()
    whole = file.read_bytes()
    assert b'"name": "gone"' in whole
    for damaged in (whole.replace(b'"name": "gone"', b'"name": "lost"'), whole[:-9] + b"\xff"):
        file.write_bytes(damaged)
        assert project.check() == (0, ["`Basket` has no `gone`"])
    file.unlink()
    file.mkdir()
    assert project.check() == (0, ["`Basket` has no `gone`"])


def test_checked_code_cannot_write_the_cache_and_its_attempt_is_reported_each_time(project):
    (file,) = (project.cache / "docs").iterdir()
    before = file.read_bytes()
    write(
        project.folder, {"shop/other.py": f"try: open({str(file)!r}, 'w')\nexcept OSError: Basket = dict\n"}
    )
    for _ in range(2):
        assert project.check() == (0, [f"a write to {file} was refused"])
    assert file.read_bytes() == before


def test_nothing_is_kept_of_a_target_that_changed_during_the_run(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_CLAIMS_CACHE", str(tmp_path / "cache"))
    started = time.time_ns()
    (source := tmp_path / "shop.py").touch()
    PageCache("settings", started).write([], [str(source)])
    later = PageCache("settings", started + 10**10)
    assert later.read() is None
    later.write([], [str(source)])
    assert str(source) in later.read().inputs


def test_only_the_caches_own_old_files_are_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_CLAIMS_CACHE", str(tmp_path))
    write(tmp_path, {"docs/index.md": "the user's page", f"docs/{'a' * 32}": "an old entry"})
    for file in (tmp_path / "docs").iterdir():
        os.utime(file, (0, 0))
    PageCache("settings", time.time_ns() + 10**10).write([], [])
    assert (tmp_path / "docs/index.md").exists()
    assert not (tmp_path / "docs" / ("a" * 32)).exists()


def test_an_extension_module_that_fails_to_load_is_watched(project):
    optional = "try: import shop.fast\nexcept ImportError: Basket = dict\n"
    write(project.folder, {"shop/other.py": optional, "shop/fast.so": "half built"})
    project.write_pages(c="Basket().get")
    time.sleep(0.05)
    project.check()
    assert project.check()[0] == 4
    (project.folder / "shop/fast.so").write_text("built again")
    assert project.check()[0] == 0


def test_the_commit_hook_runs_as_it_is_declared(tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    files = {
        "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
        "shop/__init__.py": "def pay(): ...\n",
        "README.md": "```python\nfrom shop import pay\n```\n",
        "docs/a.md": "No code.\n",
    }
    write(tmp_path / "shop", files)
    program, *arguments = [*hook["entry"].split(), *hook["args"]]
    options = {"cwd": tmp_path / "shop", "env": {"VERIFY_CLAIMS_CACHE": str(tmp_path / "cache")}}
    assert (program, in_this_process(*arguments, **options).status) == ("verify-claims", 0)
    assert "2 of 2 pages" in in_this_process(*arguments, **options).stderr
    edit_unseen(tmp_path / "shop/shop/__init__.py", "pay", "buy")
    assert "README.md:2: `shop` has no `pay`" in in_this_process(*arguments, **options).stdout
