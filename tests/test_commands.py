"""`command`, and executables as targets."""

import os
import sys

import pytest

from support import cli, toy_environment, write
from verify_claims import InputError, check

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the program under test is a script with #!")

TOOL = """
    import json, os, sys, time
    verb, *rest = sys.argv[1:]
    if verb == "show":
        print(json.dumps({"words": rest, "steps": [{"id": "a"}, {"id": "b"}], "n": 1,
                          "stdin": sys.stdin.read(), "secret": os.environ.get("OPENAI_API_KEY"),
                          "here": os.listdir()}))
    elif verb == "read":
        print(open(rest[0]).read())
    elif verb == "hang":
        time.sleep(600)
    else:
        print("no such verb", file=sys.stderr)
        sys.exit(4)
    """
CLAIMS = """
    targets:
      tool: {executable: no-such-tool-anywhere, optional: true}
    claims:
      - id: json
        command:
          run: [$target, show, "$HOME; *", 2]
          stdin: hello
          expect:
            json: {words: ["$HOME; *", "2"], "steps[*].id": [a, b], "steps[-1].id": b, stdin: hello,
                   secret: null, here: []}
      - id: files
        command:
          before: [[$python, -c, "open('in/a.txt', 'a').write('!')"]]
          run: [tool, read, $scratch/in/a.txt]
          files: {in/a.txt: {from: given.txt}}
          expect: {stdout: {equals: copied!}}
      - {id: fails, command: {run: [$target, other], expect: {exit: 4, stderr: {matches: ^no such}}}}
      - {id: wrong-exit, command: {run: [$target, other]}}
      - {id: wrong-text, command: {run: [$target, show], expect: {output: {contains: zzz, lacks: steps}}}}
      - {id: wrong-json, command: {run: [$target, show], expect: {json: {n: true, missing: null}}}}
      - {id: no-json, command: {run: [$target, other], expect: {exit: 4, json: {n: 1}}}}
      - {id: hangs, command: {run: [$target, hang], timeout: 0.2}}
      - {id: not-there, command: {run: [no-such-program-anywhere]}}
      - {id: bad-start, command: {before: [[$target, other]], run: [$target, show]}}
      - {id: excused, command: {run: [$target, other], no-verdict: [4]}}
      - {id: python, import: json}
    """


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    write(
        folder, {"claims.yaml": CLAIMS, "given.txt": "copied", "bin/tool": f"    #!{sys.executable} -S{TOOL}"}
    )
    (folder / "bin" / "tool").chmod(0o755)
    return folder


def test_verdicts(folder):
    run = cli(
        "check", "claims.yaml", "--target", "tool=bin/tool", cwd=folder, env={"OPENAI_API_KEY": "sk-kept"}
    )
    expected = {
        "holds": "json files fails",
        "refuted": "wrong-exit wrong-text wrong-json no-json",
        "error": "hangs not-there bad-start excused",
        "unsupported": "python",
    }
    assert run.statuses == {claim: status for status, claims in expected.items() for claim in claims.split()}
    assert [len(run.result(claim)["findings"]) for claim in ("wrong-text", "wrong-json")] == [2, 2]
    assert "no such verb" in run.issues
    assert "timed out" in run.stdout


def test_a_program_that_is_not_supplied_is_unavailable(folder):
    run = cli("check", "claims.yaml", cwd=folder)
    assert set(run.statuses.values()) == {"unavailable"}
    assert "--target tool=PATH" in run.stdout


def test_a_wrong_path_is_bad_input_and_no_requirement(folder):
    run = cli("check", "claims.yaml", "--target", "tool=no-such-tool-anywhere", cwd=folder)
    assert (run.status, "there is no executable" in run.stderr) == (2, True)


def test_an_environments_own_programs_come_first(tmp_path):
    toy_environment(tmp_path / "env", {"only_here.py": ""})
    claim = "{id: a, command: {run: [python, -c, import only_here]}}"
    write(tmp_path, {"c.yaml": f"targets: {{t: {{python: ./env}}}}\nclaims: [{claim}]\n"})
    assert check(tmp_path / "c.yaml").results[0].status == "holds"


@pytest.mark.parametrize("stdout", ['""', "{}", "[]", "null", "{matches: ''}", "[a, '']"])
def test_an_expectation_that_any_output_meets_is_refused(tmp_path, stdout):
    write(
        tmp_path,
        {"c.yaml": f"claims:\n- id: a\n  command: {{run: [$python, -V], expect: {{stdout: {stdout}}}}}"},
    )
    with pytest.raises(InputError, match=r"c\.yaml:3:\d+: this checks nothing"):
        check(tmp_path / "c.yaml")
