"""The opening page of `matrix.md`, and its list of what each framework does not have built in."""

import re
from collections.abc import Iterator

from verify_claims._reports.causes import FAIRNESS, SHOWN, UNVERIFIED, Effects, Overview, Profile, Shared
from verify_claims._reports.grid import version
from verify_claims._reports.markdown import cell, inline, link, table
from verify_claims._results import Harm, Result, Results

SIGNS: dict[Harm | None, str] = {"silent": "🟥 ", "loud": "🟨 "}
_HEAD = ["framework", "cause and harm", "remedy", "rows"]
_ROWS = 3


def opening(overviews: list[Overview], results: Results) -> Iterator[str]:
    yield "## Where each framework can hurt"
    yield f"🟥 **silent**: a wrong result, and no error. 🟨 **loud**: an error. {FAIRNESS} {UNVERIFIED}"
    for overview in overviews:
        if len(overviews) > 1:
            yield f"### {inline(overview.title)}"
        lines = [*map(_shared, overview.shared)]
        lines += [line for profile in overview.profiles for line in _profile(profile, results)]
        yield table(_HEAD, lines)
        if rest := [[cell(e.target), *_cause(e)] for one in overview.profiles for e in one.own[SHOWN:]]:
            yield from ("<details><summary>The other causes</summary>", table(_HEAD, rest), "</details>")


def not_built_in(overviews: list[Overview]) -> Iterator[str]:
    for profile in (profile for overview in overviews for profile in overview.profiles):
        if profile.reasons:
            yield f"## Not built in: {inline(profile.target)}"
            lines = (f"{why}: {_claims(rows, len(rows))}" for why, rows in profile.reasons.items())
            yield "\n".join(f"- {inline(line)}" for line in lines)


def link_to_reasons(text: str, target: str) -> str:
    """Link to the target's heading in `not_built_in`, by the address that GitHub gives a heading."""
    address = re.sub(r"[^\w -]", "", target.lower()).replace(" ", "-")
    return f"[{text}](#not-built-in-{address})"


def _remedy(effects: Effects) -> str:
    """Return the remedy as a table cell, with its link and whether it was verified."""
    cause = effects.cause
    text = link(cell(cause.remedy or "docs" * bool(cause.link)), cause.link)
    return f"{text} ({effects.verified})" if effects.verified else text


def _profile(profile: Profile, results: Results) -> Iterator[list[str]]:
    name = cell(f"{profile.target} {version(results, profile.target)}".strip())
    lines = [*map(_cause, profile.own[:SHOWN])] or [[profile.without_causes, "", ""]]
    if more := len(profile.own[SHOWN:]):
        lines.append([f"And {more} more, under the table.", "", ""])
    if profile.lacks:
        lines.append(
            [f"{link_to_reasons('Rows not built in', profile.target)}: {cell(profile.lacks)}", "", ""]
        )
    for index, line in enumerate(lines):
        yield ["" if index else f"**{name}**<br>{profile.coverage}", *line]


def _shared(shared: Shared) -> list[str]:
    names = ", ".join(link(cell(one.target), one.cause.link) + " (bug)" * one.is_bug for one in shared.on)
    spared = f" Not on {cell(', '.join(shared.spared))}." * bool(shared.spared)
    remedies = [cell(shared.remedy + f" ({shared.verified})" * bool(shared.verified))] * bool(shared.remedy)
    remedies += [
        f"{cell(one.target)}: {_remedy(one)}"
        for one in shared.on
        if one.cause.remedy not in ("", shared.remedy)
    ]
    rows = list({row.claim: row for effects in shared.on for row in effects.rows}.values())
    cause = f"{_title(shared.on[0], bug=False)}<br>On {names}.{spared}"
    return ["**Shared**", cause, "<br>".join(remedies), cell(_claims(rows))]


def _cause(effects: Effects) -> list[str]:
    return [_title(effects, bug=effects.is_bug), _remedy(effects), cell(_claims(effects.rows))]


def _title(effects: Effects, *, bug: bool) -> str:
    notes = f"{effects.harm}{', bug' * bug}"
    return (
        f"{SIGNS.get(effects.harm, '')}**{cell(effects.cause.title)}** ({notes}). {cell(effects.cause.harm)}"
    )


def _claims(rows: list[Result], limit: int = _ROWS) -> str:
    more = f" and {len(rows) - limit} more" if len(rows) > limit else ""
    return ", ".join(f"`{row.claim}`" for row in rows[:limit]) + more
