"""Docs checking beside a cold mypy and ty on the same pages, on ten times the pages, and after an edit.

    python benchmarks/docs.py [--pages FOLDER --target SPEC] [--repeats N]

Without --pages it writes 30 pages of LangGraph snippets. A type checker gets each page as one file.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import COMMAND, medians, seconds
from uv import find_uv_bin

from verify_claims._docs.blocks import parses
from verify_claims._docs.page_reader import files_at, read_page
from verify_claims._installer.builder import Builder
from verify_claims._processes.groups import Processes
from verify_claims._targets.target_options import dated, read_given

AS_OF = "2026-12-24"
TY = "ty==1.5.0"
BLOCKS = [
    "from langgraph.checkpoint.memory import InMemorySaver\n"
    "from langgraph.graph import START, MessagesState, StateGraph\n"
    "from langgraph.types import Command, RetryPolicy\n",
    "def node_@(state: MessagesState) -> Command:\n    return Command(goto='end', update={'n': @})\n",
    "builder = StateGraph(MessagesState)\n"
    "builder.add_node('a', node_@, retry_policy=RetryPolicy(max_attempts=@))\n"
    "builder.add_edge(START, 'a')\n"
    "graph = builder.compile(checkpointer=InMemorySaver())\n",
    "for snapshot in graph.get_state_history(config):\n    print(snapshot.values, snapshot.next)\n",
    "print(graph.get_graph().draw_mermaid())\ngraph.run_@(inputs)\n",
]


def write_pages(folder: Path, count: int) -> None:
    folder.mkdir()
    for number in range(count):
        fences = (f"Some prose.\n\n```python\n{block}```\n\n" for block in BLOCKS)
        (folder / f"page_{number}.md").write_text("".join(fences).replace("@", str(number)))


def write_modules(pages: Path, folder: Path) -> int:
    """A snippet that does not parse is left out, since it would stop mypy before it checks anything."""
    folder.mkdir()
    files = files_at(".", pages)
    for number, file in enumerate(files):
        snippets = [part for part in read_page(file).snippets if not part.is_reference and parses(part.lines)]
        text = "\n".join(part.code for part in snippets).replace("from __future__ ", "# ")
        (folder / f"page_{number}.py").write_text(text, encoding="utf-8")
    return len(files)


def recheck_times(docs: list[str], ty: list[str], work: Path, repeats: int) -> list[float]:
    """The median times after a change to one page's code, after one to its prose, and of ty."""

    def uses() -> int:
        return json.loads((work / "reports/latest/results.json").read_bytes())["results"][0]["reading"][
            "uses"
        ]

    seconds(docs, work)
    pages = [read_page(file) for file in files_at(".", work / "pages") if file.suffix == ".md"]
    pages = [page for page in pages if any(" import " in part.code for part in page.snippets)]
    rounds, before = [], uses()
    for number in range(repeats):  # pages from first to last, since a later one has more imports before it
        page = pages[(2 * number + 1) * len(pages) // (2 * repeats)]
        code = max((part.code for part in page.snippets if " import " in part.code), key=len)
        times = []
        for added in (f"````python\n{code}\nedit = {number}\n````", "More prose."):
            with page.file.open("a", encoding="utf-8") as file:
                file.write(f"\n\n{added}\n")
            times.append(seconds(docs, work))
        rounds.append([*times, seconds(ty, work)])
    if uses() <= before:
        raise SystemExit("the added code was not checked")
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def interpreter_of(spec: str) -> str:
    (target,) = read_given([spec]).targets.values()
    builder = Builder(Processes(), lambda _: None, refresh=False)
    return str(builder.environment(dated(target, {None: AS_OF}), []).interpreter)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=Path)
    parser.add_argument("--target", default="langgraph==1.3.6")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    python = interpreter_of(given.target)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if given.pages:
            shutil.copytree(given.pages, work / "pages")
        else:
            write_pages(work / "pages", 30)
        for copy in range(10):
            shutil.copytree(work / "pages", work / "tenfold" / str(copy))
        count = write_modules(work / "pages", work / "modules")
        install = [find_uv_bin(), "pip", "install", "--quiet", "--python", sys.executable]
        subprocess.run([*install, "--target", str(work / "ty"), TY], check=True)
        docs = [*COMMAND, "docs", f"--target={given.target}", f"--as-of={AS_OF}"]
        mypy = [sys.executable, "-m", "mypy", "--check-untyped-defs", f"--cache-dir={os.devnull}"]
        commands = [
            [*docs, "--no-cache", "pages"],
            [*docs, "--no-cache", "tenfold"],
            [*mypy, "--disable-error-code=top-level-await", f"--python-executable={python}", "modules"],
            [str(work / "ty" / "bin" / "ty"), "check", f"--python={python}", "modules"],
        ]
        ours, tenfold, cold, ty = medians(commands, work, given.repeats)
        code, prose, beside = recheck_times([*docs, "pages"], commands[-1], work, given.repeats)
    print(f"{count} pages on {given.target}")
    print(f"verify-claims docs   {ours:6.2f} s")
    print(f"mypy, cold           {cold:6.2f} s  {cold / ours:5.2f} times as long (goal: at least 2)")
    print(f"ty                   {ty:6.2f} s  {ty / ours:5.2f} times as long")
    print(f"ten times the pages  {tenfold:6.2f} s  {tenfold / ours:5.2f} times as long (goal: at most 10)")
    print(f"one page's code      {code:6.2f} s  {code / beside:5.2f} times as long as ty (goal: at most 3)")
    print(f"one page's prose     {prose:6.2f} s  {prose / beside:5.2f} times as long as ty")


if __name__ == "__main__":
    main()
