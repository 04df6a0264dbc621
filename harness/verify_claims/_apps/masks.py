"""Placeholders for generated ids and timestamps.

A value's form does not show that it is generated: a customer's UUID must count. A value is generated if it is
new in each run of a side, or if it is the time of the run. A time keeps its distance from the run's clock, as
in `<time+30d>`. Where the sides write an id or a time in different forms, the placeholder names the form.
"""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from verify_claims._apps import times
from verify_claims._apps.times import Span, Time

_ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?"
_CLOCK = r"(?<!\d)(?:\d\d:\d\d:\d\d(?:\.\d+)?|20\d{6}[T_-]?\d{6}|[12]\d{9}(?:\.\d+|\d{3}|\d{6}|\d{9})?)(?!\w)"
_PROVIDERS = r"\b(?:call_|chatcmpl-|msg_|resp_|fc_|toolu_)[A-Za-z0-9]{22,}"
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_OTHER_IDS = (
    r"(?<![0-9A-Za-z])(?<!\d\.)(?:[0-9a-f]{8,64}|[0-9A-F]{8,64}|[0-9A-HJKMNP-TV-Z]{26})(?![0-9A-Za-z])"
)
GENERATED = "|".join([_PROVIDERS, _UUID, _ISO, _CLOCK, _OTHER_IDS])
"""The pattern of any text that may be a generated id or time."""

_ANY_CLOCK = (
    r"(?<!\d)(?:\d\d:\d\d:\d\d(?:\.\d+)?Z?|20\d{6}[T_-]?\d{6}Z?|(?<!\d\.)\d{9,20}(?:\.\d+)?)(?![^\W_])"
)
_TOKEN = re.compile("|".join([_PROVIDERS, _UUID, _ISO, _ANY_CLOCK, _OTHER_IDS]))
_PLACEHOLDER = re.compile(r"<(id|time)([+-][\ddhms]+)?( as [^<>]+)?>")
_ID_KEY = re.compile(r"(^|_)(id|uuid)$|[a-z]Id$")
_YEAR = 366 * 86400
ID, TIME = "id", "time"

Token = str | float
_Place = tuple[str, Token]
"""A token, with the key that it is under."""


@dataclass(frozen=True)
class Sample:
    """All the data that one run showed, and when the run began and ended."""

    data: Any
    span: Span


@dataclass(frozen=True)
class _Mark:
    kind: str
    form: str
    distance: int = 0


@dataclass(eq=False)
class _Reading:
    """A token of one run that may be a time."""

    run: "_Run"
    place: _Place
    time: Time
    distances: Span = (0, 0)


class _Run:
    def __init__(self, sample: Sample, side: int) -> None:
        self.span, self.side = sample.span, side
        self.places: set[_Place] = set()
        self.marks: dict[_Place, _Mark] = {}
        self.steady: set[Token] = set()
        """The tokens that every run of its side has."""
        self.named: set[str] = set()
        """The values that only their key shows to be ids."""
        _map_leaves(sample.data, self._note)

    def _note(self, key: str, item: Any) -> Any:
        if isinstance(item, str):
            tokens = _TOKEN.findall(item)
            if not tokens and _ID_KEY.search(key) and re.fullmatch(r"\S{6,}", item):
                self.named.add(item)
                tokens = [item]
            self.places.update((key, token) for token in tokens)
        elif _time_of(item, self.span[0]):
            self.places.add((key, item))
        return item


