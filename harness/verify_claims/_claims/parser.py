"""Parse claim files into packs."""

import re
from collections.abc import Iterable
from pathlib import Path

from verify_claims._checks.claim import Claim, Pack
from verify_claims._claims.schema import ClaimFields, ClaimFile
from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._files import bundled
from verify_claims._files.document import Document, read_document
from verify_claims._files.schema import validate
from verify_claims._kinds import KINDS, read_question
from verify_claims._targets.target_entries import read_target
from verify_claims._workflows.features import FEATURES

_SOURCE = re.compile(r"(?!\w+://)(.+?\.\w+):(\d+)")


def read_packs(references: Iterable[str], base: Path) -> list[Pack]:
    """Return the packs for the references: claim files, folders of them, or names of bundled packs."""
    reader = _Reader()
    packs = [reader.pack(path) for reference in references for path in _files(reference, base, None)]
    # An included file runs only as part of the including file, on that file's targets.
    return [pack for pack in dict.fromkeys(packs) if pack not in reader.included]


def _files(reference: str, base: Path, place: Place | None) -> list[Path]:
    path = bundled.find(reference, "claims", base, place)
    if path.is_file():
        return [path]
    files = sorted(file for file in path.rglob("*") if file.suffix in bundled.SUFFIXES and file.is_file())
    visible = [file for file in files if not any(part[0] == "." for part in file.relative_to(path).parts)]
    if not (found := [file for file in visible if is_claim_file(file)]):
        raise InputError(f'the folder "{reference}" holds no claim file.', place)
    return found


def is_claim_file(path: Path) -> bool:
    """Return whether a file in a claims folder is a claim file, not a workflow, input or baseline."""
    if ".claims." in path.name:
        return True
    data = read_document(path).data
    if not isinstance(data, dict):
        return path.suffix != ".json"
    if "format" in data and "claims" not in data:  # a baseline, recording or results file
        return False
    # Treat any other YAML as claims, so that a misspelt key is reported instead of skipped.
    return bool({"claims", "include"} & set(data)) or (path.suffix != ".json" and "nodes" not in data)


class _Reader:
    def __init__(self) -> None:
        self.included: set[Pack] = set()
        self._packs: dict[Path, Pack] = {}
        self._open: list[Path] = []
        self._names: set[str] = set()

    def pack(self, path: Path) -> Pack:
        if path not in self._packs:
            self._open.append(path)
            self._packs[path] = self._read(read_document(path))
            self._open.pop()
        return self._packs[path]

    def _read(self, document: Document) -> Pack:
        file = validate(ClaimFile, document)
        if not file.claims and not file.include:
            raise document.error('there are no claims. List them under "claims".', "claims")
        name = self._name(document.path)
        targets = {
            key: read_target(key, entry, document.at("targets", key)) for key, entry in file.targets.items()
        }
        claims: dict[str, Claim] = {}
        for index, entry in enumerate(file.claims):
            claim = _read_claim(name, entry, document.at("claims", index), list(targets))
            if first := claims.get(claim.id):
                assert first.place is not None
                message = f'duplicate id "{claim.id}", first on line {first.place.line}. Rename one.'
                raise document.error(message, "claims", index, "id")
            claims[claim.id] = claim
        includes = [
            pack for index, item in enumerate(file.include) for pack in self._include(item, document, index)
        ]
        return Pack(name, file.title or name, targets, list(claims.values()), includes, document.place())

    def _include(self, reference: str, document: Document, index: int) -> list[Pack]:
        paths = _files(reference, document.path.parent, document.place("include", index))
        paths = [path for path in paths if path != document.path] or paths
        if any(path in self._open for path in paths):
            raise document.error(
                f'"{reference}" includes this file in turn. Remove one of the includes.', "include", index
            )
        packs = [self.pack(path) for path in paths]
        self.included.update(packs)
        return packs

    def _name(self, path: Path) -> str:
        name = bundled.name_of(path, "claims") or path.stem.removesuffix(".claims")
        if name in self._names:
            name = shown(path)
        self._names.add(name)
        return name


def _read_claim(pack: str, entry: ClaimFields, document: Document, targets: list[str]) -> Claim:
    kinds = [key for key in document.data if key in KINDS]
    if not kinds:
        raise document.error(f'the claim "{entry.id}" has no kind. Give it one of: {", ".join(KINDS)}.')
    if len(kinds) > 1:
        raise document.error(
            f'a claim has one kind, and this has "{kinds[0]}" too. Split it into two claims.', kinds[1]
        )
    # A file with no targets takes them from elsewhere, so its names cannot be validated here.
    for index, name in enumerate(entry.target or [] if targets else []):
        if name not in targets:
            raise document.error(f'unknown target "{name}".{suggest(name, targets)}', "target", index)
    for index, name in enumerate(entry.about):
        if name not in FEATURES:
            raise document.error(f'unknown feature "{name}".{suggest(name, FEATURES)}', "about", index)
    source = _SOURCE.fullmatch(entry.source or "")
    return Claim(
        pack=pack,
        id=entry.id,
        kind=kinds[0],
        question=read_question(kinds[0], document.at(kinds[0])),
        place=document.place(),
        targets=tuple(dict.fromkeys(entry.target)) if entry.target else None,
        says=entry.says,
        source=entry.source,
        source_place=Place(document.path.parent / source[1], int(source[2])) if source else None,
        group=entry.group,
        about=tuple(entry.about),
        cause=entry.cause,
        promises=entry.promises,
        show=entry.show,
    )
