"""What a reader should know beside a verdict: new deprecations, and what the run left untried."""

from collections.abc import Iterator, Sequence

from verify_claims._apps import substitutes, web_doubts
from verify_claims._apps.app_run import AppRun
from verify_claims._apps.launcher import AppStubs
from verify_claims._apps.steps import AppStep
from verify_claims._apps.subject import InstalledApp
from verify_claims._errors import shown
from verify_claims._judging import wording
from verify_claims._results import Finding
from verify_claims._wording import first_few
from verify_claims_worker.protocol import Message

_CHECKPOINTER = {
    "steps": "The graph has no checkpointer. These steps need one, so the check added it.",
    "none": "The graph has no checkpointer, so each step starts from its input alone.",
}


def new_deprecations(run: AppRun, other: AppRun, installed: InstalledApp) -> Iterator[Finding]:
    """Those that `other` has too are not new, even where a release has reworded them."""
    old = other.events("deprecated")
    known = {_text(event) for event in old} | {_origin(event) for event in old if "file" in event}
    by_text = {_text(event): event for event in reversed(run.events("deprecated"))}
    for text, event in reversed(by_text.items()):
        if text not in known and _origin(event) not in known:
            file = shown(installed.launcher.contents.root / event["file"]) if "file" in event else None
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


def failed_steps(run: AppRun, steps: Sequence[AppStep]) -> Iterator[Finding]:
    """Yield a warning for each step that failed unasked, since little of it was compared."""
    for index, (step, result) in enumerate(zip(steps, run.observed.steps, strict=False)):
        if not step.fault and (result.error or wording.swallowed(run.observed, index)):
            yield _warning(f"failed {index}", f"step {index + 1} {wording.ending(run.observed, index)}")


def untried(runs: Sequence[AppRun], terms: AppStubs) -> Iterator[Finding]:
    """Yield a warning for each tool whose code did not run, and for each stub that was not used."""

    def names(event: str) -> list[str]:
        return list(dict.fromkeys(entry["name"] for run in runs for entry in run.events(event)))

    if skipped := ", ".join(names("spared")):
        message = f"the code of {skipped} was not run or compared, as its calls were made up"
        yield _warning("spared", f"{message}. Script the calls with --replies, or give --run-tools")
    for name in names("replaced"):
        source = "a stub" if name in terms.stubs else "its recorded results"
        yield _warning(
            f"replaced {name}", f"the code of {name} was replaced by {source}, and was not compared"
        )
    for name in terms.stubs:
        if name not in (*names("gave"), *names("lacking")):
            kind = "function" if name in terms.services.functions else "tool"
            yield _warning(f"stub {name}", f'no {kind} named "{name}" was called, so its stub was not used')
    yield from web_doubts.unused_stubs((run.log for run in runs), terms.services.http)


def _warning(key: str, message: str) -> Finding:
    return Finding(id=key, severity="warning", message=message)


def caveats(run: AppRun, installed: InstalledApp) -> Iterator[str]:
    requests = run.events("model")
    if made_up := sum("made_up" in event for event in requests):
        yield f"The mock server made up {made_up} of the model's {len(requests)} replies."
    yield from web_doubts.caveats(run.log)
    yield from substitutes.caveats(run)
    for source in dict.fromkeys(event["source"] for event in run.events("checkpointer")):
        if source in _CHECKPOINTER:
            yield _CHECKPOINTER[source]
    if withheld := ", ".join(sorted(installed.launcher.app.withheld)):
        yield f"Left unset, since a dummy value breaks the app: {withheld}. Code that needs it did not run."
    if moved := installed.runner.environment.moved:
        yield f"{len(moved)} of the app's pinned versions had to move: {first_few([*moved], 'results.json')}."
