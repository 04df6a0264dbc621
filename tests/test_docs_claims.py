"""The `docs` and `snippet` kinds in claim files, `--since`, and the cases that must never pass."""

import json

import pytest

from gadgets import PACKAGE
from support import LANGGRAPH, OLD_LOCUS, cli, run_script, targets, toy_environment, write

FILES = {
    "good.md": """
        ```python
        from gadgets import Point
        print(Point(size))
        ```

        ```pycon
        >>> 1 + 1
        2
        ```

        ```python
        import gadgets
        gadgets.Point(1, 2, 3)  # verify-claims: skip
        ```
    """,
    "bad.md": "```python\nfrom gadgets import Nothing\n```\n",
    "api.md": "::: gadgets.query.Plan\n\n::: gadgets.Client.socket\n\n::: gadgets.Client.gone\n",
    "prose.md": "No code.\n",
    "foreign.md": "```python\nimport os, absent_package\nabsent_package.run(os.sep)\n```\n",
    "failing.md": "```python\nimport gadgets, gadgets.broken\n```\n",
    "deep.py": f"import gadgets\n1{' + 1' * 1500}\ngadgets.nothing\n",
    "cut.ipynb": '{"cells": [',
    "claims.yaml": """
        claims:
          - {id: good, docs: good.md}
          - {id: bad, docs: [cut.ipynb, "b*.md"]}
          - {id: excluded, docs: {paths: [good.md, bad.md], exclude: bad.md}}
          - {id: unreadable, docs: [good.md, cut.ipynb]}
          - {id: prose, docs: prose.md}
          - {id: foreign, docs: foreign.md}
          - {id: failing, docs: failing.md}
          - {id: deep, docs: deep.py}
          - {id: api, docs: api.md}
          - {id: readme, docs: "readme:gadgets"}
          - {id: prints, snippet: {file: good.md, line: 1, setup: size = 2, output: "Point(x=2, ...)"}}
          - {id: misprints, snippet: {file: good.md, line: 3, setup: size = 2, output: "Point(x=3, y=0)"}}
          - {id: bad-setup, snippet: {file: good.md, line: 1, setup: 1 / 0}}
          - {id: transcript, snippet: {file: good.md, line: 7, output: 2}}
          - {id: raises, snippet: {file: good.md, line: 11}}
          - {id: forwarded, shape: {of: "gadgets:Special", accepts: [retries]}}
          - {id: refused, shape: {of: "gadgets:Special", accepts: [tries]}}
          - {id: collected, shape: {of: "gadgets:Bag", accepts: [anything]}}
    """,
}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return toy_environment(tmp_path_factory.mktemp("env"), PACKAGE, with_our_packages=True)


@pytest.fixture(scope="module")
def run(tmp_path_factory, python):
    folder = tmp_path_factory.mktemp("claims")
    write(folder, FILES)
    return cli("check", "claims.yaml", "--target", python, cwd=folder)


def places(run, claim):
    return [(finding["file"], finding["line"]) for finding in run.result(claim)["findings"]]


def test_each_claim_has_its_status(run):
    by_status = {
        "holds": ["good", "excluded", "prints", "transcript", "forwarded", "collected"],
        "refuted": ["bad", "api", "readme", "misprints", "raises", "refused"],
        "error": ["unreadable", "prose", "foreign", "failing", "deep", "bad-setup"],
    }
    assert run.statuses == {claim: status for status, claims in by_status.items() for claim in claims}


def test_an_unreadable_page_is_reported_and_stops_no_other(run):
    assert places(run, "bad") == [("bad.md", 2), ("cut.ipynb", 1)]
    assert run.result("bad")["reading"]["unreadable"] == 1


def test_findings_are_placed_in_the_page(run):
    assert places(run, "api") == [("api.md", 5)]
    assert places(run, "raises") == [("good.md", 13)]
    assert places(run, "readme") == [("gadgets-1.0.dist-info/METADATA", 9)]


def test_shape_warns_only_where_the_trail_of_a_keyword_ends(run):
    assert run.result("forwarded")["findings"] == []
    assert [finding["severity"] for finding in run.result("collected")["findings"]] == ["warning"]


