"""The scenarios that are one change away from a kept scenario."""

import random
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from verify_claims._apps.examples import Schema, choices
from verify_claims._files.json_paths import Path, general, written
from verify_claims._search import replies
from verify_claims._search.case import REMOVED, Case, Slot, topic_of, with_value
from verify_claims._search.hints import Hint, Operands, hints
from verify_claims._search.reach import operands_of
from verify_claims._search.survey import Survey, least_input
from verify_claims._search.trial import Shapes, Trial
from verify_claims._search.values import DECISIVE, LIKELY, UNLIKELY, Leaf, is_untyped, leaves, variations

_LONG_LOOP = 30
"""Enough rounds to pass the limit of most loops, and LangGraph's early default of 25 steps."""
_VARIED_PER_PLACE = 3
_NEAR = 1.0
"""How much sooner a mutation is tried if it is for changed code."""
_STEP_LIMIT_NAMES = {"is_last_step", "remaining_steps", "GraphRecursionError", "recursion_limit"}


@dataclass(frozen=True, eq=False)
class Mutation:
    cost: float
    key: Hashable
    """Equal for the same change to another scenario."""
    path: Path
    value: Any
    """The whole new value at `path`: a reply, an input, or the list of steps."""
    goal: Hashable = None
    """The outcome of a comparison that the change aims at. Once that is seen, the change promises less."""
    source: Hashable = None
    """The comparison or the value that suggested it. Each try in vain counts against all from that source."""

    def apply(self, case: Case) -> Case:
        return case.edited(self.path, self.value)


@dataclass(frozen=True, eq=False)
class Spot:
    """A leaf, and the value that it is part of."""

    slot: Slot
    within: Path
    leaf: Leaf

    @property
    def key(self) -> Hashable:
        tool = self.slot.value["tool-calls"][self.within[1]]["name"] if "tool-calls" in self.within else None
        status = self.slot.value.get("status") if self.within else None
        return self.slot.topic, tool, status, general(written((*self.within[:1], *self.leaf.path)))

    @property
    def is_setting(self) -> bool:
        return self.slot.topic[0] in ("config", "context")

    def key_of(self, value: Any) -> Hashable:
        return self.key, repr(value)[:20]

    def mutation(self, cost: float, value: Any) -> Mutation:
        whole = with_value(self.slot.value, (*self.within, *self.leaf.path), value)
        return Mutation(cost, self.key_of(value), self.slot.path, whole, source=self.key)


def values_of(slot: Slot, shapes: Shapes) -> Iterator[tuple[Path, Any, Schema]]:
    if slot.path[0] != "steps":
        yield from replies.parts_of(slot, shapes.get(slot.topic))
    elif shapes.get(slot.topic) or slot.topic[0] in ("input", "answer"):
        yield (), slot.value, shapes.get(slot.topic, {})


def spots_of(trial: Trial, shapes: Shapes) -> list[Spot]:
    return [
        Spot(slot, within, leaf)
        for slot in trial.slots
        if slot.ordinal < _VARIED_PER_PLACE or slot.path[0] == "steps"
        for within, value, schema in values_of(slot, shapes)
        for leaf in leaves(value, schema, schema)
    ]


def mutations(trial: Trial, spots: list[Spot], shapes: Shapes, survey: Survey) -> Iterator[list[Mutation]]:
    """Yield groups of mutations. The queue takes from all groups in turn."""
    yield from _guided(trial, spots, survey)
    for slot in trial.slots:
        if slot.ordinal < _VARIED_PER_PLACE or slot.path[0] == "steps":
            group = list(_whole_replies(slot, shapes))
            group += [one for spot in spots if spot.slot is slot for one in _of_spot(spot, survey)]
            if slot.topic[0] in ("config", "context"):  # a setting shows best where much of the graph runs
                share = len(trial.runs[-1].observed.runs) / (len(survey.target.structure["nodes"]) or 1)
                group = [replace(one, cost=one.cost * (2 - min(share, 1))) for one in group]
            yield _favoured(group, survey.is_near_part(slot.topic[1]))
    yield list(_every_tool(trial))
    yield list(_loops(trial))
    for name in dict.fromkeys(event["name"] for event in trial.runs[0].events("gave")):
        if name not in trial.case.data.get("raises", {}):
            yield _favoured(_failures(name), survey.is_near_part(name))
    yield list(_turns(trial.case, shapes, survey))
    if survey.names & _STEP_LIMIT_NAMES:
        yield list(_step_limits(trial))


