"""The schema of a workflow file."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from verify_claims._files.schema import FileModel, Json, Text, Texts, shorthand
from verify_claims._scenarios.faults import Damage, Effect
from verify_claims._scenarios.options import WrittenOptions

START, END = "START", "END"
MAX_NODES = 5000

Reducer = Literal["append", "add", "merge"]
Caching = Literal["none", "default", "key", "input"]
StreamMode = Literal["values", "values-by-node", "updates", "custom", "nodes"]
ErrorName = Literal["ConnectionError", "KeyError", "OSError", "RuntimeError", "TimeoutError", "ValueError"]
# An editor sees a sized workflow before `$size` is replaced.
_SIZED_NUMBER = {"type": ["integer", "string", "null"], "minimum": 1, "pattern": r"^\$"}
_EMPTY: dict[Reducer | None, Any] = {"append": [], "add": 0, "merge": {}, None: None}


class Key(FileModel):
    """A key of the state. With no reducer, the last write wins."""

    default: Json = None
    reducer: Reducer | None = None

    @property
    def initial(self) -> Any:
        return _EMPTY[self.reducer] if self.default is None else self.default


class Fail(FileModel):
    """Raise on the first `times` runs of the node, or on all of them."""

    error: ErrorName = "RuntimeError"
    times: int | None = Field(None, ge=1)


class Pause(FileModel):
    """Pause before the node, after it, or inside it with a question whose answer goes `into` a key."""

    at: Literal["before", "after", "inside"] = "inside"
    ask: Json = "Go on?"
    into: Text | None = None


class Map(FileModel):
    """Run the node `to` once for each item of the list `over`, with the item under the key `as`."""

    over: Text
    as_: Text = "item"
    to: Text
    by: Literal["router", "node"] | None = None


class Node(FileModel):
    """A node. In order, it waits, fails, emits, has its effect, pauses, returns its update, and jumps."""

    wait: float = Field(0, ge=0)
    fail: Annotated[Fail, shorthand("error", Fail | ErrorName)] | None = None
    emit: Json = None
    effect: Annotated[Effect, shorthand("id", Effect | str)] | None = None
    pause: Annotated[Pause, shorthand("at", Pause | Literal["before", "after", "inside"])] | None = None
    set_: dict[str, Json] = Field(default_factory=dict)
    compute: dict[str, Text] = Field(default_factory=dict)
    count: Text | None = None
    call: Text | None = None
    goto: Texts = Field(default_factory=list)
    map_: Map | None = None
    graph: "Graph | None" = None
    retry: int | None = Field(None, ge=1)
    cache: bool = False
    defer: bool = False
    async_: bool | None = None

    @property
    def written_keys(self) -> list[str]:
        """Return the keys that the node writes, apart from those that its `call` function writes."""
        into = self.pause.into if self.pause else None
        receipt = self.effect.into if self.effect else None
        return [key for key in (*self.set_, *self.compute, self.count, into, receipt) if key is not None]

    def pauses(self, at: str) -> bool:
        return self.pause is not None and self.pause.at == at


def _or_empty(value: Any) -> Any:
    return {} if value is None else value


class Case(FileModel):
    """One branch of a route. The first true condition wins. If no condition is true, the path ends."""

    if_: Text | None = None
    to: Texts = Field(min_length=1)


class Graph(FileModel):
    """Nodes and the edges and routes between them. A subgraph with no `state` shares its parent's."""

    state: dict[str, Annotated[Key, BeforeValidator(_or_empty)]] = Field(default_factory=dict)
    nodes: dict[str, Annotated[Node, BeforeValidator(_or_empty)]] = Field(min_length=1)
    edges: list[Text] = Field(default_factory=list)
    routes: dict[str, Annotated[list[Case], Field(min_length=1)]] = Field(default_factory=dict)


def _expand_bare_step(value: Any) -> Any:
    return {value: None} if isinstance(value, str) else value


class Step(WrittenOptions):
    """One step on a thread: `run`, `stream`, `resume`, `inspect`, `edit`, `retry`, `race` or `damage`."""

    run: dict[str, Json] | None = None
    stream: StreamMode | None = None
    resume: Json = None
    inspect: None = None
    edit: dict[str, Json] | None = None
    retry: None = None
    race: list[Json] | None = Field(None, max_length=8)
    damage: Damage | None = None

    input: dict[str, Json] | None = None
    async_: bool = False
    thread: Text = "main"
    workflow: Json = None


Steps = Annotated[
    list[Annotated[Step, BeforeValidator(_expand_bare_step, json_schema_input_type=Step | str)]],
    Field(min_length=1),
]


class WorkflowFile(Graph):
    """A graph, its first input, and the steps to take on it."""

    title: Text = ""
    size: int | None = Field(None, ge=1, le=MAX_NODES)
    cache: Caching = "none"
    input: dict[str, Json] = Field(default_factory=dict)
    limit: Annotated[int | None, WithJsonSchema(_SIZED_NUMBER)] = Field(None, ge=1)
    tasks: list[Texts] = Field(default_factory=list)
    steps: Steps | None = None
    ordered: bool = False
    validate_: bool = True
