"""The search: run a scenario, keep it if it reaches something new, and try its mutations."""

import random
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

from verify_claims._apps.search_options import SearchOptions
from verify_claims._search.case import Case
from verify_claims._search.causes import is_only_another_exception
from verify_claims._search.follow_ups import follow_up
from verify_claims._search.learner import Learner, Lesson
from verify_claims._search.mutations import Mutation, Spot, mutations, present_keys, random_mutation, spots_of
from verify_claims._search.queue import Queue
from verify_claims._search.reach import features_of, outcomes_of
from verify_claims._search.tally import MOST_CAUSES, Tally
from verify_claims._search.trial import Trial
from verify_claims_worker.protocol import Message

Stop = Literal["nothing new", "budget", "interrupted"]

_IN_FLIGHT = 16
"""Fixed, because it decides which results a mutation is chosen from: --jobs must not change the scenarios."""
_PATIENCE = 800
"""How much work, as `Trial.work` counts it, may find nothing new. A small app gets many more scenarios."""
_LEAST_IDLE = 30
_MOST_SECONDS = 300
_MOST_KEPT = 400


@dataclass(frozen=True, eq=False)
class _Task:
    case: Case
    is_seed: bool = False
    """Whether its mutations are tried even if it reaches nothing new."""
    mutation: Mutation | None = None


