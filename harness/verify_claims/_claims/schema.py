"""The schema of a claim file."""

from typing import Any

from pydantic import Field, create_model

from verify_claims._files.schema import FileModel, Text, Texts
from verify_claims._kinds import KINDS
from verify_claims._targets.target_entries import WrittenTarget


class ClaimFields(FileModel):
    """The keys that any claim may have, in addition to its kind."""

    id: Text = Field(min_length=1)
    says: Text | None = None
    source: Text | None = None
    target: Texts | None = Field(None, min_length=1)
    group: Text | None = None
    about: Texts = Field(default_factory=list)
    """The features in question. The claim is unsupported where one is not built into the framework."""
    cause: Text | None = None
    promises: dict[str, Text] = Field(default_factory=dict)
    show: bool = False


# Each kind validates its own value, so a run imports only the kinds that it uses.
_kind_fields: dict[str, Any] = {f"{kind}_": (Any, None) for kind in KINDS}
ClaimEntry = create_model("ClaimEntry", __base__=ClaimFields, **_kind_fields)


class ClaimFile(FileModel):
    title: Text = ""
    targets: dict[str, WrittenTarget] = Field(default_factory=dict)
    include: Texts = Field(default_factory=list)
    claims: list[ClaimEntry] = Field(default_factory=list)
    definitions: Any = None
    """Ignored. Use it to define YAML anchors."""
