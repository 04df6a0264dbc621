"""Reasons why a result is `inconclusive`, although the runs agree or meet the claim's expectation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from verify_claims._apps import substitutes, web_doubts
from verify_claims._apps.app_run import AppRun, refusal_advice
from verify_claims._apps.steps import AppStep
from verify_claims._errors import suggest
from verify_claims._files.json_paths import Path, general, written
from verify_claims._judging.expectation import Expectation
from verify_claims._results import Finding, Observation, Verdict

_LISTED = 6


@dataclass(frozen=True)
class Doubt:
    key: str
    problem: str
    remedy: str = ""
    step: int = 0
    """The first step of which nothing can be concluded."""

    def __str__(self) -> str:
        return f"{self.problem}. {self.remedy}".removesuffix(". ")


def doubted(verdict: Verdict, doubts: Iterable[Doubt]) -> Verdict:
    """Return the verdict with a warning for each doubt. With any doubt, `holds` becomes `inconclusive`."""
    unique = list({doubt.key: doubt for doubt in doubts}.values())
    decides = bool(unique) and verdict.status in ("holds", "inconclusive")
    warnings = [
        Finding(id=doubt.key, severity="warning", message=doubt.problem if decides else str(doubt))
        for doubt in unique
    ]
    verdict = verdict.model_copy(update={"findings": [*verdict.findings, *warnings]})
    if not decides:
        return verdict
    listed, more = unique[:_LISTED], unique[_LISTED:]
    problems = [verdict.summary] * (verdict.status != "holds") + [doubt.problem for doubt in listed]
    problems += [f"and {len(more)} more, in the warnings"] * bool(more)
    remedies = dict.fromkeys(doubt.remedy for doubt in listed if doubt.remedy)
    summary = " ".join([f"{'; '.join(problems)}{'.' * bool(remedies)}", *remedies])
    return verdict.model_copy(update={"status": "inconclusive", "summary": summary})


def refusals(runs: Iterable[AppRun]) -> Iterator[Doubt]:
    """Yield each refused attempt or unfit reply. From then on the app ran its fallback."""
    earliest: dict[str, Doubt] = {}
    for run in runs:
        for event, (step, _) in run.refusals:
            if attempt := event.get("attempt"):
                problem = f"{attempt} was refused, and the app went on without it"
                advice = web_doubts.name_client(event, run.log) + refusal_advice(attempt)
                doubt = Doubt(f"refused {attempt}", problem, advice, step)
            else:
                problem = f"the app went on after a request got no reply: {event['why'].rstrip('.')}"
                doubt = Doubt(f"unserved {event['why']}", problem, step=step)
            earliest[doubt.key] = min(earliest.get(doubt.key, doubt), doubt, key=lambda one: one.step)
        for request, problem, step in web_doubts.unfit_replies(run.log):
            doubt = Doubt(f"generated {request}", problem, web_doubts.STUB_HTTP, 0 if run.taken else step)
            earliest.setdefault(doubt.key, doubt)
    yield from earliest.values()


def find_dropped_keys(runs: Iterable[AppRun], ignores: Callable[[Path], bool]) -> Iterator[Doubt]:
    for event in (event for run in runs for event in run.events("dropped")):
        if not ignores(("state", key := event["key"])):
            problem = f'the graph has no input key "{key}", and drops it'
            yield Doubt(f"dropped {key}", problem, suggest(key, event["known"]).strip())


def find_opaque_values(paths: dict[Path, str]) -> Iterator[Doubt]:
    """Yield a doubt for each value that could not be compared. `paths` has each value's placeholder."""
    for path, mark in paths.items():
        where = general(written(path))
        problem = f"{where} is {mark}, which cannot be compared by content"
        yield Doubt(f"opaque {where}", problem, f"To accept that, give --ignore '{where}'.")


