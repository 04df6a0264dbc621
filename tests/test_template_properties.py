"""Any valid workflow, with any names, renders source that compiles and in which the names stay text."""

import ast
import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from awkward import Renamer
from support import ROOT
from verify_claims._adapters import registry
from verify_claims._errors import Unsupported
from verify_claims._files.document import parse_document, read_document
from verify_claims._programs.rendering import render
from verify_claims._workflows import mermaid
from verify_claims._workflows.disturbances import Setup
from verify_claims._workflows.reading import read_scenario

PARSE_MODULES = """
for (const source of JSON.parse(fs.readFileSync(0, "utf8"))) {
  try { new vm.SourceTextModule(source) } catch (error) { console.log(error.message, source) }
}"""


@pytest.fixture(scope="module", params=[1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4))])
def scenarios(request):
    """The bundled behaviours, which use every feature, under other names."""
    chance, found = random.Random(request.param), []
    for path in sorted((ROOT / "workflows" / "behaviours").glob("*.yaml")):
        if "call:" not in path.read_text():
            renamed = json.dumps(Renamer(chance).graph(read_document(path).data))
            setup = Setup("file" if len(found) % 4 == 0 else None)
            found.append(read_scenario(parse_document(renamed, Path("w.json")), setup=setup))
    return found


def programs(scenarios, adapter):
    found = []
    for scenario in scenarios:
        try:
            found.append((scenario, render(scenario, adapter, {}).source))
        except Unsupported:
            continue
    assert len(found) > 10  # a framework may lack much, and awkward names rule out more
    return found


def adapters(runtime):
    return [name for name, adapter in registry.bundled().items() if adapter.manifest.runtime == runtime]


@pytest.mark.parametrize("name", adapters("python"))
def test_python(scenarios, name):
    for scenario, source in programs(scenarios, registry.bundled()[name]):
        compile(source, "workflow.py", "exec")
        parts = list(ast.walk(ast.parse(source)))
        assert not any(isinstance(part, ast.Name) and part.id == "INJECTED" for part in parts), source
        texts = {part.value for part in parts if isinstance(part, ast.Constant)}
        assert set(scenario.workflow.nodes) <= texts, source


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize("name", adapters("node"))
def test_javascript(scenarios, name):
    sources = [source for _, source in programs(scenarios, registry.bundled()[name])]
    command = ["node", "--experimental-vm-modules", "--no-warnings", "-e", PARSE_MODULES]
    done = subprocess.run(command, input=json.dumps([*sources, "(broken"]), capture_output=True, text=True)
    assert done.stdout == "Unexpected end of input (broken\n"


def test_mermaid(scenarios):
    for scenario in scenarios:
        for line in mermaid.draw(scenario.workflow).splitlines():
            outside = "".join(line.split('"')[::2])
            assert line.count('"') in (0, 2) and not set(outside) - set(
                "flowchart TD subgraph end[()]-.=>|0123456789"
            )
            assert not set("".join(line.split('"')[1::2])) & set("<>`\\{}%&"), line
