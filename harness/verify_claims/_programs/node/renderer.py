"""Renders a scenario through the template of a Node adapter."""

import functools
import re
from pathlib import Path

import jinja2

from verify_claims._adapters.manifest import Adapter
from verify_claims._programs.node import code
from verify_claims._programs.node.callees import Callees
from verify_claims._programs.node.views import JsProgram
from verify_claims._programs.renderer import Program, blame_template, templates
from verify_claims._programs.views import Setting, Store
from verify_claims._workflows.scenario import WorkflowScenario


def render(
    scenario: WorkflowScenario, adapter: Adapter, needed: list[str], version: str | None, store: Store | None
) -> Program:
    callees = Callees()
    setting = Setting(adapter.manifest.nodes == "async", version, store, callees.callee)
    view = JsProgram(scenario, needed, setting)
    name = "tasks.mjs.j2" if view.uses("tasks") else "graph.mjs.j2"
    with blame_template(adapter, name):
        source = _tidy(_templates(adapter.folder).get_template(name).render(program=view))
    helpers = code.helpers_for(source)
    source = after_imports(source, callees.source())
    return Program(f"{source}\n{helpers}\n" if helpers else source, view.steps, "node")


@functools.cache
def _templates(folder: Path) -> jinja2.Environment:
    environment = templates(folder).overlay()
    filters = {"js": code.literal, "key": code.key, "target": code.target, "targets": code.targets}
    environment.filters = environment.filters | filters
    return environment


def _tidy(source: str) -> str:
    """Put one blank line before each top-level statement except imports, and remove all others."""
    lines: list[str] = []
    for line in filter(str.strip, source.split("\n")):
        opens = not line.startswith((" ", ")", "]", "}", "import "))
        lines += (
            ["", line.rstrip()] if opens and lines and not lines[-1].startswith("//") else [line.rstrip()]
        )
    return "\n".join(lines) + "\n"


def after_imports(source: str, addition: str) -> str:
    imports = re.match(r"(import .*\n)*", source)
    assert imports is not None
    return f"{imports[0]}\n{addition}\n{source[imports.end() :]}".lstrip("\n") if addition else source
