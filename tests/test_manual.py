"""The manual's commands and examples work, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support import ROOT, commands
from verify_claims._claims.written import ClaimFile
from verify_claims._files.document import parse_document
from verify_claims._files.schema import validate
from verify_claims._workflows.language import WorkflowFile

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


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
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    env["COLUMNS"] = "120"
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
            assert done.returncode in (0, 1) and "Traceback" not in done.stderr, f"{command}\n{output}"
            assert [line for line in lines if not re.search(pattern(line), output)] == [], (
                f"{command}\n{output}"
            )


def test_claim_files_and_workflows_in_the_manual_fit_their_schemas():
    checked = 0
    for page in PAGES:
        for fence in (fence for fence in fences(page) if fence.info.startswith("yaml")):
            document = parse_document(fence.content, page)
            for key, model in (("claims", ClaimFile), ("edges", WorkflowFile)):
                if key in document.data:
                    validate(model, document)
                    checked += 1
    assert checked > 5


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