class Masks:
    """The placeholders for the runs of all sides. They are chosen together, so that like values match."""

    def __init__(self, sides: Sequence[Sequence[Sample]]) -> None:
        self._sides = [[_Run(sample, side) for sample in samples] for side, samples in enumerate(sides)]
        self.used: set[str] = set()
        """Which of ID and TIME were masked."""
        self._with_form: set[tuple[str, str]] = set()
        self._readings: list[_Reading] = []
        groups: dict[tuple[str, str], list[_Reading]] = defaultdict(list)
        for runs in self._sides:
            steady = set.intersection(*({token for _, token in run.places} for run in runs))
            for run in runs:
                run.steady = steady
                for key, token in run.places:
                    if moment := _time_of(token, run.span[0]):
                        groups[key, moment.form].append(_Reading(run, (key, token), moment))
                    if form := _id_form(token, steady):
                        run.marks[key, token] = _Mark(ID, form)
        for readings in groups.values():
            self._mark_times(readings)
            self._readings += readings
        self._note_unlike_forms()
        named = {text for runs in self._sides for run in runs for text in run.named - run.steady}
        self._named = re.compile("|".join(map(re.escape, sorted(named, key=len, reverse=True))) or "(?!)")

    def of_run(self, side: int, number: int) -> Callable[[Any], Any]:
        """Return the function that masks any part of that run's data."""
        run = self._sides[side][number]
        return lambda value: self._masked(
            value, lambda key, token: self._text(key, run.marks.get((key, token)))
        )

    def of_later_runs(self, value: Any) -> Any:
        """Mask a value from the first side's runs, or from any run since.

        A time is plain `<time>` if those runs have one at such a distance.
        """
        steady, since = self._sides[0][0].steady, (self._sides[0][0].span[0], time.time())
        generated = {one.place[1] for one in self._readings if _is_time(one)}

        def placeholder(key: str, token: Token) -> Token | None:
            moment = _time_of(token, since[0])
            if moment is None or (token in steady and token not in generated):
                form = _id_form(token, steady)
                return self._text(key, _Mark(ID, form) if form else None)
            low, high = span = moment.distances(since, min(times.resolution_of([moment]), 60))
            alike = [one for one in self._readings if one.distances[0] <= high and low <= one.distances[1]]
            if token in generated or any(map(_is_time, alike)):
                return f"<{TIME}>"
            # A time that is cut to the minute was the same in all of those runs, and has moved on since.
            if earlier := [
                one for one in alike if one.time.form == moment.form and one.time.seconds < moment.seconds
            ]:
                return max(earlier, key=lambda one: one.time.seconds).place[1]
            if moment.is_bare_number and abs(low) > _YEAR:
                return f"<{ID}>" if isinstance(token, str) else None
            return self._text(key, _Mark(TIME, moment.form, times.roundest(span)))

        return self._masked(value, placeholder)

    def _masked(self, value: Any, placeholder: Callable[[str, Token], Token | None]) -> Any:
        def masked(key: str, item: Any) -> Any:
            if not isinstance(item, str):
                return (type(item) in (int, float) and placeholder(key, item)) or item
            if _ID_KEY.search(key) and self._named.fullmatch(item):
                return placeholder(key, item) or item
            text = _TOKEN.sub(lambda token: str(placeholder(key, token[0]) or token[0]), item)
            return self._named.sub(f"<{ID}>", text)

        return _map_leaves(value, masked)

    def _text(self, key: str, mark: _Mark | None) -> str | None:
        if mark is None:
            return None
        self.used.add(mark.kind)
        form = f" as {mark.form}" if (key, mark.kind) in self._with_form else ""
        return f"<{mark.kind}{times.written_distance(mark.distance)}{form}>"

    def _note_unlike_forms(self) -> None:
        """Find the keys under which every run of a side has a form that no run of another side has."""
        forms = [
            [{(key, mark.kind, mark.form) for (key, _), mark in run.marks.items()} for run in runs]
            for runs in self._sides
        ]
        for ours in forms:
            for theirs in (set.union(*side) for side in forms):
                shared = {form[:2] for form in theirs}
                self._with_form |= {form[:2] for form in set.intersection(*ours) - theirs} & shared

    def _mark_times(self, readings: list[_Reading]) -> None:
        """Mark the generated times of one key and form, with one distance for all that overlap."""
        for whole_minutes in (True, False):
            _measure(readings, whole_minutes=whole_minutes)
            consistent = [_narrow([one for one in readings if one.run in runs], runs) for runs in self._sides]
            if all(consistent) or all(one.place[1] in one.run.steady for one in readings):
                break
        union = times.merged(one.distances for one in readings)
        clusters: dict[Span, list[_Reading]] = defaultdict(list)
        for one in readings:
            clusters[times.overlapping(union, one.distances)[0]].append(one)
        for span, members in _select_generated(clusters).items():
            low, high = max(one.distances[0] for one in members), min(one.distances[1] for one in members)
            distance = times.roundest((low, high) if low <= high else span)
            for one in members:
                one.run.marks[one.place] = _Mark(TIME, one.time.form, distance)