def find_stray_inputs(steps: Sequence[AppStep], observed: Observation) -> Iterator[Doubt]:
    """Yield each state that was sent to a paused thread without "run", and so may be a misspelt answer."""
    for index, step, outcomes in _with_outcomes(steps, observed):
        if step.implicit and outcomes[-1:] == ["paused"]:
            keys = ", ".join(f'"{key}"' for key in step.value) or "no key"
            problem = f"step {index + 1} ({keys}) was sent as a new input, and did not answer the pause"
            remedy = 'Answer a pause with {"resume": ANSWER}. If you mean a new input, write {"run": STATE}.'
            yield Doubt(f"unanswered {index}", problem, remedy, index)


def find_idle_resumes(
    steps: Sequence[AppStep], observed: Observation, *, allow_repeats: bool
) -> Iterator[Doubt]:
    """Yield each resume that found nothing to resume. `allow_repeats` permits a second answer."""
    for index, step, outcomes in _with_outcomes(steps, observed):
        considered = outcomes if allow_repeats else outcomes[-1:]
        waited = any(
            outcome != "completed" and (outcome != "edited" or step.proceeds) for outcome in considered
        )
        if step.verb in ("resume", "race") and not waited and step.only_if != "completed":
            remedy = 'Give an input that pauses. If you mean this, add "if": "completed" to the step.'
            yield Doubt(
                f"idle {index}", f"step {index + 1} resumes, but the run was not paused", remedy, index
            )


def _with_outcomes(
    steps: Sequence[AppStep], observed: Observation
) -> Iterator[tuple[int, AppStep, list[str]]]:
    """Yield each step that was taken, with how the earlier steps of its thread ended."""
    threads: dict[str, list[str]] = {}
    for index, (step, result) in enumerate(zip(steps, observed.steps, strict=False)):
        outcomes = threads.setdefault(step.thread, [])
        if result.skipped or step.verb in ("inspect", "damage"):
            continue
        yield index, step, list(outcomes)
        if step.verb != "edit":
            outcomes.append(result.outcome)
        elif outcomes[-1:] in ([], ["completed"]):  # an edit may give a finished thread a next node
            outcomes.append("edited")


def find_checkpointer_mismatch(runs: dict[str, AppRun]) -> Iterator[Doubt]:
    """Yield a doubt if the steps could be taken on one side only because the check added a checkpointer.

    Yield one too for each checkpointer or store that differs between the sides, and did not run.
    """
    for name, problem, remedy in substitutes.untested_changes(runs):
        yield Doubt(f"substituted {name}", problem, remedy)
    sources = {event["source"]: name for name, run in runs.items() for event in run.events("checkpointer")}
    if "own" in sources and sources.get("steps", sources["own"]) != sources["own"]:
        sides = [f"a checkpointer on {sources['own']}", f"none on {sources['steps']}"]
        if sources["steps"] == list(runs)[-1]:  # the reference is last in `runs`, and is named first
            sides = [f"no checkpointer on {sources['steps']}", f"one on {sources['own']}"]
        problem = f"the graph has {' and '.join(sides)}. "
        problem += f"On {sources['steps']}, these steps work only with the one that the check added"
        yield Doubt("checkpointer", problem, "Compile both graphs with a checkpointer, or neither.")


def find_unknown_name(usual: AppRun, expect: Expectation, effects: Iterable[str]) -> str | None:
    """Return a message about the first node or tool that the claim names and the app lacks.

    A misspelt node never runs, so a claim about it might pass.
    """
    if not (listed := usual.events("nodes")):
        return None
    declared = listed[0]["names"]
    nodes = dict.fromkeys([*declared, *usual.observed.runs])
    subgraphs = {node.rpartition("/")[0] for node in declared}
    for node in (node for part in (expect, *expect.steps) for node in part.runs):
        # A task that a plain node starts is known only once the task runs.
        may_be_started = any(node.startswith(f"{outer}/") for outer in nodes if outer not in subgraphs)
        if node not in nodes and not may_be_started:
            return f'the graph has no node "{node}".{suggest(node, nodes)}'
    tools = dict.fromkeys(event["name"] for event in (*usual.events("defined"), *usual.events("gave")))
    for tool in effects:
        if tool not in tools:
            advice = "The calls of a plain function are not seen: make it a tool, or expect a node's runs."
            return f'the app has no tool "{tool}".{suggest(tool, tools)} {advice}'
    return None
