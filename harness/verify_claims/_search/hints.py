"""Values that would give a comparison in the app's code another result, from its operands at run time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from verify_claims._apps.examples import matching
from verify_claims._search.values import Leaf

_PATTERN_METHODS = ("search", "match", "fullmatch", "findall", "finditer", "sub")
_SHORTEST = 3
"""A shorter text is within another by chance."""
_MOST_LEAVES = 4
_LONGEST_LIST, _LONGEST_TEXT = 120, 300_000


@dataclass(frozen=True)
class Operands:
    """What one comparison was given."""

    site: tuple[str, int]
    op: str
    left: Any
    right: Any
    is_length: bool = False

    @property
    def is_numeric(self) -> bool:
        return _is_number(self.left) and _is_number(self.right)

    @property
    def relation(self) -> str | None:
        """Return how two numbers relate. Only equal numbers tell `>=` from `>`."""
        if not self.is_numeric:
            return None
        return "=" if self.left == self.right else "<" if self.left < self.right else ">"

    @property
    def matched(self) -> Any:
        """Return the text that was looked for and found, or None."""
        left, right = self.left, self.right
        if isinstance(left, str) and isinstance(right, str) and not self.op.endswith("in"):
            return right if right == left or (self.op not in ("==", "!=") and right in left) else None
        return left if isinstance(left, str) and isinstance(right, str | list) and left in right else None


@dataclass(frozen=True)
class Hint:
    leaf: Leaf
    value: Any
    goal: str
    """What the value is meant to bring about at the comparison."""
    is_guess: bool = False
    """Whether the operand was computed, so that the leaf may have no part in it."""
    outcome: Any = None
    """The `relation` or the `matched` text that the comparison is then meant to have."""


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def hints(operands: Operands, leaves: Sequence[Leaf]) -> Iterator[Hint]:
    found = _for_numbers(operands, leaves) if operands.is_numeric else _for_others(operands, leaves)
    return (one for one in found if one.value != one.leaf.value and one.leaf.accepts(one.value))


def _around(number: float, like: float) -> list[tuple[str, float]]:
    step = 1 if isinstance(number, int) and isinstance(like, int) else 0.01
    return [("=", number), ("<", round(number - step, 9)), (">", round(number + step, 9))]


def _for_numbers(operands: Operands, leaves: Sequence[Leaf]) -> Iterator[Hint]:
    is_explained = False
    numbers = [leaf for leaf in leaves if _is_number(leaf.value)]
    for side, (seen, other) in enumerate([(operands.left, operands.right), (operands.right, operands.left)]):
        sized = [one for one in leaves if isinstance(one.value, str | list) and len(one.value) == seen]
        texts = [one for one in leaves if isinstance(one.value, str) and str(seen) in one.value.split()]
        for goal, wanted in _around(other, seen):
            relation = goal.translate(str.maketrans("<>", "><")) if side else goal
            for leaf in [one for one in numbers if one.value == seen][:_MOST_LEAVES]:
                is_explained = is_explained or not side
                yield Hint(leaf, wanted, f"{side}{goal}", outcome=relation)
            for leaf in [one for one in texts if one.value.strip() == str(seen)][:_MOST_LEAVES]:
                yield Hint(leaf, str(wanted), f"{side}{goal}")
            for leaf in sized[:_MOST_LEAVES] if operands.is_length and isinstance(wanted, int) else ():
                is_explained = True
                if 0 <= wanted <= (_LONGEST_TEXT if isinstance(leaf.value, str) else _LONGEST_LIST):
                    yield Hint(leaf, leaf.resized(int(wanted)), f"{side}{goal}", outcome=relation)
    if not is_explained:
        yield from _for_computed(operands, leaves)


def _for_computed(operands: Operands, leaves: Sequence[Leaf]) -> Iterator[Hint]:
    """Take the left operand for a sum or a product that has one of the given numbers or lengths in it."""
    seen, other = operands.left, operands.right
    for goal, wanted in _around(other, seen):
        for leaf in [one for one in leaves if _is_number(one.value) and one.is_given][: 2 * _MOST_LEAVES]:
            gap = wanted - seen
            for value in (leaf.value + gap, leaf.value * wanted / (seen or 1), leaf.value - gap):
                value = round(value) if isinstance(leaf.value, int) else round(value, 9)
                yield Hint(leaf, value, goal, True, goal)
        if not isinstance(wanted, int) or not isinstance(seen, int):
            continue
        for leaf in [one for one in leaves if isinstance(one.value, list)][:_MOST_LEAVES]:
            if 0 <= (length := len(leaf.value) + wanted - seen) <= _LONGEST_LIST:
                yield Hint(leaf, leaf.resized(length), goal, True, goal)
        words = [one for one in leaves if isinstance(one.value, str) and len(one.value.split()) == seen]
        for leaf in words[:_MOST_LEAVES] if operands.is_length and 0 <= wanted <= 10_000 else ():
            yield Hint(leaf, " ".join(["word"] * wanted), goal, True, goal)


def _for_others(operands: Operands, leaves: Sequence[Leaf]) -> Iterator[Hint]:
    op, left, right = operands.op.removeprefix("not "), operands.left, operands.right
    if op in ("==", "!=", "<", "<=", ">", ">="):
        yield from _replacing(left, [right], leaves)
        yield from _replacing(right, [left], leaves)
    elif op == "in" and isinstance(right, list):
        yield from _replacing(left, right, leaves)
        for leaf in [one for one in leaves if one.value == right][:_MOST_LEAVES]:
            yield Hint(leaf, [*right, left], f"has {left}")
        for leaf in [one for one in leaves if one.is_open and one.value and list(one.value) == right]:
            yield Hint(leaf, leaf.value | {str(left): f"Some {left}"}, f"has {left}")
    elif op == "in":
        yield from _within(right, left, op, leaves)
    else:
        for needle in right if isinstance(right, list) else [right]:
            yield from _within(left, needle, op, leaves)


def _sources(text: str, leaves: Sequence[Leaf]) -> list[Leaf]:
    """Return the leaves that the text may have been made from, the nearest in length first."""
    seen = text.strip().casefold()

    def is_source(value: str) -> bool:
        shorter, longer = sorted([seen, value.strip().casefold()], key=len)
        return shorter == longer or (len(shorter) >= _SHORTEST and shorter in longer)

    found = [leaf for leaf in leaves if isinstance(leaf.value, str) and is_source(leaf.value)]
    whole = [leaf for leaf in found if leaf.value.strip().casefold() == seen]
    return (whole or sorted(found, key=lambda leaf: abs(len(leaf.value) - len(text))))[:_MOST_LEAVES]


def _replacing(seen: Any, wanted: list[Any], leaves: Sequence[Leaf]) -> Iterator[Hint]:
    if not isinstance(seen, str):
        same = [leaf for leaf in leaves if (type(leaf.value), leaf.value) == (type(seen), seen)]
        yield from (Hint(leaf, one, f"is {one}") for leaf in same[:_MOST_LEAVES] for one in wanted)
        return
    for leaf in _sources(seen, leaves):
        is_whole = leaf.value.strip().casefold() == seen.strip().casefold()
        for one in wanted:
            yield Hint(leaf, one, f"is {one}", not is_whole, one)
            if isinstance(one, str) and is_whole:  # shows whether the code still strips and lowers
                yield Hint(leaf, f" {one.swapcase()} ", f"is like {one}", is_guess=True)
            elif isinstance(one, str) and seen.strip():
                parts = re.split(re.escape(seen), leaf.value, maxsplit=1, flags=re.IGNORECASE)
                yield Hint(leaf, one.join(parts), f"has {one}", outcome=one)


def _within(text: Any, needle: Any, op: str, leaves: Sequence[Leaf]) -> Iterator[Hint]:
    if not isinstance(text, str) or not isinstance(needle, str) or not needle:
        return
    pattern = needle
    if op in _PATTERN_METHODS:
        needles = [one for one in matching(needle) if one.strip()]
        needles = needles[:1] + needles[len(needles) // 2 :][:1]
    else:
        needles = [needle]
    for leaf in _sources(text, leaves):
        for number, one in enumerate(needles):
            first, last, middle = f"{one} {leaf.value}", f"{leaf.value} {one}", f"{leaf.value} {one} more"
            best = {"startswith": first, "match": first, "endswith": last, "fullmatch": one}.get(op, middle)
            if op in _PATTERN_METHODS or one.casefold() not in leaf.value.casefold():
                yield Hint(leaf, best, f"{op} {pattern} {number}", outcome=one)
                for other in (one, middle, first, best.swapcase()):
                    yield Hint(leaf, other, f"{op} {other[:40]}", is_guess=True)
