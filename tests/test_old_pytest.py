"""The plugin loads in every pytest run, so it must work with each pytest that we support."""

import json
import subprocess
import sys

import pytest
import uv

from support import cli, pytest_in, write
from toy_claims import CLAIMS, project


@pytest.fixture(scope="module", params=["pytest==7.4.0 pluggy==1.0.0", "pytest==8.0.0", "pytest==8.3.5"])
def old(request, tmp_path_factory):
    """Return a function that runs that release of pytest in a folder."""
    site = tmp_path_factory.mktemp("pytest")
    install = [uv.find_uv_bin(), "pip", "install", "-q", "--python", sys.executable, "--target", site]
    subprocess.run([*install, *request.param.split()], check=True)

    def run(folder, *arguments):
        done = pytest_in(folder, *arguments, env={"PYTHONPATH": str(site)})
        assert request.param.split()[0].replace("==", "-") in done.stdout, done.stderr
        return done

    return run


def test_a_run_with_no_claims_passes(old, tmp_path):
    write(tmp_path, {"test_it.py": "def test_it():\n    assert True\n"})
    done = old(tmp_path, "-Werror")
    assert (done.returncode, "1 passed" in done.stdout) == (0, True)


def test_claim_files_are_collected_run_and_reported(old, tmp_path):
    claims = CLAIMS.replace(".env", "../.env")
    test = "def test_fixture(claims):\n    claims.check('promises/toy.yaml', keyword='present')\n"
    write(
        project(tmp_path, claims, "promises/toy.yaml"),
        {
            "pytest.ini": "[pytest]\ntestpaths = tests\nclaims_paths = promises\n",
            "tests/__init__.py": "",
            "tests/test_it.py": test,
            "tests/more.claims.yaml": claims,
        },
    )
    cli("check", "promises", "--update-baseline", cwd=tmp_path)
    done = old(tmp_path, "-Werror")
    assert "1 failed, 3 passed, 2 skipped, 1 xfailed" in done.stdout
    assert "\ntests/more.claims.yaml:7: `toy` has no `gone`" in done.stdout
    assert "SKIPPED [1] promises/toy.yaml:10: unchecked" in done.stdout
    assert len(json.loads((tmp_path / "reports/latest/results.json").read_text())["results"]) == 6
    assert old(tmp_path, "promises/toy.yaml::present[toy]").returncode == 0
    assert old(tmp_path, "-k", "by-eye").returncode == 1
