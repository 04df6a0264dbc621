"""What a search over an app's scenarios tried and reached, and the story of each difference."""

from typing import Any, Literal

from pydantic import Field

from verify_claims._results.record import Record, optional


class Part(Record):
    """A node, a route, a tool or a changed line of an app."""

    name: str
    """A node's path, `source -> target`, a tool's name, or `file:line`."""
    reached: bool
    """A node or a tool finished, a route was taken, or a line ran, in a scenario that was compared."""
    file: str | None = optional()
    """From the app's folder."""
    line: int | None = optional()
    waived: bool = optional(bool)
    side: str | None = optional()
    """The reference's name, for a part that only the reference has."""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file else self.name
        notes = [*[place] * (place != self.name), *([f"on {self.side}"] if self.side else [])]
        return f"{self.name} ({' '.join(notes)})" if notes else self.name


class Route(Part):
    source: str
    target: str
    """A node's path, or `__start__` or `__end__`, which have their subgraph's path in front."""
    conditional: bool = False


class Source(Record):
    """One of the target's files, with the first line of each statement that changed or never ran."""

    file: str
    text: str
    changed: list[int] = Field(default_factory=list)
    never_ran: list[int] = Field(default_factory=list)


class Coverage(Record):
    nodes: list[Part] = Field(default_factory=list)
    routes: list[Route] = Field(default_factory=list)
    tools: list[Part] = Field(default_factory=list)
    changed_lines: list[Part] = Field(default_factory=list)
    sources: list[Source] = Field(default_factory=list)

    @property
    def parts(self) -> dict[str, list[Part]]:
        """Return the parts by the noun for one of them."""
        return {
            "node": self.nodes,
            "route": list(self.routes),
            "tool": self.tools,
            "changed line": self.changed_lines,
        }

    @property
    def not_reached(self) -> list[Part]:
        return [part for parts in self.parts.values() for part in parts if not part.reached]

    @property
    def lacking(self) -> list[Part]:
        """Return the parts without which there is no pass. A route is not one: some can never be taken."""
        parts = (*self.nodes, *self.tools, *self.changed_lines)
        return [part for part in parts if not part.reached and not part.waived]


class Search(Record):
    seed: int | None
    """None if only the given scenarios were run."""
    stopped: Literal["nothing new", "budget", "interrupted"]
    seconds: float
    kept: list[dict[str, Any]] = Field(default_factory=list)
    """The scenarios that reached something new or show a difference, as a claim file has them."""
    left_out: dict[str, int] = Field(default_factory=dict)
    """How many scenarios could not be compared, by the reason. `scenarios` does not count them."""
    doubts: list[str] = Field(default_factory=list)
    """Why no difference would still be no pass, apart from the coverage."""


class Story(Record):
    """How to get a difference. The finding's `expected` and `observed` say what each side then does."""

    given: list[str]
    """Short sentences in order: each input, answer, model reply, HTTP reply and failing tool that matters."""
    nodes: list[str] = Field(default_factory=list)
    """The nodes where the sides diverge."""
    file: str | None = None
    """With `line` and `code`: the target's line that is most likely the cause, from the app's folder."""
    line: int | None = None
    code: str | None = None
    reference_code: str | None = None
    """What the reference has in place of `code`, if the line was changed."""
    count: int = 1
    """How many scenarios showed this difference."""
    scenario: dict[str, Any] = Field(default_factory=dict)
    """The shortest of them, as a claim file has it."""
