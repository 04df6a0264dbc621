"""Recordings of a model's replies, which can be replayed to any target."""

import json
import threading
from collections import Counter
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text
from verify_claims._models.changes import describe_request_change
from verify_claims._models.chat import NO_WAIT, Answerer, Reply, Request, Unanswered, asking
from verify_claims._models.web import WebExchange
from verify_claims._results import Observation, Results


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Recorded(_Stored):
    request: Request
    reply: Reply

    @field_validator("request")
    @classmethod
    def _nest_tool_choice(cls, request: Request) -> Request:
        """Older recordings hold a forced tool of the Responses API in that API's own form."""
        choice = request.parameters.get("tool_choice")
        if not (isinstance(choice, dict) and choice.get("type") == "function" and "name" in choice):
            return request
        nested = {"type": "function", "function": {"name": choice["name"]}}
        return request.model_copy(update={"parameters": request.parameters | {"tool_choice": nested}})


class RecordedCall(_Stored):
    name: str
    arguments: Any
    result: Any
    live: bool = False
    """True if JSON cannot hold the tool's result, so a replay runs the tool again."""


class RecordedRun(_Stored):
    target: str = ""
    claim: str = ""
    model: str = ""
    independent: bool = False
    """True if the claim compares no targets, so each target can replay its own replies."""
    exchanges: list[Recorded] = Field(default_factory=list)
    tools: list[RecordedCall] = Field(default_factory=list)
    http: list[WebExchange] = Field(default_factory=list)

    @property
    def prompts(self) -> dict[str, list[str]]:
        replies: dict[str, list[str]] = {}
        for exchange in self.exchanges:
            replies.setdefault(exchange.request.prompt, []).append(exchange.reply.text)
        return replies


class Recording(_Stored):
    format: Literal[1] = 1
    runs: list[RecordedRun]

    def text(self) -> str:
        runs = [run.model_dump(exclude_defaults=True) for run in self.runs]
        return json.dumps({"format": self.format, "runs": runs}, indent=1) + "\n"

    def replies(self, *, loose: bool = False) -> dict[str, list[Reply]]:
        """Return the replies by request key. If several runs made a request, the first run's replies win."""
        merged: dict[str, list[Reply]] = {}
        for run in self.runs:
            own: dict[str, list[Reply]] = {}
            for exchange in run.exchanges:
                own.setdefault(exchange.request.key(loose=loose), []).append(exchange.reply)
            merged = own | merged
        return merged

    def prompts(self, claim: str = "", target: str = "") -> dict[str, list[str]]:
        """Return the replies for a workflow's `ask`, preferring the runs of `claim`."""
        merged: dict[str, list[str]] = {}
        for run in sorted(
            self.runs, key=lambda r: (r.claim != claim, not r.independent or r.target != target)
        ):
            merged = run.prompts | merged
        return merged

    def runs_of(self, claim: str, target: str) -> list[RecordedRun]:
        """Return the runs of this claim on this target. A name that no run has is ignored, as renamed."""
        runs = [run for run in self.runs if run.claim == claim] or self.runs
        return [run for run in runs if run.target == target] or runs

    def player(self) -> Answerer:
        """Return an Answerer for one run. A repeated request gets its replies in order, then the last."""
        exact, loose, asked, lock = self.replies(), self.replies(loose=True), Counter[str](), threading.Lock()

        def answer(request: Request) -> Reply:
            key = request.key() if request.key() in exact else request.key(loose=True)
            if not (replies := exact.get(key) or loose.get(key)):
                raise Unanswered(self.lacks(request), request)
            with lock:
                asked[key] += 1
                reply = replies[min(asked[key], len(replies)) - 1]
            if reply.status == 200 or not reply.response:
                return reply
            response = reply.response.model_copy(update={"headers": reply.response.headers | NO_WAIT})
            return reply.model_copy(update={"response": response})

        return answer

    def lacks(self, request: Request) -> str:
        recorded = [exchange.request for run in self.runs for exchange in run.exchanges]
        if not recorded:
            return "the recording holds no request at all"
        change = describe_request_change(recorded, request)
        return f"the recording lacks a request. In the nearest recorded one, {change}"


def make_recording(results: Results) -> Recording:
    """Return the recording of a run. A reference comes first, so that replay follows its replies."""
    runs = [
        RecordedRun(
            target=result.target,
            claim=f"{result.pack}/{result.claim}",
            model=observed.model.name,
            independent=result.reference is None,
            **_content(observed),
        )
        for result in sorted(results.results, key=lambda result: result.reference != result.target)
        if (observed := result.observed) and observed.model
        if not observed.own_graph or observed.recording is not None
    ]
    return Recording(runs=runs)


def _content(observed: Observation) -> dict[str, Any]:
    asked = [Recorded(request=asking(e.prompt), reply=Reply(text=e.reply)) for e in observed.exchanges]
    return {"exchanges": asked} if observed.recording is None else observed.recording


def read_recording(path: Path) -> Recording:
    advice = "A run with a real model writes one, as recording.json in its --out."
    try:
        content = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"is not a recording: {error.msg}. {advice}", Place(path, error.lineno)) from None
    if isinstance(content, dict) and content.get("format", 1) != 1:
        message = f"has format {content['format']}, and this release reads format 1. Upgrade verify-claims."
        raise InputError(message, Place(path))
    try:
        return Recording.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"is not a recording: {where}: {first['msg']}. {advice}", Place(path)) from None
