"""Reading a baseline file."""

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
    """One finding that does not fail the run. Keys of your own are kept."""

    model_config = ConfigDict(extra="allow")

    pack: Text
    claim: Text
    target: Text
    id: Text
    from_: Text | None = None
    """What was checked: a claim file, relative to the baseline; a bundled pack; or `command line: …`."""
    differs_in: Texts | None = None
    """For a comparison: the differences that are known. Without it, all are."""
    observed_values: dict[str, Text] | None = None
    """What the finding observed. Another value fails the run. Without it, any value is known."""
    observed_on: Annotated[datetime.date, Field(strict=False)] | None = None
    """The day of the values, if they hold a date."""
    message: Text | None = None
    reason: Text | None = None
    link: Texts | None = None

    @property
    def is_from_command(self) -> bool:
        return (self.from_ or "").startswith(COMMAND_LINE)

    def is_for(self, target: str) -> bool:
        """A target is called `pack/name` only in runs where two packs define the name differently."""
        return target == self.target or self.target == plain(target) or plain(self.target) == target

    def changes(self, values: dict[str, str]) -> list[str]:
        return [
            f"{name} was {old}, and is now {values[name]}"
            for name, old in (self.observed_values or {}).items()
            if name in values and not is_unchanged(old, values[name], self.observed_on)
        ]


class BaselineFile(FileModel):
    """The findings that are known. `--update-baseline` writes it."""

    format: Literal[1, "1"]
    known: list[Known] | None = Field(default_factory=list)


def command_of(pack: str, results: Results) -> str:
    """The `from` of a pack that a command made. Its title tells one call's arguments from another's."""
    return f"{COMMAND_LINE}: {results.titles.get(pack, pack)}"


def differs_in(result: Result, finding: Finding) -> list[str] | None:
    """A comparison has one finding, named after its first difference. These are all that it stands for.

    What the nodes saw is left out, as are runs with kills and races: those vary with the timing.
    """
    if result.reference is None or result.safety or not finding.differences:
        return None
    return list(dict.fromkeys(where(one) for one in finding.differences if one.aspect != "saw"))


def plain(target: str) -> str:
    return target.rpartition("/")[2]


@dataclass(frozen=True)
class Baseline:
    path: Path
    entries: list[Known]
    document: Document | None = None
    """None if the file is yet to be written."""

    def entry_for(self, result: Result, finding: Finding) -> Known | None:
        """The first entry for a finding that is known in full."""
        entries = self.entries_for(result, finding)
        is_known = entries and not self.unlisted(result, finding) and not self.changes(result, finding)
        return entries[0] if is_known else None

    def changes(self, result: Result, finding: Finding) -> list[str]:
        """Return, in words, each value of a finding that is not the one in its entries."""
        entries = self.entries_for(result, finding)
        values = values_of(result, finding) if entries else {}
        return list(dict.fromkeys(change for entry in entries for change in entry.changes(values)))

    def entries_for(self, result: Result, finding: Finding) -> list[Known]:
        """Only a refutation can be known: an `error` never is, whatever the file lists."""
        if result.status != "refuted" or finding.severity != "error":
            return []
        same = self._by_finding.get((result.pack, result.claim, finding.id), [])
        return [entry for entry in same if entry.is_for(result.target)]

    def unlisted(self, result: Result, finding: Finding) -> list[str]:
        """The differences of a comparison that no entry knows."""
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
