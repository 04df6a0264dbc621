import shutil
import subprocess
import sys

import pytest
from uv import find_uv_bin

from support import ROOT, git

pytestmark = pytest.mark.slow


def run(*command, cwd):
    return subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True)


def from_wheel(folder):
    assert run(find_uv_bin(), "build", "--out-dir", folder, ROOT, cwd=folder).returncode == 0
    return next(folder.glob("*.whl"))


def from_git(folder):
    ignored = shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "reports")
    repository = shutil.copytree(ROOT, folder / "repository", ignore=ignored)
    for command in ("init", "add .", "commit -m all"):
        git(repository, *command.split())
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_it_works_when_installed_outside_the_checkout(tmp_path, source):
    run(find_uv_bin(), "venv", "--python", sys.executable, "env", cwd=tmp_path)
    installed = run(find_uv_bin(), "pip", "install", "--python", "env", source(tmp_path), cwd=tmp_path)
    assert installed.returncode == 0, installed.stderr
    checked = run(tmp_path / "env" / "bin" / "verify-claims", "check", "locus-parity", cwd=tmp_path)
    assert "9 hold, 4 refuted" in checked.stdout, checked.stderr
    assert checked.returncode == 1
    run(tmp_path / "env" / "bin" / "verify-claims", "example", "support-agent", cwd=tmp_path)
    assert (tmp_path / "support-agent" / ".env.example").is_file()
