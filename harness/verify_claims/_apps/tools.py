"""Results that replace an app's tools: stubs, or those of a recorded run."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Json, validate_as
from verify_claims._models.recording import RecordedCall, read_recording


class Stub(FileModel):
    """The result of each call that has these arguments, whatever other arguments the call has."""

    arguments: dict[str, Json] = Field(default_factory=dict)
    result: Json


def _as_stubs(value: Any) -> Any:
    """Return the value as a list of stubs. A bare value is the result of every call."""
    cases = value if isinstance(value, list) else [value]
    are_cases = all(isinstance(case, dict) and "result" in case and len(case) <= 2 for case in cases)
    return cases if cases and are_cases else [{"result": value}]


Stubs = dict[str, Annotated[list[Stub], BeforeValidator(_as_stubs)]]


class StubsFile(FileModel):
    format: Literal[1] = 1
    tools: Stubs


@dataclass(frozen=True)
class Tools:
    stubs: dict[str, list[Stub]] = field(default_factory=dict)
    recorded: list[RecordedCall] | None = None


def read_tools(document: Document) -> Tools:
    data = document.data if isinstance(document.data, dict) else {}
    if "format" in data and "runs" in data:
        runs = read_recording(document.path).runs
        return Tools(recorded=[call for run in runs for call in run.tools])
    if "tools" in data:
        return Tools(validate_as(StubsFile, document, "the file").tools)
    return Tools(validate_as(Stubs, document, '"tools"'))
