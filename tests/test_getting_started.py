"""`init`, `schema`, `list`, the defaults in pyproject.toml, and the composite action."""

import json
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import jsonschema
import pytest
import yaml

from support import LANGGRAPH, ROOT, cli, write
from toy_claims import CLAIMS, project, wheel
from verify_claims import InputError, check
from verify_claims._cli.options import parse
from verify_claims._files.document import read_document
from verify_claims._kinds import KINDS
from verify_claims._schemas import SCHEMAS

PYPROJECT = """
    [build-system]
    requires = ["hatchling"]
    build-backend = "hatchling.build"
    [project]
    name = "my-agent"
    version = "1"
    """


@pytest.mark.slow
def test_from_init_to_green_to_red_at_the_line(tmp_path):
    source = "src/my_agent/__init__.py"
    write(tmp_path, {"pyproject.toml": PYPROJECT, source: "def plan(): ...\nclass Agent: ...\n"})
    env = {"VERIFY_CLAIMS_CACHE": str(tmp_path / ".cache"), "GITHUB_ACTIONS": "true"}
    assert cli("init", "--github", "--install-from=./our.whl", cwd=tmp_path, env=env).status == 0
    file = tmp_path / "claims" / "my-agent.claims.yaml"
    schema = file.parent / file.read_text().partition("\n")[0].partition("$schema=")[2]
    jsonschema.validate(read_document(file).data, json.loads(schema.read_text()))
    assert str(tmp_path) not in file.read_text()
    steps = yaml.safe_load((tmp_path / ".github/workflows/claims.yml").read_text())["jobs"]["claims"]["steps"]
    install, command = (step["run"].split() for step in steps if "run" in step)
    assert install[-1] == "./our.whl"

    assert cli(*command[1:], cwd=tmp_path, env=env).status == 0
    write(tmp_path, {source: "class Agent: ...\n"})
    red = cli(*command[1:], cwd=tmp_path, env=env)
    line = file.read_text().split("\n").index("  - id: my_agent-imports") + 1
    assert red.status == 1
    assert f"::error file=claims/my-agent.claims.yaml,line={line}," in red.stdout


@pytest.mark.slow
def test_init_for_a_framework_pins_it_and_runs_a_workflow(tmp_path):
    assert cli("init", LANGGRAPH, cwd=tmp_path).status == 0
    run = cli(cwd=tmp_path)
    assert (run.status, run.statuses["nodes-run-in-order"]) == (0, "holds")
    assert run.report["targets"]["langgraph"]["as_of"]


def test_init_overwrites_nothing_and_needs_something_to_describe(tmp_path):
    assert "no Python project here" in cli("init", cwd=tmp_path).stderr
    write(tmp_path, {"claims/langgraph.claims.yaml": "mine"})
    run = cli("init", "langgraph", cwd=tmp_path)
    assert (run.status, "--force" in run.stderr) == (2, True)
    assert (tmp_path / "claims/langgraph.claims.yaml").read_text() == "mine"


@pytest.mark.slow
def test_init_writes_no_password_and_keeps_a_schema(tmp_path):
    file = wheel(tmp_path, "toy", "1.0", "def plan(): ...")
    write(tmp_path, {"claims/.schema.json": "mine"})
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.server_port}/{file.name}"
        env = {"VERIFY_CLAIMS_CACHE": str(tmp_path / "cache"), "UV_NO_CACHE": "1", "NO_PROXY": "127.0.0.1"}
        run = cli("init", f"toy @ http://me:planted@{address}", cwd=tmp_path, env=env)
        server.shutdown()
    assert f'install: "toy @ http://{address}"' in (tmp_path / "claims/toy.claims.yaml").read_text()
    assert "planted" not in run.stdout + run.stderr
    assert (tmp_path / "claims/.schema.json").read_text() == "mine"


