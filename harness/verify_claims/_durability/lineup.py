"""The targets that steps name."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from verify_claims._scenarios.faults import PREVIOUS
from verify_claims._scenarios.step import Step
from verify_claims._targets.target import Target
from verify_claims._targets.target_options import version_suffix


def named_targets(
    steps: Iterable[Step], target: Target, lineup: Mapping[str, Target]
) -> dict[str, Target | None]:
    """Return each target that a step names, or None if unknown. `previous` is left out if there is none."""
    targets = list(lineup.values())
    earlier = targets[: targets.index(target)] if target in targets else []
    related = [
        one for one in earlier if None in (one.adapter, target.adapter) or one.adapter is target.adapter
    ]
    named = {PREVIOUS: _declared_previous(target) or (related[-1] if related else None), **lineup}
    wanted = dict.fromkeys(step.target for step in steps if step.target)
    return {name: named.get(name) for name in wanted if name != PREVIOUS or named[name]}


def _declared_previous(target: Target) -> Target | None:
    """Return the target with its `previous` release. Its pins were chosen for the later one."""
    if not target.previous:
        return None
    earlier = replace(target, install=target.previous, previous=(), pins=())
    return replace(earlier, name=target.name + (version_suffix(earlier) or f"@{PREVIOUS}"))
