"""The targets that steps name."""

from collections.abc import Iterable, Mapping

from verify_claims._scenarios.faults import PREVIOUS
from verify_claims._scenarios.step import Step
from verify_claims._targets.target import Target


def named_targets(
    steps: Iterable[Step], target: Target, lineup: Mapping[str, Target]
) -> dict[str, Target | None]:
    """Return each target that a step names, or None if unknown. `previous` is left out if there is none."""
    targets = list(lineup.values())
    earlier = targets[: targets.index(target)] if target in targets else []
    related = [
        one for one in earlier if None in (one.adapter, target.adapter) or one.adapter is target.adapter
    ]
    named = {PREVIOUS: related[-1] if related else None, **lineup}
    wanted = dict.fromkeys(step.target for step in steps if step.target)
    return {name: named.get(name) for name in wanted if name != PREVIOUS or named[name]}
