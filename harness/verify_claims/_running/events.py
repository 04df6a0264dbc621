"""The events that a job logs, and the parser of its event log. `docs/internals.md` describes each kind.

An event stays the dictionary that JSON gave, since a large run logs millions of values. Events of unknown
kinds and fields that no class names are kept.
"""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NotRequired, TypeVar, cast

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from verify_claims._errors import NoVerdict
from verify_claims_worker.protocol import Message

E = TypeVar("E")


class Entered(TypedDict):
    node: str
    state: dict[str, Any]


class Raised(TypedDict):
    node: str
    attempt: int
    error: dict[str, Any]


class Returned(TypedDict):
    node: str
    beat: Any
    """Names the superstep, if the framework has supersteps."""
    lists: dict[str, Any]


class StepEnded(TypedDict):
    result: Any
    seconds: float
    account: NotRequired[Any]
    nodes: NotRequired[int]


class Asked(TypedDict):
    prompt: str
    reply: str


class Refused(TypedDict):
    attempt: str


class ToolResult(TypedDict):
    name: str
    arguments: Any
    result: Any
    failed: NotRequired[bool]


class ToolResultMissing(TypedDict):
    name: str
    arguments: Any
    stubbed: bool
    nearest: Any


class ModelRequest(TypedDict):
    request: dict[str, Any]
    reply: NotRequired[dict[str, Any]]
    lacking: NotRequired[str]


class Compared(TypedDict):
    file: str
    line: int
    op: str
    left: Any
    right: Any
    length: NotRequired[bool]


class Covered(TypedDict):
    lines: list[tuple[str, int]]
    """Each file and line as a list, in the order of first execution."""
    imported: dict[str, list[int]]
    branches: list[str]
    comparisons: list[Compared]


class RouteTaken(TypedDict):
    source: str
    target: str


class Located(TypedDict):
    file: str | None
    line: int | None


class GraphNode(Located):
    name: str


class GraphRoute(Located, RouteTaken):
    conditional: bool


class GraphTool(GraphNode):
    bound: bool


class Structure(TypedDict):
    nodes: list[GraphNode]
    routes: list[GraphRoute]
    tools: list[GraphTool]
    input: dict[str, Any] | None
    config: dict[str, Any] | None
    context: dict[str, Any] | None
    checkpointer: bool
    breakpoints: bool


_KINDS: dict[str, Any] = {
    "entered": Entered,
    "raised": Raised,
    "returned": Returned,
    "step": StepEnded,
    "asked": Asked,
    "refused": Refused,
    "gave": ToolResult,
    "lacking": ToolResultMissing,
    "model": ModelRequest,
    "coverage": Covered,
    "route": RouteTaken,
    "structure": Structure,
}
_NAMES = {shape: name for name, shape in _KINDS.items()}
_FIELDS: dict[str, dict[str, Any]] = {
    "answer": {"answer": Any},
    "fault": {"message": str},
    "unrecorded": {"prompt": str},
    "unserved": {"why": str},
    "effect": {"node": str, "receipt": str, "new": bool},
    "effects": {"calls": list[str]},
    "nodes": {"names": list[str]},
    "types": {"types": list[Any]},
    "dropped": {"key": str, "known": list[str]},
    "deprecated": {"category": str, "message": str},
    "logged": {"logger": str, "message": str, "template": str, "source": str},
    "store": {"name": str, "sent": dict[str, Any]},
    "checkpointer": {"source": str},
    "began": {},
    **{kind: {"node": str} for kind in ("finished", "struck")},
    **{kind: {"name": str} for kind in ("defined", "replaced", "spared")},
}
"""The fields of the simpler kinds, which have no class."""


def select(log: Iterable[Message], kind: type[E]) -> list[E]:
    """Return the events of one kind."""
    return cast("list[E]", [event for event in log if event["event"] == _NAMES[kind]])


def parse_log(lines: Iterable[str]) -> Iterator[Message]:
    """Yield the event on each line. Raise NoVerdict if a line holds no event, or a malformed one."""
    latest: dict[str, list[object]] = {}
    for line in lines:
        try:
            event = json.loads(line)
        except ValueError:
            event = None
        if not isinstance(event, dict) or not isinstance(kind := event.get("event"), str):
            raise NoVerdict("the worker's event log is garbled: a line of it holds no event")
        try:
            _validator(kind).validate_python(event)
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{first['loc'][0]}: {first['msg']}"
            raise NoVerdict(f'the worker logged a malformed "{kind}" event ({problem})') from None
        if kind == "entered":
            _share_lists(event["state"], latest)
        yield event


@cache
def _validator(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(_KINDS.get(kind) or cast("Any", TypedDict)(kind, _FIELDS.get(kind, {})))


def _share_lists(state: Message, latest: dict[str, list[object]]) -> None:
    """Keep each item of a growing list once in memory, although every node is given the whole list."""
    for key, items in state.items():
        if isinstance(items, list):
            known = latest.get(key, [])
            if json.dumps(items[: len(known)]) == json.dumps(known):  # `==` would take true for 1
                items[: len(known)] = known
            latest[key] = items
