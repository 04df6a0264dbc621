"""The reply of the worker's `shape` operation."""

from typing import Any, Literal

from pydantic import Field

from verify_claims._judging.names import Absence
from verify_claims._programs import shape_scripts
from verify_claims._results import Record
from verify_claims_worker.protocol import JudgedBy


class Attribute(Record):
    absent: Absence | None = None
    found_as: Literal["field", "property", "attribute", "assigned"] | None = None
    deprecations: list[str] = Field(default_factory=list)


class Keyword(Record):
    """What a call does with a keyword. The worker's `introspection.keywords` explains each `fate`."""

    fate: Literal["accepted", "rejected", "dropped", "unread", "collected", "uncallable"]
    nearest: str | None = None
    decider: str | None = None
    """The import reference of the function or model that the keyword is forwarded to."""
    judged_by: JudgedBy = "signature"


class Members(Record):
    values: list[Any]
    names: list[str]


class Facts(Record):
    label: str
    alias: bool
    """True if `of` is a subscripted generic class. The facts then describe the class itself."""
    sort: shape_scripts.Subject | Literal["typed-dict"]
    deprecations: list[str]
    attributes: dict[str, Attribute]
    keywords: dict[str, Keyword]
    members: Members | None
