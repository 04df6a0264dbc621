"""An app's differences, exceptions and coverage, for `issues.md` and `summary.md`."""

import itertools
from collections.abc import Iterator

from verify_claims._reports import app_text
from verify_claims._reports.markdown import fence, inline, numbered
from verify_claims._results import Failure, Finding, Result

_NOT_REACHED = 30


def of_finding(result: Result, finding: Finding) -> Iterator[str]:
    """Yield the paragraphs that say how an app differs from its reference."""
    if story := finding.story:
        yield f"**{inline(app_text.headline(story))}**"
        yield numbered([*story.given, *app_text.outcomes(result, finding)])
        if code := app_text.code(result, story):
            yield fence("\n".join(code), "text")
    else:
        yield "The differences, the worst first:"
        yield numbered(app_text.differences(result, finding))
    yield from _exceptions(app_text.of_finding(finding))


def of_search(result: Result) -> Iterator[str]:
    """Yield the verdict of a search, and what it did not reach."""
    sides = f"{result.reference} and {result.target}"
    yield f"### {inline(f'{result.claim}, on {sides}: {result.status}')}"
    yield inline(result.summary)
    if lines := app_text.not_reached(result, _NOT_REACHED):
        yield "\n".join(f"- {inline(line)}" for line in lines)


def other_exceptions(results: list[Result]) -> Iterator[str]:
    """Yield the exceptions that no finding has, such as those that kept a check from a verdict."""
    for (_, claim), sides in itertools.groupby(results, lambda result: (result.pack, result.claim)):
        yield from _exceptions({f"{claim}. {on}": one for on, one in app_text.failures(*sides).items()})


def _exceptions(failures: dict[str, Failure]) -> Iterator[str]:
    for heading, failure in failures.items():
        yield f"{inline(heading)}:"
        yield fence("\n".join(app_text.traceback(failure)), "text")
