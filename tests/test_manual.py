"""The manual's commands and examples work, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support import ROOT, commands, inherited
from verify_claims._adapters.manifest import Manifest
from verify_claims._apps.claim_schema import WrittenComparison, WrittenForGraph
from verify_claims._apps.tools import StubsFile
from verify_claims._baseline.parser import BaselineFile
from verify_claims._claims.schema import ClaimFile
from verify_claims._files.document import parse_document
from verify_claims._files.schema import validate, validate_as
from verify_claims._kinds import KINDS, kind_module
from verify_claims._kinds.behaviour import WrittenForWorkflow
from verify_claims._models.script import Script
from verify_claims._workflows.language import WorkflowFile

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]

# Those of a page's commands, in order. On every other page, each command exits with 0.
EXIT_STATUSES = {
    "README.md": [0, 0, 0, 1],
    "docs-checking.md": [1],
    "durability.md": [1, 0, 0],
    "ci.md": [0, 0, 0, 0, 1, 1, 1],
    "keep-claims-true.md": [1, 0, 0, 0, 0],
}


def fences(page):
    return [token for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.type == "fence"]


def transcript(text):
    """Each command, with the lines that it must print."""
    for part in re.split(r"(?m)^\$ ", text.replace("\\\n", ""))[1:]:
        command, *lines = part.splitlines()
        yield command, [line for line in lines if line.strip()]


def pattern(line):
    """Blanks may vary, and an ellipsis stands for anything."""
    return ".*".join(r"\s+".join(map(re.escape, part.split())) for part in re.split(r"…|\.\.\.", line))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(f.info == "console" for f in fences(page))],
    ids=lambda page: page.name,
)
def test_commands_print_what_the_page_shows(page, tmp_path):
    env = inherited()
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    env["COLUMNS"] = "120"
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "t", f"GIT_{role}_EMAIL": "t@example.invalid"}
    statuses = []
    for fence in fences(page):
        if title := re.search(r'title="(.+?)"', fence.info):
            (tmp_path / title[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title[1]).write_text(fence.content, encoding="utf-8")
        folder = tmp_path
        for command, lines in transcript(fence.content) if fence.info == "console" else ():
            if command.startswith("cd "):
                folder /= command.removeprefix("cd ")
                continue
            done = subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True, text=True)
            output = done.stderr + done.stdout
            assert "Traceback" not in done.stderr, f"{command}\n{output}"
            statuses.append(done.returncode)
            assert [line for line in lines if not re.search(pattern(line), output)] == [], (
                f"{command}\n{output}"
            )
    assert statuses == EXIT_STATUSES.get(page.name, [0] * len(statuses))


def test_no_command_of_ours_is_shown_without_being_run():
    unrun = [fence for page in PAGES for fence in fences(page) if fence.info != "console"]
    shown = [
        line
        for fence in unrun
        for line in fence.content.splitlines()
        if re.match(r"(\$ )?verify-claims ", line)
    ]
    assert shown == []


# By a key that tells it: the model of an example, and what an excerpt leaves out.
SHAPES = {
    "claims": (ClaimFile, ""),
    "targets": (ClaimFile, ""),
    "edges": (WorkflowFile, ""),
    "routes": (WorkflowFile, "nodes: {a: {}}\nedges: [START -> a]\n"),
    "steps": (WorkflowFile, "nodes: {a: {}}\nedges: [START -> a]\n"),
    "known": (BaselineFile, ""),
    "replies": (Script, ""),
    "tools": (StubsFile, ""),
    "distribution": (Manifest, ""),
    "models": (Manifest, "title: T\ndistribution: d\n"),
    "cure": (WrittenForWorkflow, "workflow: approval-gate\n"),
}
EXAMPLES = [
    pytest.param(page, fence.content, id=f"{page.name}:{fence.map[0] + 1}")
    for page in PAGES
    for fence in fences(page)
    if fence.info.startswith("yaml") and not fence.content.startswith("- uses:")
]


@pytest.mark.parametrize(("page", "text"), EXAMPLES)
def test_a_yaml_example_fits_its_schema(page, text):
    text = f"claims:\n{text}" if text.lstrip().startswith("- id:") else text
    model, rest = next(shape for key, shape in SHAPES.items() if key in parse_document(text, page).data)
    document = parse_document(rest + text, page)
    validate(model, document)
    for index, claim in enumerate(document.data.get("claims", [])):
        (kind,) = claim.keys() & KINDS.keys()
        value = document.at("claims", index, kind)
        if validate_as(kind_module(kind).Written, value, kind) is None:  # it is about a graph of the user's
            validate(WrittenForGraph if kind == "behaviour" else WrittenComparison, value)


def test_every_help_has_an_example():
    assert [path for path, command in commands() if "Example" not in command.help] == []


def test_every_command_line_in_the_manual_and_the_help_uses_real_options():
    known = dict(commands())
    texts = [fence.content for page in PAGES for fence in fences(page)] + [c.help for c in known.values()]
    lines = [
        line
        for text in texts
        for line in re.findall(r"(?m)^[$ ]*verify-claims (.*)", text.replace("\\\n", ""))
    ]
    assert len(lines) > 30
    for line in lines:
        words = line.partition(" #")[0].split()
        command = known.get(tuple(words[:2])) or known[tuple(words[:1])]
        options = {
            name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)
        }
        assert {word.partition("=")[0] for word in words if word.startswith("-")} <= options, line


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
        ):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
                slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in slugs, f"{page.name}: {target}#{anchor}"
