"""Parse what is done with an app: one state, or a list of steps."""

import difflib
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import Field

from verify_claims._apps.step_options import Checkpoint, Stream, View, as_list, check_options
from verify_claims._errors import Place
from verify_claims._files.document import Document
from verify_claims._files.schema import Json, Text, validate_as
from verify_claims._scenarios.faults import Damage, Mode
from verify_claims._scenarios.options import WrittenOptions, parse_options
from verify_claims._scenarios.step import Step

_VERBS = ("run", "resume", "inspect", "edit", "retry", "race", "damage")
_FEATURES = {"resume": "resume", "race": "resume", "rewind": "rewind", "inspect": "inspect", "edit": "edit"}


class WrittenAppStep(WrittenOptions):
    """One verb, with its options."""

    run: Json = None
    input: Json = None
    """Another word for `run`, as in a workflow's steps."""
    resume: Json = None
    inspect: Literal[True] | View | list[View] | None = None
    edit: dict[str, Json] = Field(default_factory=dict)
    retry: Literal[True] | None = None
    race: list[Json] = Field(default_factory=list, min_length=2, max_length=8)
    damage: Damage = "empty"

    stream: bool | Stream | list[Stream] = False
    subgraphs: bool = False
    checkpoint: Literal["latest"] | Checkpoint | None = None
    if_used: bool = False
    thread: Text = "main"
    async_: bool | None = None
    config: dict[str, Json] = Field(default_factory=dict)
    context: Json = None
    durability: Mode | None = None
    recursion_limit: int | None = Field(None, ge=1)


_KEYS = {name.rstrip("_").replace("_", "-") for name in WrittenAppStep.model_fields}


@dataclass(frozen=True)
class AppStep(Step):
    """A step on an app. A run or a resume with a `mode` is streamed. Several modes are joined by "+"."""

    subgraphs: bool = False
    views: tuple[str, ...] = ()
    """What an "inspect" reads beside the state."""
    checkpoint: str | dict[str, str] | None = None
    """The checkpoint whose id the step carries, as written."""
    if_used: bool = False
    """Whether the framework's own records count only in the parts that the project's source reads."""
    place: Place | None = field(default=None, compare=False)
    waits: bool | None = None
    """Whether the call is asynchronous. With None, it is if the app defines a coroutine."""
    config: dict[str, Any] = field(default_factory=dict)
    context: Any = None
    durability: str | None = None
    recursion_limit: int | None = None
    typed: bool = False
    """Whether the value is built into the classes that the graph's schema names, as a generated one is."""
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
        stream = f"stream {len(self.modes)} modes" if self.modes[2:] else f"stream {' and '.join(self.modes)}"
        if not self.mode or self.earlier is not None:
            return super().__str__()
        return f"resume, {stream}" if self.verb == "resume" else stream

    @property
    def modes(self) -> list[str]:
        return self.mode.split("+") if self.mode else []

    @property
    def has_surfaces(self) -> bool:
        """Return whether the step asks for more than the state and one ordinary stream."""
        is_ordinary = self.mode in (None, "values", "updates", "messages", "custom")
        return not is_ordinary or self.subgraphs or bool(self.views or (self.mode and self.if_used))

    @property
    def has_answer(self) -> bool:
        return self.verb in ("resume", "rewind") and not self.proceeds

    def with_settings_of(self, first: Any) -> "AppStep":
        """Return the step with the settings of its thread's `first` step, where it has none of its own."""
        names = ("config", "context", "durability", "factory_config", "served", "needs_checkpointer")
        settings = {name: getattr(self, name) or getattr(first, name) for name in names}
        return replace(self, **settings, waits=first.waits if self.waits is None else self.waits)

    def message(self) -> dict[str, Any]:
        """Return the step as the worker takes it."""
        request = ("value", "mode", "thread", "config", "context", "durability", "recursion_limit")
        names: tuple[str, ...] = (*request, "typed", "factory_config", "served", "needs_checkpointer")
        names += ("subgraphs", "views", "checkpoint", "if_used", "has_surfaces")
        verb = "proceed" if self.proceeds else self.verb
        return {"verb": verb, "async": self.waits} | {name: getattr(self, name) for name in names}

    @property
    def uses_saved_thread(self) -> bool:
        if self.views == ("drawing",):
            return False
        options = (self.durability, self.fault, self.target, self.checkpoint)
        return self.verb != "run" or self.value is None or any(options)

    @property
    def features(self) -> list[str]:
        mode, durability = (
            None if self.has_surfaces else self.mode and f"stream-{self.mode}",
            self.durability and f"durability-{self.durability}",
        )
        return [feature for feature in (_FEATURES.get(self.verb), mode, durability) if feature]


def fault_free_steps(steps: list[AppStep]) -> list[AppStep]:
    """Return the steps for a normal run in one process.

    Drop retries, store damage, rewinds and steps that depend on any outcome but a pause, and turn each race
    into one resume.
    """
    return [
        step.as_resume(step.value[0]) if step.verb == "race" else step
        for step in steps
        if step.verb not in ("retry", "damage", "rewind") and step.only_if in (None, "paused")
    ]


