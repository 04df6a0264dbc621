import json
import re
import socket
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from support import cli, inherited, pytest_in, toy_environment, write
from toy_claims import CLAIMS, define, project

DIES = "  - id: dies\n        snippet: import os; os._exit(9)\n"


def outcomes(done):
    found = re.findall(r"^(PASSED|FAILED|ERROR|XFAIL) \S+::(\S+)", done.stdout, re.MULTILINE)
    return {name: outcome for outcome, name in found}


def report(folder):
    return json.loads((folder / "reports" / "latest" / "results.json").read_text())


def test_verdicts_are_the_commands_and_a_failure_is_at_its_line(tmp_path):
    project(tmp_path, CLAIMS + DIES)
    done = pytest_in(tmp_path, "--junitxml=junit.xml", env={"GITHUB_ACTIONS": "true"})
    assert outcomes(done) == {"present[toy]": "PASSED", "absent[toy]": "FAILED", "dies[toy]": "ERROR"}
    assert "\ntoy.claims.yaml:7: `toy` has no `gone`" in done.stdout
    assert "SKIPPED [1] toy.claims.yaml:10: unchecked: nobody can tell" in done.stdout
    assert "\n::error file=toy.claims.yaml,line=7," in done.stdout
    assert "_plugin" not in done.stdout
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert report(tmp_path) == cli("check", "toy.claims.yaml", cwd=tmp_path).report

    assert outcomes(pytest_in(tmp_path, "--lf", "-x")) == {"absent[toy]": "FAILED"}
    assert report(tmp_path)["complete"] is False


def test_it_collects_claim_files_and_nothing_else_and_installs_nothing(tmp_path):
    own = "targets: {t: no-such-package-anywhere}\nclaims: [{id: c, import: x}]\n"
    write(
        tmp_path,
        {
            "pytest.ini": "[pytest]\ntestpaths = tests\nclaims_paths = promises\n",
            "tests/a.claims.yaml": own + "include: [part.claims.yaml]\n",
            "tests/part.claims.yaml": "claims: [{id: p, import: x}]\n",
            "tests/other.yaml": own,
            "tests/node_modules/b.claims.yaml": "broken: [",
            "promises/deep/b.yml": own.replace("anywhere", "at-all"),
            "promises/workflow.yaml": "nodes: {a: {}}\n",
            "promises/baseline.yaml": "format: 1\n",
        },
    )
    done = pytest_in(tmp_path, "--collect-only", "-q", env={"VERIFY_CLAIMS_CACHE": str(tmp_path / "cache")})
    assert [line for line in done.stdout.splitlines() if "::" in line] == [
        "tests/a.claims.yaml::c[t]",
        "tests/a.claims.yaml::part/p[t]",
        "promises/deep/b.yml::c[t]",
    ]
    assert (done.returncode, (tmp_path / "cache").exists(), (tmp_path / "reports").exists()) == (
        0,
        False,
        False,
    )


def test_a_broken_file_is_one_error_at_its_line(tmp_path):
    write(project(tmp_path), {"bad.claims.yaml": "claims:\n  - id: a\n    imports: x\n"})
    done = pytest_in(tmp_path, "--continue-on-collection-errors", "-k", "present")
    assert 'bad.claims.yaml:3:5: unknown key "imports". Did you mean "import"?' in done.stdout
    assert ("1 passed, 2 deselected, 1 error" in done.stdout, "Traceback" in done.stdout) == (True, False)


@pytest.mark.slow
def test_known_is_xfail_and_a_fixed_or_unmatched_entry_fails(tmp_path):
    project(tmp_path, CLAIMS + "  - {id: a, import: toy:a}\n      - {id: b, import: toy:b}\n")
    cli("check", "toy.claims.yaml", "--update-baseline", "--baseline=known.yaml", cwd=tmp_path)
    define(tmp_path, "here", "a")
    write(
        tmp_path,
        {
            "toy.claims.yaml": CLAIMS + "  - {id: a, import: toy:a}\n",
            "pyproject.toml": '[tool.verify-claims]\nbaseline = "known.yaml"\n',
        },
    )
    found = {
        name.rpartition("/")[0] or name: outcome for name, outcome in outcomes(pytest_in(tmp_path)).items()
    }
    assert found == {
        "present[toy]": "PASSED",
        "absent[toy]": "XFAIL",
        "a[toy]": "FAILED",
        "baseline/b[toy]": "FAILED",
    }
    assert [entry["fixed"] for entry in report(tmp_path)["stale"]] == [True, False]
    assert pytest_in(tmp_path, "-k", "present or absent").returncode == 0


