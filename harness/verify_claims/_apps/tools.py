"""Results that replace an app's tools, functions and web services: stubs, or those of a recorded run."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from verify_claims._apps.http_stubs import HttpStub
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Json, validate_as
from verify_claims._models.recording import RecordedCall, read_recording
from verify_claims._models.web import WebExchange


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


def _check_dotted(stubs: dict[str, list[Stub]]) -> dict[str, list[Stub]]:
    for name in stubs:
        if "." not in name or not all(part.isidentifier() for part in name.split(".")):
            raise ValueError(f'"{name}" is no dotted name. Write module.function, or module.Class.method.')
    return stubs


class StubsFile(FileModel):
    format: Literal[1] = 1
    tools: Stubs = Field(default_factory=dict)
    functions: Annotated[Stubs, AfterValidator(_check_dotted)] = Field(default_factory=dict)
    http: list[HttpStub] = Field(default_factory=list)


@dataclass(frozen=True)
class Services:
    """What stands in for the app's functions and web services."""

    functions: tuple[str, ...] = ()
    """The names among the stubs that are those of functions, and not of tools."""
    http: tuple[HttpStub, ...] = ()
    recorded: list[WebExchange] | None = None

    def sections(self, stubs: dict[str, Any]) -> dict[str, Any]:
        """Return the content of a file with these stubs."""
        sections = {
            "tools": {name: cases for name, cases in stubs.items() if name not in self.functions},
            "functions": {name: stubs[name] for name in self.functions},
            "http": [stub.model_dump(exclude_defaults=True) for stub in self.http],
        }
        return {name: section for name, section in sections.items() if section or name == "tools"}


@dataclass(frozen=True)
class Tools:
    stubs: dict[str, list[Stub]] = field(default_factory=dict)
    recorded: list[RecordedCall] | None = None
    services: Services = Services()


def read_tools(document: Document) -> Tools:
    data = document.data if isinstance(document.data, dict) else {}
    if "format" in data and "runs" in data:
        runs = read_recording(document.path).runs
        services = Services(recorded=[exchange for run in runs for exchange in run.http])
        return Tools(recorded=[call for run in runs for call in run.tools], services=services)
    if data.keys() & {"tools", "functions", "http"}:
        file = validate_as(StubsFile, document, "the file")
        return Tools(file.tools | file.functions, services=Services(tuple(file.functions), tuple(file.http)))
    return Tools(validate_as(Stubs, document, '"tools"'))
