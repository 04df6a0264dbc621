"""Run a benchmark's rounds: check the outputs of all sides first, then interleave the timed repeats."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging.order import Order
from verify_claims._measured.ratios import Side, judge_outputs
from verify_claims._measured.rounds import TimedWorkflow
from verify_claims._running.job import SECOND_SEED


@dataclass(eq=False)
class BenchmarkSide:
    """One side of a benchmark. If it fails, the other sides go on."""

    side: Side
    enter: Callable[[], TimedWorkflow]
    contender: TimedWorkflow | None = None
    fault: NoVerdict | Unavailable | Unsupported | None = None

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except (NoVerdict, Unavailable, Unsupported) as fault:
            self.fault = fault


def race(entrants: Sequence[BenchmarkSide], order: Order, repeats: int, *, fresh: bool) -> None:
    """Measure each side. The first is the reference. With `fresh`, each repeat starts an interpreter."""
    for entrant in entrants:
        with entrant.attempt():
            entrant.contender = entrant.enter()
            entrant.side.configuration = entrant.contender.configuration
            entrant.side.checks.append(entrant.contender.round(fresh=repeats > 0))
    racing = [one for one in entrants if _agrees(one, entrants[0], order)]
    rivals = [one for one in entrants[1:] if not one.fault]
    if entrants[0] not in racing or (rivals and len(racing) == 1):
        return  # no timing has anything to be compared with
    for number in range(repeats):
        # Each side leads in turn, so that none always follows the same neighbour.
        shift = number % len(racing)
        for entrant in (*racing[shift:], *racing[:shift]):
            if entrant.contender and not entrant.fault:
                with entrant.attempt():
                    entrant.side.timed.append(entrant.contender.round(fresh=fresh))
    for entrant in racing if repeats and not fresh else ():
        if entrant.contender and not entrant.fault:
            with entrant.attempt():
                entrant.side.imports = entrant.contender.import_times()


def _agrees(entrant: BenchmarkSide, reference: BenchmarkSide, order: Order) -> bool:
    """Return whether the outputs agree. If not, both sides run again under the second seed to confirm."""
    if entrant.fault:
        return False
    against = None if entrant is reference or reference.fault else reference.side
    if judge_outputs(entrant.side, against, order) is None:
        return True
    for one in (reference, entrant) if against else ():
        if one.contender and len(one.side.checks) == 1:
            with one.attempt():
                one.side.checks.append(one.contender.round(seed=SECOND_SEED))
    return False
