"""Side effects, faults and store settings, as workflows and steps write them."""

import re
import typing
from dataclasses import dataclass
from typing import Literal

from pydantic import Field, model_validator

from verify_claims._files.schema import FileModel, Text, Texts

Moment = Literal["before", "after-effect", "after"]
Mode = Literal["sync", "async", "exit"]
Damage = Literal["truncate", "empty"]
Guard = Literal["check", "lock"]
"""The caller's code around a resume: a check that the thread is pending, or that check under a lock."""
PREVIOUS = "previous"
"""As a step's target: the nearest earlier target of the same framework."""


class Effect(FileModel):
    """Write the keys of `write` to the sink. `id` names the effect, and may hold keys: `pay-{order}`."""

    id: Text = Field(min_length=1)
    write: Texts = Field(default_factory=list)
    into: Text | None = None

    @property
    def id_parts(self) -> list[str]:
        """Return the id's literal texts and state keys, alternating, with a text first."""
        return re.split(r"\{([^{}]+)\}", self.id)

    @property
    def keys_read(self) -> list[str]:
        return [*self.id_parts[1::2], *self.write]


class Point(FileModel):
    """A node, under one of the three keys. `run` counts the times that the step's process reaches it."""

    before: Text | None = None
    after_effect: Text | None = None
    after: Text | None = None
    run: int = Field(1, ge=1)

    @model_validator(mode="after")
    def _has_one_moment(self) -> "Point":
        if len(self.moments) != 1:
            raise ValueError("a fault has exactly one of: before, after-effect, after.")
        return self

    @property
    def moments(self) -> list[tuple[Moment, str]]:
        nodes = zip(typing.get_args(Moment), (self.before, self.after_effect, self.after), strict=True)
        return [(moment, node) for moment, node in nodes if node is not None]


@dataclass(frozen=True)
class Fault:
    how: Literal["kill", "raise"]
    at: Moment
    node: str
    run: int = 1

    def __str__(self) -> str:
        place = f"after the effect of {self.node}" if self.at == "after-effect" else f"{self.at} {self.node}"
        return f"{'SIGKILL' if self.how == 'kill' else 'an exception'} {place}" + (
            f" (run {self.run})" if self.run > 1 else ""
        )
