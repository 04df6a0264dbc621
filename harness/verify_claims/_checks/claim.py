"""A parsed claim, and a pack: the claims and targets of one claim file."""

from dataclasses import dataclass, field

from verify_claims._checks.question import Question
from verify_claims._errors import Place
from verify_claims._targets.target import Target


@dataclass(frozen=True, eq=False)
class Claim:
    pack: str
    id: str
    kind: str
    question: Question
    place: Place | None = None
    targets: tuple[str, ...] | None = None
    """None means every target."""
    says: str | None = None
    source: str | None = None
    source_place: Place | None = None
    group: str | None = None
    about: tuple[str, ...] = ()
    cause: str | None = None
    promises: dict[str, str] = field(default_factory=dict)
    show: bool = False


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    title: str
    targets: dict[str, Target]
    claims: list[Claim]
    includes: list["Pack"] = field(default_factory=list)
    place: Place | None = None

    @property
    def with_includes(self) -> list["Pack"]:
        return [self, *(part for included in self.includes for part in included.with_includes)]
