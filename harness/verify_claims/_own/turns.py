"""What is done with a user's graph: one state, or a list of turns."""

import typing
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import Field

from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Json, Text, validate_as
from verify_claims._workflows.disturbances import Damage, Fault, Mode, Point
from verify_claims._workflows.scenario import Action
from verify_claims._workflows.workflow import Workflow

_VERBS = ("run", "resume", "inspect", "edit", "retry", "race", "damage")
_NO_WORKFLOW = typing.cast("Workflow", None)
_FEATURES = {"resume": "resume", "race": "resume", "rewind": "rewind", "inspect": "inspect", "edit": "edit"}


class WrittenTurn(FileModel):
    """One verb, with its options. Those from `kill` on give each turn a process of its own."""

    run: Json = None
    input: Json = None
    """Another word for `run`, as in a workflow's steps."""
    resume: Json = None
    inspect: Literal[True] | None = None
    edit: dict[str, Json] = Field(default_factory=dict)
    retry: Literal[True] | None = None
    race: list[Json] = Field(default_factory=list, min_length=2, max_length=8)
    damage: Damage = "empty"

    stream: Literal["values", "updates", "messages", "custom", True, False] = False
    thread: Text = "main"
    async_: bool | None = None
    config: dict[str, Json] = Field(default_factory=dict)
    context: Json = None
    durability: Mode | None = None

    kill: Point | None = None
    raise_: Point | None = None
    from_: int | None = Field(None, ge=1)
    if_: Literal["paused", "failed", "killed", "completed"] | None = None
    target: Text | None = None


_KEYS = {name.rstrip("_") for name in WrittenTurn.model_fields}


@dataclass(frozen=True)
class Turn(Action):
    """An action that belongs to no workflow. A run or a resume with a `mode` is streamed."""

    workflow: Workflow = _NO_WORKFLOW
    waits: bool | None = None
    """Whether it is asynchronous. None leaves that to the app: one that defines a coroutine is."""
    config: dict[str, Any] = field(default_factory=dict)
    context: Any = None
    durability: str | None = None
    proceeds: bool = False
    """A bare "resume", which sends no answer. With any other resume, None is the answer."""
    implicit: bool = False
    """A state that was written without "run", so it may be a misspelt step."""
    factory_config: dict[str, Any] = field(default_factory=dict)
    """The latest `config` of its thread, from which a factory builds the graph."""
    served: bool = False
    """The app is written for a server, which supplies a checkpointer and a store."""
    needs_checkpointer: bool = False
    """Some step of the claim cannot be taken without one."""

    def __str__(self) -> str:
        return f"resume, stream {self.mode}" if self.mode and self.verb == "resume" else super().__str__()

    def message(self) -> dict[str, Any]:
        """As the worker takes it."""
        request = ("value", "mode", "thread", "config", "context", "durability")
        names = (*request, "factory_config", "served", "needs_checkpointer")
        verb = "proceed" if self.proceeds else self.verb
        return {"verb": verb, "async": self.waits} | {name: getattr(self, name) for name in names}

    @property
    def uses_saved_thread(self) -> bool:
        return self.verb != "run" or self.value is None or bool(self.durability or self.fault or self.target)

    @property
    def features(self) -> list[str]:
        mode, durability = (
            self.mode and f"stream-{self.mode}",
            self.durability and f"durability-{self.durability}",
        )
        return [feature for feature in (_FEATURES.get(self.verb), mode, durability) if feature]


def calm(turns: list[Turn]) -> list[Turn]:
    """Those for an undisturbed run in one process, which has no faults, and no steps that repair them."""
    return [
        replace(turn, verb="resume", value=turn.value[0]) if turn.verb == "race" else turn
        for turn in turns
        if turn.verb not in ("retry", "damage", "rewind") and turn.only_if in (None, "paused")
    ]


def read_turns(document: Document) -> list[Turn]:
    if isinstance(document.data, dict):
        return [Turn("run", value=validate_as(Json, document, "the input"))]
    if not isinstance(document.data, list) or not document.data:
        raise document.error('the input is one state, as in {"question": "…"}, or a list of turns.')
    turns: list[Turn] = []
    configs: dict[str, dict[str, Any]] = {}
    for index in range(len(document.data)):
        turn = _turn(document.at(index))
        requests = [n for n, other in enumerate(turns) if other.is_request and other.thread == turn.thread]
        if (not turns and (turn.verb not in ("run", "edit") or turn.only_if)) or (
            turn.verb == "retry" and not requests
        ):
            raise document.error("nothing has run on this thread yet. Begin with a state.", index)
        if turn.earlier not in (None, *requests):
            message = '"from" is the number, from 1, of an earlier turn that ran this thread to a pause.'
            raise document.error(message, index, "from")
        configs[turn.thread] = turn.config or configs.get(turn.thread, {})
        turns.append(replace(turn, factory_config=configs[turn.thread]))
    return turns


def _turn(document: Document) -> Turn:
    data = document.data
    if data in ("inspect", "resume", "retry"):
        return Turn(data, proceeds=data == "resume")
    if not isinstance(data, dict):
        raise document.error('a turn is a state, or a mapping with "run" or "resume".')
    if not _is_turn(data):
        for key in data:
            if sorted(key.lower()) == sorted("resume") or key == "resum":
                raise document.error(f'unknown key "{key}". Did you mean "resume"?', key)
        return Turn("run", value=validate_as(Json, document, "the state"), implicit=True)
    written: WrittenTurn = validate_as(WrittenTurn, document, "the turn")
    keys = [key for key in (*_VERBS, "input") if key in data]
    if len(keys) != 1:
        raise document.error(f"a turn has exactly one of: {', '.join(_VERBS)}.")
    verb: Any = "run" if keys[0] == "input" else keys[0]
    for option in ("stream", "kill", "raise"):
        if data.get(option) and verb not in ("run", "resume", "retry"):
            raise document.error(f'"{option}" goes with a run or a resume, not with "{verb}".', option)
    turn = Turn(
        verb,
        value=None if verb in ("inspect", "retry") else getattr(written, keys[0]),
        thread=written.thread,
        mode="updates" if written.stream is True else written.stream or None,
        fault=_fault(written, document),
        only_if=written.if_,
        target=written.target,
        waits=written.async_,
        config=written.config,
        context=written.context,
        durability=written.durability,
    )
    if written.from_ is None:
        return turn
    if verb != "resume":
        raise document.error('"from" goes with a "resume" that has an answer.', "from")
    return replace(turn, verb="rewind", earlier=written.from_ - 1)


def _fault(written: WrittenTurn, document: Document) -> Fault | None:
    if written.kill and written.raise_:
        raise document.error('a turn has one fault. Keep "kill" or "raise".', "raise")
    if (point := written.kill or written.raise_) is None:
        return None
    ((moment, node),) = point.moments
    return Fault("kill" if written.kill else "raise", moment, node, point.run)


def _is_turn(data: dict[str, Any]) -> bool:
    """A state may have a key such as `input` or `retry`, so those make a turn only among a turn's keys."""
    if set(data) & {"run", "resume", "stream"}:
        return True
    return set(data) <= _KEYS and (isinstance(data.get("input"), dict) or bool(set(data) & set(_VERBS)))
