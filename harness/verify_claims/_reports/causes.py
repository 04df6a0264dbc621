"""A run's answers by cause: the page with which a report opens."""

import typing
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import mode

from verify_claims._reports.grid import Row, grids, is_bug
from verify_claims._results import Answer, Cause, Harm, Result, Results
from verify_claims._wording import capitalised, counted

FAIRNESS = (
    "Worst first. This is no ranking: a framework with fewer features answers fewer rows, and so has fewer "
    "causes."
)
UNVERIFIED = "A remedy was seen to work only where it says verified."
SHOWN = 3
"""How many of a framework's causes are on the first page."""
_WORST_FIRST: tuple[Harm | None, ...] = (*typing.get_args(Harm), None)
_NEARLY_ALL = 0.75
_FEW_GROUPS = 3
_CONTROL = 0.1
"""A target that is asked a smaller share of the rows is a control, and no framework to choose."""


@dataclass(frozen=True)
class Effects:
    """The answers of one target that have one cause, the worst first."""

    cells: list[tuple[Result, Answer]]

    @property
    def target(self) -> str:
        return self.cells[0][0].target

    @property
    def harm(self) -> Harm | None:
        return self.cells[0][1].harm

    @property
    def cause(self) -> Cause:
        """Return the cause as a row that verifies its remedy states it, since rows can differ in remedy."""
        return cause_of(*max(self.cells, key=lambda cell: _is_cured(cell[1])))

    @property
    def rows(self) -> list[Result]:
        return [result for result, _ in self.cells]

    @property
    def is_bug(self) -> bool:
        return any(map(is_bug, self.rows))

    @property
    def cured(self) -> list[Result]:
        """Return the rows that were run again with the remedy, and then gave a harmless answer."""
        return [result for result, answer in self.cells if _is_cured(answer)]

    @property
    def verified(self) -> str:
        """Return in how many rows the remedy was seen to work, or nothing if it was not run."""
        if cured := len(self.cured):
            return (
                "verified" if cured == len(self.cells) else f"verified in {cured} of {len(self.cells)} rows"
            )
        return "tried, without success" * any(answer.idiom for _, answer in self.cells)

    @property
    def rank(self) -> tuple[int, int, bool]:
        return _WORST_FIRST.index(self.harm), -len(self.cells), not self.is_bug


@dataclass(frozen=True)
class Shared:
    """A cause that nearly every framework has, of those that answer its rows."""

    on: list[Effects]
    spared: list[str]
    """The targets that answer its rows and do not have it."""

    @property
    def remedy(self) -> str:
        """Return the remedy that most of the frameworks have."""
        return mode([effects.cause.remedy for effects in self.on if effects.cause.remedy] or [""])

    @property
    def verified(self) -> str:
        """Name the targets on which the remedy cured every row."""
        if cured := [e.target for e in self.on if e.cured == e.rows and e.cause.remedy == self.remedy]:
            return f"verified on {'each' if len(cured) == len(self.on) else ', '.join(cured)}"
        return ""


@dataclass(frozen=True)
class Profile:
    """What the rows with answers say of one target."""

    target: str
    cells: list[Result]
    harmful: list[Effects]
    own: list[Effects]
    """The harmful causes, without those that are shown as shared."""

    @property
    def coverage(self) -> str:
        answered = sum(bool(c.answer and (c.answer.harm or not c.answer.unlisted)) for c in self.cells)
        undecided = sum(cell.status != "unsupported" for cell in self.cells) - answered
        return f"{counted(answered, 'row')} answered" + f", {undecided} undecided" * bool(undecided)

    @property
    def without_causes(self) -> str:
        if not any(cell.answer for cell in self.cells):
            return "It gave no answer."
        return "Only shared causes." if self.harmful else "No harmful answer in the rows that it answers."

    @property
    def reasons(self) -> dict[str, list[Result]]:
        """Return the rows that are not built in by their reason, the commonest first."""
        found: dict[str, list[Result]] = {}
        for cell in self.cells:
            if cell.status == "unsupported":
                found.setdefault(cell.summary, []).append(cell)
        return dict(sorted(found.items(), key=lambda item: -len(item[1])))

    @property
    def lacks(self) -> str:
        """Name the groups of rows that are not built in, wholly or in part."""
        groups: dict[str, list[bool]] = {}
        for cell in self.cells:
            groups.setdefault(cell.group or cell.claim, []).append(cell.status == "unsupported")
        extents: dict[str, list[str]] = {"all": [], "most": [], "some": []}
        for name, rows in groups.items():
            if any(rows):
                extents["all" if all(rows) else "most" if 2 * sum(rows) > len(rows) else "some"].append(name)
        if len(extents["some"]) > _FEW_GROUPS:
            extents["some"] = [
                f"{len(extents['some'])} {'other ' * bool(extents['all'] or extents['most'])}groups"
            ]
        return "; ".join(f"{extent} of {', '.join(names)}" for extent, names in extents.items() if names)


