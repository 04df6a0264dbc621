"""One step of a scenario. Workflows and apps each add the fields that only they have."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from verify_claims._scenarios.faults import Fault

WrittenVerb = Literal["run", "stream", "resume", "inspect", "edit", "retry", "race", "damage"]
Verb = Literal[WrittenVerb, "rewind", "recover", "checkpoint"]


@dataclass(frozen=True)
class Step:
    verb: Verb
    value: Any = None
    """The input, the answer to a pause, or the edit."""
    thread: str = "main"
    mode: str | None = None
    """The stream mode, if the step is streamed."""
    fault: Fault | None = None
    earlier: int | None = None
    """For a rewind: the index of the step whose checkpoint is resumed."""
    only_if: str | None = None
    """The step is skipped unless the previous step had this outcome."""
    target: str | None = None
    during: str | None = None
    """For a race: the node that the first process has entered when the others are released."""
    again: bool = False
    """Whether a sweep sends the request a second time, because a kill lost the first."""

    @property
    def thread_key(self) -> object:
        """Return a value that is equal for all steps on one thread."""
        return self.thread

    @property
    def has_answer(self) -> bool:
        """Return whether the step sends an answer to a pause."""
        return self.verb in ("resume", "rewind") and self.value is not None

    @property
    def is_request(self) -> bool:
        """Return whether the step starts or resumes a run."""
        return self.verb in ("run", "stream", "resume", "rewind", "race")

    @property
    def needs_own_process(self) -> bool:
        options = (self.fault, self.only_if, self.target)
        return self.verb in ("retry", "race", "damage", "rewind") or any(options)

    def as_resume(self, answer: Any) -> Self:
        return replace(self, verb="resume", value=answer)

    def as_checkpoint_query(self) -> Self:
        return replace(self, verb="checkpoint", value=None, fault=None)

    def as_retry(self) -> Self:
        return type(self)("retry", thread=self.thread, target=self.target)

    def __str__(self) -> str:
        if self.earlier is not None:
            return f"resume from step {self.earlier + 1}"
        return f"stream {self.mode}" if self.mode else self.verb
