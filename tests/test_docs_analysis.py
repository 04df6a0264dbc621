"""What the docs checker finds, and what it leaves alone. Each case is a page; `#!` names a line's faults."""

import re
import textwrap

import pytest

from gadgets import PACKAGE
from support import cli, run_script, toy_environment, write

START = "import gadgets\nfrom gadgets import *\nclient = Client('url')\n---\n"
CASES = {
    "imports": """
        import gadgets.nowhere  #! gadgets.nowhere
        from gadgets import (
            Lazy,
            Started,  #! gadgets.Started
        )
        gadgets.core.Missing  #! core.Missing
        from os import nothing_of_ours
    """,
    "attributes": """
        client.socket, client.origin.x, Mode.FAST.value, Reply.text
        client.sockets  #! Client.sockets
        client.origin.z  #! Point.z
        Mode.SLOW  #! Mode.SLOW
        Client.from_url("x")  #! Client.from_url
        Reply().words = 1  #! Reply.words
        client.mine = 1
        client.mine, Dynamic().whatever, Stubbed().whatever, Free().whatever
    """,
    "returns": """
        client.ask("x").a  #! Reply.a
        client.last.b  #! Reply.b
        client.history()[0].c  #! Reply.c
        client.boxed().open().d  #! Reply.d
        client.load(Point).e  #! Point.e
        client.send("x").f  #! Reply.f
        (client.retrying()
            .retrying()
            .g())  #! Client.g
        client.last.text.content  #! str.content
        def own(names: list[str]): names.k, names[0].l
        client.anything().h, client.parsed().i, client.speaker().j
    """,
    "control": """
        (await client.ask_later("x")).a  #! Reply.a
        client.ask_later("x").text  #! Reply.text
        with Client("url") as entered, client.batch() as point:
            entered.b  #! Client.b
            point.c  #! Point.c
        [reply.d for reply in client.history()]  #! Reply.d
        def handle(reply: Reply, client):
            reply.e  #! Reply.e
            client.f
    """,
    "narrowing": """
        from gadgets.events import Started
        async for event in client.events():
            event.content
            event.a  #! Event.a
            if isinstance(event, Started) and event.node:
                event.content  #! Started.content
            if isinstance(event, Unknown):
                event.b
            match event:
                case Started(node=node, c=c):  #! Started.c
                    event.d  #! Started.d
            if not isinstance(event, Started):
                continue
            event.e  #! Started.e
    """,
    "rebinding": """
        reply = client.ask("x")
        ---
        reply.a  #! Reply.a
        reply = elsewhere()
        reply.b
        if maybe:
            client = elsewhere()
        client.c
        ---
        point = Point(1)
        for point in somewhere:
            point.d
    """,
    "a name from far above, in a function": """
        one = 1
        ---
        two = 2
        ---
        def tool():
            return client.of_the_reader()
        client.a  #! Client.a
    """,
    "one name for an object and its maker": """
        thing = client.ask("x")
        thing.history()  #! Reply.history
        ---
        thing.history()
        thing.a  #! Reply.a
    """,
    "calls": """
        Client("url", 5)  #! Client
        Client("url", url="again")  #! Client
        Client()  #! Client
        Client(
            "url",
            timeuot=1,  #! Client(timeuot=)
        )
        client.send()  #! Client.send
        client.batch(sise=2)  #! Client.batch(sise=)
        Point(1, z=2)  #! Point(z=)
        query("text"), Client.ask("prompt")
    """,
    "abbreviations": """
        Client(...), Client(timeout=2, ...), Client(**options), Client(*arguments), Client(…)
        Client(
            timeout=2,
            # ... the rest as above
        )
        Client(<your url>, a=1, ...)  #! Client(a=)
        {"a": 1, ...}
        def later(...):
            # your code
        ---
            client.b  #! Client.b
            return
    """,
    "models": """
        Looper(name="a", max_iterations=2)  #! Looper(max_iterations=)
        Looper(name="a", type="b")
        Looper(name="a", kind="b")  #! Looper(kind=)
        Looper("a")  #! Looper
        Looper(max_loops=1)  #! Looper
        Renaming(length=1), Free(anything=1)
        Renaming(width=1)  #! Renaming(width=)
    """,
    "kwargs": """
        Special(level=1, name="a", retries=2), store(schema_name="a"), connect(timeout=1)
        Special(a=1)  #! Special(a=)
        store(schema="a")  #! store(schema=)
        connect(b=1)  #! connect(b=)
        build(c=1)  #! build(c=)
        draw(dpi=1, d=1)  #! draw(d=)
        paint(colour=1, e=1)  #! paint(e=)
        Keeper(colour=1, unheard_of=1)  #! Keeper(unheard_of=)
        ask_once(prompt="a", i=1)  #! ask_once(i=)
        Bag(f=1), Sack(g=1), hook(h=1)
    """,
    "own classes": """
        class Mine(Client):
            def __init__(self):
                super().__init__("url", a=1)  #! Client.__init__(a=)
                self.point = Point(1)
            def go(self):
                self.left_out()
                self.point.b  #! Point.b
                self.ask("x").c  #! Reply.c
        Mine().retrying().go()
    """,
    "descriptors": """
        class Mine:
            names: Watched[list[str]] = Watched()
            point: Point
            def go(self):
                self.names.append("a")
                self.point.a  #! Point.a
    """,
    "guards": """
        try:
            from gadgets import Newer
        except ImportError:
            Newer = None
        with pytest.raises(TypeError):
            Client(a=1)
        if hasattr(client, "b"):
            client.b()
        client.c(
            1,  # verify-claims: skip
        )
        client.d  # type: ignore[attr-defined]
        ---
        # verify-claims: skip
        client.e
    """,
    "names that are never imported": """
        TextChunk().a  #! TextChunk.a
        Reader().b
    """,
    "a snippet that is too deep to read costs only itself": f"""
        1{" + 1" * 1500}
        ---
        gadgets.a  #! gadgets.a
    """,
    "a syntax error hides only its own statement": """
        client.a  #! Client.a
        client = this is not ( Python ) at all
        client.b
    """,
}
WARNED = """
    import absent_package
    from gadgets.plotting import Plot
    from gadgets import Plot, OldClient
    from gadgets.stores.redis import Store
    Client("url", verify=True).flush()
    build(llm=1)
"""


