"""What a reader should know beside a verdict: new deprecations, and what the run left untried."""

from collections.abc import Iterator

from verify_claims._errors import shown
from verify_claims._judging import wording
from verify_claims._own.comparison import Comparison
from verify_claims._own.launching import Terms
from verify_claims._own.observing import Run
from verify_claims._own.performer import Performer
from verify_claims._results import Finding
from verify_claims_worker.protocol import Message

_LISTED = 6


def new_deprecations(run: Run, other: Run, performer: Performer) -> Iterator[Finding]:
    """Those that `other` has too are not new, even where a release has reworded them."""
    old = other.events("deprecated")
    known = {_text(event) for event in old} | {_origin(event) for event in old if "file" in event}
    by_text = {_text(event): event for event in reversed(run.events("deprecated"))}
    for text, event in reversed(by_text.items()):
        if text not in known and _origin(event) not in known:
            file = shown(performer.launcher.contents.root / event["file"]) if "file" in event else None
            place = f" at {file}:{event['line']}" if file else ""
            message = f"new {event['category']}{place}: {text}"
            yield Finding(
                id=f"deprecated {text}",
                severity="warning",
                message=message,
                file=file,
                line=event.get("line"),
            )


def _text(event: Message) -> str:
    return " ".join(event["message"].split())


def _origin(event: Message) -> str:
    return f"{event.get('file')}:{event.get('line')}"


def unrecorded(lack: str) -> Finding:
    return Finding(id="unrecorded", message=lack, harm="silent")


def warnings(run: Run, comparison: Comparison) -> Iterator[Finding]:
    """Where a comparison that holds has compared less than it seems to."""
    waiting = dict[str, bool]()
    for index, (turn, step) in enumerate(zip(comparison.turns, run.observed.steps, strict=False)):
        if turn.verb == "resume" and not step.skipped and not waiting.get(turn.thread):
            yield _warning(f"idle {index}", f"step {index + 1} resumes, but the run was not paused")
        if turn.verb not in ("inspect", "edit"):
            waiting[turn.thread] = step.outcome != "completed"
        if not turn.fault and (step.error or wording.swallowed(run.observed, index)):
            yield _warning(f"failed {index}", f"step {index + 1} {wording.ending(run.observed, index)}")
    yield from untried(run, comparison.terms)


def untried(run: Run, terms: Terms) -> Iterator[Finding]:
    """What the app would have done, had it not been in a check."""
    for attempt in dict.fromkeys(event["attempt"] for event in run.events("refused")):
        yield _warning(f"refused {attempt}", f"{attempt} was refused, and the app went on without it")
    for why in dict.fromkeys(event["why"] for event in run.events("unserved")):
        yield _warning(f"unserved {why}", f"the app went on after a request got no reply: {why}")
    if spared := ", ".join(dict.fromkeys(event["name"] for event in run.events("spared"))):
        message = f"the code of {spared} was not run or compared, as its calls were made up"
        yield _warning("spared", f"{message}. Script the calls with --replies, or give --run-tools")
    called = {event["name"] for event in run.events("gave")}
    for name in terms.stubs:
        if name not in called:
            yield _warning(f"stub {name}", f'no tool named "{name}" was called, so its stub was not used')


def _warning(key: str, message: str) -> Finding:
    return Finding(id=key, severity="warning", message=message)


def caveats(run: Run, performer: Performer) -> Iterator[str]:
    requests = run.events("model")
    if made_up := sum("made_up" in event for event in requests):
        yield f"The stand-in made up {made_up} of the model's {len(requests)} replies."
    if moved := performer.runner.environment.moved:
        which = f": {', '.join(moved)}" if len(moved) <= _LISTED else ". results.json has every version"
        yield f"To suit this target, {len(moved)} of the app's versions moved{which}."
