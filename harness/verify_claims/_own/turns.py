"""What is done with a user's graph: one state, or a list of turns."""

import typing
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from pydantic import Field

from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Json, Text, validate_as

Verb = Literal["run", "resume", "proceed", "inspect", "edit"]
Mode = Literal["values", "updates", "messages", "custom"]
_VERBS: tuple[Verb, ...] = typing.get_args(Verb)


class WrittenTurn(FileModel):
    """One of `run`, `resume`, `proceed`, `inspect` and `edit`. `stream` goes with the first three."""

    run: Json = None
    input: Json = None
    """Another word for `run`, as in a workflow's steps."""
    resume: Json = None
    proceed: Literal[True] | None = None
    inspect: Literal[True] | None = None
    edit: dict[str, Json] | None = None

    stream: Mode | bool = False
    thread: Text = "main"
    async_: bool | None = None
    config: dict[str, Json] = Field(default_factory=dict)
    context: Json = None


_KEYS = {name.rstrip("_") for name in WrittenTurn.model_fields}


@dataclass(frozen=True)
class Turn:
    verb: Verb
    value: Any = None
    mode: str | None = None
    thread: str = "main"
    asynchronous: bool | None = None
    """None leaves it to the app: one that defines a coroutine is run asynchronously."""
    config: dict[str, Any] = field(default_factory=dict)
    context: Any = None
    durability: str | None = None

    def __str__(self) -> str:
        if self.mode is None:
            return self.verb
        return f"stream {self.mode}" if self.verb == "run" else f"{self.verb}, stream {self.mode}"

    def message(self) -> dict[str, Any]:
        """As the worker takes it."""
        return asdict(self) | {"async": self.asynchronous}

    @property
    def features(self) -> list[str]:
        own = {"run": [], "proceed": ["resume"]}.get(self.verb, [self.verb])
        return [*own, f"stream-{self.mode}"] if self.mode else list(own)


def read_turns(document: Document) -> list[Turn]:
    if isinstance(document.data, dict):
        return [Turn("run", validate_as(Json, document, "the input"))]
    if not isinstance(document.data, list) or not document.data:
        raise document.error('the input is one state, as in {"question": "…"}, or a list of turns.')
    turns = [_turn(document.at(index)) for index in range(len(document.data))]
    started: set[str] = set()
    for index, turn in enumerate(turns):
        if turn.verb in ("resume", "proceed") and turn.thread not in started:
            raise document.error(f'nothing has run on the thread "{turn.thread}". Begin with a state.', index)
        started.add(turn.thread)
    return turns


def _turn(document: Document) -> Turn:
    data = document.data
    if isinstance(data, str) and data in ("inspect", "proceed"):
        return Turn(typing.cast(Verb, data))
    if not isinstance(data, dict):
        raise document.error('a turn is a state, or a mapping with "run" or "resume".')
    if not _is_turn(data):
        for key in data:
            if sorted(key.lower()) == sorted("resume") or key == "resum":
                raise document.error(f'unknown key "{key}". Did you mean "resume"?', key)
        return Turn("run", validate_as(Json, document, "the state"))
    written: WrittenTurn = validate_as(WrittenTurn, document, "the turn")
    keys = [key for key in (*_VERBS, "input") if key in data]
    if len(keys) != 1:
        raise document.error(f"a turn has exactly one of: {', '.join(_VERBS)}.")
    verb = typing.cast(Verb, "run" if keys[0] == "input" else keys[0])
    if written.stream and verb in ("inspect", "edit"):
        raise document.error(f'"{verb}" cannot be streamed.', "stream")
    value = None if verb in ("proceed", "inspect") else getattr(written, keys[0])
    if value is None and verb == "resume":
        verb = "proceed"
    mode = "updates" if written.stream is True else written.stream or None
    return Turn(verb, value, mode, written.thread, written.async_, written.config, written.context)


def _is_turn(data: dict[str, Any]) -> bool:
    """Many states have a key named `input`, so that one makes a turn only if it holds a whole state."""
    if set(data) & {*_VERBS, "stream"}:
        return True
    return isinstance(data.get("input"), dict) and set(data) <= _KEYS
