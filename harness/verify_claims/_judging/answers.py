"""Judge runs by one question alone: which of a claim's possible answers do they give?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, field_validator

from verify_claims._files.schema import FileModel, Text, shorthand
from verify_claims._judging import wording
from verify_claims._judging.differences import differences, path, where
from verify_claims._judging.equivalence import Side
from verify_claims._judging.expectation import Expectation, find_unmet
from verify_claims._judging.order import Order
from verify_claims._results import Answer, Cause, Difference, Finding, Observation, Verdict
from verify_claims._wording import capitalised


class WrittenRemedy(FileModel):
    remedy: Text = ""
    link: Text | None = None
    idiom: Text | None = None
    """The name under which the adapter's templates write the remedy. An app gets it as an input, `true`."""


class WrittenCause(FileModel):
    title: Text = Field(min_length=1)
    harm: Text = ""
    remedy: Text = ""
    for_: dict[str, WrittenRemedy] = Field(default_factory=dict)
    """A framework's own remedy, by the name of its adapter or target."""

    def on(self, framework: str) -> Cause:
        own = self.for_.get(framework, WrittenRemedy())
        return Cause(title=self.title, harm=self.harm, remedy=own.remedy or self.remedy, link=own.link)


class Choice(FileModel):
    """A possible answer. A run gives the first one whose `when` it meets."""

    is_: Text = Field(min_length=1)
    """`{requests}` stands for the number of requests that an app's model got."""
    when: Expectation
    harm: Literal["silent", "loud"] | None = None
    cause: Annotated[WrittenCause, shorthand("title", WrittenCause | str)] | None = None
    causes: dict[str, WrittenCause] = Field(default_factory=dict)
    """By framework, where the same answer has another cause."""
    idiom: Text | None = None
    """The idiom that applies the remedy on every framework."""

    @property
    def frameworks(self) -> list[str]:
        """Those with a cause or a remedy of their own, and "" for any other."""
        return ["", *self.causes, *(self.cause.for_ if self.cause else ())]

    def cause_on(self, framework: str) -> Cause | None:
        cause = self.causes.get(framework, self.cause)
        return cause.on(framework) if cause else None

    def idiom_on(self, framework: str) -> str | None:
        cause = self.causes.get(framework, self.cause)
        own = cause.for_.get(framework) if cause else None
        return (own and own.idiom) or (self.idiom if cause is self.cause else None)

    @field_validator("when")
    @classmethod
    def _completes_by_default(cls, when: Expectation) -> Expectation:
        """A run that failed before it reached the question must not pass for an answer."""
        if when.safe or when.unsafe:
            raise ValueError('an answer cannot depend on "safe" or "unsafe". Use "expect" for those.')
        return when.model_copy(update={"outcome": when.outcome or ("failed" if when.raises else "completed")})


