"""`arithmetic`: a stated sum, ratio or percentage follows from given numbers, or from other claims."""

import ast
import itertools
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from verify_claims._checks.check import Check
from verify_claims._checks.plan import Item
from verify_claims._checks.question import Question
from verify_claims._errors import NoVerdict, suggest
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, shorthand
from verify_claims._measured import formulas
from verify_claims._measured.figures import figure
from verify_claims._measured.thresholds import (
    AcceptedRange,
    WrittenBounds,
    read_accepted_range,
    read_number,
    read_tolerance,
)
from verify_claims._results import Finding, Measurement, Quantity, Verdict
from verify_claims._targets.target import Target

_MAX_TIMINGS = 10


class Operand(FileModel):
    """A measurement from another claim in the file. A bare value is a number, or else a claim's id."""

    claim: Text
    target: Text | None = None
    measure: Text | None = None


class Entry(FileModel):
    of: Text
    expect: WrittenBounds
    given: dict[str, Annotated[Operand, shorthand("claim", Operand | Text)]] = Field(default_factory=dict)
    tolerance: Text | None = None


def _parse_equation(value: Any) -> Any:
    if isinstance(value, dict):
        return value
    if not isinstance(value, str) or value.count("=") != 1:
        raise ValueError('write this as in "47 / 74 = 63.5%", or give "of" and "expect".')
    return dict(zip(("of", "expect"), map(str.strip, value.split("=")), strict=True))


Written = Annotated[Entry, BeforeValidator(_parse_equation, json_schema_input_type=Entry | str)]


def read(entry: Entry, document: Document) -> Question:
    try:
        formula = formulas.parse(entry.of)
    except ValueError as error:
        raise document.error(str(error), "of") from None
    used = formulas.names_in(formula)
    for name in used:
        if name not in entry.given:
            hint = suggest(name, entry.given) or ' Say under "given" which number or claim it stands for.'
            raise document.error(f'unknown name "{name}".{hint}', "of")
    for name in entry.given:
        if name not in used:
            raise document.error(f'the formula does not use "{name}". Remove it.', "given", name)
    numbers = {
        name: read_number(operand.claim, document.at("given", name)).value
        for name, operand in entry.given.items()
        if re.fullmatch(r"-?[\d.,]+ ?%?", operand.claim)
        and not isinstance(document.data["given"][name], dict)
    }
    tolerance = read_tolerance(entry.tolerance, document)
    stated = read_accepted_range(entry.expect, document.at("expect"), tolerance, rounded=True)
    operands = {name: operand for name, operand in entry.given.items() if name not in numbers}
    return Arithmetic(entry.of, formula, stated, numbers, operands, document)


@dataclass(eq=False)
class Arithmetic(Question):
    text: str
    formula: ast.expr
    stated: AcceptedRange
    numbers: dict[str, Fraction]
    operands: dict[str, Operand]
    document: Document
    uses_target = False
    runs_on_plain_folder = True
    quantities = ("value",)

    def wording(self) -> str:
        return f"{self.text} is {self.stated.text}"

    def default_target(self) -> Target:
        return Target("arithmetic", form="numbers")

    def sources(
        self, target: Target, ids: Collection[str], items_of: Callable[[str], list[Item]]
    ) -> "dict[str, Item] | None":
        sources = {}
        for name, operand in self.operands.items():
            where = self.document.at("given", name)
            if operand.claim not in ids:
                raise where.error(f'this file has no claim "{operand.claim}".{suggest(operand.claim, ids)}')
            if not (items := items_of(operand.claim)):
                return None
            sources[name] = _find_source(operand, items, target, where)
        return sources

    def answer(self, check: Check) -> Verdict:
        ranges = {name: [number] for name, number in self.numbers.items()}
        for name, item in check.item.sources.items():
            result, measure = check.session.check(item), self.operands[name].measure
            quantity = result.measured and result.measured.quantities.get(
                measure or item.claim.question.quantities[0]
            )
            if not quantity:
                status = "inconclusive" if result.status in ("holds", "refuted") else result.status
                return Verdict(
                    status=status, summary=f'the formula needs "{item.claim.id}": {result.summary}'
                )
            ends = [end for end in (quantity.low, quantity.high) if end is not None]
            ranges[name] = [Fraction(str(value)) for value in (quantity.value, *ends)]
        return judge(self.text, self.formula, self.stated, ranges)


def _find_source(operand: Operand, items: list[Item], own: Target, where: Document) -> Item:
    offered = items[0].claim.question.quantities
    if not offered:
        raise where.error(f'"{operand.claim}" measures nothing. Name a count, a benchmark or arithmetic.')
    if operand.measure not in (None, *offered):
        hint = suggest(operand.measure or "", offered)
        raise where.error(f'"{operand.claim}" does not measure "{operand.measure}".{hint}', "measure")
    by_name = {item.target.name.rpartition("/")[2]: item for item in items}
    if operand.target is None and len(items) == 1:
        return items[0]
    if item := by_name.get(operand.target or own.name.rpartition("/")[2]):
        return item
    example = f"{{claim: {operand.claim}, target: {next(iter(by_name))}}}"
    raise where.error(f'"{operand.claim}" is measured on {", ".join(by_name)}. Name one, as in {example}.')


def judge(text: str, formula: ast.expr, stated: AcceptedRange, ranges: dict[str, list[Fraction]]) -> Verdict:
    """Judge the formula. `ranges` has each name's value, followed by the ends of its spread, if any."""
    if sum(len(values) > 1 for values in ranges.values()) > _MAX_TIMINGS:
        raise NoVerdict(f"a formula can hold at most {_MAX_TIMINGS} timings")
    cases = [dict(zip(ranges, values, strict=True)) for values in itertools.product(*ranges.values())]
    try:
        outcomes = [formulas.evaluate(formula, case) for case in cases]
    except ZeroDivisionError:
        raise NoVerdict(f"{text} divides by zero") from None
    for divisor in formulas.divisors(formula):
        if len({formulas.evaluate(divisor, case) > 0 for case in cases}) > 1:
            return Verdict(
                status="inconclusive", summary=f"within the noise, {ast.unparse(divisor)} may be zero"
            )
    value, low, high = outcomes[0], min(outcomes), max(outcomes)

    def shown(number: Fraction) -> str:
        return f"{figure(float(number * 100), 6)}%" if stated.is_percentage else figure(float(number), 6)

    spread = f" ({shown(low)} to {shown(high)})" if low < high else ""
    where = ", ".join(f"{name} = {figure(float(values[0]), 6)}" for name, values in ranges.items())
    seen = f"{text} is {shown(value)}{spread}" + (f", with {where}" if where else "")
    status = stated.judge(low, high)
    is_timed = any(len(values) > 1 for values in ranges.values())
    finding = Finding(
        id="value",
        message=f"{seen}, not {stated.text}",
        expected=stated.text,
        observed=seen,
        values={} if is_timed else {"value": f"{float(value):.12g}"},
    )
    quantity = Quantity(
        value=float(value), low=float(low) if spread else None, high=float(high) if spread else None
    )
    return Verdict(
        status=status,
        summary=f"{seen}; timing noise is too large to tell whether that is {stated.text}"
        if status == "inconclusive"
        else seen,
        findings=[finding] if status == "refuted" else [],
        measured=Measurement(quantities={"value": quantity}),
    )
