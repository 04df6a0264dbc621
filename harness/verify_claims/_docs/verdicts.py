"""Turns the faults that a worker found in the pages into a verdict."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from verify_claims._docs.faults import Answer, Fault
from verify_claims._docs.page import Line, Page, Snippet
from verify_claims._docs.reproducers import script_for
from verify_claims._errors import shown
from verify_claims._results import Finding, Reading, Verdict
from verify_claims._wording import counted

_NOT_INSTALLED = ("uninstalled", "separate", "needs", "broken")
_MAX_HIDERS = 10


@dataclass(frozen=True)
class Pages:
    pages: list[Page]
    base: Path
    """Finding ids use paths relative to this folder, so they do not depend on the working directory."""

    @cached_property
    def checked(self) -> list[Snippet]:
        """Return the snippets to check, in the order in which the worker numbers them."""
        return [snippet for page in self.pages for snippet in page.snippets if not snippet.skipped]

    @cached_property
    def own_modules(self) -> set[str]:
        """Return the names of local modules, which the .py files among the pages may import."""
        files = [page.file.absolute() for page in self.pages if page.is_program]
        beside = {other.stem for folder in {file.parent for file in files} for other in folder.glob("*")}
        return beside | {part for file in files for part in file.parent.parts}


def broken_since(old: Answer, new: Answer) -> list[Fault]:
    """Return the new version's faults, even uncertain faults, at sites that pass on the old version."""
    deprecated = {fault.site for fault in old.faults if fault.kind == "deprecated"}
    faults = [fault for fault in new.faults if fault.site in old.passed]
    return [
        _as_drift(fault) for fault in faults if fault.kind != "deprecated" or fault.site not in deprecated
    ]


def _as_drift(fault: Fault) -> Fault:
    """Treat a module that has disappeared as an error, whichever distribution provided it, and a hook too."""
    if fault.kind == "hook":
        return fault.model_copy(update={"kind": "override"})
    if fault.kind not in ("uninstalled", "separate"):
        return fault
    owner, _, name = fault.owner.rpartition(".")
    return fault.model_copy(update={"kind": "module", "owner": owner, "name": name})


def verdict(pages: Pages, answer: Answer, faults: list[Fault], since: str | None = None) -> Verdict:
    findings = [*_findings(pages, faults, since), *_unread_warnings(pages, answer)]
    every = [snippet for page in pages.pages for snippet in page.snippets]
    reading = Reading(
        pages=len(pages.pages),
        unreadable=sum(page.unreadable for page in pages.pages),
        snippets=len(pages.checked),
        unparsed=len(answer.unparsed),
        skipped=len(every) - len(pages.checked),
        uses=answer.uses,
        unresolved=sum(answer.unresolved.values()),
        hidden_by=_worst_hiders(answer.unresolved),
    )
    errors = [finding for finding in findings if finding.severity == "error"]
    if errors:
        symbols = len({finding.cause for finding in errors})
        found = f"{counted(len(errors), 'fault')} in {counted(symbols, 'symbol')}"
        summary = f"{found}{f' since {since}' if since else ''}; {_describe_coverage(reading)}"
        return Verdict(status="refuted", summary=summary, findings=findings, reading=reading)
    if reason := _why_incomplete(pages, answer, faults):
        summary = f"{reason}; {_describe_coverage(reading)}"
        return Verdict(status="error", summary=summary, findings=findings, reading=reading)
    summary = f"{f'nothing breaks since {since}' if since else 'no fault'}; {_describe_coverage(reading)}"
    return Verdict(status="holds", summary=summary, findings=findings, reading=reading)


def _worst_hiders(unresolved: dict[str, int]) -> dict[str, int]:
    """Return the largest counts, with each method's count added to its class's."""
    totals: Counter[str] = Counter()
    for name, count in sorted(unresolved.items()):
        totals[re.sub(r"(\._*[A-Z]\w*)\.[a-z_]\w*$", r"\1", name.removesuffix("()"))] += count
    return dict(totals.most_common(_MAX_HIDERS))


