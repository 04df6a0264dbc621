"""What the text reports say about an app: its distinct differences, their stories, and its exceptions."""

from collections.abc import Iterator

from verify_claims._judging import distinct, wording
from verify_claims._results import DistinctDifference, Failure, Finding, Result, Story, baseline_notes
from verify_claims._wording import counted, shortened, trim_to_first_difference

_OTHER_PLACES, _LONGEST_MESSAGE, _LONGEST_LINE = 3, 10_000, 200
_SHOWN, _SHOWN_IN_STORY = 10, 4
_INJECTED = "an injected fault"


def is_compared(result: Result, finding: Finding) -> bool:
    return bool(finding.story or (result.is_about_app and result.reference and finding.differences))


def is_searched(result: Result) -> bool:
    return bool(result.coverage) and not result.is_reference


def verdict(result: Result) -> str:
    """Return the sentence that goes before the result's summary."""
    if result.reference and result.status == "holds":
        return f"{result.target} does the same as {result.reference}."
    if result.reference and result.status == "refuted":
        return f"{result.reference} and {result.target} differ."
    return f"{result.status.capitalize()} on {result.target}."


def listed(result: Result, finding: Finding, limit: int = _SHOWN) -> tuple[list[DistinctDifference], int]:
    """Return the distinct differences and the count of the rest, unless only the message can say them."""
    if not (is_compared(result, finding) and (finding.distinct or finding.differences[1:])):
        return [], 0
    (first, *rest), more = distinct.listed(finding, max(len(finding.distinct), limit))
    # A changed prompt shows in every scenario, and is told once, by the finding that it leads.
    told = [_facts(other.distinct[0]) for other in result.errors if other.distinct]
    found = [first, *(one for one in rest if _facts(one) not in told)]
    return found[:limit], more + len(found[limit:])


def _facts(difference: DistinctDifference) -> object:
    return distinct.path_of(difference), distinct.values_of(difference)


def differences(result: Result, finding: Finding, limit: int = _SHOWN) -> list[str]:
    """Return a sentence for each distinct difference, the worst first, and a count of those left out."""
    found, more = listed(result, finding, limit)
    names, lines = (result.reference or "", result.target), []
    for index, one in enumerate(found):
        step = "" if index and one.step == found[index - 1].step else in_step(one, finding, result)
        lines.append(f"{step}{distinct.sentence(one, names)}{also(one)}")
    lines = [lines[0] + baseline_notes.appended(finding), *lines[1:]] if lines else [finding.message]
    return lines + [f"and {counted(more, 'more difference')}"] * bool(more)


def worst(result: Result, finding: Finding) -> str:
    """Return the finding in one sentence. A message names the first difference, which may be a slight one."""
    return differences(result, finding)[0]


def in_step(difference: DistinctDifference, finding: Finding, result: Result) -> str:
    if result.observed and not finding.story and difference.step < len(result.observed.steps):
        return wording.in_step(result.observed, difference.step)
    return f"in step {difference.step + 1}, " if any(one.step for one in finding.differences) else ""


def also(difference: DistinctDifference) -> str:
    places, more = difference.also[:_OTHER_PLACES], difference.also[_OTHER_PLACES:]
    return f" (also in {', '.join(places)}{' and more' * bool(more)})" if places else ""


def headline(story: Story) -> str:
    """Return where the sides part, such as `graph.py:88 (12 scenarios)`."""
    if story.file:
        place = f"{story.file}:{story.line}" if story.line else story.file
    else:
        place = f"In {', '.join(story.nodes[:_OTHER_PLACES]) or 'the result'}"
    return f"{place} ({counted(story.count, 'scenario')})"


def outcomes(result: Result, finding: Finding, limit: int = _SHOWN) -> list[str]:
    """Return the sentences that follow what a story's app was given."""
    first, *rest = differences(result, finding, limit)
    return [f"Then {first}.", *(f"And {line.removeprefix('and ')}." for line in rest)]


def code(result: Result, story: Story) -> list[str]:
    """Return the line that is most likely the cause, after the reference's if it was changed."""
    old, new = (story.reference_code or "").strip(), (story.code or "").strip()
    if max(len(old), len(new)) > _LONGEST_LINE:
        old, new = (shortened(text, _LONGEST_LINE) for text in trim_to_first_difference(old, new))
    sides = {f"{result.reference}:": old, f"{result.target}:": new or (old and "(removed)")}
    width = max((len(name) for name, text in sides.items() if text), default=0)
    return [f"{name:<{width}} {text}" for name, text in sides.items() if text]


def details(result: Result, finding: Finding) -> list[str]:
    """Return the lines that follow `worst`: the finding's story or other differences, and its exceptions."""
    if story := finding.story:
        lines = [*story.given, *outcomes(result, finding, _SHOWN_IN_STORY)]
        lines += [f"  {line}" for line in code(result, story)]
    else:
        lines = differences(result, finding)[1:]
    return lines + tracebacks(of_finding(finding))


def not_reached(result: Result, limit: int) -> list[str]:
    """Return a line for each part that no scenario reached. Those that withhold a pass come first."""
    if not result.coverage:
        return []
    routes = {id(route) for route in result.coverage.routes}
    parts = sorted(result.coverage.not_reached, key=lambda part: (part.waived, id(part) in routes))
    lines = [f"Not reached: {part}{', waived' * part.waived}" for part in parts[:limit]]
    return lines + [f"Not reached: {len(parts) - limit} more, in index.html"] * (len(parts) > limit)


def of_finding(finding: Finding) -> dict[str, Failure]:
    return {f"On {side}": failure for side, failure in finding.failures.items()}


def failures(*sides: Result) -> dict[str, Failure]:
    """Return the exceptions in one claim's results by a heading for each, unless a finding has its own."""
    if any(finding.failures for side in sides for finding in side.findings):
        return {}
    found: dict[str, tuple[Failure, str, dict[str, None]]] = {}
    for side in sides:
        for when, failure in _raised(side, searched=any(map(is_searched, sides))):
            found.setdefault("\n".join(traceback(failure)), (failure, when, {}))[2][side.target] = None
    return {
        f"On {' and '.join(targets)}, {when}".removesuffix(", "): failure
        for failure, when, targets in found.values()
    }


def _raised(result: Result, *, searched: bool) -> Iterator[tuple[str, Failure]]:
    if result.failure:
        yield "", result.failure
    # A search makes the app fail on purpose, so a failure matters only if it withholds the verdict.
    elif result.observed and result.is_about_app and (not searched or result.status == "inconclusive"):
        for index, step in enumerate(result.observed.steps):
            for failure in [step.error] if step.error else wording.swallowed(result.observed, index)[:1]:
                if failure.message != _INJECTED:
                    yield wording.in_step(result.observed, index), failure


def tracebacks(failures: dict[str, Failure]) -> list[str]:
    """Return the lines of each exception under its heading."""
    return [
        line
        for heading, failure in failures.items()
        for line in (f"{heading}:", *(f"  {line}" for line in traceback(failure)))
    ]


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