@dataclass(frozen=True)
class Choices:
    """The possible answers of one claim. `framework` selects the remedies."""

    choices: Sequence[Choice]
    order: Order
    framework: str

    def given_by(self, run: Observation) -> Choice | None:
        return next((one for one in self.choices if not find_unmet(one.when, run, self.order)), None)

    def judge_alone(self, side: Side) -> Verdict:
        """Return the side's answer. It holds if every run gives the same one, and is else inconclusive."""
        given = [self.given_by(run) for run in side.runs]
        texts = list(dict.fromkeys(self._text(*pair) for pair in zip(given, side.runs, strict=True)))
        known = [choice for choice in self.choices if choice in given]
        worst = min(known, key=lambda choice: ("silent", "loud", None).index(choice.harm), default=None)
        answer = Answer(
            text=texts[0] if len(texts) == 1 else f"varies: {' or '.join(sorted(texts))}",
            harm=worst and worst.harm,
            unlisted=None in given,
            cause=worst and worst.cause_on(self.framework),
        )
        if len(texts) == 1 and worst:
            return Verdict(status="holds", summary=answer.text, observed=side.first, answer=answer)
        why = "its runs give different answers" if len(texts) > 1 else "the claim lists no such answer"
        summary = f"{answer.text}; {why}"
        return Verdict(status="inconclusive", summary=summary, observed=side.first, answer=answer)

    def judge_harm(self, side: Side) -> Verdict:
        """Refute a side whose every run gives the same harmful answer."""
        verdict = self.judge_alone(side)
        if verdict.status != "holds" or not (verdict.answer and verdict.answer.harm):
            return verdict
        safe = next(choice for choice in self.choices if not choice.harm)
        unmet = find_unmet(safe.when, side.first, self.order)
        return self._refuted(verdict, side.first, safe, unmet, "expected:")

    def judge_against(self, reference: Side, target: Side) -> Verdict:
        """Refute a target that steadily gives another answer than the reference does."""
        verdict, theirs = self.judge_alone(target), self.judge_alone(reference)
        expected = self.given_by(reference.first)
        if theirs.status != "holds" or expected is None:
            return without_reference(verdict, reference.name, theirs.summary)
        wanted = self._text(expected, reference.first)
        if any(self._text(self.given_by(run), run) == wanted for run in target.runs):
            return verdict
        unmet = self._deciding_differences(expected, reference.first, target.first)
        verdict = self._refuted(verdict, target.first, expected, unmet, f"on {reference.name}:")
        (finding,) = verdict.findings
        if finding.differences:
            names = (reference.name, target.name)
            parting = wording.parting(
                reference.first, target.first, finding.differences[0], self.order, names
            )
            finding = finding.model_copy(update={"parting": parting})
        return verdict.model_copy(update={"findings": [finding]})

    def _deciding_differences(
        self, expected: Choice, reference: Observation, run: Observation
    ) -> list[Difference]:
        """Return why the run does not give the reference's answer."""
        unmet, given = find_unmet(expected.when, run, self.order), self.given_by(run)
        if unmet or given is None:
            return unmet
        # The run meets both answers, so what decides is the part of its own that the reference does not meet.
        deciding = set(map(path, find_unmet(given.when, reference, self.order)))
        return [one for one in differences(reference, run, self.order) if path(one) in deciding]

    @staticmethod
    def _text(choice: Choice | None, run: Observation) -> str:
        requests = sum(call.kind == "model" for step in run.steps for call in step.calls)
        return choice.is_.replace("{requests}", str(requests)) if choice else wording.summary(run)

    def _refuted(
        self, verdict: Verdict, run: Observation, expected: Choice, unmet: list[Difference], lead: str
    ) -> Verdict:
        answer = verdict.answer
        assert answer is not None
        if self.given_by(run) is None and run.error:
            answer = answer.model_copy(update={"harm": "loud"})
        observed, wanted = answer.text, expected.is_.replace("{requests}", "some")
        if unmet:
            seen = wording.side(unmet[0], unmet[0].observed, run)
            observed += f" ({wording.in_step(run, unmet[0].step)}{seen})"
        finding = Finding(
            id=where(unmet[0]) if unmet else "answer",
            message=f"{observed}; {lead} {wanted}",
            title=answer.cause and answer.cause.title,
            cause=answer.cause and answer.cause.title,
            expected=capitalised(f"{lead} {wanted}".removeprefix("expected: ")),
            observed=observed,
            harm=answer.harm,
            differences=unmet,
            values={"answer": answer.text},
        )
        changes = {"status": "refuted", "summary": answer.text, "answer": answer, "findings": [finding]}
        return verdict.model_copy(update=changes)


def without_reference(verdict: Verdict, reference: str, why: object) -> Verdict:
    """Keep the target's own answer, though there is none to compare it with."""
    summary = f"{verdict.summary}; the reference {reference} has no answer to compare with: {why}"
    return verdict.model_copy(update={"status": "inconclusive", "summary": summary})