def read_app_steps(document: Document) -> list[AppStep]:
    if isinstance(document.data, dict):
        return [AppStep("run", validate_as(Json, document, "the input"))]
    if not isinstance(document.data, list) or not document.data:
        raise document.error('the input is one state, as in {"question": "…"}, or a list of steps.')
    steps: list[AppStep] = []
    configs: dict[str, dict[str, Any]] = {}
    for index in range(len(document.data)):
        step, written = _read_step(document.at(index))
        if not steps and (step.verb not in ("run", "edit") or written.if_):
            raise document.error("nothing has run on this thread yet. Begin with a state.", index)
        step = parse_options(step, written, steps, document.at(index))
        configs[step.thread] = step.config or configs.get(step.thread, {})
        steps.append(replace(step, factory_config=configs[step.thread], place=document.place(index)))
    return steps


def _read_step(document: Document) -> tuple[AppStep, WrittenAppStep]:
    data = document.data
    if data in ("inspect", "resume", "retry"):
        return AppStep(data, proceeds=data == "resume"), WrittenAppStep()
    if not isinstance(data, dict):
        raise document.error('a step is a state, or a mapping with "run" or "resume".')
    if not _is_step(data):
        _refuse_misspelt_step(document)
        return AppStep("run", validate_as(Json, document, "the state"), implicit=True), WrittenAppStep()
    written: WrittenAppStep = validate_as(WrittenAppStep, document, "the step")
    keys = [key for key in (*_VERBS, "input") if key in data]
    if len(keys) != 1:
        raise document.error(f"a step has exactly one of: {', '.join(_VERBS)}.")
    check_options(keys[0], document)
    return _step_of(written, keys[0]), written


def _step_of(written: WrittenAppStep, key: str) -> AppStep:
    verb: Any = "run" if key == "input" else key
    return AppStep(
        verb,
        value=None if verb in ("inspect", "retry") else getattr(written, key),
        thread=written.thread,
        mode="updates" if written.stream is True else "+".join(as_list(written.stream)) or None,
        subgraphs=written.subgraphs,
        views=tuple(as_list(written.inspect)),
        checkpoint=written.model_dump(include={"checkpoint"})["checkpoint"],
        if_used=written.if_used,
        waits=written.async_,
        config=written.config,
        context=written.context,
        durability=written.durability,
        recursion_limit=written.recursion_limit,
    )


def written_steps(steps: list[AppStep]) -> list[Any]:
    """Return steps that run in one process as a file has them, each with its verb."""

    def write(step: AppStep) -> Any:
        options = {
            "stream": step.modes if step.modes[1:] else step.mode,
            "subgraphs": step.subgraphs or None,
            "checkpoint": step.checkpoint,
            "if-used": step.if_used or None,
            "thread": step.thread if step.thread != "main" else None,
            "async": step.waits,
            "config": step.config or None,
            "context": step.context,
            "durability": step.durability,
            "recursion-limit": step.recursion_limit,
        }
        value = list(step.views) or True if step.verb == "inspect" else step.value
        given = {name: one for name, one in options.items() if one is not None}
        return "resume" if step.proceeds else {step.verb: value} | given

    return list(map(write, steps))


def scenario_steps(written: list[Any], *, literal: bool) -> list[AppStep]:
    """Read back `written_steps`. Unless `literal`, the first step's config and context hold for all."""
    steps: list[AppStep] = []
    configs: dict[str, dict[str, Any]] = {}
    for one in written:
        if one == "resume":
            step = AppStep("resume", proceeds=True)
        else:
            step = _step_of(WrittenAppStep.model_validate(one), next(key for key in _VERBS if key in one))
        configs[step.thread] = step.config or configs.get(step.thread, {})
        step = replace(step, typed=not literal, factory_config=configs[step.thread])
        steps.append(step.with_settings_of(steps[0]) if steps and not literal else step)
    return steps


def _is_step(data: dict[str, Any]) -> bool:
    """Return whether the mapping is a step. A state may have a key such as `input` or `retry` too."""
    if set(data) & {"run", "resume", "stream"}:
        return True
    return set(data) <= _KEYS and (isinstance(data.get("input"), dict) or bool(set(data) & set(_VERBS)))


def _refuse_misspelt_step(document: Document) -> None:
    """Refuse a state that would be a valid step but for misspelt keys, which would test nothing."""
    data = document.data
    for key in data:
        if sorted(key.lower()) == sorted("resume") or key == "resum":
            raise document.error(f'unknown key "{key}". Did you mean "resume"?', key)
    known = {key: value for key, value in data.items() if key in _KEYS}
    near = {key: difflib.get_close_matches(key, _KEYS, 1, 0.75) for key in data if key not in known}
    if not _is_step(known) or not all(near.values()):
        return
    try:
        WrittenAppStep.model_validate(known)
    except ValueError:
        return
    key, (meant,) = next(iter(near.items()))
    advice = 'If this is a state, write {"run": STATE}.'
    raise document.error(f'unknown key "{key}". Did you mean "{meant}"? {advice}', key)
