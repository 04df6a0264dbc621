"""A number as a claim states it, and whether a measurement agrees. Fractions keep the edges exact."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal

from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, shorthand

_NUMBER = re.compile(r"(-?(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30}|(?=\.))(?:\.(\d{1,30}))?) ?(%?)", re.ASCII)


@dataclass(frozen=True)
class Number:
    text: str
    value: Fraction
    step: Fraction
    """The value of the last digit that was written, such as 0.1 for 16.4."""

    @property
    def is_percentage(self) -> bool:
        return self.text.endswith("%")


def read_number(text: str, where: Document) -> Number:
    parts = _NUMBER.fullmatch(text.strip())
    if parts is None or not re.search(r"\d", parts[1]):
        raise where.error(f'"{text}" is not a number. Write it as in 9, 1283, 16.4 or 51.9%.')
    scale = 100 if parts[3] else 1
    value = Fraction(parts[1].replace(",", "")) / scale
    return Number(parts[0], value, Fraction(1, scale * 10 ** len(parts[2] or "")))


class Bounds(FileModel):
    """A number, or a bound on one or both sides."""

    is_: Text | None = None
    at_least: Text | None = None
    at_most: Text | None = None


WrittenBounds = Annotated[Bounds, shorthand("is", Bounds | Text)]


@dataclass(frozen=True)
class AcceptedRange:
    """The range of values that a claim accepts. None means unbounded."""

    text: str
    low: Fraction | None
    high: Fraction | None
    is_percentage: bool = False

    def judge(
        self, low: float | Fraction, high: float | Fraction
    ) -> Literal["holds", "refuted", "inconclusive"]:
        """Judge a measurement that lies somewhere from `low` to `high`."""
        if (self.low is not None and high < self.low) or (self.high is not None and low > self.high):
            return "refuted"
        inside = (self.low is None or low >= self.low) and (self.high is None or high <= self.high)
        return "holds" if inside else "inconclusive"


def read_accepted_range(
    bounds: Bounds, where: Document, tolerance: Number | None = None, *, rounded: bool = False
) -> AcceptedRange:
    """Return the accepted range. With `rounded` and no tolerance, accept all that rounds to the number."""
    keys = {"is": bounds.is_, "at-least": bounds.at_least, "at-most": bounds.at_most}
    given = {key: read_number(text, where.at(key)) for key, text in keys.items() if text is not None}
    if not given or ("is" in given and len(given) > 1):
        raise where.error('give one number, or else "at-least", "at-most" or both.')
    lowest, highest = given.get("is", given.get("at-least")), given.get("is", given.get("at-most"))
    if lowest and highest and lowest.value > highest.value:
        raise where.error('"at-least" is more than "at-most". Swap them.')

    def slack(number: Number) -> Fraction:
        if tolerance is None:
            return number.step / 2 if rounded and "is" in given else Fraction(0)
        if tolerance.is_percentage:
            return abs(number.value) * tolerance.value
        return tolerance.value / (100 if number.is_percentage else 1)

    words = (n.text if key == "is" else f"{key.replace('-', ' ')} {n.text}" for key, n in given.items())
    return AcceptedRange(
        " and ".join(words) + (f" (within {tolerance.text})" if tolerance else ""),
        lowest.value - slack(lowest) if lowest else None,
        highest.value + slack(highest) if highest else None,
        any(number.is_percentage for number in given.values()),
    )


def read_tolerance(text: str | None, claim: Document) -> Number | None:
    tolerance = None if text is None else read_number(text, claim.at("tolerance"))
    if tolerance and tolerance.value < 0:
        raise claim.error("a tolerance cannot be negative.", "tolerance")
    return tolerance