class Loop:
    def __init__(
        self,
        tally: Tally,
        options: SearchOptions,
        shard: tuple[int, int],
        is_cancelled: Callable[[], bool],
        on_progress: Callable[[Tally], None],
    ) -> None:
        self._tally, self._options, self._survey = tally, options, tally.survey
        self._is_cancelled, self._on_progress = is_cancelled, on_progress
        self._rng = random.Random(f"{options.seed} {shard[0]}")
        self._features: set[Hashable] = set()
        self._queue = Queue(self._rng, shard)
        self._learner = Learner(self._survey.shapes)
        self._first: deque[_Task | Lesson] = deque()
        self._parents: list[tuple[Case, list[Spot]]] = []
        self._seen: set[int] = set()
        self._kept: list[Trial] = []
        self._work = 0
        self._given = self._started = self._idle = self._idle_work = self._rounds = 0

    def run(self, given: Iterable[Case], jobs: int) -> Stop:
        """Run the given scenarios, then search if the options say so, and shrink what was found."""
        self._first.extend(_Task(case, is_seed=True) for case in given)
        self._given = len(self._first)
        if self._options.is_on:
            self._first.extend(_Task(case, is_seed=True) for case in self._survey.seeds(self._learner.shapes))
        with ThreadPoolExecutor(jobs) as pool:
            stop = self._search(pool)
            if stop != "interrupted" and self._options.is_on:
                shapes = self._learner.shapes
                if not self._tally.is_explained:
                    follow_up(self._tally, self._kept, self._work, shapes, pool, self._is_cancelled)
                list(pool.map(lambda cause: self._tally.shrink(cause, shapes), list(self._tally.found)))
        return "interrupted" if self._is_cancelled() else stop

    def _search(self, pool: ThreadPoolExecutor) -> Stop:
        running: deque[tuple[_Task | Lesson, Future[Trial] | Future[list[Message]]]] = deque()
        deadline = time.monotonic() + (self._options.seconds or _MOST_SECONDS)
        while not (stop := self._why_stop(deadline, len(running))):
            while len(running) < self._width and self._may_start() and (task := self._next()):
                pair, shapes = self._tally.pair, self._learner.shapes
                if isinstance(task, Lesson):
                    running.append(
                        (task, pool.submit(pair.learn, task.marked, shapes, self._survey.dictionary.keys))
                    )
                else:
                    self._started += 1
                    running.append((task, pool.submit(pair.attempt, task.case, shapes)))
            if not running:
                return "nothing new" if self._may_start() else "budget"
            task, future = running.popleft()
            result = future.result()
            if self._is_cancelled():
                continue
            if isinstance(task, Lesson) and isinstance(result, list):
                self._revisit(self._learner.absorb(task, result))
            elif isinstance(task, _Task) and isinstance(result, Trial):
                self._absorb(task, result)
        for _, future in running:
            future.cancel()
        return stop

    @property
    def _width(self) -> int:
        """Early results decide what is worth trying next, so few scenarios run ahead of them."""
        return min(_IN_FLIGHT, 3 + self._started // 20)

    def _may_start(self) -> bool:
        return self._started < max(self._options.count or float("inf"), self._given)

    def _why_stop(self, deadline: float, running: int) -> Stop | None:
        if self._is_cancelled():
            return "interrupted"
        if self._started - running < self._given:
            return None
        if self._tally.is_explained:
            return "nothing new"
        if time.monotonic() > deadline and not self._options.count:
            return "budget"
        if self._options.count or self._options.seconds or self._first or self._idle < _LEAST_IDLE:
            return None
        patience = _PATIENCE * (3 if self._queue.is_promising else 1)
        if self._tally.found:
            patience = 0 if len(self._tally.found) == MOST_CAUSES else patience // 3
        elif self._idle_work > patience and self._tally.reach.coverage().lacking:
            patience *= 2
        return "nothing new" if self._idle_work > patience else None

    def _next(self) -> _Task | Lesson | None:
        if self._first:
            return self._first.popleft()
        for _ in range(200 if self._parents else 0):
            wanders = self._rng.random() < (0.05 if self._queue.is_promising else 0.5)
            if not wanders and (waiting := self._queue.pop()):
                task = _Task(waiting.mutation.apply(waiting.parent), mutation=waiting.mutation)
            else:
                task = _Task(self._wander())
            if hash(task.case.text) not in self._seen:
                self._seen.add(hash(task.case.text))
                return task
        return None

    def _wander(self) -> Case:
        """Return a kept scenario with a few random changes. Later scenarios reach further, and weigh more."""
        ((case, spots),) = self._rng.choices(self._parents, range(1, len(self._parents) + 1))
        for _ in range(self._rng.choice([1, 1, 2, 3]) if spots else 0):
            case = random_mutation(spots, self._survey, self._rng)(case)
        return case

    def _revisit(self, case: Case | None) -> None:
        if case:
            self._first.append(_Task(case, is_seed=True))

    def _absorb(self, task: _Task, trial: Trial) -> None:
        tally, causes = self._tally, len(self._tally.found)
        self._seen.update((hash(task.case.text), hash(trial.case.text)))
        trial = tally.add(trial)
        self._work += trial.work
        features = features_of(trial)
        new = features - self._features
        if trial.problem:  # it reaches nothing, but may be one change away from a scenario that does
            new = set[Hashable](("left out", one) for one in new) - self._features
        self._features |= new
        if (new or trial.is_given) and not trial.problem:
            # Saved, a scenario is the user's own, and another type of exception in it would refute.
            if trial.is_given or not (trial.finding and is_only_another_exception(trial.finding)):
                tally.kept.append(trial.played)
            self._kept.append(trial)
        if (new and not trial.problem) or len(tally.found) > causes:
            self._idle = self._idle_work = 0
        else:
            self._idle, self._idle_work = self._idle + 1, self._idle_work + trial.work
            if task.mutation:
                self._queue.note_in_vain(task.mutation)
        if self._options.is_on and (new or task.is_seed) and trial.runs and len(self._parents) < _MOST_KEPT:
            self._expand(task, trial, new)
        self._on_progress(tally)

    def _expand(self, task: _Task, trial: Trial, new: set[Hashable]) -> None:
        if trial.is_given and trial.runs[0].observed.outcome == "paused":
            self._revisit(trial.case)
        last = task.mutation.path if task.mutation else None
        self._first.extend(self._learner.lessons(trial, last))
        self._revisit(self._learner.absorb_missing_key(trial))
        shapes, changes, target = self._learner.shapes, self._survey.changes, len(trial.runs) - 1
        spots = spots_of(trial, shapes)
        self._parents.append((trial.case, spots))
        extra = min(trial.work / 300, 1) + 0.7 * bool(trial.problem or trial.runs[0].observed.error)
        extra += 0.05 * sum(len(step.get("config", ())) for step in trial.case.steps[:1])
        lines = {(target, line) for line in changes.added} | {(0, line) for line in changes.removed}
        if is_at_change := bool(new & lines):
            self._rounds += 1
        groups = mutations(trial, spots, shapes, self._survey)
        self._queue.note_kept(outcomes_of(trial), present_keys(trial, spots, shapes))
        self._queue.add(trial.case, groups, extra - 0.3 * is_at_change, self._rounds * is_at_change, last)
