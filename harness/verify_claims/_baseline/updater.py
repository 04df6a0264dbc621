"""`--update-baseline`: add, change and remove entries, and keep the user's own edits."""

import contextlib
import datetime
import json
import os
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify_claims._baseline.matcher import stale
from verify_claims._baseline.parser import Baseline, Known, command_origin, differs_in, without_pack
from verify_claims._baseline.values import values_of
from verify_claims._errors import InputError, Place
from verify_claims._files import bundled
from verify_claims._files.atomic import write_atomically
from verify_claims._files.document import Document, WrittenFloat, parse_document
from verify_claims._files.text import read_text
from verify_claims._files.yaml_writer import as_yaml
from verify_claims._judging.stable_text import DATE, without_passwords
from verify_claims._reports.escapes import one_line
from verify_claims._results import Finding, Result, Results
from verify_claims._results.baseline_notes import original_message

_HEADER = """\
# Findings that are known, and do not fail the run. `verify-claims check --update-baseline` adds
# and removes entries. It keeps your reasons, links, comments and other keys.
format: 1
"""
Written = dict[str, Any]


@dataclass(frozen=True)
class Update:
    added: int
    changed: int
    removed: int


def update(baseline: Baseline, results: Results) -> Update:
    gone = stale(baseline, results)
    found = [(r, finding) for r in results.results if r.status == "refuted" for finding in r.errors]
    renewed = {
        id(entry): _renewed(entry, result, finding)
        for result, finding in found
        for entry in baseline.entries_for(result, finding)
    }
    kept = {at: renewed.get(id(entry), {}) for at, entry in enumerate(baseline.entries) if at not in gone}
    new = {
        (result.pack, result.claim, result.target, finding.id): _entry(result, finding, results, baseline)
        for result, finding in found
        if not baseline.entries_for(result, finding) or baseline.unlisted(result, finding)
    }
    changed = sum(map(bool, kept.values()))
    if new or changed or gone or baseline.document is None:
        _write_keeping_newlines(baseline.path.resolve(), _text(baseline, kept, list(new.values())))
    return Update(len(new), changed, len(gone))


def _renewed(entry: Known, result: Result, finding: Finding) -> Written:
    """Return the keys to replace in an entry whose values have changed, or that has none yet."""
    values = _values(result, finding, entry.differs_in)
    is_current = entry.observed_values and not entry.changes(values)
    return _observed(finding, values) if values and not is_current else {}


def _values(result: Result, finding: Finding, listed: list[str] | None) -> dict[str, str]:
    """Return the values for an entry whose `differs-in` is `listed`. The rest belong to other entries."""
    others = set() if listed is None else set(differs_in(result, finding) or []) - set(listed)
    return {name: value for name, value in values_of(result, finding).items() if name not in others}


def _observed(finding: Finding, values: dict[str, str]) -> Written:
    has_date = any(map(DATE.search, values.values()))
    return {
        **({"observed-values": values} if values else {}),
        **({"observed-on": datetime.date.today().isoformat()} if has_date else {}),
        "message": without_passwords(one_line(original_message(finding)))[:300],
    }


def _entry(result: Result, finding: Finding, results: Results, baseline: Baseline) -> Written:
    origin = results.origin_of(result.pack)
    if origin and origin not in bundled.names("claims"):
        origin = Path(os.path.relpath(origin, baseline.path.parent.resolve())).as_posix()
    listed = None if differs_in(result, finding) is None else baseline.unlisted(result, finding)
    return {
        "pack": result.pack,
        "claim": result.claim,
        "target": without_pack(result.target)
        if result.target.startswith(f"{result.pack}/")
        else result.target,
        "id": finding.id,
        "from": origin or command_origin(result.pack, results),
        **({} if listed is None else {"differs-in": listed}),
        **_observed(finding, _values(result, finding, listed)),
        "reason": "",
        "link": "",
    }


def _text(baseline: Baseline, kept: dict[int, Written], new: list[Written]) -> str:
    """Return the file's new text. `kept` has the keys to replace in each entry that stays, by its index."""
    document = baseline.document
    entries = [_as_written(document.data["known"][index]) | kept[index] for index in kept if document] + new
    if baseline.path.suffix == ".json":
        return json.dumps({"format": 1, "known": entries}, indent=2, ensure_ascii=False) + "\n"
    # Editing in place keeps comments. Use the edit only if it parses back to the right data, which
    # flow style or a removed anchor can prevent.
    with contextlib.suppress(InputError):
        if document and "known" in document.data:
            edited = _edit_in_place(document, kept, new)
            data = parse_document(edited, baseline.path).data
            if _as_written(data) == {"format": document.data["format"], "known": entries or None}:
                return edited
    return f"{_HEADER}known:\n{_yaml_block(entries, '  ')}"


def _edit_in_place(document: Document, kept: dict[int, Written], new: list[Written]) -> str:
    lines = read_text(document.path).removesuffix("\n").split("\n")
    key, other = ((document.place(name).line or 1) - 1 for name in ("known", "format"))
    end = other if other > key else len(lines)
    while end > key + 1 and lines[end - 1].strip() in ("", "...", "---"):
        end -= 1
    count = len(document.data["known"] or [])
    dashes = [_dash_line(lines, (document.place("known", index).line or 1) - 1) for index in range(count)]
    bounds = [*(_first_line(lines, dash) for dash in dashes), end]
    lines[key] = re.sub(r"\s*\[\s*\]", "", lines[key], count=1)
    indent = lines[dashes[0]].partition("-")[0] if dashes else "  "
    body = [
        line
        for index, keys in kept.items()
        for line in _with_keys(lines[bounds[index] : bounds[index + 1]], keys, document.place("known", index))
    ]
    return "\n".join([*lines[: bounds[0]], *body, *_yaml_block(new, indent).splitlines(), *lines[end:], ""])


def _with_keys(lines: list[str], keys: Written, entry: Place) -> list[str]:
    """Return an entry's lines with these keys replaced, or added below `id`."""
    text, indent = "".join(f"{line}\n" for line in lines), " " * ((entry.column or 1) - 1)
    for key, value in reversed(keys.items()):
        written = _yaml_block({key: value}, indent)
        if old := re.search(rf"(?m)^{indent}{key}:.*\n(?:{indent} .*\n)*", text):
            text = text[: old.start()] + written + text[old.end() :]
        elif above := re.search(r"(?m)^[ -]*id:.*\n", text):
            text = text[: above.end()] + written + text[above.end() :]
    return text.split("\n")[:-1]


def _dash_line(lines: list[str], line: int) -> int:
    """Return the line of an item's dash, which may be above the item's first key."""
    return next((at for at in range(line, -1, -1) if lines[at].lstrip().startswith("-")), line)


def _first_line(lines: list[str], dash: int) -> int:
    """Return an entry's first line, including comments above it that are not indented deeper than it."""
    depth = len(lines[dash]) - len(lines[dash].lstrip())
    while dash and lines[dash - 1][: depth + 1].lstrip().startswith("#"):
        dash -= 1
    return dash


def _yaml_block(entries: list[Written] | Written, indent: str) -> str:
    return textwrap.indent(as_yaml(entries, width=10_000), indent) if entries else ""


def _as_written(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_written(item) for item in value]
    return value.text if isinstance(value, WrittenFloat) else value


def _write_keeping_newlines(path: Path, text: str) -> None:
    """Write the file with its existing line endings, so that a diff shows only the changed entries."""
    had_crlf = path.is_file() and b"\r\n" in path.read_bytes()
    write_atomically(path, text.replace("\n", "\r\n") if had_crlf else text, precious=True)