def test_the_reproducer_of_wrong_output_shows_both(run, python, tmp_path):
    done = run_script(python, run.out / run.result("misprints")["findings"][0]["reproducer"], tmp_path)
    assert (done.returncode, done.stdout) == (1, "expected: Point(x=3, y=0) \nobserved: Point(x=2, y=0)\n")


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ('docs: "*.rst"', '"*.rst" matches no page'),
        ("snippet: {file: good.md, line: 5}", "The nearest begins on line 6"),
        ("snippet: {file: good.md, line: 1, outptu: a}", 'Did you mean "output"?'),
    ],
)
def test_a_claim_that_points_at_nothing_is_bad_input(tmp_path, python, claim, message):
    write(tmp_path, {**FILES, "claims.yaml": f"claims:\n  - id: a\n    {claim}\n"})
    run = cli("check", "claims.yaml", "--target", python, cwd=tmp_path)
    assert run.status == 2
    assert run.stderr.startswith("claims.yaml:3:")
    assert message in run.stderr


def test_an_id_survives_a_moved_line(run, python, tmp_path):
    write(tmp_path, {**FILES, "bad.md": f"A new paragraph.\n\n{FILES['bad.md']}"})
    again = cli("check", "claims.yaml", "-k", "bad", "--target", python, cwd=tmp_path)
    before, after = (each.result("bad")["findings"][0] for each in (run, again))
    assert (after["id"], after["line"]) == (before["id"], before["line"] + 2)


def test_since_reports_only_what_the_upgrade_breaks(tmp_path):
    old = "class Base:\n    def run(self, a): ...\n    def stop(self): ...\n"
    new = "class Base:\n    def run(self, b): ...\nclass Newer: ...\n"
    before = toy_environment(tmp_path / "old", {"lib.py": old, "helper.py": ""})
    after = toy_environment(tmp_path / "new", {"lib.py": new})
    program = """
        import helper, lib, neighbour
        lib.Base().run(a=1)
        lib.never_there, lib.Newer().wrong
        class Mine(lib.Base):
            def end(self):
                self.stop(), self.of_a_mixin()
    """
    write(tmp_path, {"app/main.py": program, "app/neighbour.py": ""})
    run = cli("docs", "app", "--target", after, "--since", before, cwd=tmp_path)
    assert run.status == 1
    assert [(finding["line"], finding["symbol"]) for finding in run.result("docs")["findings"]] == [
        (1, "helper"),
        (2, "lib.Base.run(a=)"),
        (2, "lib.Base.run"),
        (6, "lib.Base.stop"),
    ]
    assert cli("docs", "app", "--target", after, "--since", after, cwd=tmp_path).status == 0


def test_the_schema_shows_both_forms_of_a_snippet(tmp_path):
    schema = json.loads(cli("schema", "claim", cwd=tmp_path).stdout)
    assert {"code", "file", "line", "setup", "output"} <= set(schema["$defs"]["SnippetEntry"]["properties"])


@pytest.mark.parametrize(
    ("target", "code", "symbols"),
    [
        (
            LANGGRAPH,
            """
            from langgraph.checkpoint.sqlite import SqliteSaver
            from langgraph.graph import StateGraph
            from langgraph.prebuilt import create_react_agent
            import langgraph.nowhere
            create_react_agent(model, tools, state_modifier="a")
            StateGraph(State).add_node("a", a).compile().run_sync()
            """,
            ["langgraph.nowhere", "create_react_agent(state_modifier=)", "CompiledStateGraph.run_sync"],
        ),
        (
            OLD_LOCUS,
            """
            from locus.agent import Agent, LoopAgent
            LoopAgent(agent=Agent(model="m", termination=t, speed=1), condition=c, max_iterations=5)
            """,
            ["Agent(speed=)", "LoopAgent(max_iterations=)"],
        ),
    ],
    ids=["langgraph", "locus"],
)
def test_on_a_real_framework(tmp_path, target, code, symbols):
    write(tmp_path, {"example.py": code})
    findings = cli("docs", "example.py", *targets(target), cwd=tmp_path).result("docs")["findings"]
    errors = [finding["symbol"] for finding in findings if finding["severity"] == "error"]
    assert len(errors) == len(symbols), errors
    assert all(map(str.endswith, errors, symbols)), errors
