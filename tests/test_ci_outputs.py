import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from support import ROOT, cli, write
from toy_claims import CLAIMS, define, project, wheel
from verify_claims import assert_passes, check

MORE = r"""  - id: "a,b: 100%"
        snippet: raise ValueError("\x1b[31m | <b>\n::error::x ]]>")
      - id: dies
        snippet: import os; os._exit(9)
    """


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Under Actions, in a folder below the checkout's root, with one known finding."""
    root = tmp_path_factory.mktemp("checkout")
    folder = project(root / "my app", CLAIMS + MORE)
    define(folder, "here", "lost")
    cli("check", ".", "-k", "absent", "--update-baseline", cwd=folder)
    define(folder, "here")
    (root / "step.md").write_text("earlier\n")
    env = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(root),
        "GITHUB_STEP_SUMMARY": str(root / "step.md"),
    }
    done = cli("check", ".", cwd=folder, env=env)
    done.step_summary = (root / "step.md").read_text()
    return done


def test_junit_has_a_case_for_each_result(run):
    root = ElementTree.parse(run.out / "junit.xml").getroot()
    assert root.attrib | {"name": ""} == {
        "name": "",
        "tests": "5",
        "failures": "2",
        "errors": "1",
    }
    # Jenkins's junit-10.xsd allows `skipped` on a suite only, and no place on a case.
    assert root.find("testsuite").get("skipped") == "1"
    assert {key for case in root.iter("testcase") for key in case.attrib} == {"classname", "name"}
    cases = {case.get("name"): [child.tag for child in case] for case in root.iter("testcase")}
    assert (cases["present[toy]"], cases["absent[toy]"], cases["dies[toy]"]) == ([], ["failure"], ["error"])
    assert root.find(".//failure").text.startswith("toy.claims.yaml:7: `toy` has no `lost`")


def test_sarif_places_each_finding_and_suppresses_the_known(run):
    log = json.loads((run.out / "results.sarif").read_text())
    (sarif,) = log["runs"]
    known, new, _ = sarif["results"]
    assert log["version"] == "2.1.0"
    assert new["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20app/toy.claims.yaml"},
        "region": {"startLine": 7},
    }
    assert (new["level"], new["suppressions"], len(known["suppressions"])) == ("error", [], 1)
    assert {r["ruleId"] for r in sarif["results"]} == {
        rule["id"] for rule in sarif["tool"]["driver"]["rules"]
    }
    assert sarif["invocations"][0]["executionSuccessful"] is False


def test_annotations_mark_what_is_new_and_text_stays_text(run):
    first, second, third = (line for line in run.stdout.splitlines() if line.lstrip().startswith("::"))
    assert first.startswith(
        "::error file=my app/toy.claims.yaml,line=7,title=toy/absent on toy::`toy` has no `lost`"
    )
    assert "title=toy/a%2Cb%3A 100%25 on toy::" in second
    assert "line=14" in third
    assert "\x1b" not in run.stdout


def test_the_step_summary_is_appended_and_its_tables_hold(run):
    assert run.step_summary.startswith("earlier\n## verify-claims")
    html = MarkdownIt("commonmark").enable("table").render(run.step_summary)
    assert html.count("<table>") == 3
    assert "| &lt;b&gt;" in html


def test_each_issue_has_a_file_that_stands_alone(run):
    texts = [file.read_text() for file in (run.out / "issues").iterdir()]
    assert len(texts) == 3
    assert all(text.startswith("# toy: ") and "```python" in text and "\n## " not in text for text in texts)


def test_an_issue_too_long_for_github_is_shortened(tmp_path, monkeypatch):
    claims = CLAIMS.replace("import: toy:here", f"snippet: assert not '{'x' * 70_000}'")
    monkeypatch.chdir(project(tmp_path, claims))
    check(".", keyword="present", out="out")
    (file,) = (tmp_path / "out" / "issues").iterdir()
    assert len(file.read_text()) < 65_536
    assert file.read_text().count("```") % 2 == 0


@pytest.mark.slow
def test_outside_actions_there_are_no_annotations_and_no_colour(tmp_path):
    run = cli("check", ".", cwd=project(tmp_path), env={"NO_COLOR": "1"})
    assert (run.status, "::error" in run.stdout, "\x1b" in run.stdout) == (1, False, False)


