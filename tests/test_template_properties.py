"""Any valid workflow, with any names, renders source that compiles and in which the names stay text."""

import ast
import builtins
import contextlib
import functools
import json
import random
import shutil
import subprocess
import symtable
from collections import Counter
from dataclasses import replace

import pytest

import drafts
from awkward import Renamer
from support import ROOT, write
from verify_claims._adapters import registry
from verify_claims._errors import InputError, Unsupported
from verify_claims._files.document import parse_document, read_document
from verify_claims._programs.renderer import render
from verify_claims._scenarios.scenario import Setup
from verify_claims._workflows import features, mermaid
from verify_claims._workflows.parser import read_scenario

PARSE_MODULES = """
for (const source of JSON.parse(fs.readFileSync(0, "utf8"))) {
  try { new vm.SourceTextModule(source) } catch (error) { console.log(error.message, source) }
}"""
# No workflow uses these.
OF_OWN_GRAPHS = {"own-graph", "stream-messages"}
SEEDS = [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4))]
EACH, ALL = 3, 80
"""How many rendered scenarios, at least, have each of an adapter's features, and how many there are."""


def scenario_of(workflow, chosen, folder):
    """With those of the `chosen` features that come from the claim, and not from its workflow."""
    modes = [name.removeprefix("durability-") for name in chosen if name.startswith("durability-")]
    setup = Setup("file" if {"file-store", "recover"} & set(chosen) else None, *modes[:1])
    scenario = read_scenario(parse_document(json.dumps(workflow), folder / "w.json"), setup=setup)
    first = scenario.steps[0]
    more = {
        "recover": replace(first, verb="recover", value=None, mode=None),
        "stream-modes": replace(first, verb="stream", value={}, mode="messages", native=True),
    }
    return replace(scenario, steps=(*scenario.steps, *(more[name] for name in chosen if name in more)))


def programs(adapter, seed, folder):
    """Scenarios of the features that the adapter offers, under awkward names, each with its source."""
    write(folder, drafts.FILES)
    chance, offered = random.Random(seed), sorted(adapter.offered - OF_OWN_GRAPHS)
    found, covered, declined = [], Counter(), Counter()
    for _ in range(10 * ALL):
        rare = [name for name in offered if covered[name] < EACH]
        if not rare and len(found) >= ALL:
            break
        chosen = [
            *dict.fromkeys([chance.choice(rare or offered), *chance.sample(offered, chance.randint(1, 4))])
        ]
        try:
            scenario = scenario_of(Renamer(chance).graph(drafts.draft(chosen, chance)), chosen, folder)
        except InputError:
            continue
        if set(needed := features.needed(scenario)) <= adapter.offered:
            try:
                found.append((scenario, render(scenario, adapter, {}).source))
                covered.update(needed)
            except Unsupported as why:  # a name that is reserved, or features that do not go together
                declined[str(why)] += 1
    assert not rare and len(found) >= ALL
    assert declined.total() < len(found) / 2, declined
    return found


def adapters(runtime):
    return [name for name, adapter in registry.bundled().items() if adapter.manifest.runtime == runtime]


def undefined_names(source):
    """A NameError in a branch of the template would count against the framework."""
    top = symtable.symtable(source, "workflow.py", "exec")
    tables = [top]
    for table in tables:
        tables += table.get_children()
    used = {one.get_name() for table in tables for one in table.get_symbols() if one.is_global()}
    defined = {one.get_name() for one in top.get_symbols() if one.is_assigned() or one.is_imported()}
    return used - defined - {"trace", "ask", *dir(builtins)}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", adapters("python"))
def test_python(tmp_path, name, seed):
    for scenario, source in programs(registry.bundled()[name], seed, tmp_path):
        compile(source, "workflow.py", "exec")
        assert not undefined_names(source), source
        texts = {part.value for part in ast.walk(ast.parse(source)) if isinstance(part, ast.Constant)}
        assert set(scenario.workflow.nodes) <= texts, source


def test_a_name_that_has_left_its_quotes_is_noticed():
    assert undefined_names('import os\ndef f(a):\n    return [os, a, len, ""+INJECTED+""]') == {"INJECTED"}


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", adapters("node"))
def test_javascript(tmp_path, name, seed):
    sources = [source for _, source in programs(registry.bundled()[name], seed, tmp_path)]
    command = ["node", "--experimental-vm-modules", "--no-warnings", "-e", PARSE_MODULES]
    done = subprocess.run(command, input=json.dumps([*sources, "(broken"]), capture_output=True, text=True)
    assert done.stdout == "Unexpected end of input (broken\n"


@functools.cache
def behaviours(seed):
    """The bundled behaviours, under other names."""
    chance, found = random.Random(seed), []
    for path in sorted((ROOT / "workflows" / "behaviours").glob("*.yaml")):
        renamed = json.dumps(Renamer(chance).graph(read_document(path).data))
        found.append(read_scenario(parse_document(renamed, path.with_suffix(".json"))))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("name", adapters("python"))
def test_the_behaviours_under_other_names(name):
    """They have what no draft has: graphs that are wired wrongly, and steps on a second workflow."""
    for scenario in behaviours(1):
        with contextlib.suppress(Unsupported):
            assert not undefined_names(render(scenario, registry.bundled()[name], {}).source)


@pytest.mark.parametrize("seed", SEEDS)
def test_mermaid(seed):
    for scenario in behaviours(seed):
        for line in mermaid.draw(scenario.workflow).splitlines():
            outside = "".join(line.split('"')[::2])
            assert line.count('"') in (0, 2) and not set(outside) - set(
                "flowchart TD subgraph end[()]-.=>|0123456789"
            )
            assert not set("".join(line.split('"')[1::2])) & set("<>`\\{}%&"), line
