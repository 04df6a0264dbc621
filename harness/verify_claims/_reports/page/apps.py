"""What the page shows of a comparison of an app: its differences, its graph and its source."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verify_claims._judging import distinct, wording
from verify_claims._reports import app_text
from verify_claims._reports.page.graph import Layout, lay_out
from verify_claims._results import Coverage, Failure, Finding, Observation, Result, Results, Source, word_diff
from verify_claims._results.result import Arrow, Flowchart
from verify_claims._results.values import ABSENT
from verify_claims._results.word_diff import Piece
from verify_claims._wording import capitalised, shortened

_WORST_FIRST = ("refuted", "error", "inconclusive")
_TERMINALS = {"__start__": "START", "__end__": "END"}
_AROUND, _MAX_LINES, _LONGEST_VALUE, _LONGEST_TEXT = 3, 1000, 2000, 50_000


@dataclass(frozen=True)
class Row:
    """One distinct difference. The pieces' `old` is the reference's value, and `new` the target's."""

    subject: str
    also: str
    pieces: list[Piece]
    whole: list[Piece]
    """The full text, if `pieces` is only an excerpt."""


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    marks: list[str]
    """Any of `differs`, `never ran` and `changed`."""


@dataclass(frozen=True)
class AppView:
    result: Result
    reference: Result | None

    @property
    def sides(self) -> list[Result]:
        return [*filter(None, [self.reference]), self.result]

    @property
    def failures(self) -> dict[str, Failure]:
        return app_text.failures(*self.sides)

    def rows(self, finding: Finding) -> tuple[list[Row], int]:
        """Return the finding's distinct differences, and how many are left out."""
        found, more = app_text.listed(self.result, finding, limit=50)
        rows = []
        for one in found:
            subject, old, new = distinct.sides(one)
            pieces, whole = [Piece(old, new)], []
            if word_diff.is_long(*(values := distinct.values_of(one))):
                pieces = word_diff.with_context(*values)
                whole = list(word_diff.pieces(*values)) if len("".join(values)) < _LONGEST_TEXT else []
            elif subject.endswith(" is"):
                pieces = [Piece(*map(_as_json, values))]
            step = capitalised(app_text.in_step(one, finding, self.result))
            subject = step + (subject.removesuffix(" is") or one.aspect)
            rows.append(Row(subject, app_text.also(one), pieces, whole if whole != pieces else []))
        return rows, more

    def ran(self) -> Iterator[tuple[str, list[str]]]:
        """Yield what each side did, for a result that has no coverage: its endings, nodes and calls."""
        observed = [side.observed for side in self.sides if side.observed]
        if len(observed) < len(self.sides):
            return
        for index, step in enumerate(min(observed, key=lambda seen: len(seen.steps)).steps):
            yield f"step {index + 1}: {step.action}", [wording.ending(seen, index) for seen in observed]
        counts = list(map(_counts, observed))
        for name in dict.fromkeys(name for count in counts for name in count):
            yield name, [str(count[name]) for count in counts]

    def layouts(self) -> list[Layout]:
        if not (coverage := self.result.coverage):
            return []
        differing = {node for one in self.result.errors if one.story for node in one.story.nodes}
        marks = {node.name: "reached" if node.reached else "unreached" for node in coverage.nodes}
        return lay_out(_flowchart(coverage, differing), marks | dict.fromkeys(differing, "differs"))

    def excerpts(self, source: Source) -> list[list[Line]]:
        """Return each run of marked lines, with a few lines around it."""
        stories = [one.story for one in self.result.errors if one.story and one.story.file == source.file]
        marked = {
            "differs": {story.line for story in stories if story.line},
            "never ran": set(source.never_ran),
            "changed": set(source.changed),
        }
        near = {n + step for lines in marked.values() for n in lines for step in range(-_AROUND, _AROUND + 1)}
        excerpts: list[list[Line]] = []
        lines = [
            pair for pair in enumerate(re.split(r"\r\n?|\n", source.text.rstrip()), 1) if pair[0] in near
        ]
        for number, text in lines[:_MAX_LINES]:
            if number - 1 not in near or not excerpts:
                excerpts.append([])
            marks = [mark for mark, numbers in marked.items() if number in numbers]
            excerpts[-1].append(Line(number, shortened(text, _LONGEST_VALUE), marks))
        return excerpts


def split(results: Results) -> tuple[list[AppView], Results]:
    """Return the comparisons of apps, the worst first, and the results that are left for the matrix."""
    claims = {(result.pack, result.claim) for result in results.results if _compares_app(result)}
    references = {(one.pack, one.claim): one for one in results.results if one.is_reference}
    views = [
        AppView(result, None if result.is_reference else references.get((result.pack, result.claim)))
        for result in results.verdicts
        if (result.pack, result.claim) in claims
    ]
    views.sort(key=lambda view: (*_WORST_FIRST, view.result.status).index(view.result.status))
    others = [result for result in results.results if (result.pack, result.claim) not in claims]
    return views, results.model_copy(update={"results": others})


def _compares_app(result: Result) -> bool:
    if result.failure:
        return result.kind == "equivalent"
    return bool(result.reference) and (result.is_about_app or app_text.is_searched(result))


def _counts(observed: Observation) -> Counter[str]:
    calls = (call for step in observed.steps for call in step.calls)
    return Counter({f"runs of {node}": count for node, count in observed.runs.items()}) + Counter(
        f"calls of {call.name}" if call.kind == "tool" else f"{call.kind} requests" for call in calls
    )


def _as_json(value: Any) -> str:
    text = "absent" if value == ABSENT else json.dumps(value, ensure_ascii=False, indent=1)
    return shortened(text, _LONGEST_VALUE)


def _flowchart(coverage: Coverage, differing: set[str]) -> Flowchart:
    def path(name: str) -> str:
        outer, slash, last = name.rpartition("/")
        return outer + slash + _TERMINALS.get(last, last)

    # The layout starts from the first node of each part.
    ends = [name for route in coverage.routes for name in (route.source, route.target)]
    names = [*(name for name in ends if name.endswith("__start__")), *(n.name for n in coverage.nodes), *ends]
    notes = {node.name: f" (only on {node.side})" for node in coverage.nodes if node.side}
    return Flowchart(
        nodes={path(name): "≠ " * (name in differing) + path(name) + notes.get(name, "") for name in names},
        edges=[
            Arrow(
                source=path(route.source),
                target=path(route.target),
                kind=("conditional" if route.conditional else "static") + " unreached" * (not route.reached),
                label=f"only on {route.side}" if route.side else "",
            )
            for route in coverage.routes
        ],
    )
