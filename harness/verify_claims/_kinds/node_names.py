"""Checks `import` and `shape` claims on a Node target, with a JavaScript reproducer for each finding."""

import difflib
from collections.abc import Iterator

from verify_claims._checks.check import Check
from verify_claims._errors import Unsupported
from verify_claims._judging import names
from verify_claims._kinds.shape import Written
from verify_claims._programs.node import code
from verify_claims._results import Finding, Verdict
from verify_claims._results.values import brief, canonical
from verify_claims._running.job import Job
from verify_claims._targets import npm
from verify_claims_worker.protocol import Message

# The expression with which a reproducer tests for a name, for each way that the worker can find it.
_PRESENCE = {
    "attribute": "{name} in Object(subject)",
    "default": "{name} in subject.default",
    "prototype": "{name} in subject.prototype",
    "assigned": "(function has(kind) {{\n  return !!kind && (String(kind).includes({name}) "
    "|| has(Object.getPrototypeOf(kind)));\n}})(subject)",
}


def imports(references: list[str], check: Check) -> Verdict:
    facts = check.run(Job("import", {"names": references})).answer()["names"]
    findings = [
        names.missing(
            reference, _absence(found["absent"]), f"`{reference}` can be imported", _resolves(reference)
        )
        for reference, found in zip(references, facts, strict=True)
        if found["absent"]
    ]
    return names.verdict_of(findings, "imports")


def shape(written: Written, wording: str, check: Check) -> Verdict:
    if written.accepts:
        raise Unsupported("JavaScript has no keywords, and the keys of an options object cannot be seen")
    of = written.of.strip()
    is_reference = npm.is_reference(of) and (":" in of or not written.setup)
    payload = {
        "setup": written.setup,
        "of": of,
        "reference": is_reference,
        "attributes": [*written.has, *written.lacks],
        "members": bool(written.members),
    }
    facts = check.run(Job("shape", payload)).answer()
    if "absent" in facts:
        return names.verdict_of([names.missing("of", _absence(facts["absent"]), wording, _resolves(of))], "")
    setup = f"{written.setup.rstrip()}\nconst subject = {_source(of) if is_reference else of};".lstrip("\n")
    return names.verdict_of(list(_judge(written, setup, facts)), "as claimed")


def _judge(written: Written, setup: str, facts: Message) -> Iterator[Finding]:
    label, of = facts["label"], written.of.strip()
    for name in written.has:
        if absent := facts["attributes"][name]["absent"]:
            look = f"[subject, subject.prototype].some((owner) => {code.literal(name)} in Object(owner))"
            script = _question(setup, look, True)
            yield names.missing(f"has {name}", _absence(absent), f"`{of}` has `{name}`", script)
    for name in written.lacks:
        if how := facts["attributes"][name].get("as"):
            script = _question(setup, _PRESENCE[how].format(name=code.literal(name)), False)
            title, expected = f"`{label}` has `{name}`", f"`{of}` has no `{name}`"
            yield names.wrong(f"lacks {name}", f"{label}.{name}", title, "", expected, script)
    for member in written.members:
        if canonical(member) not in map(canonical, facts["members"] or []):
            listed = "subject[Symbol.iterator] ? [...subject] : Object.entries(subject).flat()"
            script = _question(setup, f"({listed}).includes({code.literal(member)})", True)
            instead = f"; it has {brief(facts['members'])}" if facts["members"] else "; it has no members"
            title, expected = f"`{of}` has no member `{member}`", f"`{of}` has the member `{member}`"
            yield names.wrong(f"member {member}", f"{of}.{member}", title, instead, expected, script)


def _absence(facts: Message) -> names.Absence:
    folded = {choice.lower(): choice for choice in sorted(facts["choices"])}
    close = difflib.get_close_matches(facts["name"].lower(), folded, n=1, cutoff=0.65)
    nearest = folded[close[0]] if close else None
    return names.Absence(owner=facts["owner"], name=facts["name"], nearest=nearest, lives_in=None)


def _source(reference: str, dot: str = ".", rescue: str = "") -> str:
    module, path = npm.split_reference(reference)
    return dot.join([f"(await import({code.literal(module)}){rescue})", *path])


def _resolves(reference: str) -> str:
    return _question("", f"{_source(reference, '?.', '.catch(console.error)')} !== undefined", True)


def _question(setup: str, look: str, expected: bool) -> str:
    answer = code.literal(expected)
    return (
        f"{setup}\nconst observed = {look};\n"
        f'console.log("expected: {answer}\\nobserved:", observed);\n'
        f"process.exit(observed === {answer} ? 0 : 1);\n"
    ).lstrip("\n")
