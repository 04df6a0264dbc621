"""The base class of every record in results.json."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Record(BaseModel):
    # Keys that a later release adds are kept, so merging or comparing its files loses nothing.
    model_config = ConfigDict(frozen=True, defer_build=True, extra="allow")


def optional(empty: Callable[[], object] = lambda: None) -> Any:
    """Return a field that is left out of the file while it is empty."""
    return Field(default_factory=empty, exclude_if=lambda value: value == empty())
