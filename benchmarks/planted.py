"""Plants faults at random in a copy of a docs tree, and counts those that each checker finds.

    python benchmarks/planted.py --pages FOLDER --target SPEC --package NAME [--seed N] [--each N] [--misses]

Places are those that ty resolves to the package (see planting.py), which favours ty. Each fault gets its own
copy of its page. It is found if a checker says something of that copy that it does not say of the page.
A type checker gets each page's snippets as one file. pyright needs Node.js.
"""

import argparse
import ast
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import planting
from docs import AS_OF, TY, interpreter_of
from measuring import COMMAND
from ty_server import TyServer
from uv import find_uv_bin

from verify_claims._docs.blocks import parses
from verify_claims._docs.page import Line
from verify_claims._docs.page_reader import files_at, read_page

PYRIGHT = "pyright==1.1.414"
# Pages may use `await` anywhere, so this complaint would also be made of a correct page.
_OUTSIDE_ASYNC = re.compile(r"(outside( of)?|only within|inside) (an? )?(async|function)", re.I)
Reports = dict[str, Counter[tuple[int, str]]]
"""For each file, how often each rule is reported at each line."""


@dataclass(frozen=True)
class Page:
    file: Path
    lines: list[Line]
    """The lines of the snippets that parse, which make up `module`."""
    module: Path


@dataclass(frozen=True)
class Plant:
    kind: str
    page: Page
    edit: planting.Edit
    stem: str
    """The name of the copies of the page and of its module."""


def read_pages(folder: Path, modules: Path) -> Iterator[tuple[Page, ast.Module]]:
    modules.mkdir()
    for number, file in enumerate(files_at(".", folder)):
        snippets = [part for part in read_page(file).snippets if not (part.is_reference or part.skipped)]
        lines = [line for part in snippets if parses(part.lines) for line in part.lines]
        if lines and file.suffix != ".ipynb":
            text = "\n".join(line.text for line in lines).replace("from __future__ ", "# ")
            tree = ast.parse(text)
            (module := modules / f"page_{number}.py").write_text(text + planting.probes(tree), "utf-8")
            yield Page(file, lines, module), tree


def choose(
    pages: list[tuple[Page, ast.Module]], server: TyServer, packages: list[Path], seed: int, each: int
) -> Iterator[Plant]:
    chance = random.Random(seed)
    places = [(page, node) for page, tree in pages for node in ast.walk(tree)]
    for index, (kind, propose) in enumerate(planting.KINDS.items()):
        count = 0
        for page, node in chance.sample(places, len(places)):
            edit = propose(node, planting.Module(page.module, server, packages, chance))
            if edit and (plant := Plant(kind, page, edit, f"planted_{index}_{count}")) and write(plant):
                yield plant
                if (count := count + 1) == each:
                    break


def write(plant: Plant) -> bool:
    """Write the two copies. Return False for a line that the page only includes, or writes differently."""
    page, edit = plant.page, plant.edit
    line = page.lines[edit.line - 1]
    before, after = line.text.encode()[: edit.column].decode(), line.text.encode()[edit.column :].decode()
    written = page.file.read_text("utf-8").split("\n")
    if (
        line.file != page.file
        or not after.startswith(edit.old)
        or not written[line.number - 1].endswith(line.text)
    ):
        return False
    changed = before + edit.new + after.removeprefix(edit.old)
    written[line.number - 1] = written[line.number - 1].removesuffix(line.text) + changed
    page.file.with_stem(plant.stem).write_text("\n".join(written), "utf-8")
    code = [other.text for other in page.lines]
    code[edit.line - 1] = changed
    page.module.with_stem(plant.stem).write_text("\n".join(code).replace("from __future__ ", "# "), "utf-8")
    return True