def test_the_schemas_accept_our_own_files(tmp_path, monkeypatch):
    monkeypatch.chdir(project(tmp_path))
    schemas = json.loads(cli("schema", cwd=tmp_path).stdout)
    validators = {name: jsonschema.Draft202012Validator(schema) for name, schema in schemas.items()}
    check("toy.claims.yaml", update_baseline=True, out="out")
    validators["result"].validate(json.loads(Path("out/results.json").read_text()))
    validators["baseline"].validate(read_document(Path("claims-baseline.yaml")).data)
    checked = 0
    for file in [*(ROOT / "claims").rglob("*.yaml"), *(ROOT / "workflows").rglob("*.yaml")]:
        data = read_document(file).data
        if kind := "claim" if {"claims", "include"} & set(data) else "workflow" if "nodes" in data else None:
            assert [error.message for error in validators[kind].iter_errors(data)] == [], file
            checked += 1
    assert checked > 50


@pytest.mark.parametrize(
    "claim",
    [{"imports": "x"}, {}, {"import": "x", "manual": "y"}, {"shape": {"has": "x"}}, {"import": {"a": 1}}],
)
def test_the_claim_schema_refuses_what_the_reader_does(claim):
    schema = SCHEMAS["claim"]()
    assert set(KINDS) < set(schema["$defs"]["Claim"]["properties"])
    assert not jsonschema.Draft202012Validator(schema).is_valid({"claims": [{"id": "a", **claim}]})


def test_list_shows_packs_workflows_and_adapters(tmp_path):
    packs, workflows, adapters = cli("list", cwd=tmp_path).stdout.split("\n\n")
    assert ("locus-parity" in packs, "research-loop" in workflows, "locus-sdk" in adapters) == (True,) * 3


def test_defaults_start_from_their_file_and_yield_to_the_command_line(tmp_path):
    config = """
        [tool.verify-claims]
        paths = ["toy.claims.yaml"]
        out = "build/r"
        exit-zero = true
        target = {x = ".env"}
        """
    write(project(tmp_path, CLAIMS), {"pyproject.toml": config, "below/.keep": ""})
    assert cli(cwd=tmp_path / "below").status == 0
    assert list(json.loads((tmp_path / "build/r/results.json").read_text())["targets"]) == ["x"]
    options, reporting = parse(["--target=y", "--out=o"], tmp_path)
    assert (options.targets, reporting.out, reporting.exit_zero) == (("y",), Path("o"), True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("timout = 3", 'unknown key "timout". Did you mean "timeout"'),
        ("jobs = 0", '"jobs": 0 is not in the range'),
        ('strict = "no"', "true or false"),
        ("out = []", "one value"),
        ('targets = ["langgraph"]', 'Did you mean "target"'),
        ("update-baseline = true", "cannot be a default"),
        ("jobs = ", "invalid TOML"),
    ],
)
def test_a_wrong_default_is_named_with_its_line(tmp_path, line, message):
    write(tmp_path, {"pyproject.toml": f"[tool.other]\njobs = 1\n[tool.verify-claims]\n{line}\n"})
    with pytest.raises(InputError, match=f"pyproject.toml:4: .*{message}"):
        parse([], tmp_path)


def test_the_action_passes_its_inputs_as_they_are(tmp_path):
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    step = action["runs"]["steps"][-1]
    inputs = {name: spec["default"] for name, spec in action["inputs"].items()}
    inputs |= {"claims": "my $toy.yaml\n", "targets": "a=.env\nb=.env\n", "args": "-k absent", "shard": "1/1"}
    env = {name: inputs[value.split()[1].removeprefix("inputs.")] for name, value in step["env"].items()}
    (project(tmp_path, name="my $toy.yaml") / "verify-claims").symlink_to(sys.prefix)
    env |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTIONS": "true", "PATH": os.environ["PATH"]}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", step["run"]], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.count("::error file=my $toy.yaml,line=7,")) == (1, 4)


def test_an_example_is_copied_and_never_replaces_a_folder(tmp_path):
    assert cli("example", "support-agent", cwd=tmp_path).status == 0
    (tmp_path / "support-agent" / "langgraph.json").write_text("mine")
    again = cli("example", "support-agent", cwd=tmp_path)
    assert (again.status, (tmp_path / "support-agent" / "langgraph.json").read_text()) == (2, "mine")
    assert "exists, and is left as it is" in again.stderr
