"""Results for the terminal."""

import itertools
import shutil
import sys
import typing
from collections import Counter
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from verify_claims._measured.figures import details
from verify_claims._reports import app_text, cases, places, terminal_search
from verify_claims._reports.escapes import one_line, printable
from verify_claims._reports.limits import limits, without_repeats
from verify_claims._results import Harm, Result, Results, Status
from verify_claims._wording import shortened

STYLES: dict[Status, str] = {
    "holds": "green",
    "refuted": "bold red",
    "unsupported": "yellow",
    "unavailable": "dim",
    "unchecked": "dim",
    "inconclusive": "yellow",
    "error": "bold magenta",
}
HARM_STYLES: dict[Harm | None, str] = {"silent": "bold red", "loud": "yellow"}
_PIPE_WIDTH = 120
_MAX_FINDINGS = 200
_MAX_NAMES = 20


def new_console() -> Console:
    """Return a console with Rich markup off, since most of its text comes from claims and frameworks."""
    width = None if sys.stdout.isatty() else shutil.get_terminal_size((_PIPE_WIDTH, 0)).columns
    return Console(markup=False, highlight=False, emoji=False, width=width)


def show(results: Results, console: Console) -> None:
    for pack, in_pack in itertools.groupby(results.results, lambda result: result.pack):
        rows = list(in_pack)
        console.print(Text(one_line(results.titles.get(pack, pack)), "bold"), soft_wrap=True)
        used = {row.target: results.targets[row.target].releases for row in rows}
        if releases := [f"{name}: {' on '.join(found)}" for name, found in used.items() if found]:
            console.print(Text(printable(" · ".join(releases)), "dim"), soft_wrap=True)
        shown = list(filter(_stands_alone, rows))
        verdicts = (condensed := without_repeats(Results(results=rows))).verdicts
        if listed := [row for row in verdicts if not _stands_alone(row)]:
            _print_list(listed, results, console)
            if shown or len(rows) < len(results.results):
                console.print(Text.assemble("  ", _tally(listed)))
        for _, sides in itertools.groupby(shown, lambda result: result.claim):
            _show_claim(list(sides), console)
        _show_limits(condensed.results, listed, console)
        console.print()
    show_totals(results, console)


def _stands_alone(row: Result) -> bool:
    """Return whether the result is shown under a heading of its own, and not in the list."""
    return row.show and bool(row.observed or app_text.is_searched(row))


def _show_claim(sides: list[Result], console: Console) -> None:
    if not any(map(app_text.is_searched, sides)):
        from verify_claims._reports import side_by_side

        side_by_side.show(sides, console)
        return
    text = Text.assemble("\n", (one_line(sides[0].says or sides[0].claim), "bold"))
    for side in sides:
        if side.is_reference:
            lines = [(one_line(f"{side.target}: warning: {f.message}"), "yellow") for f in side.findings]
        else:
            text.append(f"\n{one_line(app_text.verdict(side))} ", STYLES[side.status])
            text.append(one_line(side.summary))
            lines = list(terminal_search.lines(side))
        for line, style in lines:
            text.append(f"\n{line}", style)
    for line in app_text.tracebacks(app_text.failures(*sides)):
        text.append(f"\n{printable(line)}")
    console.print(text, soft_wrap=True)


def _show_limits(rows: list[Result], listed: list[Result], console: Console) -> None:
    """Print the limits that neither the list nor a side-by-side table has shown."""
    in_list = {(row.claim, row.target) for row in listed}
    plain = [row for row in rows if not _stands_alone(row)]
    searched = [row for row in rows if _stands_alone(row) and app_text.is_searched(row)]
    unlisted = [row for row in plain if (row.claim, row.target) not in in_list]
    several = len({row.claim for row in rows}) > 1
    for kind, among in (("warning", unlisted), ("caveat", rows), ("ignored", [*plain, *searched])):
        for limit in (limit for limit in limits(among) if limit.kind == kind):
            label = "" if kind == "caveat" else f"{kind}: "
            claims = f" ({shortened(', '.join(limit.claims), 80)})" if several else ""
            line = one_line(f"{limit.target}: {label}{limit.text}{claims}")
            console.print(Text(line, "yellow" if kind == "warning" else "dim"), soft_wrap=True)


def show_totals(results: Results, console: Console) -> None:
    """Print the totals, and the stale baseline entries, which fail the run but are in no table of results."""
    for entry in results.stale:
        console.print(Text(cases.describe_stale(entry), "red"), soft_wrap=True)
    for note in results.sandbox_notes:
        console.print(Text(one_line(note), "yellow"), soft_wrap=True)
    console.print(totals(results), soft_wrap=True)