def _output(command: list[str], work: Path) -> str:
    env = os.environ | {"PYTHONPATH": str(work / "checkers")} if "pyright" in command else None
    done = subprocess.run(command, cwd=work, env=env, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def ours(work: Path, target: str) -> Reports:
    """Count errors, and the warning about a method that overrides nothing."""
    _output(
        [*COMMAND, "docs", "pages", f"--target={target}", f"--as-of={AS_OF}", "--timeout=1800", "--out=out"],
        work,
    )
    reports: Reports = defaultdict(Counter)
    for finding in json.loads((work / "out" / "results.json").read_text("utf-8"))["results"][0]["findings"]:
        if finding["severity"] == "error" or "overrides nothing" in finding["message"]:
            reports[str(work / finding["file"])][finding["line"], finding["symbol"]] += 1
    return reports


def ty(work: Path, python: str, files: list[str]) -> Reports:
    command = [
        str(work / "checkers/bin/ty"),
        "check",
        f"--python={python}",
        "--output-format=concise",
        *files,
    ]
    reports: Reports = defaultdict(Counter)
    for file, line, rule, text in re.findall(
        r"^(.+?):(\d+):\d+: \w+\[([\w-]+)\] (.*)", _output(command, work), re.M
    ):
        reports[str(work / file)][int(line), rule] += not _OUTSIDE_ASYNC.search(text)
    return reports


def pyright(work: Path, python: str, files: list[str]) -> Reports:
    command = [sys.executable, "-m", "pyright", "--outputjson", f"--pythonpath={python}", *files]
    output = _output(command, work)
    reports: Reports = defaultdict(Counter)
    for found in json.loads(output[output.index('{\n    "version"') :])["generalDiagnostics"]:
        place = found["range"]["start"]["line"] + 1, found.get("rule", "")
        reports[found["file"]][place] += not _OUTSIDE_ASYNC.search(found["message"])
    return reports


def found_in(reports: Reports, plants: list[Plant], *, modules: bool) -> list[Plant]:
    files = {plant.stem: plant.page.module if modules else plant.page.file for plant in plants}
    return [p for p in plants if reports[str(files[p.stem].with_stem(p.stem))] - reports[str(files[p.stem])]]


def show(plants: list[Plant], found: dict[str, list[Plant]]) -> None:
    print(f"| kind | planted | {' | '.join(found)} |\n|{' --- |' * (len(found) + 2)}")
    for kind in planting.KINDS:
        counts = [sum(plant.kind == kind for plant in some) for some in (plants, *found.values())]
        print(f"| {kind} | {' | '.join(map(str, counts))} |")
    shares = (f"{len(some)} ({len(some) / len(plants):.0%})" for some in found.values())
    print(f"| all | {len(plants)} | {' | '.join(shares)} |\ngoal: verify-claims finds at least 90%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=Path, required=True)
    parser.add_argument("--target", required=True)
    parser.add_argument("--package", action="append", required=True, help="its import name; repeatable")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=15, help="the most faults of one kind")
    parser.add_argument("--misses", action="store_true", help="list what verify-claims missed")
    parser.add_argument("--alone", action="store_true", help="score no type checker")
    given = parser.parse_args()
    python = interpreter_of(given.target)
    packages = [
        found.resolve()
        for name in given.package
        for found in Path(python).parents[1].glob(f"**/site-packages/{name}")
    ]
    with tempfile.TemporaryDirectory() as name:
        work = Path(name).resolve()
        install = [find_uv_bin(), "pip", "install", "--quiet", "--python", sys.executable]
        subprocess.run(
            [*install, "--target", str(work / "checkers"), TY, *[PYRIGHT] * (not given.alone)], check=True
        )
        shutil.copytree(given.pages, work / "pages", ignore_dangling_symlinks=True)
        pages = list(read_pages(work / "pages", work / "modules"))
        server = TyServer(work / "checkers/bin/ty", python, work / "modules")
        try:
            plants = list(choose(pages, server, packages, given.seed, given.each))
        finally:
            server.close()
        if not plants:
            raise SystemExit(f"no snippet uses {', '.join(given.package)}")
        found = {"verify-claims": found_in(ours(work, given.target), plants, modules=False)}
        files = sorted(
            {str(file) for p in plants for file in (p.page.module, p.page.module.with_stem(p.stem))}
        )
        for checker in () if given.alone else (pyright, ty):
            found[checker.__name__] = found_in(checker(work, python, files), plants, modules=True)
    print(f"{len(pages)} pages with snippets, on {given.target}, seed {given.seed}")
    show(plants, found)
    for plant in (plant for plant in plants if given.misses and plant not in found["verify-claims"]):
        line = plant.page.lines[plant.edit.line - 1]
        place = f"{line.file.relative_to(work / 'pages')}:{line.number}"
        print(
            f"missed {plant.kind}: {place}: {plant.edit.old!r} to {plant.edit.new!r} in {line.text.strip()}"
        )


if __name__ == "__main__":
    main()
