"""The numbers that a check measured."""

from verify_claims._results.record import Record, optional


class Reading(Record):
    """How much of the documentation a `docs` claim covered."""

    pages: int
    unreadable: int
    snippets: int
    unparsed: int
    skipped: int
    uses: int
    """The names, keywords and calls that could be checked against the target."""
    unresolved: int | None = optional()
    """The other uses of the target's objects. Older files lack this count."""
    hidden_by: dict[str, int] = optional(dict)
    """The classes and functions that hid the most of those uses, with their counts."""

    @property
    def share(self) -> str:
        """Say how many uses were checked, and what hid the most of the others."""
        total = self.uses + (self.unresolved or 0)
        worst = [f"`{name.rpartition('.')[2]}`: {count}" for name, count in self.hidden_by.items()][:3]
        checked = f"{self.uses} of {total} use{'s' * (total != 1)} checked"
        return f"{checked} (most hidden by {', '.join(worst)})" if worst else checked


class Quantity(Record):
    """A count, or a median with its spread."""

    value: int | float
    low: float | None = optional()
    high: float | None = optional()
    unit: str = optional(str)
    samples: list[float] = optional(list)

    @property
    def ends(self) -> tuple[float, float]:
        return (self.value if self.low is None else self.low, self.value if self.high is None else self.high)


class Measurement(Record):
    """What a `benchmark`, `count`, `arithmetic` or `command` claim found."""

    quantities: dict[str, Quantity] = optional(dict)
    files: dict[str, int] = optional(dict)
    commit: str | None = optional()
    workload: str | None = optional()
    size: int | None = optional()
    no_gain: bool = optional(bool)
    """True if caching cannot skip any node of this workload."""
    side: str = optional(str)
    configuration: str = optional(str)
    against: "Measurement | None" = optional()
    command: list[str] = optional(list)
    exit: int | None = optional()
    stdout: str = optional(str)
    stderr: str = optional(str)
