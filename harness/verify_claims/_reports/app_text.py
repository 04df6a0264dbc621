"""What the text reports say about an app: its distinct differences and its exceptions."""

from collections.abc import Iterator

from verify_claims._judging import distinct, wording
from verify_claims._results import DistinctDifference, Failure, Finding, Result
from verify_claims._wording import counted, shortened

_OTHER_PLACES, _LONGEST_MESSAGE, _LONGEST_LINE = 3, 10_000, 200


def is_compared(result: Result, finding: Finding) -> bool:
    return result.is_about_app and bool(result.reference and finding.differences)


def differences(result: Result, finding: Finding) -> list[str]:
    """Return a sentence for each distinct difference, the worst first, and a count of those left out."""
    if not is_compared(result, finding):
        return [finding.message]
    listed, more = distinct.listed(finding)
    if not finding.distinct and len(finding.differences) == 1:  # its message has words of its own
        return [finding.message]
    names = (result.reference or "", result.target)
    lines = [f"{in_step(one, finding, result)}{distinct.sentence(one, names)}{also(one)}" for one in listed]
    return lines + [f"and {counted(more, 'more difference')}"] * bool(more)


def in_step(difference: DistinctDifference, finding: Finding, result: Result) -> str:
    if result.observed and not finding.story and difference.step < len(result.observed.steps):
        return wording.in_step(result.observed, difference.step)
    return f"in step {difference.step + 1}, " if any(one.step for one in finding.differences) else ""


def also(difference: DistinctDifference) -> str:
    places, more = difference.also[:_OTHER_PLACES], difference.also[_OTHER_PLACES:]
    return f" (also in {', '.join(places)}{' and more' * bool(more)})" if places else ""


def failures(result: Result) -> dict[str, Failure]:
    """Return the exceptions of an app's result that no finding has, by a heading for each."""
    if result.failure:
        return {f"On {result.target}": result.failure}
    observed = result.observed
    if not (observed and result.is_about_app) or any(finding.failures for finding in result.findings):
        return {}
    found: dict[str, Failure] = {}
    for index, step in enumerate(observed.steps):
        for failure in [step.error] if step.error else wording.swallowed(observed, index)[:1]:
            if failure.message != "an injected fault" and failure not in found.values():
                found[f"On {result.target}, {wording.in_step(observed, index)}".removesuffix(", ")] = failure
    return found


def tracebacks(failures: dict[str, Failure]) -> list[str]:
    """Return the lines of each exception under its heading."""
    return [
        line
        for heading, failure in failures.items()
        for line in (f"{heading}:", *(f"  {line}" for line in traceback(failure)))
    ]


def details(result: Result, finding: Finding) -> list[str]:
    """Return the lines that follow a finding's message: its other differences, and its exceptions."""
    listed = differences(result, finding)
    lines = [f"- {line}" for line in listed] if listed != [finding.message] else []
    return lines + tracebacks(of_finding(finding))


def of_finding(finding: Finding) -> dict[str, Failure]:
    return {f"On {side}": failure for side, failure in finding.failures.items()}


def traceback(failure: Failure, lead: str = "") -> Iterator[str]:
    """Yield the message, the app's frames with the innermost last, and then the causes."""
    message = shortened(failure.message.strip(), _LONGEST_MESSAGE)
    first, *rest = f"{lead}{failure.type}{': ' * bool(message)}{message}".splitlines()
    yield first
    yield from (f"  {line}" for line in rest)
    for frame in failure.frames:
        yield f"  {frame.file}:{frame.line} in {frame.function}: {shortened(frame.text, _LONGEST_LINE)}"
    for number, member in enumerate(failure.members, 1):
        yield from (f"  {line}" for line in traceback(member, f"{number}. "))
    if failure.cause:
        yield from traceback(failure.cause, "caused by ")
