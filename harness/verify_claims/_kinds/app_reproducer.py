"""The reproducer of a finding on an app: a script that holds a claim file and calls `check` on that file."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from verify_claims._apps.app import App
from verify_claims._apps.claim_entries import describe_target
from verify_claims._apps.comparison import Comparison
from verify_claims._checks.check import Check
from verify_claims._durability.validation import RACE_REPEATS, REPEATS_AFTER_KILL
from verify_claims._errors import shown
from verify_claims._files import bundled
from verify_claims._files.yaml_writer import as_yaml
from verify_claims._models.recording import RecordedRun, Recording
from verify_claims._naming import digest
from verify_claims._programs import code
from verify_claims._programs.header import own_header, pin_requirement
from verify_claims._programs.renderer import templates
from verify_claims._results import Finding, Verdict
from verify_claims._scenarios.faults import PREVIOUS
from verify_claims._targets.target import Target

_PACK = "reproducer"
_RECORDING = "recording.json"
_FOLDER = "checked"
"""The script links this name, beside its claim file, to the folder where the check ran."""
_KEPT_KEYS = "trace run-tools allow ignore unordered tolerance store durability effects sink sweep repeat"
_FOR_INPUT = ("steps", "store", "durability", "effects", "sink")


def add_reproducers(
    verdict: Verdict, comparison: Comparison, check: Check, live: RecordedRun | None = None
) -> Verdict:
    """Return the verdict with a script for each error. `live` is the run that asked a live model, if any."""
    errors = [finding for finding in verdict.findings if finding.severity == "error"]
    if verdict.status != "refuted" or any(finding.id == "unrecorded" for finding in errors):
        return verdict  # a reproducer answers a missing request with the nearest recorded reply

    def with_script(finding: Finding) -> Finding:
        if finding.severity != "error" or finding.script:
            return finding
        scenario = finding.story.scenario if finding.story else None
        if (files := _write_files(comparison, check, live, scenario)) is None:
            return finding
        beside = [finding] if finding.story else errors
        return finding.model_copy(update={"script": _write_script(finding, beside, files, check)})

    return verdict.model_copy(update={"findings": list(map(with_script, verdict.findings))})


def _write_script(finding: Finding, errors: list[Finding], files: Mapping[str, str], check: Check) -> str:
    claim, options = check.item.claim, check.session.options

    def list_keys(one: Finding) -> list[str]:
        """Return what the script's `keys` does. A comparison's finding is about its first difference."""
        places = [
            f"step {d.step + 1}: {d.aspect} {d.name}" for d in one.differences if claim.question.compares
        ]
        return places or [digest((_PACK, claim.id, one.id))]

    key = list_keys(finding)[0]
    reads = [*options.allow_read, *([claim.place.file.parent] if claim.place else [])]
    script = templates(Path(__file__).parent).get_template("app_reproducer.py.j2")
    return own_header() + script.render(
        files={name: _quote(text) for name, text in files.items()},
        pack=_PACK,
        folder=_FOLDER,
        compares=claim.question.compares,
        target=code.literal(check.item.target.name),
        finding=code.literal(key),
        others=code.literal(sorted({other for one in errors for other in list_keys(one)} - {key})),
        timeout=options.timeout,
        reads=code.literal([shown(path) for path in reads]),
    )


def _quote(text: str) -> str:
    is_plain = "'''" not in text and text.replace("\n", "").isprintable()
    return f"r'''\n{text}'''" if is_plain else code.literal(text)


def _write_files(
    comparison: Comparison, check: Check, live: RecordedRun | None, scenario: dict[str, Any] | None
) -> dict[str, str] | None:
    """Return each file's text by its name, or None if the targets had different models.

    `scenario` is one that a search found. It has all its replies, and takes the place of the claim's input.
    """
    item, models, terms = check.item, check.session.models, comparison.terms
    sides = (
        list(dict.fromkeys([item.peers[0], item.target])) if item.claim.question.compares else [item.target]
    )
    choices = {models.choice(side.name) for side in sides}
    if len(choices) > 1 and any(choice.provider == "replay" or choice.has_client for choice in choices):
        return None
    recording = comparison.recording
    if models.choice(item.target.name).provider == "replay":
        recording = models.recording(item.target.name)
    elif live and models.is_live(item.target.name):
        recording = Recording(runs=[live])

    named = {**item.others, **({PREVIOUS: sides[0]} if item.claim.question.compares else {})}
    targets = {target.name: target for target in (*sides, *item.others.values())}
    fields = _describe_apps(comparison, targets) | _describe_scenario(comparison, named)
    if carried := bundled_sources(comparison.app(item.target)):
        del fields["folder"]
    if scenario:
        recording, fields = None, {key: part for key, part in fields.items() if key not in _FOR_INPUT}
        fields["scenarios"] = [scenario]
    runs: list[dict[str, Any]] = []
    if recording:
        del fields["replies"]
        runs += [run.model_dump(include={"exchanges"}, exclude_defaults=True) for run in recording.runs]
        fields |= {"recording": _RECORDING, "nearest-reply": True}
    if terms.recorded is not None:
        fields["tools"] = _RECORDING
        runs.append(
            {"tools": terms.recorded, "http": [one.model_dump() for one in terms.services.recorded or ()]}
        )
    content = {
        "targets": {name: _describe_pinned(target, comparison, check) for name, target in targets.items()},
        "claims": [{"id": item.claim.id, "target": [side.name for side in sides], item.claim.kind: fields}],
    }
    files = carried | {f"{_PACK}.yaml": as_yaml(content, inline=True)}
    if recording or terms.recorded is not None:
        files[_RECORDING] = json.dumps({"format": 1, "runs": terms.variables.blanked(runs)}) + "\n"
    return files


def bundled_sources(app: App) -> dict[str, str]:
    """Return a bundled app's file, then those beside it that it imports. A user's code is never copied."""
    if not (app.file and bundled.name_of(app.file, "claims")):
        return {}
    names = re.findall(r"(?m)^import (\w+)$", app.file.read_text(encoding="utf-8"))
    files = [app.file, *(app.file.with_name(f"{name}.py") for name in names)]
    return {file.name: file.read_text(encoding="utf-8") for file in files if file.is_file()}


def _relative(path: Path) -> str:
    return f"{_FOLDER}/{shown(path)}"


def _describe_pinned(target: Target, comparison: Comparison, check: Check) -> dict[str, Any]:
    """Return the target's entry, with the versions that were installed and the commit that was run."""
    entry, packages = describe_target(target, _relative), check.session.runner(target).environment.packages
    for key in entry.keys() & {"install", "pins"}:
        entry[key] = [(pin_requirement(text, packages) or (text, text))[1] for text in entry[key]]
    return entry | ({"ref": at.tree.commit} if (at := comparison.at_ref(target)) else {})


