"""No text of a user's acts as a command in a CI log, or as markup in SARIF."""

import json
import re

import pytest

from support import cli, pytest_in, write
from toy_claims import project

COMMANDS = "##[warning]a ##vso[task.complete]b ##teamcity[c]\n::notice::d\n\u00a0 ::add-mask::e {0}"
CLAIMS = {
    "title": "::stop-commands::x",
    "targets": {"toy": {"python": ".env"}},
    "claims": [
        {"id": "::debug::##[group]", "says": COMMANDS, "snippet": f"raise ValueError({COMMANDS!r})"},
        {"id": "##", "manual": COMMANDS},
    ],
}


def commands(log):
    """Return the lines that a runner would obey, but for our own annotations."""
    lines = [line for line in log.splitlines() if not line.startswith("::error file=")]
    return [line for line in lines if line.lstrip().startswith("::")] + re.findall(
        r"##(?:vso|teamcity)?\[", log
    )


@pytest.fixture
def folder(tmp_path):
    return project(tmp_path, json.dumps(CLAIMS))


@pytest.mark.parametrize("env", [{}, {"PYTHONIOENCODING": "ascii"}, {"GITHUB_ACTIONS": "true"}])
def test_a_check_prints_no_command_but_its_annotations(folder, env):
    run = cli("check", ".", "--github", cwd=folder, env=env)
    assert (run.status, commands(run.stdout + run.stderr)) == (1, [])
    assert "[warning]a" in run.stdout
    assert run.stdout.splitlines()[-1].startswith("::error file=toy.claims.yaml,")


def test_other_commands_and_errors_print_none(folder):
    cli("check", ".", "-k", "no such claim", "--out=old", cwd=folder)
    cli("check", ".", "--out=new", cwd=folder)
    write(folder, {"bad.yaml": json.dumps({"claims": [{"id": "a", COMMANDS: 1}]})})
    for arguments in (["diff", "old", "new"], ["check", "bad.yaml"], ["check", f"--{COMMANDS}"]):
        run = cli(*arguments, cwd=folder, env={"PYTHONIOENCODING": "ascii"})
        assert ("[warning]a" in run.stdout + run.stderr, commands(run.stdout + run.stderr)) == (True, [])


def test_pytest_prints_none(folder):
    write(folder, {"bad.claims.yaml": json.dumps({"claims": [{"id": "a", COMMANDS: 1}]})})
    done = pytest_in(folder, "-v", "--continue-on-collection-errors")
    assert ("1 failed, 1 skipped, 1 error" in done.stdout, commands(done.stdout)) == (True, [])


def test_sarif_doubles_braces_in_every_message(folder):
    (sarif,) = json.loads((cli("check", ".", cwd=folder).out / "results.sarif").read_text())["runs"]
    assert sarif["tool"]["driver"]["rules"][0]["shortDescription"]["text"].endswith("e {{0}}")
    write(folder, {"toy.claims.yaml": json.dumps(CLAIMS | {"claims": [{"id": "a", "snippet": "{}['{0}']"}]})})
    (sarif,) = json.loads((cli("check", ".", cwd=folder).out / "results.sarif").read_text())["runs"]
    assert sarif["results"][0]["message"]["text"].endswith("KeyError: '{{0}}'")
