"""Async forms, allowed values, properties and hooks. Each case is a page; `#!` gives a line's message."""

import re
import textwrap

import pytest

from gadgets import PACKAGE
from support import AS_OF, cli, run_script, toy_environment, write

START = "import asyncio\nfrom gadgets.kitchen.oven import *\noven = Oven()\n---\n"
CASES = {
    "never awaited": """
        oven.bake()  #! `Oven.bake()` gives a coroutine that is never awaited
        print(oven.clean())  #! never awaited
        if oven.bake(): ...  #! never awaited
        async def dinner():
            done = oven.bake()  #! never awaited
            print(f"{done}")
            unused = oven.bake()  #! never awaited
            unknown = oven.clean()  #! never awaited
            unknown.crumbs
            read = oven.bake()
            read.minutes  #! is an `await` missing?
        served = oven.bake()
        oven.serve(served)  #! never awaited
        again = oven.bake()  #! never awaited
        ---
        again = await oven.bake()
        keep(again)
    """,
    "awaited later": """
        first = oven.bake()
        print(first)
        asyncio.run(oven.bake()), [oven.bake()], keep(oven.bake()), oven.bake().close()
        coroutine = oven.bake()
        oven.vent()
        oven.serve(None, later=oven.bake())
        Oven.bake(oven)
        def later():
            return oven.bake()
        if ready:
            second = oven.bake()
        else:
            second = oven.clean()
        await second
        ---
        await first
    """,
    "wrong forms": """
        await oven.set("low")  #! `Oven.set()` cannot be awaited
        await oven.off()  #! `Oven.off()` cannot be awaited
        await oven.watch()  #! cannot be awaited
        await Oven()  #! cannot be awaited
        asyncio.run(oven.set("low"))  #! cannot be awaited
        for event in oven.watch(): ...  #! `Oven.watch()` does not work with `for`; use `async for`
        [tray async for tray in oven.trays()]  #! use `for`
        with oven.lit(): ...  #! use `async with`
        async with oven.opened(): ...  #! use `with`
        async with oven: ...  #! does not work with `async with`
        async for part in oven.bake(): ...  #! is an `await` missing?
        events = oven.watch()
        for event in events: ...  #! use `async for`
    """,
    "right forms": """
        await oven.anything(), await oven.either(), await oven.maybe_later(), await oven.cool()
        with oven.either(), oven.opened(): ...
        async with oven.either(), oven.lit(): ...
        async def read(source: Source):
            async for tray in source.stream(): ...
            await source.close()
        with pytest.raises(TypeError):
            await oven.off()
    """,
    "arguments": """
        Oven(heat="hot")  #! `Oven` does not accept `heat='hot'`; the values are 'low', 'high'
        Oven("hot")  #! heat='hot'
        Oven(rack="floor")  #! rack='floor'
        oven.set("hot")  #! heat='hot'
        oven.set(None, level=3)  #! level=3
        Recipe(heat="hot")  #! heat='hot'
        Recipe(shelf="floor")  #! shelf='floor'
        Recipe(steps=["mix", "fry"])  #! steps='fry'
        Warming(1, "cooling")  #! kind='cooling'
        Dials(heat="hot")  #! heat='hot'
        Program(heat="hot")  #! heat='hot'
        preheat(heat="hot")  #! heat='hot'
        Dials(heta="low")  #! `Dials` ignores `heta`
        Rack("floor")  #! `Rack` has no value `'floor'`
        Rack["FLOOR"]  #! `Rack` has no `FLOOR`
        Oven("high", "top", name="any"), Oven(heat="<heat>"), Oven(heat="low|high"), oven.set("medium")
        Recipe(loose="LOW", renamed="gentle", shelf="top"), AnyRack("floor"), oven.pick("buns")
        Oven(heat="hot")  # type: ignore[arg-type]
    """,
    "comparisons": """
        async for event in oven.watch():
            event.kind == "burnt"  #! is never `'burnt'`; the values are 'warming', 'baked'
            event.kind in ("baked", "raw")  #! 'raw'
            if event.kind == "baked":
                event.minutes
                event.degrees  #! `Baked` has no `degrees`
            match event.kind:
                case "warming" | "cold": ...  #! 'cold'
        recipe = Recipe()
        recipe.rack.value != "floor"  #! 'floor'
        recipe.heat = "hot"  #! 'hot'
        recipe.rack == "top", recipe.heat == None, oven.label == "any"
    """,
    "properties": """
        oven.tray().size  #! `Oven.tray` is not a method
        oven.label()  #! `Oven.label` is not a method
        oven.alarm(), oven.loaves()
        Recipe().steps()  #! `Recipe.steps` is not a method
        oven.trays.size  #! `Oven.trays` is a method, and has no `size`
        oven.trays.__doc__, oven.trays.assert_called()
    """,
    "hooks": """
        class Bell(Hooks):
            async def on_bake(self, event): ...  #! overrides nothing in `BaseHooks`
            def describe_all(self, event, style): ...  #! did you mean `describe`?
            @override
            def ring(self): ...  #! `BaseHooks` has no `ring` to override
        class Quiet(Hooks):
            async def on_baked(self, event): self.on_baked_twice()
            def on_baked_twice(self): ...
            def on_demand(self): ...
            def count(self): ...
            @listener
            def on_timer(self): ...
        class Mixed(Hooks, Unknown):
            def on_bake(self, event): ...
        ---
        Quiet().on_demand()
    """,
    "what hides an attribute": """
        pan = Pan()
        pan.wet, pan.clean, pan.seasoned, pan.grams, Pot().anything
        pan.dry  #! `Pan` has no `dry`
        pan.stamped  #! `Pan` has no `stamped`
        pan.dented  #! `Pan` has no `dented`
        Baked(1).grams  #! `Baked` has no `grams`
        oven.mine = 1
        oven.mine
        pan.mine  #! `Pan` has no `mine`
    """,
    "loops and type guards": """
        tray = oven.set("low")
        while tray.size:
            tray = oven.set("high")
        tray.depth  #! `Tray` has no `depth`
        for _ in "ab":
            tray.minutes
            tray = await oven.bake()
        if is_baked(thing):
            thing.degrees  #! `Baked` has no `degrees`
    """,
    "wrappers": """
        Recipe().tray.size, Recipe().spare.size
        Recipe().tray.depth  #! `Tray` has no `depth`
    """,
    "a module that lacks a dependency": """
        from gadgets.plotting import Plot  #! needs `absent_plotter`
        from gadgets.plotting import Plots  #! `gadgets.plotting` has no `Plots`; did you mean `Plot`?
    """,
    "hints": """
        from gadgets.core import Timer  #! it is in `gadgets.kitchen`$
        from gadgets import Warming  #! it is in `gadgets.kitchen.oven`$
    """,
}
OTHER_PAGES = {
    "docs/right.md": "```python\nfrom gadgets.kitchen.oven import Warming\n```\n",
    "docs/fragment.md": "```python\nWarming(1).speed  #! `Warming` has no `speed`\n```\n",
}
PAGES = OTHER_PAGES | {
    f"docs/{name}.md": "".join(
        f"```python\n{code}```\n\n" for code in (START + textwrap.dedent(case).lstrip("\n")).split("---\n")
    )
    for name, case in CASES.items()
}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return toy_environment(tmp_path_factory.mktemp("env") / "env", PACKAGE, with_our_packages=True)


