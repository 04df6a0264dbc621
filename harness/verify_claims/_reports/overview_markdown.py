"""The opening page of `matrix.md`, and its list of what each framework does not have built in."""

import re
from collections.abc import Iterable, Iterator

from verify_claims._reports.causes import FAIRNESS, SHOWN, UNVERIFIED, Effects, Overview, Profile, Shared
from verify_claims._reports.grid import version
from verify_claims._reports.markdown import inline, link
from verify_claims._results import Harm, Result, Results

SIGNS: dict[Harm | None, str] = {"silent": "🟥 ", "loud": "🟨 "}
_ROWS = 2


def opening(overviews: list[Overview], results: Results) -> Iterator[str]:
    yield "## Where each framework can hurt"
    yield f"🟥 **silent**: a wrong result, and no error. 🟨 **loud**: an error. {FAIRNESS} {UNVERIFIED}"
    for overview in overviews:
        if len(overviews) > 1:
            yield f"### {inline(overview.title)}"
        if overview.shared:
            yield "**Shared** by nearly all that answer these rows"
            yield _bullets(map(_shared, overview.shared))
        for profile in overview.profiles:
            yield from _profile(profile, results)


def not_built_in(overviews: list[Overview]) -> Iterator[str]:
    for profile in (profile for overview in overviews for profile in overview.profiles):
        if profile.reasons:
            yield f"## Not built in: {inline(profile.target)}"
            lines = (f"{why}: {_claims(rows, len(rows))}" for why, rows in profile.reasons.items())
            yield _bullets(map(inline, lines))


def link_to_reasons(text: str, target: str) -> str:
    """Link to the target's heading in `not_built_in`, by the address that GitHub gives a heading."""
    address = re.sub(r"[^\w -]", "", target.lower()).replace(" ", "-")
    return f"[{text}](#not-built-in-{address})"


def _profile(profile: Profile, results: Results) -> Iterator[str]:
    name = inline(f"{profile.target} {version(results, profile.target)}".strip())
    lacks = f" {link_to_reasons('Rows not built in', profile.target)}: {inline(profile.lacks)}."
    yield f"**{name}**: {profile.coverage}.{lacks * bool(profile.lacks)}"
    yield _bullets([*map(_cause, profile.own[:SHOWN])] or [profile.without_causes])
    if rest := profile.own[SHOWN:]:
        yield f"<details><summary>{len(rest)} more</summary>"
        yield from (_bullets(map(_cause, rest)), "</details>")


def _shared(shared: Shared) -> str:
    names = ", ".join(link(inline(one.target), one.cause.link) + " (bug)" * one.is_bug for one in shared.on)
    rows = list({row.claim: row for effects in shared.on for row in effects.rows}.values())
    others = (one for one in shared.on if one.cause.remedy not in ("", shared.remedy))
    return _joined(
        _title(shared.on[0], bug=False),
        _remedy(shared.remedy, None, shared.verified),
        *(_remedy(one.cause.remedy, one.cause.link, one.verified, f" on {one.target}") for one in others),
        f"On {names}.",
        f"Not on {inline(', '.join(shared.spared))}." * bool(shared.spared),
        inline(_claims(rows)),
    )


def _cause(effects: Effects) -> str:
    remedy = _remedy(effects.cause.remedy, effects.cause.link, effects.verified)
    return _joined(_title(effects, bug=effects.is_bug), remedy, inline(_claims(effects.rows)))


def _title(effects: Effects, *, bug: bool) -> str:
    cause, notes = effects.cause, f"{effects.harm}{', bug' * bug}"
    return _joined(f"{SIGNS.get(effects.harm, '')}**{inline(cause.title)}** ({notes}).", inline(cause.harm))


def _remedy(text: str, address: str | None, verified: str, where: str = "") -> str:
    if not (text or address or verified):
        return ""
    label = _joined(inline(f"Remedy{where}"), f"({inline(verified)})" * bool(verified))
    text = text or ("See the docs." if address else "See the rows.")
    return f"*{label}:* {link(inline(text), address)}"


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _claims(rows: list[Result], limit: int = _ROWS) -> str:
    more = f" and {len(rows) - limit} more" if len(rows) > limit else ""
    return ", ".join(f"`{row.claim}`" for row in rows[:limit]) + more
