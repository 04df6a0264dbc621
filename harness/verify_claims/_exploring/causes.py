"""Grouping differences by cause, so that many hits of one fault neither repeat nor hide the next."""

import contextlib
import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._exploring.case import Case
from verify_claims._exploring.oracles import Oracle, Race, Sighting
from verify_claims._exploring.shrinking import is_valid, simpler
from verify_claims._exploring.traits import SIBLING_WRITE, named, traits

# More runs of each side: before a case is shrunk, and before its smallest form is reported.
_SCREENING, CONFIRMING = 2, 8
# How many ways of taking a known cause out of a case are tried.
_ESCAPES = 2
# What is left then is mostly plain. Traits that have shown no difference this often are not run again.
_CLEAN = 3


@dataclass(eq=False)
class Cause:
    """A difference in its smallest case. Cases with its symptom that need its traits have the same cause."""

    case: Case
    sighting: Sighting
    traits: frozenset[str]
    hits: int = 1
    hurried: bool = False
    """Time ran out while it was being shrunk."""
    replaces: list["Cause"] = field(default_factory=list)
    """Earlier causes that turned out to be cases of this one."""

    @property
    def name(self) -> str:
        return f"{'-'.join(named(self.traits)) or 'plain'}--{self.sighting.symptom}"

    @property
    def symptom(self) -> str:
        """A route that turns on a sibling's write changes the runs. What differs is the state that it saw."""
        # The counter of a cycle is a write too, but there it only ends the cycle.
        routed = {SIBLING_WRITE, "routes"} <= self.traits and "cycles" not in self.traits
        return "other-state" if routed and self.sighting.symptom.endswith("-runs") else self.sighting.symptom

    def explains(self, symptom: str, found: frozenset[str]) -> bool:
        return symptom in (self.symptom, self.sighting.symptom) and self.traits <= found


@dataclass
class Racing:
    """A target's smallest case that differs from itself, and how many such cases there were."""

    case: Case
    race: Race
    hits: int = 0


@functools.lru_cache(maxsize=1)
def _largest_first(case: Case) -> list[Case]:
    return sorted(simpler(case), key=lambda candidate: candidate.size, reverse=True)


class Causes:
    """What one oracle has found."""

    def __init__(self, oracle: Oracle, out_of_time: Callable[[], bool]) -> None:
        self.oracle = oracle
        self.found: list[Cause] = []
        self.races: dict[str, Racing] = {}
        self.out_of_time = out_of_time
        self._clean: Counter[frozenset[str]] = Counter()

    def take(self, case: Case, sighting: Sighting) -> None:
        case, sighting = self._escaped(case, sighting)
        if self._count_hit(sighting.symptom, traits(case)) or self._is_race(case, _SCREENING):
            return
        case, sighting = self.shrunk(case, sighting)
        cause = Cause(case, sighting, traits(case), hurried=self.out_of_time())
        symptoms = dict.fromkeys((sighting.symptom, cause.symptom))
        if any(self._count_hit(one, cause.traits) for one in symptoms) or self._is_race(case, CONFIRMING):
            return
        cause.replaces = [
            old
            for old in self.found
            if any(cause.explains(one, old.traits) for one in (old.sighting.symptom, old.symptom))
        ]
        cause.hits += sum(old.hits for old in cause.replaces)
        self.found = [*(old for old in self.found if old not in cause.replaces), cause]

    def count_race(self, case: Case, race: Race, hits: int = 1) -> None:
        racing = self.races.setdefault(race.target, Racing(case, race))
        racing.hits += hits
        if case.size < racing.case.size:
            racing.case, racing.race = case, race

    def withdraw(self, cause: Cause, race: Race) -> None:
        """For a cause that did not show again when its saved claim was checked. Those that did, stand."""
        self.found.remove(cause)
        self.found += cause.replaces
        self.count_race(cause.case, race, cause.hits - sum(old.hits for old in cause.replaces))

    def shrunk(self, case: Case, sighting: Sighting) -> tuple[Case, Sighting]:
        """The smallest case with the same symptom that gains no known cause on the way."""
        while True:
            alike = [cause for cause in self.found if cause.sighting.symptom == sighting.symptom]
            foreign = [cause for cause in alike if not cause.traits <= traits(case)]
            candidates = (
                c
                for c in filter(is_valid, simpler(case))
                if not any(old.traits <= traits(c) for old in foreign)
            )
            same = (pair for pair in self._differing(candidates) if pair[1].symptom == sighting.symptom)
            smaller = next((pair for pair in same if not self.oracle.race(pair[0], 1)), None)
            if smaller is None:
                return case, sighting
            case, sighting = smaller

    def _escaped(self, case: Case, sighting: Sighting) -> tuple[Case, Sighting]:
        """Takes known causes out of the case for as long as it still differs without them."""
        for cause in sorted(self.found, key=lambda cause: -cause.hits):
            if cause.traits <= traits(case):
                free = (c for c in _largest_first(case) if is_valid(c) and not cause.traits <= traits(c))
                case, sighting = self._first_escape(free) or (case, sighting)
        return case, sighting

    def _first_escape(self, cases: Iterator[Case]) -> tuple[Case, Sighting] | None:
        for case in itertools.islice(cases, _ESCAPES):
            if self._clean[traits(case)] < _CLEAN:
                if differing := next(self._differing(iter([case])), None):
                    self._clean[traits(case)] = 0
                    return differing
                self._clean[traits(case)] += 1
        return None

    def _differing(self, cases: Iterator[Case]) -> Iterator[tuple[Case, Sighting]]:
        for case in itertools.takewhile(lambda _: not self.out_of_time(), cases):
            with contextlib.suppress(Unsupported, NoVerdict):
                if isinstance(sighting := self.oracle.sight(case), Sighting):
                    yield case, sighting

    def _count_hit(self, symptom: str, found: frozenset[str]) -> bool:
        cause = next((cause for cause in self.found if cause.explains(symptom, found)), None)
        if cause:
            cause.hits += 1
        return cause is not None

    def _is_race(self, case: Case, repeats: int) -> bool:
        if race := self.oracle.race(case, repeats):
            self.count_race(case, race)
        return race is not None
