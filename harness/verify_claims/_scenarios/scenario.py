"""The steps of a run and their setup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from verify_claims._scenarios.faults import Guard, Mode
from verify_claims._scenarios.step import Step


@dataclass(frozen=True)
class Setup:
    """The settings that all steps of a scenario share."""

    store: Literal["file", "memory", "postgres"] | None = None
    durability: Mode | None = None
    idempotent_sink: bool = False
    sweep: bool = False
    guard: Guard | None = None
    races: bool = False
    """Whether two processes use the store at once."""
    process_per_step: bool = False


@dataclass(frozen=True)
class Scenario:
    steps: Sequence[Step]
    setup: Setup = Setup()
    replies: Mapping[str, list[str]] | None = None
    """For a workflow: the replies to each prompt, which replace the target's model."""