def page_of(case):
    fences = (START + textwrap.dedent(case).lstrip("\n")).split("---\n")
    return "".join(f"```python\n{code}```\n\n" for code in fences)


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    python = toy_environment(folder / "env", PACKAGE, with_our_packages=True)
    pages = {f"docs/{name}.md": page_of(case) for name, case in {**CASES, "warned": WARNED}.items()}
    # Without a star import, a name that is not imported can be guessed.
    guessing = "docs/names that are never imported.md"
    pages[guessing] = pages[guessing].replace("import *", "import Client")
    write(folder, {name: re.sub("#!.*", "", page) for name, page in pages.items()})
    return cli("docs", "docs", "--target", python, cwd=folder), pages, python


@pytest.mark.parametrize("name", CASES)
def test_a_page_has_the_marked_faults_and_no_others(checked, name):
    run, pages, _ = checked
    file = f"docs/{name}.md"
    lines = enumerate(pages[file].split("\n"), 1)
    expected = [(number, line.partition("#! ")[2]) for number, line in lines if "#! " in line]
    found = [
        (f["line"], f["symbol"]) for f in run.result("docs")["findings"] if f["file"] == file and f["harm"]
    ]
    assert [line for line, _ in found] == [line for line, _ in expected], found
    assert all(symbol.endswith(ending) for (_, symbol), (_, ending) in zip(found, expected, strict=True)), (
        found
    )


def test_what_is_deprecated_or_not_installed_is_a_warning_that_names_it(checked):
    findings = [f for f in checked[0].result("docs")["findings"] if f["file"] == "docs/warned.md"]
    assert {finding["severity"] for finding in findings} == {"warning"}
    assert [finding["message"].partition(", ")[0] for finding in findings] == [
        "`absent_package` is not installed",
        "`gadgets.plotting` needs `absent_plotter`",
        "`gadgets.Plot` needs `absent_plotter`",
        "`gadgets.OldClient` is deprecated: OldClient is deprecated: use Client",
        "`gadgets.stores.redis` is not installed",
        "`Client(verify=)` is deprecated: verify is deprecated",
        "`Client.flush` is deprecated: flush is deprecated",
        "`build(llm=)` is deprecated: llm is deprecated",
    ]


def test_messages_say_what_was_meant(checked):
    output = checked[0].stdout
    assert "docs/models.md:8: `Looper` ignores `max_iterations`; did you mean `max_loops`?" in output
    assert "`gadgets` has no `Started`; it is in `gadgets.events`" in output
    assert "`Special` does not accept `a` (it is passed on to `Settings`)" in output
    assert "2 could not be parsed, 1 skipped" in output


def test_no_snippet_is_executed(checked):
    assert checked[0].status == 1
    assert not list(checked[2].parent.parent.rglob("constructed"))


def test_an_issue_lists_every_place_of_its_symbol(checked):
    (entry,) = (part for part in checked[0].issues.split("\n## ") if "`Reply` has no `a`" in part)
    assert re.findall(r"^- docs/(\w+)", entry, re.M) == ["control", "one", "rebinding", "returns"]


@pytest.mark.parametrize(
    ("symbol", "fault", "fix"),
    [
        ("Client.sockets", "self.socket =", "self.sockets ="),
        ("Looper(max_iterations=)", "max_loops", "max_iterations"),
        ("store(schema=)", "schema_name: str", "schema: str"),
        ("Keeper(unheard_of=)", "extras.colour", "extras.unheard_of"),
        ("build(c=)", '"llm"', '"c"'),
        ("Client.send", "send(self, body)", "send(self, body=0)"),
    ],
)
def test_a_reproducer_fails_until_the_package_is_changed(checked, tmp_path, symbol, fault, fix):
    run, _, python = checked
    finding = next(f for f in run.result("docs")["findings"] if (f["symbol"] or "").endswith(symbol))
    before = run_script(python, run.out / finding["reproducer"], tmp_path)
    assert (before.returncode, before.stderr) == (1, "")
    fixed = {name: text.replace(fault, fix) for name, text in PACKAGE.items()}
    python = toy_environment(tmp_path / "env", fixed, with_our_packages=True)
    assert run_script(python, run.out / finding["reproducer"], tmp_path).returncode == 0
