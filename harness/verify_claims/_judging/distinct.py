"""The distinct differences between two runs of an app, the worst first, and a sentence for each.

One changed value shows again in later nodes, requests and the final state. All of those are one difference.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from verify_claims._files.json_paths import general
from verify_claims._judging import wording
from verify_claims._results import Difference, DistinctDifference, Finding, word_diff
from verify_claims._results.values import ABSENT, brief
from verify_claims._wording import times

_SHOWN, _WIDTH, _OTHER_PLACES = 10, 160, 20
_WORST_FIRST = (
    "outcome error receipts written state pause pending store http tool model stream record attempts runs saw"
)
_RANK = {aspect: rank for rank, aspect in enumerate(_WORST_FIRST.split())}
_OF_THE_SINK = ("receipts", "written", "attempts", "pending")


def listed(finding: Finding, limit: int = _SHOWN) -> tuple[list[DistinctDifference], int]:
    """Return the finding's distinct differences, the worst first, and how many more there are."""
    found = finding.distinct or distinct(finding.differences)
    return found[:limit], max(finding.distinct_count, len(found)) - len(found[:limit])


def distinct(differences: Iterable[Difference]) -> list[DistinctDifference]:
    """Group the differences, which come in the order of the run. Each group is shown where it began."""
    differences = list(differences)
    groups: list[_Group] = []
    known: dict[object, _Group] = {}
    stopped = {one.step for one in differences if one.aspect == "outcome"}
    for one in differences:
        place, edits = _place(one, stopped), list(_edits(one))
        group = known.get(place)
        if group is None and edits and all(edit in known for edit in edits):
            group = known[edits[0]]
        if group is None:
            groups.append(group := _Group())
        group.members.append(one)
        for key in filter(None, (place, *edits)):
            known.setdefault(key, group)
    # A thousand changed rows must not push the one changed total off the list.
    alike: Counter[str] = Counter()
    turns = []
    for group in sorted(groups, key=lambda group: group.rank):
        shown = group.shown()
        turns.append((alike[kind := general(path_of(shown))], shown))
        alike[kind] += 1
    return [shown for _, shown in sorted(turns, key=lambda turn: turn[0])]


@dataclass
class _Group:
    members: list[Difference] = field(default_factory=list)

    @property
    def rank(self) -> tuple[int, float]:
        return min(_RANK.get(one.aspect, _RANK["tool"]) for one in self.members), -_size(self.members[0])

    def shown(self) -> DistinctDifference:
        # What the caller got says more than what a node was given, and an ending more than its effects.
        first = self.members[0]
        results = (one for one in self.members if one.aspect == "state" and path_of(one) == path_of(first))
        first = next((one for one in self.members if one.aspect == "outcome"), next(results, first))
        others = dict.fromkeys(path_of(one) for one in self.members if one.aspect not in ("runs", "outcome"))
        return DistinctDifference(
            **dict(first), also=[path for path in others if path != path_of(first)][:_OTHER_PLACES]
        )


def path_of(difference: Difference) -> str:
    """Return where the value is, such as `state.total`."""
    if difference.aspect not in ("state", "saw"):
        return difference.name or difference.aspect
    inner = next(iter(difference.expected)) if difference.aspect == "saw" else difference.name or ""
    return f"state{'.' * (inner[:1] not in ('', '['))}{inner}"


def values_of(difference: Difference) -> tuple[Any, Any]:
    """Return the reference's value and the target's."""
    one, two = difference.expected, difference.observed
    return (*one.values(), *two.values()) if difference.aspect == "saw" else (one, two)


def _place(difference: Difference, stopped: set[int]) -> object:
    """Return what makes differences one whatever their values. Two requests may differ for two reasons."""
    aspect, path = difference.aspect, path_of(difference)
    if aspect == "outcome" or (aspect == "runs" and difference.step in stopped):
        return "outcome", difference.step
    if aspect in ("runs", *_OF_THE_SINK):
        return aspect, path
    if ABSENT in (values := values_of(difference)):
        return general(path), values.index(ABSENT)
    return path if aspect in ("state", "saw") else None


def _edits(difference: Difference) -> Iterator[tuple[str, str, str]]:
    """Yield what was replaced by what, in a form that is the same wherever the value is copied or quoted."""
    if difference.aspect in ("outcome", "runs", *_OF_THE_SINK):
        return
    one, two = map(_as_text, values_of(difference))
    for old, new in (piece for piece in word_diff.pieces(one, two) if piece.changed):
        # Unrelated flags and counters often change alike, so these count only under one name.
        is_common = all(text in ("", "true", "false", "null", *"0123456789") for text in (old, new))
        yield old, new, general(path_of(difference)).rpartition(".")[2] if is_common else ""


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and value.get("content"):  # a message has other keys in a request
        return _as_text(value["content"])
    if value == ABSENT:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)


def _size(difference: Difference) -> float:
    """Return how much of the value changed, from 0 to 1."""
    one, two = values_of(difference)
    if {type(one), type(two)} <= {int, float} and one != two:
        return float(min(1, abs(one - two) / max(abs(one), abs(two))))
    if isinstance(one, str) and isinstance(two, str):
        changed = sum(len(old + new) for old, new in word_diff.pieces(one, two) if old != new)
        return changed / (len(one + two) + 1) / 2  # other wording matters less than another number
    return 1


def sides(difference: Difference) -> tuple[str, str, str]:
    """Return the subject of a sentence about the difference, and what it is on each side."""
    one, two = values_of(difference)
    if difference.aspect == "outcome":
        return "the run", wording.OUTCOMES[one], wording.OUTCOMES[two]
    if difference.aspect == "runs":
        return f"{difference.name} runs", times(one), times(two)
    if difference.aspect in _OF_THE_SINK:
        return "", wording.side(difference, one, None), wording.side(difference, two, None)
    return f"{path_of(difference)} is", brief(one, _WIDTH), brief(two, _WIDTH)


def sentence(difference: Difference, names: tuple[str, str]) -> str:
    """Return a clause such as `state.total is 10 on main, and 9000 on pr`. The reference comes first."""
    if word_diff.is_long(*(values := values_of(difference))):
        return f"{path_of(difference)} changes from {names[0]} to {names[1]}: {word_diff.marked(*values)}"
    subject, one, two = sides(difference)
    return f"{subject} {one} on {names[0]}, and {two} on {names[1]}".lstrip()
