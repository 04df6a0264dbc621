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
            if name == "Stale":
                from toy.stale import Stale
            raise AttributeError(name)
    """,
    "toy/extra.py": "import some_extra\nclass Optional: ...",
    "toy/legacy.py": "import warnings\nwarnings.warn('legacy is going', DeprecationWarning, stacklevel=2)",
    "shared/one/__init__.py": "",
    "toy/stale.py": "import json\njson.removed_long_ago",
    "toy/flagged.py": """
        try:
            import some_extra
        except ImportError:
            some_extra = None
        if some_extra:
            class Fast: ...
    """,
    "toy/parts/__init__.py": """
        import importlib
        def __getattr__(name): return importlib.import_module(f"toy.parts.{name}")
    """,
    "toy/calls.py": """
        import functools, typing
        import pydantic, typing_extensions

        class Options(typing_extensions.TypedDict, total=False):
            depth: int

        class More(Options):
            width: int

        def strict(size=1, mode="a"): ...
        def fixing(**kwargs): return strict(mode="b", **kwargs)
        def declaring(**kwargs: typing_extensions.Unpack[Options]): return kwargs
        def deaf(**kwargs): return strict()
        def hook(**kwargs): raise NotImplementedError

        def renaming(**kwargs):
            if "old" in kwargs:
                raise TypeError("write size")
            return strict(**kwargs)

        @functools.singledispatch
        def show(value): ...
        @show.register
        def _(value: int, base=10): ...

        class Runner:
            def __init__(this): this.prepare()
            def prepare(self): self.queue = []
            def __call__(self, **kwargs): return strict(**kwargs)

        class Proxy:
            def __getattr__(self, name): ...

        class Early(pydantic.BaseModel, alias_generator=str.upper):
            part: "Late"

        class Late(pydantic.BaseModel): ...

        Noted = typing.Annotated[typing.Literal["a"], typing.Literal["b"]]
    """,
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
LOGGING = "import logging, sys\nlogging.basicConfig(stream=sys.stdout, format='%(message)s')"
FUTURE = "import asyncio\nlater = asyncio.ensure_future(asyncio.sleep(0.01))\nawait asyncio.sleep(0)"
GROUP = """
try:
    import some_extra
except ImportError as error:
    errors = [error]
raise ExceptionGroup("tasks", errors)
"""
STREAMS = """
import subprocess, sys
logging.warning("a")
subprocess.run([sys.executable, "-c", "print('b')"])
print("not this", file=sys.stderr)
sys.stdout.buffer.write(b"c")
"""


def shape(of, **asked):
    return {"shape": {"of": of, **asked}}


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
    "broken-module": ({"import": "toy.broken"}, "error", "cannot import name 'Gone'"),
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
    "snippet-broken-import": ({"snippet": "import toy.broken"}, "error", "cannot import name 'Gone'"),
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
    "lazy-and-broken": ({"import": "toy:Stale"}, "error", "removed_long_ago"),
    "lazy-and-broken-lacks": (shape("toy", lacks="Stale"), "error", "removed_long_ago"),
    "lazy-and-broken-snippet": ({"snippet": "from toy import Stale"}, "error", "removed_long_ago"),
    "lazy-submodule": ({"import": "toy.parts:nope"}, "refuted", "has no `nope`"),
    "behind-a-flag": ({"import": "toy.flagged:Fast"}, "error", '"some_extra"'),
    "hidden-by-try-snippet": ({"snippet": "import toy\ntoy.Optional"}, "error", '"some_extra"'),
    "separate-from": ({"snippet": "from shared import other"}, "error", "separate distribution"),
    "separate-has": (shape("shared", has="other"), "error", "separate distribution"),
    "field-as-name": ({"import": "toy.core:Loose.max_loops"}, "error", 'under "has"'),
    "setup-left-out": (shape("Graph", has="ainvoke"), "error", '"setup"'),
    "not-imported": (shape("xml.sax", setup="import xml", has="parse"), "error", "does not import"),
    "lacks-of-none": (shape("Graph().ainvoke()", setup=GRAPH, lacks="x"), "error", "is None"),
    "set-by-a-method": (shape("toy.calls:Runner", lacks="queue"), "error", "only an instance"),
    "set-by-no-method": (shape("toy.calls:Runner", has="stack"), "refuted", "no `stack`"),
    "proxy": (shape("toy.calls:Proxy", has="anything"), "error", "only an instance"),
    "keys": (shape("toy.calls:More", accepts=["depth", "width"], has="depth", lacks="items"), "holds", ""),
    "keys-not": (shape("toy.calls:More", accepts="dept"), "refuted", "`depth`"),
    "keys-not-methods": (shape("toy.calls:More", has="values"), "refuted", "no `values`"),
    "unpack": (shape("toy.calls:declaring", accepts="depth"), "holds", ""),
    "passed-on": (shape("toy.calls:fixing", accepts="size"), "holds", ""),
    "fixed": (shape("toy.calls:fixing", accepts="mode"), "refuted", "does not accept `mode=`"),
    "forbidden": (shape("toy.calls:renaming", accepts="old"), "refuted", "does not accept `old=`"),
    "unread": (shape("toy.calls:deaf", accepts="size"), "refuted", "silently drops `size=`"),
    "stub": (shape("toy.calls:hook", accepts="size"), "holds", "may ignore it"),
    "dispatched": (shape("toy.calls:show", accepts="base"), "holds", "may ignore it"),
    "receiver": (shape("toy.calls:Runner", accepts="this"), "refuted", "`this=`"),
    "instance": (shape("Runner()", setup="from toy.calls import *", accepts="x"), "refuted", "`strict`"),
    "late-alias": (shape("toy.calls:Early", accepts="PART"), "holds", ""),
    "annotated": (shape("toy.calls:Noted", members="b"), "refuted", '["a"]'),
    "snippet-source": (
        {
            "snippet": {
                "setup": "def f(): ...",
                "code": "import inspect\nclass A: ...\nprint(*map(inspect.getsource, (f, A)))",
                "output": "def f(): ...\n class A: ...",
            }
        },
        "holds",
        "",
    ),
    "snippet-line": ({"snippet": {"setup": "\n\ndef f(): 1 / 0", "code": "f()"}}, "refuted", "line 1 raises"),
    "snippet-one-loop": ({"snippet": {"setup": FUTURE, "code": "await later"}}, "holds", ""),
    "snippet-streams": ({"snippet": {"setup": LOGGING, "code": STREAMS, "output": "a\nb\nc"}}, "holds", ""),
    "snippet-group": ({"snippet": GROUP}, "error", '"some_extra"'),
    "snippet-input": ({"snippet": "input()"}, "error", "asks for input"),
    "snippet-program": ({"snippet": "import subprocess\nsubprocess.run('no-dot')"}, "error", '"no-dot"'),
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
    assert forked.result("module")["findings"] == forked.result("unpack")["findings"] == []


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