def _favoured(group: list[Mutation], is_near_change: bool) -> list[Mutation]:
    return [replace(one, cost=one.cost - _NEAR) for one in group] if is_near_change else group


def present_keys(trial: Trial, spots: list[Spot], shapes: Shapes) -> Iterator[Hashable]:
    """Yield the keys of the mutations that the scenario has in effect, and that need no try of their own."""
    yield from (spot.key_of(spot.leaf.value) for spot in spots)
    for slot in trial.slots:
        yield from (one.key for one in _whole_replies(slot, shapes) if one.value == slot.value)


def _guided(trial: Trial, spots: list[Spot], survey: Survey) -> Iterator[list[Mutation]]:
    by_leaf = {spot.leaf: spot for spot in spots}
    known = [leaf for leaf in by_leaf if leaf.value is not REMOVED]
    seen = set()
    # Whether a changed value matters depends on the branches around it, so each set of those gets a try.
    taken = (one.rsplit(":", 3) for event in trial.runs[-1].events("coverage") for one in event["branches"])
    around = tuple(tuple(one) for one in taken if survey.is_near_change((one[0], int(one[1]))))
    for run in reversed(trial.runs):
        for operands in operands_of(run):
            if (mark := repr((operands.op, operands.left, operands.right))) not in seen:
                seen.add(mark)
                is_near = run is trial.runs[-1] and survey.is_near_change(operands.site)
                group = [
                    _of_hint(one, by_leaf[one.leaf], operands, is_near) for one in hints(operands, known)
                ]
                if is_near:
                    group = [replace(one, key=(one.key, around)) for one in group]
                yield _favoured(group, is_near)


def _of_hint(hint: Hint, spot: Spot, operands: Operands, is_near: bool) -> Mutation:
    cost = LIKELY + 0.3 if hint.is_guess else DECISIVE + 0.2
    # A setting's text is mostly a name, such as a model's, and a name with more in it is no model.
    is_garbled = isinstance(hint.value, str) and (hint.is_guess or not hint.goal.startswith("is "))
    cost += 3 * (is_garbled and spot.is_setting)
    return replace(
        spot.mutation(cost - 0.5 * is_near, hint.value),
        key=(operands.site, hint.goal, spot.key, hint.is_guess and repr(hint.value)[:9]),
        goal=None if is_near or hint.outcome is None else (operands.site, operands.op, hint.outcome),
        source=operands.site,
    )


def _whole_replies(slot: Slot, shapes: Shapes) -> Iterator[Mutation]:
    if slot.path[0] == "steps":
        return
    is_model = slot.path[0] == "replies"
    others = replies.other_replies(slot, shapes.get(slot.topic)) if is_model else replies.other_web_replies()
    yield from (
        Mutation(cost, (slot.topic, name), slot.path, entry, source=slot.topic)
        for cost, name, entry in others
    )


def _of_spot(spot: Spot, survey: Survey) -> Iterator[Mutation]:
    leaf = spot.leaf
    if spot.is_setting and not leaf.path:
        return
    if spot.slot.topic[0] == "answer" and not leaf.path and is_untyped(leaf.schema):
        yield from (spot.mutation(DECISIVE, value) for value in (True, False, "Some answer"))
    yield from (
        spot.mutation(cost, value) for cost, value in variations(leaf) if leaf.path or value is not None
    )
    if spot.slot.topic[0] == "input" and not leaf.path and leaf.is_open:
        # A node that copies the state hides from the run for learning what the later nodes read.
        for key in [key for key in survey.dictionary.keys if key not in leaf.value][:40]:
            yield replace(spot.mutation(LIKELY, leaf.value | {key: f"Some {key}"}), key=(spot.key, key))


def _every_tool(trial: Trial) -> Iterator[Mutation]:
    """Have the nth tool called at every place at once, so that a graph of many agents needs few scenarios."""
    slots = [slot for slot in trial.slots if slot.tools and not slot.ordinal and not slot.requires_call]
    for number in range(max(len(slot.tools) for slot in slots) if len(slots) > 2 else 0):
        chosen = trial.case.data.get("replies", {})
        for slot in [slot for slot in slots if number < len(slot.tools)]:
            chosen = with_value(chosen, slot.path[1:], replies.calling(slot, list(slot.tools)[number]))
        yield Mutation(DECISIVE - 0.5, ("every tool", number), ("replies",), chosen)


