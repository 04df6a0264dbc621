"""Decides when to learn the shape of a value, and fits scenarios to what was learnt."""

import copy
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verify_claims._apps.examples import Schema
from verify_claims._files.json_paths import Path
from verify_claims._search.case import REMOVED, Case, Slot, Topic, topic_of
from verify_claims._search.mutations import values_of
from verify_claims._search.shapes import Open, learn, marked, note_use
from verify_claims._search.trial import Trial
from verify_claims._search.values import Plain
from verify_claims_worker.protocol import UNKNOWN, Message

_MOST_IN_VAIN = 8


@dataclass(frozen=True, eq=False)
class Lesson:
    """A run for learning. `case` and `slots` are those of the scenario that it was made from."""

    marked: Case
    marks: list[tuple[Topic, Path]]
    case: Case
    slots: list[Slot]


class Learner:
    def __init__(self, shapes: dict[Topic, Schema]) -> None:
        self.shapes = shapes
        self._in_vain = Counter[Topic]()
        self._tried_as_json: set[Topic] = set()

    def lessons(self, trial: Trial, changed: Path | None) -> Iterator[Lesson]:
        """Yield a run for each kind of open value that is worth one, and one that tries texts as JSON.

        `changed` is the path of the mutation that made the scenario. Another value may be read otherwise
        after any change, but the HTTP bodies of an app can be many, so those wait for a change of their own.
        """
        by_kind: dict[str, list[Open]] = {}
        texts, marks = trial.played, list[tuple[Topic, Path]]()
        for slot in trial.slots:
            kind, is_new = slot.topic[0], slot.topic not in self._in_vain
            if kind in ("config", "context") or self._in_vain[slot.topic] >= _MOST_IN_VAIN:
                continue
            if kind == "http" and not (is_new or changed == slot.path):
                continue
            for within, value, schema in values_of(slot, self.shapes):
                if (
                    within == ("text",)
                    and slot.topic not in self._tried_as_json
                    and "status" not in slot.value
                ):
                    self._tried_as_json.add(slot.topic)
                    texts = texts.edited(slot.path, {"json": {UNKNOWN: len(marks)}})
                    marks.append((slot.topic, ()))
                elif within in ((), ("body",)) or (within == ("json",) and not _is_declared(slot)):
                    by_kind.setdefault(kind, []).append(
                        Open(slot.topic, (*slot.path, *within), value, schema)
                    )
        for case, found in [(texts, marks), *(marked(trial.played, one) for one in by_kind.values())]:
            if found:
                self._in_vain.update({topic for topic, _ in found})
                yield Lesson(case, found, trial.case, trial.slots)

    def absorb(self, lesson: Lesson, uses: list[Message]) -> Case | None:
        """Return the lesson's scenario with what was learnt, or None if nothing was."""
        grown = learn(self.shapes, lesson.marks, uses)
        # That a whole reply or body is used as text is no news.
        grown = {
            topic: schema
            for topic, schema in grown.items()
            if topic[0] not in ("reply", "http") or schema.get("type") in ("object", "array")
        }
        for topic in grown:
            del self._in_vain[topic]
        return self._grow(grown, lesson.case, lesson.slots)

    def absorb_missing_key(self, trial: Trial) -> Case | None:
        """Take a key that a node missed for a key of the input, if the input has no schema."""
        topic, missed = topic_of("input"), set[str]()
        schema = copy.deepcopy(self.shapes[topic])
        if schema.get("properties") and "x-learnt" not in schema:
            return None
        for error in (error for run in trial.runs for error in run.observed.node_errors):
            if error.type == "KeyError" and (key := re.fullmatch(r"'(\w+)'", error.message)):
                missed.add(key[1])
        for name in sorted(missed - schema.get("properties", {}).keys()):
            note_use(schema, (name,), {})
        return self._grow({topic: schema} if schema != self.shapes[topic] else {}, trial.case, trial.slots)

    def _grow(self, grown: dict[Topic, Schema], case: Case, slots: list[Slot]) -> Case | None:
        if not grown:
            return None
        before, self.shapes = self.shapes, self.shapes | grown
        for slot in slots:
            if slot.topic in grown and case.at(slot.path) not in (None, REMOVED):
                name = slot.topic[0]
                old, new = (
                    Plain(one).build(one, name) for one in (before.get(slot.topic, {}), grown[slot.topic])
                )
                for within, value, _ in values_of(slot, before):
                    if within in ((), ("body",), ("json",)):
                        case = case.edited((*slot.path, *within), _updated(value, old, new))
        return case


def _is_declared(slot: Slot) -> bool:
    return slot.schema not in (None, {"type": "object"})


def _updated(value: Any, old: Any, new: Any) -> Any:
    """Return the value with what distinguishes the new plain value from the old one."""
    if isinstance(value, dict) and isinstance(new, dict):
        old = old if isinstance(old, dict) else {}
        added = {key: part for key, part in new.items() if key not in old and key not in value}
        return {key: _updated(part, old.get(key), new.get(key, part)) for key, part in value.items()} | added
    if isinstance(value, list) and isinstance(old, list) and isinstance(new, list) and old and new:
        return [_updated(item, old[0], new[0]) for item in value]
    return value if type(new) in (type(old), type(value)) else new
