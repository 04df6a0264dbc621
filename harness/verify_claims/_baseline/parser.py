"""The baseline file's model and parser."""

import datetime
import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from verify_claims._baseline.values import is_unchanged, values_of
from verify_claims._errors import InputError, Place
from verify_claims._files.document import Document, parse_document
from verify_claims._files.schema import FileModel, Text, Texts, validate
from verify_claims._files.text import read_text
from verify_claims._judging.differences import where
from verify_claims._results import Finding, Result, Results

COMMAND_LINE = "command line"


class Known(FileModel):
    """One finding that does not fail the run. Any extra keys that you add are kept."""

    model_config = ConfigDict(extra="allow")

    pack: Text
    claim: Text
    target: Text
    id: Text
    from_: Text | None = None
    """What was checked: a claim file, relative to the baseline; a bundled pack; or `command line: …`."""
    differs_in: Texts | None = None
    """For a comparison: the known differences. If this is omitted, every difference is known."""
    observed_values: dict[str, Text] | None = None
    """The observed values. A different value fails the run. If this is omitted, any value is accepted."""
    observed_on: Annotated[datetime.date, Field(strict=False)] | None = None
    """The day on which the values were observed, if they contain a date."""
    message: Text | None = None
    reason: Text | None = None
    link: Texts | None = None

    @property
    def is_from_command(self) -> bool:
        return (self.from_ or "").startswith(COMMAND_LINE)

    def is_for(self, target: str) -> bool:
        """A target is called `pack/name` only in runs where two packs define the name differently."""
        return self.target in (target, without_pack(target)) or without_pack(self.target) == target

    def changes(self, values: dict[str, str]) -> list[str]:
        return [
            f"{name} was {old}, and is now {values[name]}"
            for name, old in (self.observed_values or {}).items()
            if name in values and not is_unchanged(old, values[name], self.observed_on)
        ]


class BaselineFile(FileModel):
    """The known findings. `--update-baseline` writes this file."""

    format: Literal[1, "1"]
    known: list[Known] | None = Field(default_factory=list)


def command_origin(pack: str, results: Results) -> str:
    """Return the `from` value for a pack that a command generated. The title identifies the arguments."""
    return f"{COMMAND_LINE}: {results.titles.get(pack, pack)}"


def differs_in(result: Result, finding: Finding) -> list[str] | None:
    """Return the names of all differences in a comparison's single finding, or None for other findings.

    Node inputs and runs with kills or races are left out, because they vary with timing.
    """
    if result.reference is None or result.safety or not finding.differences:
        return None
    return list(dict.fromkeys(where(diff) for diff in finding.differences if diff.aspect != "saw"))


def without_pack(target: str) -> str:
    return target.rpartition("/")[2]


@dataclass(frozen=True)
class Baseline:
    path: Path
    entries: list[Known]
    document: Document | None = None
    """None if the file does not exist yet."""

    def entry_for(self, result: Result, finding: Finding) -> Known | None:
        """Return the finding's first entry, or None unless all its differences and values are known."""
        entries = self.entries_for(result, finding)
        is_known = entries and not self.unlisted(result, finding) and not self.changes(result, finding)
        return entries[0] if is_known else None

    def changes(self, result: Result, finding: Finding) -> list[str]:
        """Return a description of each value of the finding that differs from its entries."""
        entries = self.entries_for(result, finding)
        values = values_of(result, finding) if entries else {}
        return list(dict.fromkeys(change for entry in entries for change in entry.changes(values)))

    def entries_for(self, result: Result, finding: Finding) -> list[Known]:
        """Return the finding's entries. Only a refuted claim can be known, never a check with an `error`."""
        if result.status != "refuted" or finding.severity != "error":
            return []
        same = self._by_finding.get((result.pack, result.claim, finding.id), [])
        return [entry for entry in same if entry.is_for(result.target)]

    def unlisted(self, result: Result, finding: Finding) -> list[str]:
        """Return the comparison's differences that no entry lists."""
        entries = self.entries_for(result, finding)
        return [
            name
            for name in differs_in(result, finding) or []
            if not any(entry.differs_in is None or name in entry.differs_in for entry in entries)
        ]

    @functools.cached_property
    def _by_finding(self) -> dict[tuple[str, str, str], list[Known]]:
        found: dict[tuple[str, str, str], list[Known]] = {}
        for entry in self.entries:
            found.setdefault((entry.pack, entry.claim, entry.id), []).append(entry)
        return found


def read_baseline(path: Path, *, may_be_new: bool = False) -> Baseline:
    if not path.exists() and not may_be_new:
        raise InputError("there is no such baseline. Write it with --update-baseline.", Place(path))
    if not path.exists() or not (text := read_text(path)).strip():
        return Baseline(path, [])
    document = parse_document(text, path)
    written = document.data.get("format") if isinstance(document.data, dict) else None
    if written is None:
        raise document.error('this is not a baseline, which begins with "format: 1". Check --baseline.')
    if isinstance(written, int) and written > 1:
        raise document.error(f"format {written} needs a later verify-claims. Upgrade it.", "format")
    return Baseline(path, validate(BaselineFile, document).known or [], document)