def _loops(trial: Trial) -> Iterator[Mutation]:
    """Repeat each chosen reply or answer, since the one that starts another round keeps a loop going."""
    case = trial.case
    has_loop = any(count > 1 for count in trial.runs[0].observed.runs.values())
    for slot in trial.slots:
        entries, index = case.at(slot.path[:2]), slot.ordinal
        if slot.topic[0] == "answer":
            entries, path = case.steps, slot.path[:1]
        elif slot.path[0] == "steps" or entries is REMOVED or index != len(entries) - 1:
            continue
        else:
            path = slot.path[:2]
        if index < _VARIED_PER_PLACE:
            kind = repr(_outline(entries[index]))
            for cost, count in (
                (LIKELY - 0.6 * has_loop, 4),
                (LIKELY + 0.3, 11),
                (UNLIKELY + 0.5, _LONG_LOOP),
            ):
                yield Mutation(
                    cost, (slot.topic, kind, count), path, [*entries[:index], *[entries[index]] * count]
                )


def _outline(value: Any, key: str = "") -> Any:
    """Return what commonly decides where an answer leads: its keys, switches, tool names and short words."""
    if isinstance(value, dict):
        return {name: _outline(part, name) for name, part in value.items() if name != "arguments"}
    if isinstance(value, list):
        return [_outline(item) for item in value[:1]]
    return None if isinstance(value, str) and " " in value else value


def _failures(tool: str) -> list[Mutation]:
    ways = [{"error": "ValueError"}, {"error": "ConnectionError", "times": 1}, {"error": "KeyError"}]
    return [
        Mutation(LIKELY - 0.3 + number, ("raises", tool, number), ("raises", tool), way, source=tool)
        for number, way in enumerate(ways)
    ]


def _turns(case: Case, shapes: Shapes, survey: Survey) -> Iterator[Mutation]:
    steps = case.steps
    turns = sum(isinstance(step, dict) and "run" in step for step in steps)
    remembers = any(side.structure.get("checkpointer") for side in survey.sides)
    if turns == 1 and "run" in steps[0]:
        cost, schema = LIKELY if remembers else UNLIKELY + 1, shapes[topic_of("input")]
        later = [{"run": least_input(schema, f"in turn {number}")} for number in range(2, 13)]
        yield Mutation(cost, "another turn", ("steps",), [*steps, later[0]])
        yield Mutation(cost + 0.5, "the same turn", ("steps",), [*steps, *steps])
        yield Mutation(cost + 1, "another thread", ("steps",), [*steps, later[0] | {"thread": "other"}])
        yield Mutation(cost + 1, "some turns", ("steps",), [*steps, *later[:3]])
        yield Mutation(cost + 2, "many turns", ("steps",), [*steps, *later])


def _step_limits(trial: Trial) -> Iterator[Mutation]:
    """Let the limit of supersteps fall on each of the scenario's first nodes."""
    nodes = tuple(entry.node for entry in trial.runs[0].results[0].entries[:5])
    for limit in range(2, len(nodes) + 2) if "recursion-limit" not in trial.case.steps[0] else ():
        yield Mutation(LIKELY - 0.3, ("limit", limit, nodes), ("steps", 0, "recursion-limit"), limit)


def random_mutation(spots: list[Spot], survey: Survey, rng: random.Random) -> Callable[[Case], Case]:
    """Return a change of one leaf: a variation, or a word or a number from the source."""
    spot, words, numbers = rng.choice(spots), survey.dictionary.words, survey.dictionary.numbers
    leaf = spot.leaf
    values = [value for _, value in variations(leaf)]
    if words and (word := rng.choice(words)) and isinstance(leaf.value, str):
        values += [word, word, f"{word} {leaf.value}", f"{leaf.value} {word} more", word.upper()]
    if type(leaf.value) in (int, float):
        values += [*rng.choices(numbers or [0], k=8), rng.randint(-5, 20), rng.randint(0, 2000)]
        values += [round(rng.random() * 10 ** rng.randrange(4), 3), leaf.value + 1, leaf.value - 1]
    values = [value for value in values if value is REMOVED or leaf.accepts(value)]
    is_name = (
        spot.is_setting and isinstance(leaf.value, str) and not leaf.is_given and not choices(leaf.schema)
    )
    if not values or is_name or not (spot.within or leaf.path or spot.slot.topic[0] == "answer"):
        return lambda case: case
    value = rng.choice(values)

    def change(case: Case) -> Case:
        whole = case.at(spot.slot.path)
        whole = spot.slot.value if whole is None or whole is REMOVED else whole
        return case.edited(spot.slot.path, with_value(whole, (*spot.within, *leaf.path), value))

    return change
