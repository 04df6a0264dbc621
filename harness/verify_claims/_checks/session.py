"""One run of verify-claims: owns the workers and the scratch folder, and checks the plan's items."""

import contextlib
import shutil
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from verify_claims._checks.check import Check
from verify_claims._checks.plan import Item, Plan
from verify_claims._checks.question import Question
from verify_claims._databases.servers import Servers
from verify_claims._engine.runner import Needs, Runner
from verify_claims._errors import InputError, NoVerdict, Unavailable, Unsupported
from verify_claims._installer.builder import Builder
from verify_claims._memo import Memo
from verify_claims._models.access import Models
from verify_claims._options import Options
from verify_claims._processes.groups import Processes
from verify_claims._results import Result, Results
from verify_claims._sandbox.sandbox import Sandbox
from verify_claims._targets.target import Target


def _new_scratch() -> Path:
    try:
        return Path(tempfile.mkdtemp(prefix="verify-claims-"))
    except OSError as error:
        raise InputError(
            f"no scratch folder can be made: {error.strerror}. Free some space, or set TMPDIR."
        ) from None


class Session:
    def __init__(
        self, plan: Plan, options: Options, progress: Callable[[str], None] = lambda _: None
    ) -> None:
        self.plan = plan
        self.options = options
        self.progress = progress
        self.models = Models(options, [target.name for target in Plan(plan.whole or plan.items, {}).targets])
        self.scratch = _new_scratch()
        self.processes = Processes(self.scratch)
        self.sandbox = Sandbox(self.processes, self.scratch, enabled=not options.no_sandbox)
        self.servers = Servers(options)
        self.builder = Builder(self.processes, progress, refresh=options.refresh)
        self.installs = threading.Semaphore(options.jobs)
        self.kept = Memo()
        """Caches work that several claims need, for the whole run."""
        self._sources = {source for item in plan.items for source in item.with_sources[1:]}
        self._memos: dict[Question, Memo] = defaultdict(Memo)
        self._unchecked = Counter(item.claim.question for item in plan.items)
        self._runners: dict[Target, Runner] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.processes.close()
        for runner in list(self._runners.values()):
            runner.close()
        self.models.close()
        self.servers.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def runner(self, target: Target) -> Runner:
        """Return the target's runner, also for a target that is not in the plan."""
        with self._lock:
            if target not in self._runners:
                self._runners[target] = Runner(target, self._needs(target), self)
            return self._runners[target]

    def check(self, item: Item) -> Result:
        """Check one item. A measurement that other claims use is taken once, so that all get one value."""
        return self.kept.get(item, lambda: self._check(item)) if item in self._sources else self._check(item)

    def _check(self, item: Item) -> Result:
        """Run the check with its claim's cache, and drop that cache after the claim's last check."""
        question = item.claim.question
        with self._lock:
            memo = self._memos[question]
        try:
            return Check(item, self, memo).result()
        finally:
            with self._lock:
                self._unchecked[question] -= 1
                if self._unchecked[question] <= 0:
                    del self._unchecked[question]
                    self._memos.pop(question, None)

    def run(self, on_result: Callable[[Result], None] = lambda _: None) -> Results:
        """Check the whole plan. After Ctrl-C, return the finished results and what searches have found."""
        finished: dict[Item, Result] = {}

        def check(item: Item) -> None:
            result = self.check(item)
            if not self.processes.closed or result.search:
                finished[item] = result
                on_result(result)

        items = self.plan.items
        working = Plan([item for item in items if item.claim.question.uses_target], {})
        with ThreadPoolExecutor(self.options.jobs) as pool, ThreadPoolExecutor(self.options.jobs) as starter:
            try:
                warming = [starter.submit(self._warm, target) for target in working.targets]
                list(pool.map(check, [item for item in items if not item.exclusive]))
                for future in warming:
                    future.result()
                for item in items:
                    if item.exclusive:
                        check(item)
            except KeyboardInterrupt:
                pass
            finally:
                if not (complete := len(finished) == len(items)):
                    self.processes.close()
                pool.shutdown(wait=False, cancel_futures=True)
                starter.shutdown(wait=False, cancel_futures=True)
        return self.results([finished[item] for item in items if item in finished], complete)

    def results(self, results: list[Result], complete: bool = True) -> Results:
        return Results(
            targets={target.name: self.runner(target).facts() for target in self.plan.reported_targets},
            results=results,
            titles=self.plan.titles,
            complete=complete,
            left_out=self.plan.left_out,
            scope=self.plan.scope,
            shard=self.plan.shard,
        )

    def _warm(self, target: Target) -> None:
        with contextlib.suppress(NoVerdict, Unavailable, Unsupported, OSError):  # its checks will report that
            self.runner(target).worker.warm()

    def _needs(self, target: Target) -> Needs:
        claims = dict.fromkeys(
            item.claim
            for planned in self.plan.whole or self.plan.items
            for item in planned.with_sources
            if item.target.name == target.name
            or (item.claim.question.compares and item.peers[0] == target)
            or target in item.others.values()
        )
        questions = dict.fromkeys(claim.question for claim in claims)
        folders = {claim.place.file.parent for claim in claims if claim.place}
        return Needs(
            reads=[*folders, *{path for question in questions for path in question.reads()}],
            modules=list(dict.fromkeys(name for question in questions for name in question.modules())),
            features=list(dict.fromkeys(name for question in questions for name in question.features())),
            asks_model=any(question.asks_model() for question in questions),
        )
