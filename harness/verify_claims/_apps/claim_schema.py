"""A claim about an app, as a claim file gives it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from verify_claims._apps.scenarios import WrittenScenario
from verify_claims._files.schema import FileModel, Json, Text, Texts
from verify_claims._judging.answers import Choice
from verify_claims._judging.expectation import Expectation
from verify_claims._scenarios.faults import Mode

EVERY = "*"


def exclude_app_claims(accepted: Any) -> BeforeValidator:
    """Return a validator that gives None for an app's claim, which is read later. Editors see `accepted`."""

    def unless_graph(value: Any) -> Any:
        keys = set(value) if isinstance(value, dict) else set()
        is_graph = "workflow" not in keys and {"graph", "call", "project"} & keys
        return None if is_graph else {} if value is None else value

    return BeforeValidator(unless_graph, json_schema_input_type=accepted)


def _for_every(value: Any) -> Any:
    return value if isinstance(value, dict) else {EVERY: value}


ByName = Annotated[
    dict[str, Text], BeforeValidator(_for_every, json_schema_input_type=Text | dict[str, Text])
]
"""One value for all targets, or a value for each target's name."""


def _assignments(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    texts = {name: str(item).lower() if isinstance(item, bool) else item for name, item in value.items()}
    return [name if item is None else f"{name}={getattr(item, 'text', item)}" for name, item in texts.items()]


class WrittenGraph(FileModel):
    """`graph`, `call` and `project` have one value for all targets, or a value for each target's name."""

    graph: ByName = Field(default_factory=dict)
    call: ByName = Field(default_factory=dict)
    """Any function, in place of a graph."""
    trace: Texts = Field(default_factory=list)
    """With `call`: functions, as `module.function`, whose calls count as runs of a node of their name."""
    project: ByName = Field(default_factory=dict)
    folder: Text = "."
    """Where a graph with no project is looked for and run from."""
    input: Json = None
    """A file, or the state or the list of steps itself."""
    steps: Json = None
    """Another word for `input`."""
    replies: Json = None
    """A file of scripted replies, or the list itself."""
    recording: Text | None = None
    nearest_reply: bool = False
    """Answer a request that the recording lacks with the reply to the most similar recorded request."""
    tools: Json = None
    """A file of stubs or a recording, or the stubs themselves."""
    run_tools: bool = False
    env: Annotated[Texts, BeforeValidator(_assignments, json_schema_input_type=Texts | dict[str, Any])] = (
        Field(default_factory=list)
    )
    allow: Texts = Field(default_factory=list)
    ignore: Texts = Field(default_factory=list)
    unordered: Texts = Field(default_factory=list)
    tolerance: ByName = Field(default_factory=dict)
    store: Literal["file"] | None = None
    durability: Mode | None = None
    effects: Texts = Field(default_factory=list)
    """The tools whose calls are counted in the sink."""
    sink: Literal["plain", "keyed"] = "plain"

    @property
    def references(self) -> dict[str, str]:
        return self.call or self.graph


class WrittenComparison(WrittenGraph):
    scenarios: list[WrittenScenario] = Field(default_factory=list)
    search: bool | None = None
    """By default, only a claim with no input and no scenarios searches."""
    budget: Text | None = None
    """A number of scenarios, or a time such as 90s or 5m."""
    seed: int = 0
    waive: Texts = Field(default_factory=list)
    """The nodes, tools and lines that the search need not reach."""


class WrittenForGraph(WrittenGraph):
    expect: Expectation | None = None
    answers: list[Choice] = Field(default_factory=list)
    unsupported: dict[str, Text] = Field(default_factory=dict)
    """With `answers`: why the question does not arise on a target, by the target's name."""
    sweep: bool = False
    repeat: int | None = Field(None, ge=1, le=1000)
