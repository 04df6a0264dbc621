"""Makes the plan: matches each claim with its targets. This installs nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify_claims._checks.claim import Claim, Pack
from verify_claims._checks.plan import Item, Plan
from verify_claims._claims.lineups import resolve_lineups
from verify_claims._claims.shards import select_shard
from verify_claims._errors import InputError, shown, suggest
from verify_claims._files import bundled
from verify_claims._options import Options
from verify_claims._results import Scope
from verify_claims._targets.target import Target


def make_plan(packs: list[Pack], options: Options) -> Plan:
    lineups = resolve_lineups(packs, options)
    items: dict[tuple[Claim, str], Item] = {}
    titles: dict[str, str] = {}
    left_out = 0
    for pack, lineup in lineups.items():
        for part in pack.with_includes:
            titles[part.name] = part.title
            planner = _Planner(part, pack, lineup, given=bool(options.targets))
            for claim in filter(lambda claim: _matches_keyword(claim, options.keyword), part.claims):
                found = planner.items(claim.id)
                left_out += not found
                items |= {(claim, item.target.name): item for item in found}
        _check_names(pack, lineup, items.values())
    plan = Plan(list(items.values()), titles, left_out, _scope(packs, options))
    if options.shard is None:
        return plan
    return select_shard(plan, options.shard)


class _Planner:
    """Plans the claims of `home` on the targets of `pack`, which is `home` or a pack that includes it."""

    def __init__(self, home: Pack, pack: Pack, lineup: dict[str, Target], *, given: bool) -> None:
        self._home, self._pack, self._lineup, self._given = home, pack, lineup, given
        self._claims = {claim.id: claim for claim in home.claims}
        self._items: dict[str, list[Item] | None] = {}

    def items(self, name: str) -> list[Item]:
        claim = self._claims[name]
        if name not in self._items:
            self._items[name] = None
            self._items[name] = list(self._plan_claim(claim))
        if (items := self._items[name]) is None:
            raise InputError(f'"{name}" depends on its own result. Give it a number instead.', claim.place)
        return items

    def _plan_claim(self, claim: Claim) -> Iterator[Item]:
        question, lineup = claim.question, self._lineup
        chosen = _choose_targets(claim, self._home, self._pack, lineup, given=self._given)
        if own := question.own_target() or (None if claim.targets else question.default_target()):
            chosen = [own]
        _check_language(claim, chosen)
        _check_needs_app(claim, chosen)
        peers = chosen if len(chosen) > 1 else list(dict.fromkeys([next(iter(lineup.values())), *chosen]))
        for target in chosen:
            others = _other_targets(claim, target, lineup, given=self._given)
            if (sources := question.sources(target, self._claims, self.items)) is not None:
                yield _adapted(Item(claim, target, tuple(peers), self._pack, others, sources))


def _adapted(item: Item) -> Item:
    adapted = item.claim.question.adapted
    others = {name: adapted(other) for name, other in item.others.items()}
    target, peers = adapted(item.target), tuple(map(adapted, item.peers))
    if item.claim.question.compares and any(peer.project for peer in peers):
        from verify_claims._claims.sides import aligned

        others = {name: aligned(other, peers) for name, other in others.items()}
        target, peers = aligned(target, peers), tuple(aligned(peer, peers) for peer in peers)
    return replace(item, target=target, peers=peers, others=others)


def _other_targets(
    claim: Claim, target: Target, lineup: dict[str, Target], *, given: bool
) -> dict[str, Target]:
    named = claim.question.other_targets(target, lineup)
    for name in named:
        if named[name] is None and not given:
            raise InputError(f'a step names the unknown target "{name}".{suggest(name, lineup)}', claim.place)
    return {name: other for name, other in named.items() if other}


def _scope(packs: list[Pack], options: Options) -> Scope:
    parts = [(part, pack.place) for pack in packs for part in pack.with_includes]
    return Scope(
        claims={part.name: [claim.id for claim in part.claims] for part, _ in parts},
        origins={
            part.name: (bundled.name_of(place.file, "claims") or shown(place.file)) if place else None
            for part, place in parts
        },
        targets_chosen=bool(options.targets),
    )


def _check_names(pack: Pack, lineup: dict[str, Target], items: Iterable[Item]) -> None:
    """Refuse a distribution that only shares an adapter's name, unless just its docs are checked."""
    claims = [claim for part in pack.with_includes for claim in part.claims]
    targets = [item.target for item in items if not item.claim.question.takes_any_distribution]
    if not any(claim.question.takes_any_distribution for claim in claims):
        targets += lineup.values()
    for error in (install.misnamed for target in targets for install in target.install):
        if error:
            raise error


def _check_language(claim: Claim, targets: list[Target]) -> None:
    runtimes = {target.runtime for target in targets if not target.missing}
    if (error := claim.question.python_error) and "python" in runtimes:
        mixed = "node" in runtimes
        advice = ' If it is meant for Node, name the claim\'s "target".' if mixed else ""
        raise InputError(error.message + advice, error.place)


def _check_needs_app(claim: Claim, targets: list[Target]) -> None:
    for target in targets:
        if (target.ref or target.locked) and "own-graph" not in claim.question.features():
            problem = (
                f'the target "{target.name}" has "ref" or "locked", which only a claim about an app can use'
            )
            raise InputError(f'{problem}. Give this claim another "target".', claim.place)


def _matches_keyword(claim: Claim, keyword: str | None) -> bool:
    text = f"{claim.pack}/{claim.id} {claim.group or ''}"
    return keyword is None or keyword.casefold() in text.casefold()


def _choose_targets(
    claim: Claim, home: Pack, pack: Pack, lineup: dict[str, Target], *, given: bool
) -> list[Target]:
    """Return the targets of `pack` on which to check a claim from `home`, which may be an included file."""
    chosen: list[Target] = []
    for name in claim.targets or lineup:
        if name in lineup:
            chosen.append(lineup[name])
        elif home is not pack and name in home.targets:
            # The including file names its targets differently, so match them by adapter.
            adapter = home.targets[name].adapter
            chosen += [target for target in lineup.values() if adapter and target.adapter is adapter]
        elif not given and not home.targets:
            raise InputError(f'unknown target "{name}".{suggest(name, lineup)}', claim.place)
    return list(dict.fromkeys(chosen))
