"""`snippet`: Python code runs without raising."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify_claims._errors import NoVerdict
from verify_claims._files.document import Document
from verify_claims._files.schema import Text
from verify_claims._kinds.question import Question, modules_imported
from verify_claims._programs import scripts
from verify_claims._results import Failure, Finding, Verdict
from verify_claims._running.job import Job, Reply

if TYPE_CHECKING:
    from verify_claims._running.check import Check

Written = Text


def read(code: str, document: Document) -> Question:
    if all(not line.strip() or line.lstrip().startswith("#") for line in code.split("\n")):
        raise document.error("this snippet holds no code.")
    return Snippet(code)


@dataclass(eq=False)
class Snippet(Question):
    code: str

    def wording(self) -> str:
        return "The snippet runs without raising"

    def modules(self) -> list[str]:
        return modules_imported(self.code)

    def answer(self, check: "Check") -> Verdict:
        return self._judge(check.run(Job("snippet", {"code": self.code})))

    def _judge(self, reply: Reply) -> Verdict:
        facts = reply.answer()
        if facts["raised"] is None:
            return Verdict(status="holds", summary="runs")
        failure = Failure(**facts["raised"])
        if failure.needs:
            raise NoVerdict(
                f'the snippet needs "{failure.needs}", which is not installed. Add it to the target.'
            )
        if reply.refused:
            raise NoVerdict(
                f"checks run offline, and the snippet failed after {reply.refused[0]} was refused"
            )
        if facts["while_importing"]:
            raise NoVerdict(
                f"importing {facts['while_importing']} raised {failure}. "
                "If this is an old release, give the target an as-of date."
            )
        observed = f"line {facts['line']} raises {failure}" if facts["line"] else f"it raises {failure}"
        finding = Finding(
            id="raises",
            message=observed,
            expected="it runs without raising",
            observed=observed,
            harm="loud",
            script=scripts.attempt(self.code),
        )
        return Verdict(status="refuted", summary=f"raises {failure}", findings=[finding])