def _print_list(visible: list[Result], results: Results, console: Console) -> None:
    widths = [
        min(max(len(getattr(row, column)) for row in visible), 36) for column in ("status", "claim", "target")
    ]
    text, group = Text(), None
    # A target that is missing or failed to install gets one line, not one line for each claim.
    stopped = ("error", "unavailable")
    unbuilt = [row for row in visible if row.status in stopped and not results.targets[row.target].runtime]
    by_reason: dict[tuple[str, str], list[Result]] = {}
    for row in unbuilt:
        by_reason.setdefault((row.target, row.summary), []).append(row)
    collapsed = {key: same for key, same in by_reason.items() if len(same) > 1}
    for same in collapsed.values():
        _append_row(text, same[0], f"{len(same)} claims", widths)
        if same[0].status == "unavailable":
            names = ", ".join(row.claim for row in same[:_MAX_NAMES]) + ", …" * (len(same) > _MAX_NAMES)
            text.append(f"      {one_line(names)}\n", "dim")
    by_claim: dict[str, list[Result]] = {}
    for row in visible:
        by_claim.setdefault(row.claim, []).append(row)
    for row in visible:
        if row.status in stopped and (row.target, row.summary) in collapsed:
            continue
        if row.group != group:
            group = row.group
            text.append(one_line(group or "other") + "\n", "bold")
        _append_row(text, row, row.claim, widths)
        if row is (sides := by_claim[row.claim])[-1]:
            lines = app_text.tracebacks(app_text.failures(*sides))
            text.append("".join(f"      {printable(line)}\n" for line in lines))
    console.print()
    text.rstrip()
    console.print(text, soft_wrap=True)


def _append_row(text: Text, row: Result, name: str, widths: list[int]) -> None:
    if row.reading:
        text.append("\n" if text and row.findings else "").append(places.listed(row))
    known = cases.is_known(row)
    style = HARM_STYLES.get(row.answer.harm, "") if row.answer else STYLES[row.status]
    text.append(f"  {row.status:<{widths[0]}}", "yellow" if known else style)
    text.append(f"  {one_line(name):<{widths[1]}}  ")
    text.append(f"{one_line(row.target):<{widths[2]}}  ", "dim")
    sole = len(row.findings) == 1 and row.errors and not row.reading and not app_text.is_searched(row)
    summary = row.errors[0].message if sole else row.summary
    if (
        leads := bool(row.errors)
        and not app_text.is_searched(row)
        and app_text.is_compared(row, row.errors[0])
    ):
        summary = app_text.worst(row, row.errors[0])
    harm = row.errors[0].harm if row.errors and row.observed else row.answer and row.answer.harm
    notes = "".join(
        f"[{note}] "
        for note in ("known" if known else None, "bug" if row.errors and row.promise else None, harm)
        if note
    )
    text.append(one_line(notes + summary) + "\n", "dim" if row.status == "holds" else "")
    if row.reading:
        return
    if app_text.is_searched(row):
        for line, style in terminal_search.lines(row):
            text.append(f"      {line}".rstrip() + "\n", style)
        return
    if row.measured:
        text.append(
            "".join(f"      {printable(line)}\n" for line in details(row.measured)[:_MAX_FINDINGS]), "dim"
        )
    if leads and not row.errors[0].known:
        text.append("".join(f"      {printable(line)}\n" for line in app_text.details(row, row.errors[0])))
    for finding in [] if sole else row.findings[leads:_MAX_FINDINGS]:
        place = f"{finding.file}:{finding.line}: " if finding.line and finding.file != row.file else ""
        kind = "warning: " if finding.severity == "warning" else "known: " if finding.known else ""
        text.append(f"      {one_line(place + kind + finding.message)}\n", "yellow" if kind else "")
    if len(row.findings) > _MAX_FINDINGS:
        text.append(f"      and {len(row.findings) - _MAX_FINDINGS} more, in issues.md\n")


def _tally(rows: Iterable[Result]) -> Text:
    counts = Counter(row.status for row in rows)
    words = {
        "holds": "hold" if counts["holds"] != 1 else "holds",
        "error": "errors" if counts["error"] > 1 else "error",
    }
    parts = [
        Text(f"{counts[status]} {words.get(status, status)}", STYLES[status])
        for status in typing.get_args(Status)
        if counts[status]
    ]
    return Text(", ").join(parts)


def totals(results: Results) -> Text:
    text = Text.assemble("In all: ", _tally(results.verdicts), ".") if results.results else Text()
    if why := cases.nothing_checked(results, below_results=True):
        text.append(f" {why}" if results.results else why, "bold")
    elif any(row.status == "inconclusive" and row.is_about_app for row in results.verdicts):
        text.append(" An inconclusive result on an app fails the run.", "bold")
    findings = [finding for result in results.results for finding in result.errors]
    known, changed = sum(one.known for one in findings), sum(bool(one.changes) for one in findings)
    if known or changed or results.stale:
        new = len(findings) - known - changed
        text.append(f" Findings: {new} new, {f'{changed} changed, ' * bool(changed)}{known} known.")
    if results.stale:
        text.append(f" Baseline entries to remove: {len(results.stale)}.", "bold red")
    if results.shard:
        text.append(f" This is shard {results.shard.index} of {results.shard.count}.")
    if results.left_out:
        text.append(f" Claims skipped because their targets are not in this run: {results.left_out}.")
    if not results.complete:
        text.append(f" {cases.INCOMPLETE}", "bold")
    return text
