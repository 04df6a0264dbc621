"""Poetry's own tables of dependencies, as requirements. Where each comes from is for `origins` to say."""

import re
from collections.abc import Collection, Iterator

from packaging.utils import canonicalize_name

from verify_claims._files.requirements import with_extras
from verify_claims._files.toml import Table, table, tables


def requirements(poetry: Table, extras: Collection[str] = ()) -> Iterator[str]:
    """With `extras`, those that they add."""
    listed = (names for extra, names in table(poetry, "extras").items() if canonicalize_name(extra) in extras)
    added = {canonicalize_name(name) for names in listed for name in names}
    for name, given in table(poetry, "dependencies").items():
        several = tables(given) or [{"version": given}]
        entry = several[0] if len(several) == 1 else {}  # of several, each is for another Python or system
        always = name != "python" and not entry.get("optional")
        if (canonicalize_name(name) in added) if extras else always:
            yield with_extras(name, entry.get("extras", [])) + _range(str(entry.get("version", "*")))


def _range(text: str) -> str:
    if found := re.fullmatch(r"([\^~])(\d+(?:\.\d+)*)", text):
        parts = found[2].split(".")
        first = next((index for index, part in enumerate(parts) if int(part)), len(parts) - 1)
        kept = parts[: first + 1] if found[1] == "^" else parts[:2]
        return f">={found[2]},=={'.'.join(kept)}.*"
    if text[:1].isdigit():
        return f"=={text}"
    return text if text.startswith(("<", ">", "==", "!=", "~=")) and "|" not in text else ""
