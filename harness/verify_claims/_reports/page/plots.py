"""Time against size, on logarithmic axes: one row for each workload, and always one for no gain."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from verify_claims._measured.figures import amount, costs, with_spread
from verify_claims._results import Measurement, Result, Results

LEFT, RIGHT, TOP, BOTTOM = 62, 462, 12, 232
_STYLES = 8


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    low: float
    high: float
    label: str


@dataclass
class Series:
    name: str
    style: int
    sizes: dict[int, Measurement] = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)

    def cell(self, size: int) -> tuple[str, str]:
        """Return the run time at this size, and how many nodes ran."""
        if size not in self.sizes:
            return "not timed", ""
        found = self.sizes[size].quantities
        return with_spread(found["run"]), f"nodes run: {found['nodes'].value:.0f}"


@dataclass
class Plot:
    title: str
    no_gain: bool
    series: dict[str, Series] = field(default_factory=dict)
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    y_ticks: list[tuple[float, str]] = field(default_factory=list)

    @property
    def sizes(self) -> list[int]:
        return sorted({size for series in self.series.values() for size in series.sizes})


def plots(results: Results) -> list[Plot]:
    """Return the plots, or none if nothing was timed. The no-gain plot is empty if it was not timed."""
    found: dict[str, Plot] = {}
    styles = {name: index for index, name in enumerate(results.targets)}
    for result in results.results:
        for side in _timed_sides(result):
            own = result.measured
            assert own is not None and own.workload is not None and own.size is not None
            plot = found.setdefault(own.workload, Plot(own.workload.removeprefix("bench/"), own.no_gain))
            name = side.side if side.configuration in side.side else f"{side.side} with {side.configuration}"
            if name not in plot.series:
                taken = {series.style for series in plot.series.values()}
                wanted = [styles.get(side.side, 0) + step for step in range(_STYLES)]
                style = next(
                    (one % _STYLES for one in wanted if one % _STYLES not in taken), wanted[0] % _STYLES
                )
                plot.series[name] = Series(name, style)
            plot.series[name].sizes.setdefault(own.size, side)
    for plot in found.values():
        _set_coordinates(plot)
    rows = sorted(found.values(), key=lambda plot: plot.no_gain)
    return rows if not rows or rows[-1].no_gain else [*rows, Plot("no-gain", no_gain=True)]


def _timed_sides(result: Result) -> Iterator[Measurement]:
    if (own := result.measured) and own.workload:
        yield from (side for side in (own.against, own) if side and "run" in side.quantities)


def _set_coordinates(plot: Plot) -> None:
    def log(value: float) -> float:
        return math.log10(max(value, 1e-4))

    ends = [
        log(end)
        for one in plot.series.values()
        for m in one.sizes.values()
        for end in m.quantities["run"].ends
    ]
    least = math.floor(min(ends))
    most = max(math.ceil(max(ends)), least + 1)
    first, last = log(plot.sizes[0]), log(plot.sizes[-1])

    def x(size: int) -> float:
        share = (log(size) - first) / (last - first) if last > first else 0.5
        return round(LEFT + 16 + share * (RIGHT - LEFT - 32), 1)

    def y(milliseconds: float) -> float:
        return round(BOTTOM - (log(milliseconds) - least) / (most - least) * (BOTTOM - TOP), 1)

    plot.x_ticks = [(x(size), str(size)) for size in plot.sizes]
    plot.y_ticks = [(y(10.0**power), amount(10.0**power, "ms")) for power in range(least, most + 1)]
    for series in plot.series.values():
        for size, measured in sorted(series.sizes.items()):
            run = measured.quantities["run"]
            label = f"{series.name}, size {size}: {costs(measured)}"
            series.points.append(Point(x(size), y(run.value), y(run.ends[0]), y(run.ends[1]), label))