def _why_incomplete(pages: Pages, answer: Answer, faults: list[Fault]) -> str | None:
    """Return the reason why the claim cannot hold although no fault was found, or None."""
    if broken := next((fault for fault in faults if fault.kind == "broken"), None):
        return f"{broken.title}. If this is an old release, give the target an as-of date"
    if problem := next((problem for page in pages.pages for problem in page.problems), None):
        return f"not all of {shown(problem.file)} could be read"
    if abandoned := next((unparsed for unparsed in answer.unparsed if unparsed.abandoned), None):
        line = pages.checked[abandoned.snippet].line(abandoned.line)
        return f"the snippet at {shown(line.file)}:{line.number} was not checked: {abandoned.why}"
    if not pages.checked:
        return "there is no Python snippet to check"
    return None if answer.uses else "no snippet uses anything that is installed in the target"


def _describe_coverage(reading: Reading) -> str:
    readable = reading.pages - reading.unreadable
    parts = [
        f"read {counted(reading.snippets, 'snippet')} in {counted(readable, 'page')}",
        f"{reading.unparsed} could not be parsed",
        reading.skipped and f"{reading.skipped} skipped",
        reading.unreadable and f"{counted(reading.unreadable, 'page')} could not be read",
        reading.share,
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def _findings(pages: Pages, faults: list[Fault], since: str | None) -> Iterator[Finding]:
    # Report a fault once, even if several pages include its file.
    placed = {
        (line := pages.checked[fault.snippet].line(fault.line), fault.symbol, fault.kind): (fault, line)
        for fault in sorted(faults, key=lambda fault: (fault.snippet, fault.line))
        if fault.kind != "uninstalled" or fault.owner not in pages.own_modules
    }
    places = {(line[1:], symbol, kind): case for (line, symbol, kind), case in placed.items()}
    totals = Counter((fault.kind, fault.symbol) for fault, _ in places.values())
    seen: Counter[tuple[str, ...]] = Counter()
    for fault, line in places.values():
        key = _key(fault, line, pages.base)
        seen[key] += 1
        if fault.kind not in _NOT_INSTALLED:
            yield _finding(fault, line, " ".join([*key, str(seen[key])]), since)
        elif seen[key] == 1:
            others = totals[fault.kind, fault.symbol] - 1
            yield _finding(
                fault, line, " ".join(key), None, f" (and {counted(others, 'more place')})" * bool(others)
            )


def _key(fault: Fault, line: Line, base: Path) -> tuple[str, ...]:
    if fault.kind in _NOT_INSTALLED:
        return fault.kind, fault.symbol
    page = (
        line.file.name if line.file.name == "METADATA" else Path(os.path.relpath(line.file, base)).as_posix()
    )
    kind = "keyword" if fault.kind in ("rejected", "dropped") else fault.kind
    name = f"{fault.name.removesuffix('=')}={fault.value}" if fault.value else fault.name
    return kind, fault.short_owner, name, page


def _finding(fault: Fault, line: Line, key: str, since: str | None, more: str = "") -> Finding:
    return Finding(
        id=key,
        severity=fault.severity,
        message=fault.message + more,
        symbol=fault.symbol,
        file=shown(line.file),
        line=line.number,
        cell=line.cell,
        title=fault.title,
        expected=f"`{fault.symbol}` works as it {f'does on {since}' if since else 'is written'}",
        observed=fault.message,
        harm=fault.harm,
        values={"keyword": fault.kind} if fault.kind in ("rejected", "dropped") else {},
        cause=fault.symbol,
        script=script_for(fault),
    )


def _unread_warnings(pages: Pages, answer: Answer) -> Iterator[Finding]:
    """Yield a warning for each page or snippet that could not be read in full."""
    unread: list[tuple[Path, int | None, int | None, str]] = [
        (problem.file, problem.line, None, f"this page {problem.why}" if page.unreadable else problem.why)
        for page in pages.pages
        for problem in page.problems
    ]
    for unparsed in answer.unparsed:
        line = pages.checked[unparsed.snippet].line(unparsed.line)
        why = unparsed.why.partition(" on line")[0].partition(" (detected at")[0]
        unread.append((line.file, line.number, line.cell, f"this snippet could not be parsed in full: {why}"))
    seen: Counter[str] = Counter()
    for file, number, cell, message in dict.fromkeys(unread):
        seen[page := os.path.relpath(file, pages.base)] += 1
        key = f"unread {page} {seen[page]}"
        yield Finding(id=key, severity="warning", message=message, file=shown(file), line=number, cell=cell)
