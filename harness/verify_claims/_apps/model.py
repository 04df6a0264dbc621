"""The model that answers one run of an app, and logs each request."""

import difflib
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from verify_claims._apps.environment import Variables
from verify_claims._apps.made_up_replies import improvise
from verify_claims._apps.steering import Steering
from verify_claims._models.chat import Answerer, Reply, Request, Unanswered
from verify_claims._models.recording import Recording
from verify_claims_worker.protocol import Message

MAX_MADE_UP = 200
_REJECTED = (400, 413, 422)
_NOT_LET_IN = (401, 403)
"""An app may catch these and go on, but the run then says nothing about the app with its model."""
_COMPARED = 200
"""How many characters of a prompt decide which recorded request is nearest."""
Scripted = Callable[[Request], Reply | None]
"""Returns None for a request whose reply is to be made up."""


class NearestRecording(Recording):
    """A recording that also answers a reworded request, such as the request of an app that was fixed."""

    blank: Callable[[Any], Any]
    """Replaces secrets with labels, as in the recorded requests."""

    def player(self) -> Answerer:
        play, recorded = super().player(), [one.request for run in self.runs for one in run.exchanges]
        known = self.replies(loose=True)

        def answer(request: Request) -> Reply:
            if request.key(loose=True) not in known:
                request = Request.model_validate(self.blank(request.model_dump()))
            # A reply from another point of the conversation could make an agent loop for ever.
            point = len(request.messages), request.embedding
            alike = [one for one in recorded if (len(one.messages), one.embedding) == point]
            if request.key(loose=True) in known or not alike:
                return play(request)
            prompt = request.prompt[:_COMPARED]
            ratios = [difflib.SequenceMatcher(None, one.prompt[:_COMPARED], prompt).ratio() for one in alike]
            return play(alike[ratios.index(max(ratios))])

        return answer


class Model:
    """`source` is a recording's player or a live provider. Without a source, the script answers."""

    def __init__(
        self,
        source: Answerer | None,
        script: Scripted | None,
        made_up_calls: Path | None,
        variables: Variables,
        steering: Steering | None = None,
    ) -> None:
        self._steering = steering
        self._variables = variables
        self.events: list[Message] = []
        """In the form of a job's event log."""
        self._source, self._script = source, script
        self._made_up_calls = made_up_calls
        self._made_up = 0
        self._retried: dict[str, list[Message]] = {}

    def answer(self, request: Request) -> Reply:
        event: Message = {"event": "model", "at": time.time(), "request": request.model_dump()}
        try:
            reply = (
                self._ask_source(self._source, request) if self._source else self._ask_script(request, event)
            )
        except Unanswered as error:
            self.events.append(event | {"lacking": str(error)})
            raise
        failed = self._source is not None and reply.status != 200
        if self._source:
            self._note_failure(request, reply, event["at"])
        given = reply
        if self._steering and not request.embedding:
            reply = self._steering.model(request, given)
        # A secret may be spread over the events of a stream, where it could not be blanked.
        said = reply.model_dump(exclude={"response"})
        if reply != given or (request.stream and self._variables.blanked(said) != said):
            reply = reply.model_copy(update={"response": None})
        # If the provider was not reached and the client tries again, the graph has made one request.
        if given.response or not failed:
            self.events.append(event | {"reply": reply.model_dump()})
        return Reply.model_validate(self._variables.restored(reply.model_dump()))

    def _note_failure(self, request: Request, reply: Reply, at: float) -> None:
        """Log a provider's failure, unless a retry succeeds. Rejecting the request's content is an answer."""
        key = request.key()
        if reply.status == 200:
            for event in self._retried.pop(key, []):
                self.events.remove(event)
        elif reply.status in _NOT_LET_IN or "API_KEY_INVALID" in reply.text:  # Gemini's is a 400
            self.events.append({"event": "fault", "at": at, "message": reply.text})
        elif reply.status not in _REJECTED:
            event = {"event": "unserved", "at": at, "why": f"HTTP {reply.status}: {reply.text}"}
            self._retried.setdefault(key, []).append(event)
            self.events.append(event)

    def _ask_source(self, source: Answerer, request: Request) -> Reply:
        """Ask the source. A recording holds labels in place of the variables' secrets."""
        try:
            return source(request)
        except Unanswered:
            return source(Request.model_validate(self._variables.blanked(request.model_dump())))

    def _ask_script(self, request: Request, event: Message) -> Reply:
        if request.embedding:
            return Reply()  # the mock server computes the vectors
        if self._script and (reply := self._script(request)):
            return reply
        event["made_up"] = True
        self._made_up += 1
        if self._made_up > MAX_MADE_UP:
            why = f"the graph had not ended after {MAX_MADE_UP} made-up replies. Script them with --replies."
            self.events.append({"event": "fault", "at": event["at"], "message": why})
            return Reply(status=400, text=why)
        reply = improvise(request)
        if self._made_up_calls:
            with self._made_up_calls.open("a", encoding="utf-8") as file:
                file.writelines(json.dumps(call.name) + "\n" for call in reply.tool_calls)
        return reply
