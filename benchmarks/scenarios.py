"""What a searched scenario costs: python benchmarks/scenarios.py [APP_FOLDER --input FILE]

A scenario runs as in a search: in a process of its own, traced, and with coverage on. The same steps are
invoked in one warm process with no tracing, on the same mock server. The two alternate, so that other load
on the machine falls on both.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import psutil
from measuring import cpu_seconds

from verify_claims._apps.made_up_replies import improvise
from verify_claims._apps.steering import Steering
from verify_claims._apps.subject import AppSubject
from verify_claims._checks.check import Check
from verify_claims._checks.claim import Pack
from verify_claims._checks.session import Session
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._engine.execution import execute
from verify_claims._engine.subject import ProcessSetup
from verify_claims._kinds.app_runs import AppRuns
from verify_claims._memo import Memo
from verify_claims._options import Options
from verify_claims._running.job import Reply
from verify_claims._scenarios.scenario import Scenario, Setup
from verify_claims._targets.target import Target

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "support-agent"
STEERING = Steering(lambda _, reply: reply, lambda _, reply: reply, probes={"coverage": True})
WARM_UP = 3


@contextlib.contextmanager
def bare_process(subject: AppSubject, scenario: Scenario) -> Iterator[Callable[[], None]]:
    """Yield a function that takes the steps once in a long-lived job, which is sandboxed as any other."""
    launcher, work = subject.app.launcher, Path(tempfile.mkdtemp(dir=subject.host.scratch)).resolve()
    driver = shutil.copy(Path(__file__).with_name("bare_driver.py"), work)
    for name in ("go", "done"):
        os.mkfifo(work / name)
    go, done = (os.open(work / name, os.O_RDWR) for name in ("go", "done"))
    job = launcher._make_job(scenario.steps, ProcessSetup(1), None)
    actions = job.payload["actions"]
    job = replace(job, payload=job.payload | {"driver": driver, "actions": [actions[0] | {"all": actions}]})

    def serve() -> Reply:
        try:
            with launcher._storage.lease(ProcessSetup(1)) as storage:
                return launcher._run_job(job, work, subject.model(), STEERING, None, storage)
        finally:
            os.write(done, b"!")

    def invoke() -> None:
        os.write(go, b".")
        if os.read(done, 1) != b".":
            raise SystemExit(f"The bare steps failed: {served.result().log[-2:]}")

    with ThreadPoolExecutor(1) as pool:
        served = pool.submit(serve)
        try:
            yield invoke
        finally:
            os.write(go, b"!")


def megabytes() -> int:
    return sum(one.memory_info().rss for one in (psutil.Process(), *psutil.Process().children(True))) >> 20


def measure(actions: list[Callable[[], object]], rounds: int) -> None:
    walls: list[list[float]] = [[], []]
    cpus = [0.0, 0.0]
    for number in range(-WARM_UP, rounds):
        for side, action in enumerate(actions):
            used, started = cpu_seconds(), time.perf_counter()
            action()
            if number >= 0:
                walls[side].append(time.perf_counter() - started)
                cpus[side] += (cpu_seconds() - used - overhead()) / rounds
        if number in (rounds // 10, rounds - 1):
            print(f"memory after {number + 1} scenarios: {megabytes()} MB")
    for label, (ours, bare) in {"wall": map(statistics.median, walls), "CPU": cpus}.items():
        print(f"{label}: scenario {ours * 1000:.0f} ms, bare steps {bare * 1000:.0f} ms: {ours / bare:.2f}x")


def overhead() -> float:
    """The CPU time of one call of `cpu_seconds`."""
    started = time.process_time()
    cpu_seconds()
    return time.process_time() - started


def read_claim(folder: Path, given: argparse.Namespace) -> Pack:
    """Return a pack that takes the steps on the app's own versions."""
    app = given.app.resolve()
    graph = given.graph or next(iter(json.loads((app / "langgraph.json").read_text())["graphs"]))
    steps = {"graph": graph, "project": str(app), "input": str(given.input.resolve())}
    steps |= {"replies": str(app / "replies.yaml")} if (app / "replies.yaml").exists() else {}
    claim = {"id": "steps", "behaviour": steps | {"expect": {"outcome": "completed"}}}
    (folder / "steps.json").write_text(json.dumps({"targets": {"locked": "langgraph"}, "claims": [claim]}))
    (pack,) = read_packs(["steps.json"], folder)
    return replace(pack, targets={"locked": Target("locked", locked=True)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", nargs="?", type=Path, default=EXAMPLE, help="a folder with langgraph.json")
    parser.add_argument("--input", type=Path, default=EXAMPLE / "turns.json")
    parser.add_argument("--graph", help="a name in langgraph.json; the first by default")
    parser.add_argument("--rounds", type=int, default=50)
    given, options = parser.parse_args(), Options(timeout=24 * 3600)
    with tempfile.TemporaryDirectory() as folder:
        plan = make_plan([read_claim(Path(folder), given)], options)
        with Session(plan, options) as session:
            (item,) = plan.items
            comparison = item.claim.question.comparison
            app = AppRuns(comparison, Check(item, session, Memo())).app(item.target)
            script = app.launcher.script.find if app.launcher.script else lambda _: None
            # As a source of its own, since one process gets only so many made-up replies.
            source = lambda request: script(request) or improvise(request)  # noqa: E731
            subject = AppSubject(app, lambda _: app, lambda: source, steering=lambda: STEERING)
            scenario = Scenario(comparison.steps, Setup())
            observed = execute(subject, scenario).observed
            print(f"steps: {', '.join(step.outcome for step in observed.steps)}; node runs: {observed.runs}")
            with bare_process(subject, scenario) as invoke:
                measure([lambda: execute(subject, scenario), invoke], given.rounds)


if __name__ == "__main__":
    main()
