"""`manual`: a claim that no machine can check. It is listed, and never passes."""

from dataclasses import dataclass

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._files.document import Document
from verify_claims._files.schema import Text
from verify_claims._results import Verdict

Written = Text


def read(why: str, document: Document) -> Question:
    if not why.strip():
        raise document.error("say why no machine can check this claim.")
    return Manual(why)


@dataclass(eq=False)
class Manual(Question):
    why: str
    uses_target = False

    def answer(self, check: Check) -> Verdict:
        return Verdict(status="unchecked", summary=self.why.strip())
