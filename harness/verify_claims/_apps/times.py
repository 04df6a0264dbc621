"""Timestamps as distances from the clock of the run that made them.

A run reads its clock at some moment between its start and its end, so a timestamp gives a range of distances.
The true distance is in that range however slow the run was. Two times are alike if their ranges overlap.
"""

import bisect
import contextlib
import datetime
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

Span = tuple[float, float]

_DAY, _ZONE_STEP = 86400, 900
_SLACK = 0.5  # for a time that was rounded to the second
_EPOCH_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
_UNITS = {"d": _DAY, "h": 3600, "m": 60, "s": 1}
_PARTS = re.compile(
    r"(?:(\d{4})-?(\d\d)-?(\d\d)[T _-]?)?(\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?(?:Z|([+-]\d\d):?(\d\d))?"
)


@dataclass(frozen=True)
class Time:
    seconds: float
    """Since the epoch. A time with no zone is read as UTC, so that results are the same on any machine."""
    form: str
    """How the time is written, in words."""
    has_zone: bool = True

    @property
    def is_bare_number(self) -> bool:
        return self.form.startswith("Unix")

    def distances(self, run: Span, resolution: int, *, whole_minutes: bool = True) -> Span:
        """Return the least and greatest distance from the clock. The time is cut to `resolution` seconds.

        If the distance is taken to be in `whole_minutes`, a time that is cut to the minute has less range.
        """
        start, end = run
        if resolution < 60 or not whole_minutes:
            return self.seconds - end - _SLACK, self.seconds - start + resolution + _SLACK
        # Such a time changes only as the clock passes a minute, or a quarter of an hour in some time zone.
        step = min(resolution, _ZONE_STEP)
        first, last = ((moment // step) * step for moment in (start - _SLACK, end + _SLACK))
        return self.seconds - last, self.seconds - first + resolution - step


def read_time(token: str | float, clock: float) -> Time | None:
    """Return the time that a number or a piece of text may be, in a run that began at `clock`."""
    if isinstance(token, str) and not re.fullmatch(r"(?!20\d{12}$)\d{9,20}(\.\d+)?", token):
        with contextlib.suppress(ValueError):  # such as a 13th month
            return _written_time(token, clock)
        return None
    for unit, per_second in _EPOCH_UNITS.items():
        if (
            1e8 * per_second
            <= (number := float(token) if isinstance(token, str) else token)
            < 1e11 * per_second
        ):
            return Time(number / per_second, f"Unix {unit}{' in text' * isinstance(token, str)}")
    return None


def _written_time(text: str, clock: float) -> Time | None:
    if (parts := _PARTS.fullmatch(text)) is None or not (parts[1] or ":" in text):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in parts.groups()[:6])
    moment = datetime.datetime(year or 1970, month or 1, day or 1, hour, minute, second, tzinfo=datetime.UTC)
    seconds = moment.timestamp() + float(f"0.{parts[7] or 0}")
    if parts[8]:
        seconds -= int(parts[8]) * 3600 + int(parts[8][0] + parts[9]) * 60
    if parts[1]:
        return Time(
            seconds, "a date and time" if ":" in text else "a compact date", text[-1] == "Z" or bool(parts[8])
        )
    # The nearest day. The odd limit keeps usual distances, such as 12 hours, away from the turning point.
    earliest = clock - 42_420
    return Time(earliest + (seconds - earliest) % _DAY, "a time of day", has_zone=False)


def resolution_of(times: Iterable[Time]) -> int:
    """Return the largest unit, in seconds, to which all of these times may have been cut."""
    moments = [time.seconds for time in times]
    units = (_DAY, 3600, 1800, _ZONE_STEP, 600, 300, 60, 1)
    return next((unit for unit in units if all(moment % unit == 0 for moment in moments)), 0)


def merged(spans: Iterable[Span]) -> list[Span]:
    """Return the union, as spans in order that do not overlap."""
    union: list[Span] = []
    for low, high in sorted(spans):
        if union and low <= union[-1][1]:
            union[-1] = union[-1][0], max(union[-1][1], high)
        else:
            union.append((low, high))
    return union


def overlapping(union: list[Span], span: Span) -> list[Span]:
    """Return the spans of a `merged` list that overlap `span`."""
    first = bisect.bisect_left(union, span[0], key=lambda item: item[1])
    return union[first : bisect.bisect_right(union, span[1], key=lambda item: item[0])]


def clipped(union: list[Span], span: Span) -> list[Span]:
    """Return the parts of `span` that a `merged` list covers."""
    return [(max(low, span[0]), min(high, span[1])) for low, high in overlapping(union, span)]


def roundest(span: Span) -> int:
    """Return the roundest distance in the span, which is most likely the one in the app's code."""
    low, high = span
    for unit in (_DAY, 3600, _ZONE_STEP, 300, 60, 30, 10, 5):
        if (distance := math.ceil(low / unit) * unit) <= high:
            return 0 if low <= 0 <= high else distance
    return round((low + high) / 2)


def written_distance(seconds: int) -> str:
    """Return text such as `+30d` or `-1h30m`, and no text for 0."""
    rest, text = abs(seconds), ""
    for letter, unit in _UNITS.items():
        count, rest = divmod(rest, unit)
        text += f"{count}{letter}" if count else ""
    return text and f"{'-' if seconds < 0 else '+'}{text}"
