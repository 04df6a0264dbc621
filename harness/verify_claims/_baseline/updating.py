"""`--update-baseline`: adding new findings and removing stale ones, with what people wrote left as it is."""

import contextlib
import json
import os
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify_claims._baseline.applying import stale
from verify_claims._baseline.reading import Baseline, command_of, differs_in, plain
from verify_claims._errors import InputError
from verify_claims._files import bundled
from verify_claims._files.atomic import write_atomically
from verify_claims._files.document import Document, WrittenFloat, parse_document
from verify_claims._files.dumping import as_yaml
from verify_claims._files.text import read_text
from verify_claims._reports.plain import one_line
from verify_claims._results import Finding, Result, Results

_HEADER = """\
# Findings that are known, and do not fail the run. `verify-claims check --update-baseline` adds
# and removes entries. It keeps your reasons, links, comments and other keys.
format: 1
"""
Written = dict[str, Any]


@dataclass(frozen=True)
class Update:
    added: int
    removed: int


def update(baseline: Baseline, results: Results) -> Update:
    gone = stale(baseline, results)
    kept = [index for index in range(len(baseline.entries)) if index not in gone]
    new = {
        (result.pack, result.claim, result.target, finding.id): _entry(result, finding, results, baseline)
        for result in results.results
        for finding in result.errors
        if result.status == "refuted" and baseline.entry_for(result, finding) is None
    }
    if new or gone or baseline.document is None:
        _replace(baseline.path.resolve(), _text(baseline, kept, list(new.values())))
    return Update(len(new), len(gone))


def _entry(result: Result, finding: Finding, results: Results, baseline: Baseline) -> Written:
    origin = results.origin_of(result.pack)
    if origin and origin not in bundled.names("claims"):
        origin = Path(os.path.relpath(origin, baseline.path.parent.resolve())).as_posix()
    is_comparison = differs_in(result, finding) is not None
    return {
        "pack": result.pack,
        "claim": result.claim,
        "target": plain(result.target) if result.target.startswith(f"{result.pack}/") else result.target,
        "id": finding.id,
        "from": origin or command_of(result.pack, results),
        **({"differs-in": baseline.unlisted(result, finding)} if is_comparison else {}),
        "message": one_line(finding.message)[:300],
        "reason": "",
        "link": "",
    }


def _text(baseline: Baseline, kept: list[int], new: list[Written]) -> str:
    document = baseline.document
    entries = [_as_written(document.data["known"][index]) for index in kept if document] + new
    if baseline.path.suffix == ".json":
        return json.dumps({"format": 1, "known": entries}, indent=2, ensure_ascii=False) + "\n"
    # An edit in place keeps comments. It is used only if it reads back right, which flow style
    # or a removed anchor can prevent.
    with contextlib.suppress(InputError):
        if document and "known" in document.data:
            edited = _edited(document, kept, new)
            data = parse_document(edited, baseline.path).data
            if _as_written(data) == {"format": document.data["format"], "known": entries or None}:
                return edited
    return f"{_HEADER}known:\n{_block(entries, '  ')}"


def _edited(document: Document, kept: list[int], new: list[Written]) -> str:
    lines = read_text(document.path).removesuffix("\n").split("\n")
    key, other = ((document.place(name).line or 1) - 1 for name in ("known", "format"))
    end = other if other > key else len(lines)
    while end > key + 1 and lines[end - 1].strip() in ("", "...", "---"):
        end -= 1
    count = len(document.data["known"] or [])
    dashes = [_dash(lines, (document.place("known", index).line or 1) - 1) for index in range(count)]
    bounds = [*(_with_comments(lines, dash) for dash in dashes), end]
    lines[key] = re.sub(r"\s*\[\s*\]", "", lines[key], count=1)
    indent = lines[dashes[0]].partition("-")[0] if dashes else "  "
    body = [line for index in kept for line in lines[bounds[index] : bounds[index + 1]]]
    return "\n".join([*lines[: bounds[0]], *body, *_block(new, indent).splitlines(), *lines[end:], ""])


def _dash(lines: list[str], line: int) -> int:
    """The line on which an item begins, since its first key may stand below the dash."""
    return next((at for at in range(line, -1, -1) if lines[at].lstrip().startswith("-")), line)


def _with_comments(lines: list[str], dash: int) -> int:
    """Comments just above an entry belong to it, unless they are indented as part of the one before."""
    depth = len(lines[dash]) - len(lines[dash].lstrip())
    while dash and lines[dash - 1][: depth + 1].lstrip().startswith("#"):
        dash -= 1
    return dash


def _block(entries: list[Written], indent: str) -> str:
    return textwrap.indent(as_yaml(entries, width=10_000), indent) if entries else ""


def _as_written(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_written(item) for item in value]
    return value.text if isinstance(value, WrittenFloat) else value


def _replace(path: Path, text: str) -> None:
    """Line ends stay as they were, so that a review shows only the entries that changed."""
    had_crlf = path.is_file() and b"\r\n" in path.read_bytes()
    write_atomically(path, text.replace("\n", "\r\n") if had_crlf else text, precious=True)
