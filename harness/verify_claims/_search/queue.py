"""The order in which the search tries mutations: the most promising first, and each kind before a repeat."""

import heapq
import itertools
import math
import random
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from verify_claims._naming import digest
from verify_claims._search.case import Case
from verify_claims._search.mutations import Mutation
from verify_claims._search.values import LIKELY, UNLIKELY

_PER_RANK = 0.06
"""What each later mutation of a group costs more, so that a large input does not crowd out the replies."""
_PER_TRY_IN_VAIN = 0.3
_MOST_WAITING = 20_000


@dataclass(frozen=True, eq=False)
class Waiting:
    parent: Case
    mutation: Mutation
    cost: float
    round: int
    """Mutations are counted anew in each round. A scenario that reaches a changed line starts one."""
    is_sibling: bool
    """Whether it changes the value that made its parent worth keeping."""


class Queue:
    def __init__(self, rng: random.Random, shard: tuple[int, int]) -> None:
        self._rng, self._shard = rng, shard
        self._outcomes: set[Hashable] = set()
        self._in_vain = Counter[Hashable]()
        self._heap: list[tuple[float, int, Waiting]] = []
        self._tried = Counter[Hashable]()
        self._numbers = itertools.count()

    def add(
        self, parent: Case, groups: Iterable[list[Mutation]], extra: float, round_: int, last: object
    ) -> None:
        """Queue the parent's mutations. `last` is the path of the change that made the parent."""
        index, count = self._shard
        for group in groups:
            for rank, one in enumerate(sorted(group, key=lambda one: one.cost)):
                # Every shard needs the decisive changes, or it would never get deep into the graph.
                if one.cost >= LIKELY and count > 1 and int(digest(repr(one.key)), 16) % count != index - 1:
                    continue
                cost = one.cost + extra + _PER_RANK * min(rank, 40) + self._rng.random() * 0.2
                waiting = Waiting(parent, one, cost, round_, one.path == last)
                heapq.heappush(self._heap, (self._cost(waiting), next(self._numbers), waiting))
        if len(self._heap) > 2 * _MOST_WAITING:
            self._heap = heapq.nsmallest(_MOST_WAITING, self._heap)

    def _cost(self, waiting: Waiting) -> float:
        mutation = waiting.mutation
        repeats = math.log2(1 + self._tried[waiting.round, mutation.key]) * (1 if waiting.is_sibling else 2)
        in_vain = _PER_TRY_IN_VAIN * math.sqrt(self._in_vain[mutation.source]) if mutation.source else 0
        return waiting.cost + repeats + in_vain + 2 * (mutation.goal in self._outcomes)

    def note_kept(self, outcomes: set[Hashable], present: Iterable[Hashable]) -> None:
        self._outcomes |= outcomes
        self._tried.update({(0, key) for key in present if not self._tried[0, key]})

    def note_in_vain(self, mutation: Mutation) -> None:
        self._in_vain[mutation.source] += 1

    @property
    def best_cost(self) -> float:
        """Return the cost of the next mutation. Costs only rise, so a stale one is put back."""
        while self._heap:
            cost, number, waiting = self._heap[0]
            if (now := self._cost(waiting)) <= cost:
                return cost
            heapq.heapreplace(self._heap, (now, number, waiting))
        return math.inf

    @property
    def is_promising(self) -> bool:
        return self.best_cost < UNLIKELY + 0.8

    def pop(self) -> Waiting | None:
        if self.best_cost == math.inf:
            return None
        waiting = heapq.heappop(self._heap)[2]
        self._tried[waiting.round, waiting.mutation.key] += 1
        return waiting