@pytest.fixture(scope="module")
def checked(tmp_path_factory, python):
    folder = tmp_path_factory.mktemp("docs")
    write(folder, {name: re.sub("#!.*", "", page) for name, page in PAGES.items()})
    return cli("docs", "docs", "--target", python, cwd=folder)


@pytest.mark.parametrize("file", PAGES)
def test_a_page_has_the_marked_findings_and_no_others(checked, file):
    lines = enumerate(PAGES[file].split("\n"), 1)
    expected = [(number, line.partition("#! ")[2]) for number, line in lines if "#! " in line]
    found = [(f["line"], f["message"]) for f in checked.result("docs")["findings"] if f["file"] == file]
    assert [line for line, _ in found] == [line for line, _ in expected], found
    assert all(part in f"{message}$" for (_, message), (_, part) in zip(found, expected, strict=True)), found


def test_a_likely_hook_only_warns_until_an_earlier_version_shows_that_it_was_one(checked, python, tmp_path):
    severities = [f["severity"] for f in checked.result("docs")["findings"] if f["file"] == "docs/hooks.md"]
    assert severities == ["warning", "warning", "error"]
    old = {name: text.replace("def on_baked", "def on_bake") for name, text in PACKAGE.items()}
    write(tmp_path, {"page.md": PAGES["docs/hooks.md"]})
    since = toy_environment(tmp_path / "old", old, with_our_packages=True)
    run = cli("docs", "page.md", "--target", python, "--since", since, cwd=tmp_path)
    assert run.status == 1
    assert [f["title"] for f in run.result("docs")["findings"]] == [
        "`BaseHooks` has no `on_bake` to override"
    ]


@pytest.mark.parametrize("symbol", ["Dials(heta=)", "BaseHooks.ring"])
def test_a_reproducer_shows_the_fault(checked, python, tmp_path, symbol):
    finding = next(f for f in checked.result("docs")["findings"] if f["symbol"].endswith(symbol))
    done = run_script(python, checked.out / finding["reproducer"], tmp_path)
    assert (done.returncode, done.stderr) == (1, "")


def test_every_output_says_how_much_was_checked_and_a_foreign_include_is_no_gap(python, tmp_path):
    code = """
        from gadgets.kitchen.oven import Oven, Pot
        Pot().first, Pot().second
        unknown = Oven().anything()
        unknown.third(fourth=1)
        unknown = elsewhere()
        unknown.not_of_the_target
    """
    page = f'```python{textwrap.dedent(code)}```\n\n```go\n--8<-- "absent.go"\n```\n'
    write(tmp_path, {"page.md": page})
    run = cli("docs", "page.md", "--target", python, cwd=tmp_path)
    assert run.status == 0
    reading = run.result("docs")["reading"]
    assert (reading["uses"], reading["unresolved"]) == (8, 5)
    assert reading["hidden_by"] == {"gadgets.kitchen.oven.Oven": 3, "gadgets.kitchen.oven.Pot": 2}
    for output in (run.stdout, run.issues, (run.out / "summary.md").read_text()):
        assert "8 of 13 uses checked (most hidden by `Oven`: 3, `Pot`: 2)" in output
    write(tmp_path, {"page.md": page.replace("```go", "```python")})
    assert cli("docs", "page.md", "--target", python, cwd=tmp_path).status == 3


@pytest.mark.slow
def test_a_distribution_that_has_an_adapters_name_is_checked_as_written(tmp_path):
    write(tmp_path, {"page.md": "```python\nfrom burr.core import State\nState({}).refill()\n```\n"})
    run = cli("docs", "page.md", "--target=burr==0.40.2", f"--as-of={AS_OF}", cwd=tmp_path)
    assert [f["title"] for f in run.result("docs")["findings"]] == ["`State` has no `refill`"]
