"""`import`: each `module` or `module:name` resolves."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._files.document import Document
from verify_claims._files.schema import Texts
from verify_claims._judging import names
from verify_claims._programs import scripts
from verify_claims._programs.scripts import import_source
from verify_claims._results import Finding, Verdict
from verify_claims._running.job import Job
from verify_claims._targets import npm
from verify_claims_worker.protocol import OPERATIONS, Message

Written = Annotated[Texts, Field(min_length=1)]


def read(references: list[str], document: Document) -> Question:
    question = Imports(references)
    for index, reference in enumerate(references):
        if not is_reference(reference):
            error = document.error(f'write "{reference}" as "module" or "module:name".', index)
            if not npm.is_reference(reference):
                raise error
            question.python_error = question.python_error or error
    return question


def is_reference(text: str) -> bool:
    return all(part.isidentifier() for part in text.replace(":", ".", 1).split("."))


@dataclass(eq=False)
class Imports(Question):
    references: list[str]

    def wording(self) -> str:
        return f"{', '.join(f'`{reference}`' for reference in self.references)} can be imported"

    def modules(self) -> list[str]:
        return [OPERATIONS["import"], *(reference.partition(":")[0] for reference in self.references)]

    def answer(self, check: Check) -> Verdict:
        if check.item.target.runtime == "node":
            from verify_claims._kinds import node_names as on_node

            return on_node.imports(self.references, check)
        facts = check.run(Job("import", {"names": self.references})).answer()["names"]
        findings = [finding for pair in zip(self.references, facts, strict=True) for finding in _judge(*pair)]
        return names.verdict_of(findings, "imports")


def _judge(reference: str, facts: Message) -> list[Finding]:
    if facts["absent"] is None:
        return names.deprecated(reference.replace(":", "."), facts["deprecations"])
    absence = names.Absence(**facts["absent"])
    statement, value = import_source(reference)
    script = scripts.attempt(f"{statement}\n{value}" if "." in reference.partition(":")[2] else statement)
    return [names.missing(reference, absence, f"`{reference}` can be imported", script)]
