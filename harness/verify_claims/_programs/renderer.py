"""Renders a scenario through an adapter's template."""

import ast
import contextlib
import functools
import re
import traceback
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import jinja2

from verify_claims._adapters.manifest import Adapter, Runtime
from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._files.python import parse_module
from verify_claims._programs import code
from verify_claims._programs.callees import Callees, can_paste
from verify_claims._programs.views import Call, ProgramView, Setting, Store
from verify_claims._workflows import features
from verify_claims._workflows.scenario import WorkflowScenario


@dataclass(frozen=True)
class Program:
    """Source with two free names, `trace` and `ask`, and the calls that carry out the steps."""

    source: str
    calls: list[Call]
    runtime: Runtime = "python"
    returns_objects: bool = False
    """Whether a user's function may put non-JSON values in the state."""


def render(scenario: WorkflowScenario, adapter: Adapter, packages: Mapping[str, str]) -> Program:
    """Return the scenario's program. Raise Unsupported if the installed version lacks a needed feature."""
    needed = features.needed(scenario)
    adapter.require(needed, packages)
    store: Store | None = scenario.store or ("memory" if scenario.needs_store else None)
    if store == "postgres" and features.POSTGRES not in adapter.manifest.needs:
        raise Unsupported(f"the adapter {adapter.name} has no store on PostgreSQL")
    if adapter.manifest.runtime == "node":
        from verify_claims._programs.node import renderer

        return renderer.render(scenario, adapter, needed, adapter.version(packages), store)

    def rendered(callees: Callees) -> Program:
        async_nodes = adapter.manifest.nodes == "async"
        setting = Setting(async_nodes, adapter.version(packages), store, callees.callee)
        view = ProgramView(scenario, needed, setting)
        name = "tasks.py.j2" if view.uses("tasks") else "graph.py.j2"
        with blame_template(adapter, name):
            source = templates(adapter.folder).get_template(name).render(program=view)
            parse_module(source)
        return Program(_tidy(source), view.steps)

    callees = Callees(scenario.modules, embedded=False)
    program = rendered(callees)
    if scenario.modules and not can_paste(scenario.modules, program.source):
        callees = Callees(scenario.modules, embedded=True)
        program = rendered(callees)
    source = after_imports(program.source, callees.source())
    source = with_imports(source, ("asyncio", "sys", "time", "types"))
    return Program(source, program.calls, returns_objects=any(m.returns_objects for m in scenario.modules))


@contextlib.contextmanager
def blame_template(adapter: Adapter, template: str) -> Iterator[None]:
    """Turn an error in a template into NoVerdict, naming the template's file and line."""
    try:
        yield
    except (jinja2.TemplateError, SyntaxError, TypeError, AttributeError, LookupError) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".j2")]
        where = f"{Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else template
        what = f"{type(error).__name__}: {error}"
        if isinstance(error, jinja2.TemplateNotFound):
            what = f"there is no file {error.name}"
        elif isinstance(error, SyntaxError):
            what = f"it gives invalid Python, {error.msg}, in: {(error.text or '').strip()}"
        raise NoVerdict(f"{where} of the adapter {adapter.name} is at fault: {what}") from error


def _unsupported(why: str) -> NoReturn:
    raise Unsupported(why)


@functools.cache
def templates(folder: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(py=code.literal, target=code.target, targets=code.targets)
    environment.globals.update(unsupported=_unsupported)
    return environment


def _tidy(source: str) -> str:
    """Put one blank line around each top-level definition and remove others, to keep reproducers short."""
    lines: list[str] = []
    in_definition = False
    for line in filter(str.strip, source.split("\n")):
        if not line.startswith((" ", ")", "]", "}")):
            opens = line.startswith(("def ", "async def ", "class ", "@")) and not line.endswith(": ...")
            if lines and (opens or in_definition) and not lines[-1].startswith(("@", "#")):
                lines.append("")
            in_definition = opens
        lines.append(line.rstrip())
    return "\n".join(lines) + "\n"


def after_imports(source: str, addition: str) -> str:
    """Insert `addition` after the leading imports of `source`."""
    if not addition:
        return source
    end = 0
    for statement in parse_module(source).body:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            break
        end = statement.end_lineno or end
    lines = source.split("\n")
    head, rest = "\n".join(lines[:end]), "\n".join(lines[end:]).lstrip("\n")
    gap = "\n" if addition.startswith(("import ", "from ")) else "\n\n"
    return f"{head}{gap}{addition}\n\n{rest}".lstrip("\n")


def with_imports(source: str, modules: Iterable[str]) -> str:
    """Add an import for each of `modules` that the source uses without importing."""
    used = [name for name in modules if re.search(rf"(?<![\w.]){name}\.\w", source)]
    missing = [name for name in used if not re.search(rf"^import (\w+, )*{name}(,|$)", source, re.MULTILINE)]
    return f"import {', '.join(missing)}\n{source}" if missing else source
