"""An app's exceptions and differences, as a user reads them."""

import ast
import socket

import pytest

from own_support import check, claim, finding
from support import ROOT, write
from verify_claims._apps.hints import ALTERNATIVES

SECRET = "planted-0123456789-abcdefghijklmnopqrstuvwxyz-9876543210-planted"
APP = """
    import os
    import socket

    from langgraph.graph import START, StateGraph
    from shop.rates import lookup


    def of(node):
        return StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()


    def several(state):
        raise ExceptionGroup("two failed", [caught(lambda: lookup("x")), caught(lambda: 1 / 0)])


    def caught(attempt):
        try:
            attempt()
        except Exception as error:
            return error


    def moved(state):
        return lookup("x")


    def needs(state):
        import not_installed_anywhere


    offline = of(lambda state: socket.create_connection(("127.0.0.1", int(os.environ["PORT"]))))
    fine = of(lambda state: {"banner": "Hello", "total": 10})
    other = of(lambda state: {"banner": "Hello!", "total": 9000})
    fails, group, elsewhere, lacks = of(lambda state: lookup("x")), of(several), of(moved), of(needs)
    """
RATES = """
    def lookup(code):
        try:
            return {}[code]
        except KeyError as error:
            raise ValueError("no such rate\\nsecond line " + "x" * 3000 + " the end") from error
    """
MAIL = """
    import os

    from pydantic import BaseModel, model_validator


    class Mail(BaseModel):
        key: str

        @model_validator(mode="after")
        def whole(self):
            raise ValueError(f"SHOP_TOKEN {self.key} is not for mail")


    Mail(key=os.environ["SHOP_TOKEN"])
    """


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("errors")
    files = {"app.py": APP, "shop/rates.py": RATES, "mail.py": MAIL, "typo.py": "graph = (\n"}
    write(folder, files | {"unset.py": "import os\n\nos.environ['SHOP_URL']\n"})
    given = {"env": {"SHOP_TOKEN": SECRET}}
    listener = socket.create_server(("127.0.0.1", 0))
    claims = [
        claim("differs", "fine", "other"),
        claim("raises", "fine", "fails"),
        claim("both", "fails", "elsewhere"),
        claim("group", "group"),
        claim("lacks", "lacks"),
        claim(
            "offline", "offline", tools={"tools": {"search": "none"}}, env={"PORT": listener.getsockname()[1]}
        ),
        *(claim(name, "", graph=f"{name}.py:graph", **given) for name in ("mail", "typo", "unset")),
    ]
    with listener:
        return check(folder, claims)


@pytest.fixture(scope="module")
def texts(run):
    names = ("issues.md", "summary.md", "index.html", "junit.xml", "results.sarif")
    return {"terminal": run.stdout} | {name: (run.out / name).read_text() for name in names}


def test_every_output_has_the_whole_message_the_frames_and_the_cause(run, texts):
    for name, text in texts.items():
        for part in ("x the end", "shop/rates.py:5 in lookup: raise ValueError", "caused by KeyError"):
            assert part in text, (name, part)
    found = finding(run, "raises")
    assert (found["file"], found["line"]) == ("shop/rates.py", 5)
    assert [frame["file"] for frame in found["failures"]["b"]["frames"]] == ["app.py", "shop/rates.py"]


def test_frames_are_not_compared_and_a_group_shows_its_members(run):
    assert run.result("both", "b")["status"] != "refuted"
    assert "in moved: return lookup" in run.stdout
    assert "2. ZeroDivisionError: division by zero" in run.stdout


def test_an_import_failure_gives_its_reason_and_no_secret(run, texts):
    assert run.result("mail", "b")["summary"].startswith("it fails on import with ValidationError")
    for name, text in texts.items():
        assert "SHOP_TOKEN ***SHOP_TOKEN*** is not for mail" in text and "planted" not in text, name
    assert run.stdout.count("is not for mail") == 1
    assert "typo.py:1 in <module>: graph = (" in run.stdout
    assert "import not_installed_anywhere" in run.stdout


def test_advice_names_only_what_was_not_given(run):
    assert "--env" not in run.result("mail", "b")["summary"] + run.result("typo", "b")["summary"]
    assert "SHOP_URL, give that with --env" in run.result("unset", "b")["summary"]
    assert "give --project" in run.result("lacks", "b")["summary"]
    offline = run.result("offline", "b")["summary"]
    assert "--tools" not in offline and "beside your other stubs" in offline and "--allow" in offline


def test_each_piece_of_advice_that_has_an_alternative_is_still_given_in_those_words():
    files = (file for file in (ROOT / "harness").rglob("*.py") if file.name != "hints.py")
    sources = (text for file in files if "--" in (text := file.read_text(encoding="utf-8")))
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    said = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    assert [advice for advice in ALTERNATIVES if advice not in said] == []


def test_every_difference_is_listed_and_the_stored_order_stays(run, texts):
    assert [one["name"] for one in finding(run, "differs")["differences"]] == ["banner", "total"]
    for name in ("terminal", "issues.md", "summary.md"):
        text = texts[name]
        assert text.index("state.total is 10 on a, and 9000 on b") < text.index('state.banner is "Hello"'), (
            name
        )
