"""An app's differences and exceptions, for `issues.md` and `summary.md`."""

from collections.abc import Iterator

from verify_claims._reports import app_text
from verify_claims._reports.markdown import fence, inline, numbered
from verify_claims._results import Failure, Finding, Result


def of_finding(result: Result, finding: Finding) -> Iterator[str]:
    """Yield the paragraphs that say how an app differs from its reference."""
    yield numbered(app_text.differences(result, finding))
    yield from exceptions(app_text.of_finding(finding))


def exceptions(failures: dict[str, Failure]) -> Iterator[str]:
    for heading, failure in failures.items():
        yield f"{inline(heading)}:"
        yield fence("\n".join(app_text.traceback(failure)), "text")


def other_exceptions(results: list[Result]) -> Iterator[str]:
    """Yield the exceptions that no finding has, such as those that kept a check from a verdict."""
    for result in results:
        yield from exceptions(
            {f"{result.claim}. {heading}": one for heading, one in app_text.failures(result).items()}
        )
