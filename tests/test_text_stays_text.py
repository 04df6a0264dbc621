"""Text from claims and frameworks is never markup, code, a path or an option. No secret gets out."""

import json
import random
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from support import ROOT, cli, pytest_in, run_script, toy_environment
from verify_claims._claims.parser import read_packs
from verify_claims._errors import InputError
from verify_claims._reports import markdown, matrix
from verify_claims._reports.results_file import read_results
from verify_claims._targets.target_entries import entry_of
from verify_claims._targets.target_options import read_given

EXAMPLE = ROOT / "examples" / "adapter"
TEXT = (
    '</script><x-evil on=1> [bold red]| ``` `<x-evil>`` ![a](x-evil:) ]]> &amp; """ \\'
    "\n# x-evil\n::error::x-evil\n\x1b[2J\x00 é \u202e"
)
SECRET = "planted-1f9c3e7a5b"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text") / "my files é"
    sound = (EXAMPLE / "tinyflow" / "tinyflow.py").read_text()
    faulty = sound.replace("        return state\n", f"        raise ValueError({TEXT!r})\n")
    targets = {
        name: {"python": str(toy_environment(folder / env, {"tinyflow.py": source}))}
        | {"adapter": str(EXAMPLE / "tinyflow_adapter")}
        for name, env, source in (("a", "a", sound), (f"../{TEXT}", "b", faulty))
    }
    node = TEXT.replace("/", "").replace("&", "")
    workflow = {"state": {TEXT: {}}, "nodes": {node: {"set": {TEXT: TEXT}}}, "edges": [f"START -> {node}"]}
    words = dict.fromkeys(("says", "source", "group"), TEXT)
    claims = [
        {"id": f"../../{TEXT}", "show": True, "equivalent": {"workflow": workflow}, **words},
        {"id": "raises", "snippet": f"raise ValueError({TEXT!r} + '\\udc80')", **words},
        {"id": "dumps", "snippet": {"code": "import os\nprint(dict(os.environ))", "output": "nothing"}},
        {"id": "dies", "snippet": f"import os\nprint({TEXT!r}, flush=True)\nos._exit(1)"},
        {"id": "by-eye", "manual": TEXT},
    ]
    (folder / "c.json").write_text(json.dumps({"title": TEXT * 50, "targets": targets, "claims": claims}))
    secrets = dict.fromkeys(("OPENAI_API_KEY", "LANGSMITH_API_KEY", "DATABASE_URL"), SECRET)
    done = cli("check", "c.json", "--update-baseline", cwd=folder, env=secrets)
    assert done.status == 3, done.stderr
    done = cli("check", "c.json", "--no-baseline", cwd=folder, env=secrets | {"GITHUB_ACTIONS": "true"})
    assert done.status == 1, done.stderr
    return done


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)


def test_html(run):
    page = (run.out / "index.html").read_text(encoding="utf-8")
    tags = Tags(page).tags
    assert "\u202e" not in page and "code" in tags and "&lt;code" not in page
    assert "x-evil" not in tags and tags.count("script") == 2
    data = json.loads(page.partition('id="data">')[2].partition("</script>")[0])
    assert len(data) == 10 and next(iter(data.values()))["says"] == TEXT


def test_markdown(run):
    pages = [path.read_text(encoding="utf-8") for path in run.out.rglob("*.md")]
    for page in [*pages, *matrix.render(read_results(run.out)).values()]:
        html = MARKDOWN.render(page)
        assert not {"x-evil", "img", "a"} & set(Tags(html).tags) and "<h1>x-evil" not in html, page
        assert not set(page) & set("\x1b\u202e")


def test_any_text_is_one_markdown_cell_with_no_markup():
    chance = random.Random(1)
    pieces = [*"`|\\*_[]<>~ \n", "``", "<b>", "[a](b)", "a", "**a**", "<http://a>", "@a"]
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randrange(1, 8)))
        html = MARKDOWN.render(f"| a | b |\n| - | - |\n| {markdown.cell(text)} | end |")
        assert set(Tags(html).tags) <= {"table", "thead", "tbody", "tr", "th", "td", "code"}, text
        assert "<td>end</td>" in html, text


