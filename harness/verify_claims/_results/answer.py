"""A framework's answer to the one question that a claim asks."""

from verify_claims._results.finding import Harm
from verify_claims._results.record import Record, optional


class Cause(Record):
    """Why a framework gives an answer. A target's answers with one `title` share an issue."""

    title: str
    harm: str = optional(str)
    """What can go wrong for a user."""
    remedy: str = optional(str)
    link: str | None = optional()
    """The framework's page on the remedy."""


class Idiom(Record):
    """The answer that the framework gave once the cause's remedy was applied."""

    text: str
    harm: Harm | None = optional()
    unlisted: bool = optional(bool)
    program: str | None = optional()


class Answer(Record):
    text: str
    """A few words, such as `yes` or `twice`."""
    harm: Harm | None = optional()
    """None for a harmless answer, whatever the reference answers."""
    unlisted: bool = optional(bool)
    """A run fitted none of the claim's answers, so a missing `harm` does not mean that it is harmless."""
    cause: Cause | None = optional()
    idiom: Idiom | None = optional()

    def as_idiom(self, program: str | None = None) -> Idiom:
        return Idiom(text=self.text, harm=self.harm, unlisted=self.unlisted, program=program)