def _measure(readings: list[_Reading], *, whole_minutes: bool) -> None:
    """Set each reading's distances. Times that are written alike are taken to be cut to the same unit."""
    layouts: dict[str, list[_Reading]] = defaultdict(list)
    for one in readings:
        layouts[re.sub(r"\d", "0", re.sub(r"[.,]\d+", ".", str(one.place[1])))].append(one)
    for alike in layouts.values():
        varying = [one for one in alike if one.place[1] not in one.run.steady]
        resolution = times.resolution_of(one.time for one in varying or alike)
        unit = resolution if varying else min(resolution, 60)
        for one in alike:
            one.distances = one.time.distances(one.run.span, unit, whole_minutes=whole_minutes)
    # A later run may repeat the time of the first, as in a recorded reply.
    now = {one.place: one.distances for one in readings if _is_now(one.time, one.run.span)}
    moving = times.merged(one.distances for one in readings if one.place[1] not in one.run.steady)
    for one in readings:
        if one.place[1] in one.run.steady and not times.overlapping(moving, one.distances):
            one.distances = now.get(one.place, one.distances)


def _narrow(readings: list[_Reading], runs: list[_Run]) -> bool:
    """Keep the distances that every run of a side allows, so that one slow run does not blur the others.

    Return whether each reading has such a distance.
    """
    common, *others = (times.merged(one.distances for one in readings if one.run is run) for run in runs)
    for union in others:
        common = [part for span in union for part in times.clipped(common, span)]
    for one in readings:
        if parts := times.clipped(common, one.distances):
            one.distances = parts[0][0], parts[-1][1]
    return all(times.overlapping(common, one.distances) for one in readings)


def _select_generated(clusters: dict[Span, list[_Reading]]) -> dict[Span, list[_Reading]]:
    """Return the clusters that follow the clock. Their tokens may be in every run by chance."""
    found: dict[Span, list[_Reading]] = {}
    tokens = {
        one.place
        for span, members in clusters.items()
        for one in members
        if _is_now(one.time, one.run.span)
        or (one.place[1] not in one.run.steady and _is_plausible(span, members))
    }
    while more := {
        span: members
        for span, members in clusters.items()
        if span not in found and any(one.place in tokens for one in members)
    }:
        found |= more
        tokens |= {one.place for members in more.values() for one in members}
    return found


def _is_plausible(span: Span, members: list[_Reading]) -> bool:
    """Return False for a random number: it is far from the clock, and no other run has one near it."""
    sides = [run.side for run in {one.run for one in members}]
    return not members[0].time.is_bare_number or abs(span[0]) < _YEAR or len(sides) > len(set(sides))


def _is_time(reading: _Reading) -> bool:
    return (mark := reading.run.marks.get(reading.place)) is not None and mark.kind == TIME


def _is_now(moment: Time, run: Span) -> bool:
    """Return whether `moment` is the time of the run, perhaps cut to the minute, in UTC or local time."""
    low, high = moment.distances(run, min(times.resolution_of([moment]), 60))
    zones = (0,) if moment.has_zone else (0, time.localtime(run[0]).tm_gmtoff)
    return any(low <= zone <= high for zone in zones)


def _time_of(token: Any, clock: float) -> Time | None:
    return times.read_time(token, clock) if type(token) in (str, int, float) else None


def _id_form(token: Token, steady: set[Token]) -> str | None:
    """Return the form of a generated id in words, or None if the token is no such id."""
    if not isinstance(token, str):
        return None
    if re.fullmatch(_PROVIDERS, token):
        return "a provider's id"
    if token in steady or re.fullmatch(r"\d+\.\d+", token):
        return None
    if re.fullmatch(_UUID, token):
        return "a UUID"
    if re.fullmatch(r"[0-9A-Za-z]+", token):
        return f"{len(token)} characters"
    prefix = re.match(r"[A-Za-z]+[-_:]", token)
    return f"{prefix[0]}…" if prefix else "text"


def _map_leaves(value: Any, change: Callable[[str, Any], Any], key: str = "") -> Any:
    if isinstance(value, list):
        return [_map_leaves(item, change, key) for item in value]
    if not isinstance(value, dict):
        return change(key, value)
    mapped: dict[str, Any] = {}
    for name, item in value.items():
        changed = stem = change("", name)
        while changed in mapped:  # several keys were ids
            changed = f"{stem}#{len(mapped) + 1}" if changed == stem else f"{changed}+"
        mapped[changed] = _map_leaves(item, change, _PLACEHOLDER.sub("", _TOKEN.sub("", name)))
    return mapped