def _describe_apps(comparison: Comparison, targets: Mapping[str, Target]) -> dict[str, Any]:
    """Return each target's app explicitly, since the targets that are left out can decide where an app is."""
    locations = {name: comparison.locate_app(target) for name, target in targets.items()}
    projects = {name: _relative(one.project) for name, one in locations.items() if one.project}
    bases = [one.base for one in locations.values() if one.base != one.project]
    graphs = {name: one.reference for name, one in locations.items()}
    subject = "call" if "call" in comparison.written else "graph"
    fields = {subject: graphs, "project": projects, "folder": bases and _relative(bases[0])}
    return {key: value for key, value in fields.items() if value}


def _describe_scenario(comparison: Comparison, named: Mapping[str, Target]) -> dict[str, Any]:
    """Return the steps, stubs and expectations, with a label in place of each secret."""
    written, terms, variables = comparison.written, comparison.terms, comparison.terms.variables
    fields = {key: written[key] for key in _KEPT_KEYS.split() if key in written}
    steps = variables.blanked(written["steps"])
    if isinstance(steps, list):
        steps = list(steps)
        for index, (raw, step) in enumerate(zip(written["steps"], comparison.steps, strict=True)):
            if step.fault:  # a node's name holds a secret's text only by chance
                steps[index] = steps[index] | {key: raw[key] for key in raw.keys() & {"kill", "raise"}}
            if step.target:
                steps[index] = steps[index] | {"target": named[step.target].name}
    if "expect" in written and any(
        step.fault and step.fault.how == "kill" and step.durability != "sync" for step in comparison.steps
    ):
        usual = RACE_REPEATS if any(step.verb == "race" for step in comparison.steps) else 1
        fields["repeat"] = max(fields.get("repeat", usual), REPEATS_AFTER_KILL)
    values: dict[str, Any] = {
        "replies": comparison.script.model_dump(exclude_defaults=True)["replies"]
        if comparison.script
        else [],
        **({"tools": terms.services.sections(terms.stubs)} if terms.stubs or terms.services.http else {}),
        **{key: written[key] for key in ("expect", "answers") if key in written},
    }
    if env := [
        f"{name}={variables.blanked(value)}" if name in variables.spelt_out else name
        for name, value in variables.values.items()
    ]:
        fields["env"] = env
    return {"steps": steps} | fields | {key: variables.blanked(value) for key, value in values.items()}
