"""What an issue says of a cause: its harm, its remedy and every row that shows it."""

from collections.abc import Iterator

from verify_claims._reports import causes
from verify_claims._reports.causes import Effects
from verify_claims._reports.grid import is_bug
from verify_claims._reports.markdown import cell, inline, link, link_or_text, table
from verify_claims._results import Answer, Result, Results


def lead(result: Result, results: Results) -> Iterator[str]:
    """Yield the opening of this result's issue. Its rows include those that the reference answers alike."""
    if not (result.answer and result.answer.cause):
        return
    (effects,) = causes.by_cause(other for other in results.results if lists(result, other))
    yield from (f"**{name}:** {text}" for name, text in _facts(effects) if text)
    yield _rows(effects, results)
    if len(effects.rows) > 1:
        yield inline(f"The rest is about `{result.claim}`.")


def lists(result: Result, other: Result) -> bool:
    """Return whether the opening of the result's issue has a row for `other`."""
    one, two = (each.answer and each.answer.cause and each.answer.cause.title for each in (result, other))
    return bool(one) and (one, result.target) == (two, other.target)


def _facts(effects: Effects) -> Iterator[tuple[str, str]]:
    cause = effects.cause
    yield "Harm" if effects.harm else "Note", inline(cause.harm)
    verified = f"({effects.verified or 'not verified'})" * bool(cause.remedy)
    words = (inline(cause.remedy), verified, link_or_text(cause.link or ""))
    yield "Remedy", " ".join(filter(None, words))


def _rows(effects: Effects, results: Results) -> str:
    references = {(one.pack, one.claim): one for one in results.results if one.is_reference}
    lines = []
    for result, answer in effects.cells:
        reference = references.get((result.pack, result.claim))
        theirs = reference and reference.answer and f"{reference.target}: {reference.answer.text}"
        lines.append(
            {
                "row": cell(f"{result.says or ''} `{result.claim}`".strip()),
                "answer": link(cell(answer.text), result.docs) + _notes(result, answer),
                "with the remedy": cell(answer.idiom.text if answer.idiom else ""),
                "reference": cell(theirs or ""),
            }
        )
    head = [name for name in lines[0] if any(line[name] for line in lines)]
    return table(head, ([line[name] for name in head] for line in lines))


def without_an_issue(results: Results) -> Iterator[str]:
    """Yield the harmful causes that refute no claim, such as the reference's own."""
    lines = [
        " ".join(
            [
                inline(f"{effects.target}: {effects.cause.title} ({effects.harm})."),
                *(f"{name}: {text}" for name, text in _facts(effects) if text),
                inline(f"Rows: {', '.join(f'`{row.claim}`' for row in effects.rows)}"),
            ]
        )
        for effects in causes.by_cause(results.results)
        if effects.harm and not any(row.errors for row in effects.rows)
    ]
    if lines:
        yield "# Harmful answers that refute no claim"
        yield "The reference gives the same answer, or the comparison was inconclusive."
        yield "\n".join(f"- {line}" for line in lines)


def _notes(result: Result, answer: Answer) -> str:
    notes = ", ".join(filter(None, [answer.harm, "bug" * is_bug(result)]))
    return f" ({notes})" if notes else ""
