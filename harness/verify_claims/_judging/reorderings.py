"""Whether races explain the order of a list: each item may have overtaken only those that it races with.

To try each pair would take time with the square of the length. So items that the workflow cannot tell apart
are one kind, a set of kinds is a bit mask, and each item is tried against all that it overtook at once.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from verify_claims._judging.appenders import Appenders, Writer, union


class _Kind(NamedTuple):
    literal: str | None
    """The item, if a `set` names it."""
    repeated: bool


def explained_by_races(one: list[str], other: list[str], graphs: list[Appenders]) -> bool:
    """Return whether races explain two orders of the same canonical items. Copies keep their order."""
    counts, literals = Counter(one), {item for graph in graphs for item in graph.literals}
    kinds = {item: _Kind(item if item in literals else None, counts[item] > 1) for item in counts}
    masks = _Masks(list(dict.fromkeys(kinds.values())), graphs)
    places = defaultdict(list)
    for place, item in enumerate(reversed(other), 1):
        places[item].append(place)
    # With places counted from the end, an item overtook those that came before it and have a lower place.
    earlier = _PrefixUnion(len(one))
    for item in one:
        place, kind = places[item].pop(), kinds[item]
        if earlier.upto(place) & ~masks.partners[kind]:
            return False
        earlier.add(place, masks.flags[kind])
    return True


class _Masks:
    """Each kind has a run of bits: one for each node that may have written it, and above them its flag."""

    def __init__(self, kinds: list[_Kind], graphs: list[Appenders]) -> None:
        self._marks: dict[Appenders, dict[Writer, int]] = {graph: defaultdict(int) for graph in graphs}
        self.flags: dict[_Kind, int] = {}
        bit = 1
        for kind in kinds:
            for graph, marks in self._marks.items():
                for writer in graph.writers(kind.literal):
                    marks[writer] |= bit
                    bit <<= 1
            self.flags[kind] = bit
            bit <<= 1
        self._every_flag = union(self.flags.values())
        self._every_mark = (bit - 1) & ~self._every_flag
        self.partners = dict.fromkeys(kinds, 0)
        """The flags of the kinds with which each may swap places."""
        for graph in graphs:
            for kind, flags in (*self._racing(graph), *self._repeating(graph)):
                self.partners[kind] |= flags

    def _racing(self, graph: Appenders) -> Iterator[tuple[_Kind, int]]:
        rivals = graph.rivals(self._marks[graph])
        for kind in self.flags:
            if marks := union(rivals[writer] for writer in graph.writers(kind.literal)):
                # The sum carries into the flag of each run in which `marks` has a bit.
                yield kind, (marks + self._every_mark) & self._every_flag

    def _repeating(self, graph: Appenders) -> Iterator[tuple[_Kind, int]]:
        """Let repeated items swap places, since nothing tells which node run appended which copy."""
        kinds = [kind for kind in self.flags if graph.may_append(kind.literal)]
        every = union(self.flags[kind] for kind in kinds)
        repeated = union(self.flags[kind] for kind in kinds if kind.repeated)
        return ((kind, every if kind.repeated else repeated) for kind in kinds)


class _PrefixUnion:
    """A Fenwick tree of masks, whose places count from 1."""

    def __init__(self, size: int) -> None:
        self._masks = [0] * (size + 1)

    def add(self, place: int, mask: int) -> None:
        while place < len(self._masks):
            self._masks[place] |= mask
            place += place & -place

    def upto(self, place: int) -> int:
        mask = 0
        while place:
            mask |= self._masks[place]
            place -= place & -place
        return mask
