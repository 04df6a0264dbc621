"""`import`, `shape` and `snippet` claims, on a small package that has each awkward case."""

import pytest
import yaml

from support import cli, run_script, toy_environment

PACKAGE = {
    "toy/__init__.py": """
        import warnings

        __all__ = ["Lazy"]
        try:
            from toy.extra import Optional
        except ImportError:
            pass

        def __getattr__(name):
            if name == "Lazy":
                from toy.core import Graph
                return Graph
            if name == "Old":
                warnings.warn("use Lazy", DeprecationWarning, stacklevel=2)
                return 1
            if name == "Cloud":
                try:
                    import some_cloud_sdk
                except ImportError as error:
                    raise AttributeError(name) from error
            raise AttributeError(name)
    """,
    "toy/extra.py": "import some_extra\nclass Optional: ...",
    "toy/legacy.py": "import warnings\nwarnings.warn('legacy is going', DeprecationWarning, stacklevel=2)",
    "shared/one/__init__.py": "",
    "toy/broken.py": "from toy.core import Gone",
    "toy/core.py": """
        import dataclasses, enum, functools, typing
        import pydantic

        class Graph:
            def __init__(self, schema=None, /, name="", *, limit=1):
                self.name = name
            def ainvoke(self): ...
            @property
            def result(self): raise RuntimeError("not run yet")
            def faulty(self): return None.missing

        class Loose(pydantic.BaseModel):
            max_loops: int = 1
            kind: str = pydantic.Field("", alias="type")

        class Open(pydantic.BaseModel, extra="allow"): ...

        @dataclasses.dataclass
        class Policy:
            attempts: int

        class Mode(enum.Enum):
            VALUES = "values"

        @dataclasses.dataclass
        class Box(typing.Generic[typing.AnyStr]):
            def __post_init__(self): self.late = 1
            @classmethod
            def make(cls): raise RuntimeError("this needs `pip install toy[plots]`")
            @functools.cached_property
            def costly(self): raise RuntimeError("not now")

        Level = typing.Literal["low", "high"] | None
    """,
}
GRAPH = "from toy.core import Graph"
BOX = "from toy.core import Box"
CASES = {
    "module": ({"import": "toy.core"}, "holds", ""),
    "lazy-export": ({"import": "toy:Lazy"}, "holds", ""),
    "submodule-as-name": ({"import": "toy:core"}, "holds", ""),
    "deprecated-name": ({"import": "toy:Old"}, "holds", "use Lazy"),
    "deprecated-module": ({"import": "toy.legacy"}, "holds", "legacy is going"),
    "misspelt-name": ({"import": "toy.core:Grap"}, "refuted", "the nearest name is `Graph`"),
    "misspelt-module": ({"import": "toy.cor"}, "refuted", "the nearest name is `core`"),
    "moved-name": ({"import": "toy:Policy"}, "refuted", "it is in `toy.core`"),
    "one-of-a-list": ({"import": ["toy.core", "toy:Nope"]}, "refuted", "has no `Nope`"),
    "needs-a-dependency": ({"import": "toy.extra"}, "error", '"some_extra"'),
    "hidden-by-try": ({"import": "toy:Optional"}, "error", '"some_extra"'),
    "lazy-dependency": ({"import": "toy:Cloud"}, "error", '"some_cloud_sdk"'),
    "broken-module": ({"import": "toy.broken"}, "error", "as-of"),
    "dot-for-colon": ({"import": "toy.core.Graph"}, "error", '"toy.core:Graph"'),
    "has": ({"shape": {"of": "toy:Lazy", "has": ["ainvoke", "name", "result"]}}, "holds", ""),
    "has-not": ({"shape": {"of": "toy:Lazy", "has": "invoke"}}, "refuted", "`ainvoke`"),
    "property": ({"shape": {"setup": GRAPH, "of": "Graph()", "has": "result"}}, "holds", ""),
    "fields": ({"shape": {"of": "toy.core:Loose", "has": "max_loops"}}, "holds", ""),
    "lacks": ({"shape": {"of": "toy:Lazy", "lacks": "invoke"}}, "holds", ""),
    "lacks-not": ({"shape": {"of": "toy.core:Policy", "lacks": "attempts"}}, "refuted", "has `attempts`"),
    "lacks-of-nothing": ({"shape": {"of": "toy:Nope", "lacks": "x"}}, "refuted", "has no `Nope`"),
    "accepts": ({"shape": {"of": "toy:Lazy", "accepts": ["name", "limit"]}}, "holds", ""),
    "positional-only": ({"shape": {"of": "toy:Lazy", "accepts": "schema"}}, "refuted", "`schema=`"),
    "dropped": ({"shape": {"of": "toy.core:Loose", "accepts": "max_loop"}}, "refuted", "`max_loops`"),
    "alias": ({"shape": {"of": "toy.core:Loose", "accepts": "type"}}, "holds", ""),
    "name-behind-alias": (
        {"shape": {"of": "toy.core:Loose", "accepts": "kind"}},
        "refuted",
        "silently drops",
    ),
    "extra-allowed": ({"shape": {"of": "toy.core:Open", "accepts": "anything"}}, "holds", ""),
    "enum": ({"shape": {"of": "toy.core:Mode", "members": ["values", "VALUES"]}}, "holds", ""),
    "enum-not": ({"shape": {"of": "toy.core:Mode", "members": ["nodes"]}}, "refuted", '["values"]'),
    "literal": ({"shape": {"of": "toy.core:Level", "members": ["low"]}}, "holds", ""),
    "literal-not": ({"shape": {"of": "toy.core:Level", "members": ["mid"]}}, "refuted", '"high"'),
    "step-missing": ({"shape": {"setup": GRAPH, "of": "Graph().draw()", "has": "x"}}, "refuted", "no `draw`"),
    "step-faulty": ({"shape": {"setup": GRAPH, "of": "Graph().faulty()", "has": "x"}}, "error", "missing"),
    "setup-faulty": ({"shape": {"setup": "1 / 0", "of": "int", "has": "x"}}, "error", "ZeroDivisionError"),
    "snippet": ({"snippet": "import asyncio\nawait asyncio.sleep(0)"}, "holds", ""),
    "snippet-raises": ({"snippet": f"{GRAPH}\nGraph().invoke()"}, "refuted", "line 2 raises AttributeError"),
    "snippet-needs": ({"snippet": "import toy.extra"}, "error", '"some_extra"'),
    "snippet-broken-import": ({"snippet": "import toy.broken"}, "error", "as-of"),
    "snippet-invalid": ({"snippet": "def ("}, "error", "not valid"),
    "snippet-advised": ({"snippet": f"{BOX}\nBox.make()"}, "error", '"toy[plots]"'),
    "snippet-future": (
        {"snippet": {"setup": "x = 1", "code": "from __future__ import annotations\nassert x == 2"}},
        "refuted",
        "AssertionError",
    ),
    "separate": ({"import": "shared.other:Saver"}, "error", "separate distribution"),
    "separate-snippet": ({"snippet": "import shared.other"}, "error", "separate distribution"),
    "post-init": ({"shape": {"setup": BOX, "of": "Box[str]", "has": "late"}}, "holds", ""),
    "generic": ({"shape": {"setup": BOX, "of": "Box[str]", "accepts": "x"}}, "refuted", "`x=`"),
    "cached-property": ({"shape": {"setup": BOX, "of": "Box()", "has": "costly"}}, "holds", ""),
    "cls": ({"shape": {"of": "toy.core:Box.make", "accepts": "cls"}}, "refuted", "`cls=`"),
    "comment": ({"shape": {"setup": BOX, "of": "Box()  # empty", "has": "x"}}, "refuted", "no `x`"),
    "manual": ({"manual": "a matter of taste"}, "unchecked", "taste"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("introspection")
    python = toy_environment(folder / "env", PACKAGE, with_our_packages=True)
    claims = [{"id": name, **claim} for name, (claim, _, _) in CASES.items()]
    (folder / "api.yaml").write_text(
        yaml.dump({"targets": {"toy": {"python": str(python)}}, "claims": claims})
    )
    return folder


@pytest.fixture(scope="module")
def forked(folder):
    return cli("check", "api.yaml", cwd=folder)


def test_each_case_gets_its_status_and_says_why(forked):
    assert forked.statuses == {name: status for name, (_, status, _) in CASES.items()}
    for name, (_, _, words) in CASES.items():
        result = forked.result(name)
        assert words in " ".join([result["summary"], *(item["message"] for item in result["findings"])]), name
    assert [item["severity"] for item in forked.result("deprecated-name")["findings"]] == ["warning"]
    assert forked.result("module")["findings"] == []


def test_each_refutation_has_a_reproducer_that_fails(forked, folder):
    for name in (name for name, status in forked.statuses.items() if status == "refuted"):
        script = forked.out / forked.result(name)["findings"][0]["reproducer"]
        done = run_script(folder / "env" / "bin" / "python", script, folder)
        assert done.returncode == 1, name
        assert "expected:" in done.stdout and "observed:" in done.stdout, name
        assert "SyntaxError" not in done.stderr and "existing environment" in script.read_text(), name


@pytest.mark.slow
def test_spawning_gives_the_same_results(forked, folder, tmp_path):
    spawned = cli("check", "api.yaml", "--isolation=spawn", f"--out={tmp_path}", cwd=folder)
    spawned.out = tmp_path
    assert spawned.report == forked.report
