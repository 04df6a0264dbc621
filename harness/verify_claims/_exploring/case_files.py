"""Saves a finding as an ordinary workflow file and claim file."""

from collections.abc import Sequence
from pathlib import Path

from verify_claims._checks.claim import Claim
from verify_claims._claims.parser import read_packs
from verify_claims._exploring.case import SavedCase
from verify_claims._files.atomic import write_atomically
from verify_claims._files.yaml_writer import as_yaml
from verify_claims._naming import slug
from verify_claims._targets.target import Target
from verify_claims._targets.target_entries import entry_of


def save(folder: Path, name: str, title: str, written: SavedCase, targets: Sequence[Target]) -> Claim:
    """Write both files, and return the claim as `check` reads it. The pack is named after the claim."""
    name = slug(name, keep="A-Za-z0-9-", strip="")
    claim = {"id": name, written.kind: {"workflow": f"{name}.yaml", **written.claim}}
    files = {
        f"{name}.yaml": {"title": title, **written.workflow},
        f"{name}.claims.yaml": {"targets": {t.name: entry_of(t) for t in targets}, "claims": [claim]},
    }
    for file, data in files.items():
        write_atomically(folder / file, as_yaml(data, inline=True))
    return read_packs([f"{name}.claims.yaml"], folder)[0].claims[0]


def discard(claim: Claim) -> None:
    """Delete the files of a finding that a smaller finding has replaced."""
    assert claim.place is not None
    for name in (f"{claim.id}.yaml", f"{claim.id}.claims.yaml"):
        claim.place.file.with_name(name).unlink(missing_ok=True)