def test_diff_tells_new_fixed_and_changed_apart(tmp_path, monkeypatch):
    raising = "  - id: raises\n        snippet: raise {}\n      - id: dies\n        snippet: {}\n"
    monkeypatch.chdir(project(tmp_path, CLAIMS + raising.format("KeyError", "assert False")))
    check(".", out="old")
    define(tmp_path, "gone")
    write(tmp_path, {"toy.claims.yaml": CLAIMS + raising.format("OSError", "import os; os._exit(9)")})
    check("toy.claims.yaml", out="new")

    run = cli("diff", "old", "new/results.json", "--out", "changes", cwd=tmp_path)
    assert run.status == 1
    assert [line.split()[:2] for line in run.stdout.splitlines()[:-1]] == [
        ["new", "toy/present"],
        ["fixed", "toy/absent"],
        ["changed", "toy/raises"],
        ["changed", "toy/dies"],
    ]
    markdown = (tmp_path / "changes" / "diff.md").read_text()
    assert "| toy/present | toy | holds → refuted | toy.claims.yaml:5: `toy` has no `here`" in markdown
    same = cli("diff", "new", "new", "--markdown", cwd=tmp_path)
    assert (same.status, "0 new, 0 fixed, 0 changed" in same.stdout) == (0, True)
    wrong = cli("diff", "old", "toy.claims.yaml", cwd=tmp_path)
    assert (wrong.status, wrong.stderr.startswith("toy.claims.yaml:1: is not valid JSON")) == (2, True)


def test_a_run_that_checked_nothing_is_green_in_no_output(tmp_path, monkeypatch):
    monkeypatch.chdir(project(tmp_path))
    check(".", keyword="present", out="old")
    check(".", keyword="by-eye", out="new")
    assert ElementTree.parse("new/junit.xml").getroot().get("errors") == "1"
    assert '"executionSuccessful": false' in (tmp_path / "new" / "results.sarif").read_text()
    assert cli("diff", "old", "new", cwd=tmp_path).status == 3


def test_a_strict_run_stays_strict_for_junit_and_assert_passes(tmp_path, monkeypatch):
    claims = """
        targets: {toy: {python: .env}, extra: {executable: no-such-tool-anywhere, optional: true}}
        claims: [{id: present, import: toy}]
        """
    monkeypatch.chdir(project(tmp_path, claims))
    assert_passes(check("."))
    with pytest.raises(AssertionError, match="unavailable"):
        assert_passes(check(".", strict=True, out="out"))
    assert ElementTree.parse("out/junit.xml").getroot().get("errors") == "1"


def test_an_issue_names_the_project_and_not_the_framework_that_it_uses(tmp_path):
    example = ROOT / "examples" / "adapter"
    framework = "verify_claims_example_tinyflow"
    source = (example / "tinyflow" / "tinyflow.py").read_text()
    wheels = [
        wheel(tmp_path, "my_app", "2.5", ""),
        wheel(tmp_path, framework, "1.0", source, module="tinyflow"),
    ]
    install = [f"./{file.name}" for file in wheels]
    workflow = {"nodes": {"a": {}}, "edges": ["START -> a"]}
    claims = [
        {"id": "name", "import": "my_app:gone"},
        {"id": "runs", "behaviour": {"workflow": workflow, "expect": {"runs": {"a": 2}}}},
    ]
    target = {"install": install, "adapter": str(example / "tinyflow_adapter")}
    write(tmp_path, {"c.json": json.dumps({"targets": {"app": target}, "claims": claims})})
    run = cli("check", "c.json", cwd=tmp_path, env={"VERIFY_CLAIMS_CACHE": str(tmp_path / "cache")})
    titles = [line.partition(":")[0] for line in run.issues.splitlines() if line.startswith("## ")]
    assert titles == ["## my-app 2.5 on verify-claims-example-tinyflow 1.0", "## my-app 2.5"]
    assert "**Versions:** my-app 2.5, verify-claims-example-tinyflow 1.0, Python" in run.issues
