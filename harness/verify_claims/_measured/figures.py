"""Formatting measurements as text."""

from verify_claims._results import Measurement, Quantity
from verify_claims._wording import plural


def figure(value: float, digits: int = 3) -> str:
    """Format with `digits` significant digits. A larger number is written in full, with no exponent."""
    return f"{value:,.0f}" if abs(value) >= 10**digits - 0.5 else f"{value:.{digits}g}"


def amount(value: float, unit: str) -> str:
    if unit == "ms" and value >= 999.5:
        return f"{figure(value / 1000)} s"
    return f"{figure(value)} {unit}".strip()


def with_spread(quantity: Quantity) -> str:
    text = amount(quantity.value, quantity.unit)
    if quantity.low is None or quantity.high is None:
        return text
    if quantity.unit == "ms" and quantity.value >= 999.5:
        return f"{text} ({figure(quantity.low / 1000)} to {figure(quantity.high / 1000)})"
    return f"{text} ({figure(quantity.low)} to {figure(quantity.high)})"


def nodes_run(count: float) -> str:
    return f"{count:.0f} {plural(count, 'node')} ran"


def costs(measured: Measurement) -> str:
    """Describe every measurement of one side of a benchmark."""
    found = measured.quantities
    parts = [
        f"{name} {with_spread(found[name])}" for name in ("run", "build", "import", "memory") if name in found
    ]
    return ", ".join([*parts, nodes_run(found["nodes"].value)])


def details(measured: Measurement) -> list[str]:
    """Return the lines that a summary leaves out: a count's files, or both sides of a comparison."""
    if len(measured.files) > 1:
        return [f"{count:>6}  {name}" for name, count in measured.files.items()]
    if measured.against and "run" in measured.quantities:
        return [f"{side.side}: {costs(side)}" for side in (measured, measured.against)]
    return []
