"""The targets that steps name."""

from collections.abc import Iterable, Mapping

from verify_claims._targets.target import Target
from verify_claims._workflows.disturbances import PREVIOUS
from verify_claims._workflows.scenario import Action


def named_targets(
    actions: Iterable[Action], target: Target, lineup: Mapping[str, Target]
) -> dict[str, Target | None]:
    """None for a name that the lineup lacks. `previous` is left out where there is none."""
    targets = list(lineup.values())
    earlier = targets[: targets.index(target)] if target in targets else []
    kin = [one for one in earlier if None in (one.adapter, target.adapter) or one.adapter is target.adapter]
    named = {PREVIOUS: kin[-1] if kin else None, **lineup}
    wanted = dict.fromkeys(action.target for action in actions if action.target)
    return {name: named.get(name) for name in wanted if name != PREVIOUS or named[name]}
