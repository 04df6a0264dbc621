"""`count` and `arithmetic`, and checkouts as targets."""

import textwrap

import pytest

from support import cli, git, write
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import InputError
from verify_claims._measured.source_lines import normalised
from verify_claims._options import Options

# Each line that counts holds the word "code".
SOURCES = {
    "python": (
        ".py",
        '''
        #!/usr/bin/env python
        from a import (
            b,  # why
            c,
        )
        import d, \\
            e
        import f; code = 1
        """code
        # code

        import code
        code"""
        def code():
            import g
            # a comment
            yield from code
        important_code = "#"
        ''',
    ),
    "typescript imports": (
        ".ts",
        """
        import {
          a, // why
          type B,
        } from "a";
        import type C, * as d from 'd'
        import "e"
        import f from "./f.json" with {
          type: "json"
        };
        import g = require("g");
        import h from "h"; code();
        import("code");
        import.meta.code;
        const code = {
          import: "code",
        code };
        export { code } from "a";
        """,
    ),
    "a regular expression after a condition": (
        ".js",
        """
        if (code) /[/*]/.test(b);
        code();
        /* one */
        """,
    ),
    "a cast": (".ts", "code = <T>code;\n// one\ncode = <U>code;"),
    "comments and their lookalikes": (
        ".js",
        """
        /* one
           two */
        /** three */ code();
        const code = "/*";
        code(/[/*]"/, 1 / 2); /* four
        */
        code = `code
        // code
        ${code({ a: `${code}` })} code
        import code from "a"

        ${ // code
          // five
          code } code`;
        // six `
        code = <p>it's code</p>;
        // seven
        """,
    ),
}


@pytest.mark.parametrize(("suffix", "source"), SOURCES.values(), ids=SOURCES)
def test_normalised_lines(suffix, source):
    text = textwrap.dedent(source).lstrip("\n")
    assert normalised(text, suffix) == [line for line in text.split("\n") if "code" in line]


CLAIMS = """
    targets:
      app: {checkout: nowhere, optional: true}
    claims:
      - {id: long, count: {files: "src/**/*.ts", commit: HEAD_, expect: 4, each: {a.ts: 3}}}
      - {id: short, count: {files: src/c.py, expect: 1}}
      - {id: wrong, count: {files: "src/**/*.ts", expect: 5, each: {b.ts: 2}}}
      - {id: raw, count: {files: src/a.ts, lines: raw, expect: {at-least: 5}}}
      - {id: matches, count: {files: src/a.ts, text: "f(", expect: 3}}
      - {id: matching-lines, count: {files: src/a.ts, pattern: 'f\\(', lines: normalised, expect: 1}}
      - {id: elsewhere, count: {files: src/a.ts, commit: 0123abc, expect: 99}}
      - {id: edited, count: {files: edited.py, commit: HEAD_, expect: 99}}
      - {id: added, count: {files: "new/*.py", commit: HEAD_, expect: 99}}
      - {id: unnamed, count: {files: src/a.ts, commit: unknown, expect: 3}}
      - {id: no-file, count: {files: "*.rs", expect: 0}}
      - {id: saving, arithmetic: {of: (a - b) / a, given: {a: long, b: short}, expect: 75%}}
      - {id: of-a-miss, arithmetic: {of: a + b, given: {a: wrong, b: 1.5}, expect: 6.5}}
      - {id: of-nothing, arithmetic: {of: a, given: {a: elsewhere}, expect: 99}}
      - {id: rounds, arithmetic: "(1,283 - 617) / 1283 = 51.9%"}
      - {id: too-precise, arithmetic: (1283 - 617) / 1283 = 51.90%}
      - {id: exact, arithmetic: 0.1 + 0.2 = 0.30000000000000000000}
      - {id: about, arithmetic: {of: 3969 / 2.5, expect: 1500, tolerance: 10%}}
      - {id: not-about, arithmetic: {of: 3969 / 16.4, expect: 1500, tolerance: 10%}}
      - {id: points, arithmetic: {of: 1 / 2, expect: 52%, tolerance: 1}}
      - {id: by-zero, arithmetic: 1 / 0 = 1}
    """


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("count")
    app = folder / "app"
    files = {
        "src/a.ts": 'import f from "f";\n// f(0)\nif (f(1) && f(2)) {\n  g();\n}\n',
        "src/deep/b.ts": "export {};\n",
        "src/node_modules/x.ts": "export {};\n",
        "src/c.py": "import os\r\nx = 1",
        "edited.py": "x = 1\n",
    }
    write(app, files)
    git(app, "init", "-q")
    git(app, "add", ".")
    git(app, "commit", "-qm", "Begin")
    write(app, {"edited.py": "x = 2\n", "new/n.py": "x = 1\n"})
    write(folder, {"claims.yaml": CLAIMS.replace("HEAD_", f'"{git(app, "rev-parse", "--short", "HEAD")}"')})
    return folder


def test_verdicts(folder):
    run = cli("check", "claims.yaml", "--target", "app=app", cwd=folder)
    expected = {
        "holds": "long short raw matches matching-lines saving rounds exact about",
        "refuted": "wrong of-a-miss too-precise not-about points",
        "unavailable": "elsewhere edited added unnamed of-nothing",
        "error": "no-file by-zero",
    }
    assert run.statuses == {claim: status for status, claims in expected.items() for claim in claims.split()}
    assert run.result("long")["measured"]["files"] == {"src/a.ts": 3, "src/deep/b.ts": 1}
    assert "1  src/deep/b.ts" in run.stdout
    assert len(run.result("wrong")["findings"]) == 2
    assert "checkout 0123abc" in run.result("elsewhere")["summary"]


def test_a_claim_measures_what_it_needs_when_it_is_selected_alone(folder):
    run = cli("check", "claims.yaml", "--target", "app=app", "-k", "saving", cwd=folder)
    assert run.statuses == {"saving": "holds"}


def test_the_user_names_the_commit_that_the_source_does_not(folder):
    head = git(folder / "app", "rev-parse", "HEAD")
    run = cli("check", "claims.yaml", "--target", f"app=app@{head[:8]}", "-k", "unnamed", cwd=folder)
    assert run.statuses == {"unnamed": "holds"}


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("count: {files: ../a.py, expect: 1}", "not a path within the checkout"),
        ("count: {files: a.py, pattern: '(', expect: 1}", "not a regular expression"),
        ("count: {files: a.py}", '"expect" is missing'),
        ("arithmetic: 2 ** 3 = 8", "is not a formula"),
        ("arithmetic: 1 + 1 = two", "is not a number"),
        ("arithmetic: {of: x, given: {x: a}, expect: 1}", "depends on its own result"),
        ("arithmetic: {of: x, given: {x: b}, expect: 1}", 'has no claim "b"'),
        ("command: {run: ls -l}", "no shell reads it"),
        ("command: {run: [ls], files: {../a: b}}", "not a path within the scratch folder"),
        ("benchmark: {workflow: research-loop, size: 5}", 'has no "size"'),
        ("benchmark: {workflow: research-loop, cache: key}", "which keys each node reads"),
    ],
)
def test_bad_input(tmp_path, claim, message):
    write(tmp_path, {"c.yaml": f"claims:\n  - id: a\n    {claim}\n"})
    with pytest.raises(InputError, match=r"c\.yaml:[23]") as error:
        make_plan(read_packs(["c.yaml"], tmp_path), Options())
    assert message in str(error.value)
