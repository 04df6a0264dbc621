"""Naming the versions in which the two sides of an app comparison differ."""

from collections.abc import Collection

from verify_claims._results import TargetFacts
from verify_claims._wording import first_few


def describe_differences(
    reference: str, old: TargetFacts, new: TargetFacts, direct: Collection[str]
) -> str | None:
    """Return a sentence that names the likeliest causes first. The app uses `direct` directly."""
    if not (old.python and new.python) or old.adapter != new.adapter:  # two frameworks share next to nothing
        return None
    framework = new.distribution or ""

    def rank(name: str) -> tuple[bool, bool, bool, str]:
        is_on_one_side = name not in old.packages or name not in new.packages
        # A framework's parts are named after it.
        is_close = name in direct or bool(framework and name.startswith(framework))
        return name != framework, not is_close, is_on_one_side, name

    names = {name for name in old.packages | new.packages if old.packages.get(name) != new.packages.get(name)}
    changes = [
        _change(name, old.packages.get(name), new.packages.get(name)) for name in sorted(names, key=rank)
    ]
    changes[:0] = [_change("Python", old.python, new.python)] if old.python != new.python else []
    return (
        f"Versions that differ from {reference}: {first_few(changes, 'results.json')}." if changes else None
    )


def _change(name: str, old: str | None, new: str | None) -> str:
    return f"{name} {old} to {new}" if old and new else f"{name} {old or new} {'removed' if old else 'added'}"