def test_the_fixture_fails_a_test_with_the_finding_and_takes_pytests_options(tmp_path):
    tests = """
        def test_holds(claims):
            assert claims.check("toy.yaml", keyword="present").results[0].target == "given"

        def test_refuted(claims):
            claims.check("toy.yaml")
        """
    write(project(tmp_path, name="toy.yaml"), {"test_it.py": tests})
    done = pytest_in(tmp_path, "--claims-target=given=.env")
    assert outcomes(done) == {"test_holds": "PASSED", "test_refuted": "FAILED"}
    assert "AssertionError: toy.yaml:7: `toy` has no `gone`" in done.stdout


def test_a_run_with_no_claims_imports_nothing_heavy(tmp_path):
    test = """
        import sys

        def test_lean():
            assert "verify_claims._plugin.hooks" in sys.modules
            assert not {"click", "jinja2", "pydantic", "rich", "yaml", "filelock", "uv"} & set(sys.modules)
        """
    write(tmp_path, {"test_it.py": test, "compose.yaml": "a: b"})
    assert outcomes(pytest_in(tmp_path)) == {"test_lean": "PASSED"}


@pytest.mark.slow
def test_under_xdist_an_environment_is_built_once_and_there_is_one_report(tmp_path):
    import uv

    claims = "".join(f"  - {{id: c{n}, import: 'os:{name}'}}\n" for n, name in enumerate(["sep", "nope"] * 3))
    write(tmp_path, {"a.claims.yaml": f"targets: {{t: {{python: '3'}}}}\nclaims:\n{claims}"})
    # uv is found through a module, so one that stands before it can count the builds.
    counting = f'#!/bin/sh\necho "$3" >> {tmp_path}/calls\nexec {uv.find_uv_bin()} "$@"\n'
    write(tmp_path, {"spy/uv.py": f"def find_uv_bin(): return '{tmp_path}/spy/bin'", "spy/bin": counting})
    (tmp_path / "spy" / "bin").chmod(0o755)
    env = {"VERIFY_CLAIMS_CACHE": str(tmp_path / ".cache"), "PYTHONPATH": str(tmp_path / "spy")}
    done = pytest_in(tmp_path, "-n2", env=env, plugins=("verify_claims", "xdist"))
    assert "3 failed, 3 passed" in done.stdout
    assert (tmp_path / "calls").read_text() == "venv\n"
    assert [result["claim"] for result in report(tmp_path)["results"]] == [f"c{n}" for n in range(6)]


@pytest.mark.slow
def test_a_remote_worker_needs_no_shared_disk(tmp_path):
    from execnet.script import socketserver

    here, there = tmp_path / "here", tmp_path / "there"
    write(here, {"pytest.ini": "[pytest]\n"})
    write(project(there), {"pytest.ini": "[pytest]\n"})
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [sys.executable, "-u", socketserver.__file__, address]
    with subprocess.Popen(command, cwd=there, env=inherited(), stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout.readline()
            remote = f"--tx=socket={address}//chdir={there}"
            done = pytest_in(here, "-d", remote, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": ""}, plugins=())
        finally:
            server.kill()
    assert [result["status"] for result in report(here)["results"]] == ["holds", "refuted", "unchecked"], done
    assert len(list((here / "reports" / "latest" / "repro").iterdir())) == 2
    assert not (there / "reports").exists()


def test_targets_whose_names_end_alike_are_both_checked(tmp_path):
    claims = (
        "targets: {old/toy: {python: .old}, new/toy: {python: .env}}\nclaims: [{id: c, import: toy:here}]\n"
    )
    toy_environment(project(tmp_path, claims) / ".old", {"toy.py": ""})
    assert outcomes(pytest_in(tmp_path)) == {"c[old/toy]": "FAILED", "c[new/toy]": "PASSED"}


def test_claims_that_are_all_left_out_are_no_pass(tmp_path):
    project(tmp_path, "targets: {toy: {python: .env}}\nclaims: [{id: c, target: toy, import: toy:gone}]\n")
    write(tmp_path, {"test_it.py": "def test_other():\n    assert True\n"})
    done = pytest_in(tmp_path, "--claims-target=misspelt=.env")
    assert (done.returncode, "no claim is left to check" in done.stdout) == (2, True)
