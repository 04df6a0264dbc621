"""Which claim is checked on which target."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify_claims._checks.claim import Claim, Pack
from verify_claims._results import Scope, Shard
from verify_claims._scenarios.faults import PREVIOUS
from verify_claims._targets.target import Target


@dataclass(frozen=True, eq=False)
class Item:
    claim: Claim
    target: Target
    peers: tuple[Target, ...]
    """All targets in the comparison. The first is the reference."""
    via: Pack | None = None
    """The pack that the user asked for: the claim's own pack, or a pack that includes it."""
    others: Mapping[str, Target] = field(default_factory=dict)
    """The other targets that some steps run on, keyed by the names that the steps use."""
    sources: Mapping[str, "Item"] = field(default_factory=dict)
    """The checks whose measurements this check uses. They run even if they are not selected."""

    @property
    def with_sources(self) -> list["Item"]:
        return list(
            dict.fromkeys([self, *(one for item in self.sources.values() for one in item.with_sources)])
        )

    @property
    def exclusive(self) -> bool:
        return any(item.claim.question.exclusive for item in self.with_sources)

    @property
    def uses(self) -> tuple[Target, ...]:
        return (*self.others.values(), *(self.peers if self.claim.question.compares else (self.target,)))


@dataclass(frozen=True)
class Plan:
    items: list[Item]
    titles: dict[str, str]
    left_out: int = 0
    """How many claims name only targets that this run does not have."""
    scope: Scope | None = None
    shard: Shard | None = None
    whole: list[Item] | None = None
    """The items of all shards, so that every shard builds the same environments."""

    @property
    def reported_targets(self) -> list[Target]:
        """Return the targets, without those that only stand for another's `previous` release."""
        releases = {item.others.get(PREVIOUS) for item in self.items if item.target.previous}
        hidden = releases - {item.target for item in self.items}
        return [target for target in self.targets if target not in hidden]

    @property
    def targets(self) -> list[Target]:
        """Return every target that a check will use, in order of first use."""
        items = (one for item in self.items for one in item.with_sources)
        return list({target.name: target for item in items for target in item.uses}.values())
