"""Generated ids and timestamps, which make no difference.

Their form does not tell: a customer's UUID must count. One is generated if it is new in each run of a side,
or, for a time, if it is the time of the run.
"""

import contextlib
import datetime
import re
from collections.abc import Callable, Iterable
from typing import Any

_ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?"
_CLOCK = r"(?<!\d)(?:\d\d:\d\d:\d\d(?:\.\d+)?|20\d{6}[T_-]?\d{6}|[12]\d{9}(?:\.\d+|\d{3}|\d{6}|\d{9})?)(?!\w)"
_PROVIDERS = r"\b(?:call_|chatcmpl-|msg_|resp_|fc_|toolu_)[A-Za-z0-9]{22,}"
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_OTHER_IDS = (
    r"(?<![0-9A-Za-z])(?<!\d\.)(?:[0-9a-f]{8,64}|[0-9A-F]{8,64}|[0-9A-HJKMNP-TV-Z]{26})(?![0-9A-Za-z])"
)
GENERATED = "|".join([_PROVIDERS, _UUID, _ISO, _CLOCK, _OTHER_IDS])
"""Whatever may be generated."""

_TOKEN = re.compile(f"(?P<provider>{_PROVIDERS})|{_UUID}|(?P<time>{_ISO}|{_CLOCK})|{_OTHER_IDS}")
_ID_KEY = re.compile(r"(^|_)(id|uuid)$|[a-z]Id$")
_YEAR, _ZONE_STEP, _FARTHEST_ZONE = 366 * 86400, 900, 15 * 3600
_UTC = datetime.timezone.utc  # noqa: UP017 - a reproducer may run this on Python 3.10
ID, TIME = "<id>", "<time>"


class Mask:
    """For one side. `runs` is all that each of its runs showed, and they lasted from `start` to `end`."""

    def __init__(self, runs: Iterable[Any], start: float, end: float) -> None:
        self._start, self._end = start, end
        found = [self._candidates(run) for run in runs]
        self._steady = set.intersection(*(set(tokens) for tokens in found))
        named = {token for tokens in found for token, is_named in tokens.items() if is_named}
        odd = [re.escape(text) for text in named - self._steady if not _TOKEN.search(text)]
        self._odd = re.compile("|".join(sorted(odd, key=len, reverse=True))) if odd else None
        self.used: set[str] = set()

    def __call__(self, value: Any) -> Any:
        return _mapped(value, lambda _, item: self._masked(item))

    def _candidates(self, run: Any) -> dict[Any, bool]:
        """Each with whether its key names it an id."""
        found: dict[Any, bool] = {}

        def note(key: str, item: Any) -> Any:
            if isinstance(item, str):
                found.update((token[0], False) for token in _TOKEN.finditer(item) if token[0] not in found)
                if _ID_KEY.search(key) and re.fullmatch(r"\S{6,}", item):
                    found[item] = True
            elif self._seconds(item) is not None:
                found[item] = False
            return item

        _mapped(run, note)
        return found

    def _masked(self, item: Any) -> Any:
        if isinstance(item, str):
            text = _TOKEN.sub(self._token, item)
            return self._odd.sub(lambda _: self._using(ID), text) if self._odd else text
        if self._seconds(item) is not None and (item not in self._steady or self._is_now(item)):
            return self._using(TIME)
        return item

    def _token(self, token: re.Match[str]) -> str:
        if token["time"] and (token[0] not in self._steady or self._is_now(token[0])):
            return self._using(TIME)
        return self._using(ID) if token["provider"] or token[0] not in self._steady else token[0]

    def _using(self, placeholder: str) -> str:
        self.used.add(placeholder)
        return placeholder

    def _seconds(self, number: Any) -> float | None:
        """A number as a Unix time, if it is one within a year of the run, in seconds or a finer unit."""
        if type(number) not in (int, float) or not 1e9 < number < 1e19:
            return None
        return next((number / n for n in (1, 1e3, 1e6, 1e9) if abs(number / n - self._start) < _YEAR), None)

    def _is_now(self, time: Any) -> bool:
        seconds = self._seconds(time)
        with contextlib.suppress(ValueError, TypeError):
            seconds = self._seconds(float(time))
        if seconds is not None:
            return self._start - 1 <= seconds <= self._end + 1
        with contextlib.suppress(ValueError):
            # In any time zone, and perhaps cut to the minute.
            moment = datetime.datetime.fromisoformat(time).replace(tzinfo=_UTC)
            earliest = self._start - (1 if moment.second or moment.microsecond else 60)
            since = moment.timestamp() - earliest
            return abs(since) < _FARTHEST_ZONE and since % _ZONE_STEP <= self._end + 1 - earliest
        return False


def _mapped(value: Any, change: Callable[[str, Any], Any], key: str = "") -> Any:
    if isinstance(value, list):
        return [_mapped(item, change, key) for item in value]
    if not isinstance(value, dict):
        return change(key, value)
    mapped: dict[str, Any] = {}
    for name, item in value.items():
        changed = stem = change("", name)
        while changed in mapped:  # several keys were ids
            changed = f"{stem}#{len(mapped) + 1}" if changed == stem else f"{changed}+"
        mapped[changed] = _mapped(item, change, name)
    return mapped