@dataclass
class Overview:
    """Targets that were asked the same questions, in one pack or several."""

    title: str
    """The title of the first pack."""
    targets: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    shared: list[Shared] = field(default_factory=list)
    profiles: list[Profile] = field(default_factory=list)


def overviews(results: Results) -> list[Overview]:
    found: list[Overview] = []
    for grid in grids(results):
        if rows := [row for row in grid.rows if row.has_answers]:
            overview = next((one for one in found if set(one.targets) & set(grid.targets)), None)
            if overview is None:
                found.append(overview := Overview(grid.title))
            overview.targets += [target for target in grid.targets if target not in overview.targets]
            overview.rows += rows
    for overview in found:
        _summarise(overview)
    return found


def by_cause(results: Iterable[Result]) -> list[Effects]:
    """Group the answers by target and cause, the worst first."""
    found: dict[tuple[str, str], list[tuple[Result, Answer]]] = {}
    for result in results:
        if answer := result.answer:
            found.setdefault((result.target, cause_of(result, answer).title), []).append((result, answer))
    groups = (sorted(cells, key=lambda cell: _WORST_FIRST.index(cell[1].harm)) for cells in found.values())
    return sorted(map(Effects, groups), key=lambda effects: effects.rank)


def harmful(results: Iterable[Result]) -> list[Effects]:
    """Return the harmful causes. The status is not asked, since the reference's answer can be harmful too."""
    return by_cause(result for result in results if result.answer and result.answer.harm)


def cause_of(result: Result, answer: Answer) -> Cause:
    """Return the answer's cause. If the claim names none, the question and its answer stand in."""
    question = result.says or result.claim
    reply = f" {capitalised(answer.text)}" if question.endswith("?") else f": {answer.text}"
    return answer.cause or Cause(title=question + reply)


def _is_cured(answer: Answer) -> bool:
    return bool(answer.idiom and not (answer.idiom.harm or answer.idiom.unlisted))


def _summarise(overview: Overview) -> None:
    cells = {
        target: [row.cells[target] for row in overview.rows if target in row.cells]
        for target in overview.targets
    }
    most = max(map(len, cells.values()))
    cells = {target: own for target, own in cells.items() if len(own) >= _CONTROL * most}
    causes = harmful(cell for own in cells.values() for cell in own)
    overview.shared = _shared(causes, cells)
    shared = {one.on[0].cause.title for one in overview.shared}
    for target, own in cells.items():
        its = [effects for effects in causes if effects.target == target]
        overview.profiles.append(Profile(target, own, its, [e for e in its if e.cause.title not in shared]))


def _shared(causes: list[Effects], cells: dict[str, list[Result]]) -> list[Shared]:
    by_title: dict[str, dict[str, Effects]] = {}
    for effects in causes:
        by_title.setdefault(effects.cause.title, {})[effects.target] = effects
    found = []
    for having in by_title.values():
        rows = {(row.pack, row.claim) for effects in having.values() for row in effects.rows}
        asked = [t for t, own in cells.items() if any(c.answer and (c.pack, c.claim) in rows for c in own)]
        # What the few frameworks with a rare feature have in common is still their own.
        if len(having) > max(1, len(cells) / 2) and len(having) >= _NEARLY_ALL * len(asked):
            spared = [target for target in asked if target not in having]
            found.append(Shared([having[target] for target in cells if target in having], spared))
    return found