@pytest.mark.parametrize(
    "text", ["# a", "a #", "#", "- a", "+", "---", "1. a", "12)", "-5", "1.5", "a@b.org"]
)
def test_text_opens_no_block_and_closes_no_heading(text):
    assert MARKDOWN.render(f"- {markdown.inline(text)}") == f"<ul>\n<li>{text}</li>\n</ul>\n"
    assert MARKDOWN.render(f"## {markdown.inline(text)}") == f"<h2>{text}</h2>\n"


def test_markdown_keeps_a_pattern_and_notifies_nobody():
    assert "<code>a\\|b</code>" in MARKDOWN.render("| {} |\n| - |".format(markdown.cell("`a\\|b`")))
    assert markdown.inline("use @tool, or `@task`") == "use `@tool`, or `@task`"
    assert "\x1b" not in markdown.link_or_text("https://example.org/\x1b[2J")


def test_xml_and_json(run):
    assert len(ElementTree.parse(run.out / "junit.xml").findall(".//testcase")) == 9
    assert json.loads((run.out / "results.sarif").read_text())["runs"][0]["results"]
    assert run.report["titles"] == {"c": TEXT * 50}


def test_the_terminal_and_annotations(run):
    assert "[bold red]" in run.stdout and not set(run.stdout + run.stderr) & set("\x1b\x00\u202e")
    commands = [line for line in run.stdout.splitlines() if line.lstrip().startswith("::")]
    assert commands and all(line.startswith(("::error file=", "::warning file=")) for line in commands)


@pytest.mark.slow
def test_pytests_own_report(run, tmp_path):
    shutil.copy(run.out.parent.parent / "c.json", tmp_path / "c.claims.yaml")
    done = pytest_in(tmp_path, "-v", "--color=no")
    assert "failed" in done.stdout and not set(done.stdout) & set("\x1b\x00\u202e")
    assert not [line for line in done.stdout.splitlines() if line.lstrip().startswith("::")]


def test_file_names_and_reproducers(run):
    folder = run.out.parent.parent
    assert {path.name for path in folder.iterdir()} == {"a", "b", "c.json", "claims-baseline.yaml", "reports"}
    script = run.out / run.report["results"][1]["findings"][0]["reproducer"]
    assert [run_script(folder / env / "bin" / "python", script, folder).returncode for env in "ab"] == [0, 1]


def test_a_secret_in_the_environment_is_in_no_output(run):
    assert "PATH" in run.result("dumps", "a")["summary"]
    files = [path.read_text(encoding="utf-8") for path in run.out.rglob("*") if path.is_file()]
    assert not any(SECRET in text for text in (*files, run.stdout, run.stderr))


@pytest.mark.parametrize(
    "text", ["--index-url=x", "-e .", "-r x.txt", "a\n--index-url=x", "a --no-deps", "npm:--global"]
)
@pytest.mark.parametrize("key", ["install", "pins"])
def test_no_option_reaches_an_installer(tmp_path, key, text):
    claims = {"targets": {"t": {"install": "a"} | {key: text}}, "claims": [{"id": "a", "import": "os"}]}
    (tmp_path / "c.json").write_text(json.dumps(claims))
    with pytest.raises(InputError):
        read_packs(["c.json"], tmp_path)


def test_a_saved_target_loses_its_password():
    (target,) = read_given([f"git+https://me:{SECRET}@example.org/lib.git"]).targets.values()
    assert (target.name, entry_of(target)) == ("lib", {"install": ["git+https://example.org/lib.git"]})


def test_a_token_in_a_query_is_blanked():
    (target,) = read_given([f"https://example.org/lib.whl?ref=a&private_token={SECRET}"]).targets.values()
    assert entry_of(target) == {"install": ["https://example.org/lib.whl?ref=a&private_token=***"]}
