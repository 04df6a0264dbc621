"""The families of constructs that `--features` names."""

from collections.abc import Iterable

from verify_claims._errors import InputError, suggest

# A family can be generated if all the targets share at least one of its features.
FAMILIES = {
    "branches": ["fan-out"],
    "joins": ["fan-out"],
    "routes": ["routes"],
    "goto": ["goto"],
    "cycles": ["cycles"],
    "reducers": ["reducers"],
    "maps": ["map"],
    "subgraphs": ["subgraph"],
    "failures": ["state"],
    "pauses": ["pause-inside", "pause-before", "pause-after"],
}


def read_families(options: Iterable[str]) -> list[str]:
    """Parse comma-separated `--features` values. A unique prefix such as `map` or `fail` is enough."""
    chosen = set()
    for word in filter(None, (part.strip() for option in options for part in option.split(","))):
        matches = [family for family in FAMILIES if family.startswith(word)]
        if len(matches) != 1:
            raise InputError(f'--features: unknown feature "{word}".{suggest(word, FAMILIES)}')
        chosen.add(matches[0])
    return [family for family in FAMILIES if family in chosen]
