"""Keeping the sides of an app's comparison alike in all that the user did not ask to differ."""

from collections.abc import Sequence
from dataclasses import replace

from verify_claims._naming import digest
from verify_claims._projects import pythons
from verify_claims._targets.target import Target


def aligned(target: Target, peers: Sequence[Target]) -> Target:
    """Return the target with the Python of its peers, and resolved at the same time as they are."""
    if target.project is None or target.interpreter or target not in peers:
        return target
    shared = pythons.request(pythons.common(peer.project.python for peer in peers if peer.project))
    together = _joint_key(peers) if _floats(target) else None
    return replace(target, python=target.python or shared or None, resolved_with=together)


def _floats(target: Target) -> bool:
    """Tell whether the target's versions depend on the day on which it is installed."""
    return bool(
        target.project and not target.project.releases and not target.as_of and not target.interpreter
    )


def _joint_key(peers: Sequence[Target]) -> str | None:
    """Return a key for peers that need separate environments. Equal dependencies share one anyway."""
    if not any(peer.locked or peer.ref for peer in peers):
        return None
    needs = {
        (peer.project.fingerprint(), *(item.text for item in peer.install))
        for peer in peers
        if peer.project and _floats(peer)
    }
    return digest(sorted(needs)) if len(needs) > 1 else None
