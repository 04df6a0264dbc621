"""Finds problems in an adapter for `adapter check`, from its files and from a probe of each feature."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import MANIFEST, Adapter
from verify_claims._checks.claim import Claim, Pack
from verify_claims._checks.session import Session
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import NoVerdict, Unsupported, shown
from verify_claims._files.document import read_document
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._options import Options
from verify_claims._programs.renderer import render
from verify_claims._results import Result
from verify_claims._targets.target import Target
from verify_claims._workflows.features import FEATURES
from verify_claims._workflows.language import Node
from verify_claims._workflows.scenario import WorkflowScenario

# These exceptions mean a bug in the generated source, not in the framework.
_TEMPLATE_BUGS = ("NameError", "UnboundLocalError", "ReferenceError")
# The field of a node, or of the file, by which a workflow uses a feature.
_FIELDS = {
    "goto": "goto",
    "defer": "defer",
    "limit": "limit",
    "pause-before": "pause",
    "pause-after": "pause",
    **dict.fromkeys(("retry", "task-retry"), "retry"),
    **dict.fromkeys(("cache", "task-cache"), "cache"),
    **dict.fromkeys(("map", "map-by-node", "map-by-router"), "map_"),
}


@dataclass(frozen=True)
class Note:
    severity: Literal["problem", "warning"]
    message: str
    probes: tuple[str, ...] = ()


def diagnose_files(adapter: Adapter) -> Iterator[Note]:
    manifest, document = adapter.manifest, read_document(adapter.folder / MANIFEST)
    for section in ("has", "carried", "since"):
        for feature in filter(manifest.lacks.__contains__, getattr(manifest, section)):
            place = document.place("lacks", feature)
            yield Note("problem", f'{place}: "{feature}" is under "{section}" too. Keep one.')
    for section in ("lacks", "carried"):
        for feature, reason in getattr(manifest, section).items():
            if not reason.strip():
                yield Note(
                    "problem", f"{document.place(section, feature)}: give the reason. Results show it."
                )
    if "state" not in adapter.offered:
        message = 'every workflow needs "state". List it under "has", or under "carried" with the reason.'
        yield Note("problem", f"{document.place('has')}: {message}")
    suffix = "py" if manifest.runtime == "python" else "mjs"
    for name in ("graph", *["tasks"] * ("tasks" in adapter.offered)):
        if not (file := adapter.folder / f"{name}.{suffix}.j2").is_file():
            yield Note("problem", f"{shown(file)} is missing. It is the template of the generated source.")
    if undeclared := _undeclared(adapter):
        advice = 'A claim that needs them is an error. List them under "has", "carried" or "lacks"'
        yield Note("warning", f"{MANIFEST} does not list these features: {', '.join(undeclared)}. {advice}.")
    bundled = registry.bundled().get(adapter.name)
    if bundled and bundled.folder != adapter.folder:
        yield Note("warning", f'a bundled adapter is named "{adapter.name}" too, and takes precedence.')


def _undeclared(adapter: Adapter) -> list[str]:
    known = {*adapter.offered, *adapter.manifest.lacks}
    if not (adapter.folder / "own.py").is_file():  # without own.py, this feature is never looked up
        known.add("own-graph")
    return [] if adapter.manifest.lacks_the_rest else [name for name in FEATURES if name not in known]


def probe(
    adapter: Adapter, target: Target, options: Options, say: Callable[[str], None]
) -> list[tuple[Claim, Result]]:
    """Run the probes that need only features that the adapter offers."""
    (probes,) = read_packs(["probes.yaml"], Path(__file__).parent)
    claims = [claim for claim in probes.claims if _needs(claim) <= adapter.offered]
    pack = Pack(probes.name, probes.title, {target.name: replace(target, adapter=adapter)}, claims)
    with Session(make_plan([pack], options), options, say) as session:
        results = session.run()
    if not results.complete:
        raise KeyboardInterrupt
    by_id = {claim.id: claim for claim in claims}
    return [(by_id[result.claim], result) for result in results.results]


def _needs(claim: Claim) -> set[str]:
    return {*claim.question.features(), *({claim.id} & set(FEATURES))}


def diagnose_probes(adapter: Adapter, probed: list[tuple[Claim, Result]]) -> list[Note]:
    """Return the notes for the probes, merged, because one template bug fails many probes."""
    found: dict[Note, list[str]] = defaultdict(list)
    for claim, result in probed:
        if note := _diagnose_probe(adapter, claim, result):
            found[note].append(claim.id)
    return [replace(note, probes=tuple(probes)) for note, probes in found.items()]


def _diagnose_probe(adapter: Adapter, claim: Claim, result: Result) -> Note | None:
    observed = result.observed
    if observed is None:
        return None if result.status == "unsupported" else Note("problem", result.summary)
    failures = [*observed.node_errors, *(step.error for step in observed.steps if step.error)]
    if mistake := next((failure for failure in failures if failure.type in _TEMPLATE_BUGS), None):
        return Note("problem", f"the generated source raises {mistake}")
    if (observed.drawing or "").startswith("%% The framework could not draw"):
        return Note("problem", f"the driver's draw fails: {(observed.drawing or '').partition(': ')[2]}")
    if claim.id == "state" and (extra := [key for key in observed.state if key not in ("x", "y")]):
        return Note(
            "problem", f'the state has extra keys: {", ".join(extra)}. Match them with "bookkeeping".'
        )
    if result.status == "holds":
        return None
    return _diagnose_failed_probe(adapter, claim, result)


def _diagnose_failed_probe(adapter: Adapter, claim: Claim, result: Result) -> Note:
    assert result.observed is not None
    seen = result.errors[0].message if result.errors else result.summary
    if result.observed.outcome == "completed" and not result.observed.runs and claim.group == "basics":
        return Note(
            "problem", "no node recorded a run. Each node's function must contain `node.body()`, and be run."
        )
    if claim.group == "basics" and claim.id != "names":  # a framework may refuse odd names
        return Note("problem", seen)
    if _is_ignored(adapter, claim):
        return Note(
            "problem", f'the manifest offers "{claim.id}", and the template writes nothing for it: {seen}'
        )
    return Note("warning", f"{seen}. If the generated source is correct, the framework causes this.")


def _is_ignored(adapter: Adapter, claim: Claim) -> bool:
    """Return whether the template generates the same source with and without the probed feature."""
    if claim.id not in _FIELDS:
        return False
    assert isinstance(claim.question, ScenarioQuestion)
    scenario, field = claim.question.scenario, _FIELDS[claim.id]
    file = scenario.workflow.file
    if field in Node.model_fields:
        unset = {field: getattr(Node(), field)}
        file = file.model_copy(
            update={"nodes": {k: v.model_copy(update=unset) for k, v in file.nodes.items()}}
        )
    else:
        file = file.model_copy(update={field: None})
    flow = replace(scenario.workflow, file=file)
    without = WorkflowScenario(flow, tuple(replace(step, workflow=flow) for step in scenario.steps))
    try:
        return render(scenario, adapter, {}).source == render(without, adapter, {}).source
    except (NoVerdict, Unsupported):
        return False
