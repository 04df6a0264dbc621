"""Each pack's lineup: its targets after `--target` and `--as-of` are applied."""

from collections import defaultdict
from dataclasses import replace

from verify_claims._adapters import registry
from verify_claims._checks.claim import Pack
from verify_claims._errors import InputError
from verify_claims._options import Options
from verify_claims._targets.target import Target
from verify_claims._targets.target_options import Given, dated, per_target, read_given


def resolve_lineups(packs: list[Pack], options: Options) -> dict[Pack, dict[str, Target]]:
    """Return each pack's targets, keyed by the names that its claims use."""
    own = {pack: _own_targets(pack) for pack in packs}
    standalone = {
        pack
        for pack in packs
        for part in pack.with_includes
        for c in part.claims
        if c.question.runs_on_plain_folder
    }
    forms = {name: target.form for targets in own.values() for name, target in targets.items() if target.form}
    given = read_given(options.targets, forms, plain_folders=bool(standalone))
    by_name = given.all_named and all(any(name in own[pack] for pack in packs) for name in given.targets)
    lineups = {pack: _lineup(own[pack], given, by_name=by_name) for pack in packs}
    dates = per_target("--as-of", options.as_of, {name for lineup in lineups.values() for name in lineup})
    definitions: dict[str, set[Target]] = defaultdict(set)
    for pack, lineup in lineups.items():
        if not lineup and pack in standalone and pack.place and not _needs_environment(pack):
            lineup = lineups[pack] = {"here": Target("here", form="checkout", path=pack.place.file.parent)}
        if not lineup:
            raise InputError('there is no target. Add "targets", or give --target.', pack.place)
        folders = tuple(target.folder for target in lineup.values() if target.folder and not target.form)
        for name in lineup:
            lineup[name] = replace(dated(lineup[name], dates), beside=folders)
            definitions[name].add(lineup[name])
    for pack, lineup in lineups.items():
        for name in filter(lambda name: len(definitions[name]) > 1, lineup):
            lineup[name] = replace(lineup[name], name=f"{pack.name}/{name}")
    return lineups


def _needs_environment(pack: Pack) -> bool:
    return any(claim.question.uses_target for part in pack.with_includes for claim in part.claims)


def _own_targets(pack: Pack) -> dict[str, Target]:
    """Return the pack's targets, or else the targets of the first included file that has any."""
    return next((part.targets for part in pack.with_includes if part.targets), {})


def _lineup(own: dict[str, Target], given: Given, *, by_name: bool) -> dict[str, Target]:
    lineup = {name: given.targets.get(name, own[name]) for name in own} if by_name and own else given.targets
    return {name: _keeping_adapter(target, own.get(name)) for name, target in lineup.items()}


def _keeping_adapter(target: Target, replaced: Target | None) -> Target:
    """Return the target with the file's custom adapter, since `--target` cannot name an adapter folder."""
    adapter = replaced.adapter if replaced else None
    if target.adapter or adapter is None or adapter in registry.bundled().values():
        return target
    return replace(target, adapter=adapter) if adapter.manifest.runtime == target.runtime else target
