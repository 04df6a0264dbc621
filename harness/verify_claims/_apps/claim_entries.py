"""Parts of a claim file that both `compare --save` and an app's reproducer write."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from verify_claims._apps.claim_schema import EVERY
from verify_claims._targets.target import Target
from verify_claims._targets.target_entries import entry_of


def shorten(by_name: dict[str, str]) -> Any:
    """Return the bare value if the mapping has one value for every target, or else the mapping."""
    return by_name[EVERY] if list(by_name) == [EVERY] else by_name


def describe_target(target: Target, relative: Callable[[Path], str]) -> dict[str, Any]:
    """Return the target's entry. `relative` gives the path of a local package from the claim file."""
    entry: dict[str, Any] = entry_of(target)
    for index, item in enumerate(target.install):
        if item.path:
            entry["install"][index] = f"./{relative(item.path)}{item.text.removeprefix(str(item.path))}"
    return entry
