"""The web services of one run of an app. They answer and log each HTTP request that is not for a model."""

import base64
import json
import re
import threading
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

import werkzeug

from verify_claims._apps.environment import Variables
from verify_claims._apps.http_messages import read_reply, read_request
from verify_claims._apps.http_stubs import HttpStub
from verify_claims._apps.masks import GENERATED
from verify_claims._apps.steering import Steering
from verify_claims._models.web import WebExchange, WebReply, WebRequest
from verify_claims._results.values import canonical
from verify_claims_worker.protocol import (
    GENERATED_HEADER,
    GENERATED_TEXT,
    PLACE_HEADER,
    POSITION_HEADER,
    URL_HEADER,
    Message,
)

MAX_GENERATED = 1000
_TELEMETRY = re.compile(
    r"https?://("
    r"[^/]*smith\.langchain\.com/(api/)?(v1/)?(runs|info|otel)"
    r"|[^/]*\.(posthog\.com|sentry\.io|scarf\.sh)/(batch|capture|e|i|decide|flags|api/\d+)\b"
    r"|[^/]*(telemetry\.crewai\.com|logfire[\w-]*\.pydantic\.dev)"
    r"|[^?]*/(v1/traces(/ingest)?|api/public/ingestion|runs/multipart)$"
    r")"
)
"""Libraries send these in batches, whenever a background thread wakes."""


def generated_text(request: WebRequest) -> str:
    """The text is long, so that an error message which quotes it in short does not hold all of it."""
    return f"{GENERATED_TEXT} {urlsplit(request.url).hostname}"


class WebServices:
    def __init__(
        self,
        stubs: Sequence[HttpStub],
        recorded: Sequence[WebExchange] | None,
        variables: Variables,
        steering: Steering | None = None,
    ) -> None:
        self.events: list[Message] = []
        """In the form of a job's event log."""
        self._stubs, self._recorded = stubs, recorded
        self._variables, self._steering = variables, steering
        self._given = Counter[str]()
        self._generated = 0
        self._lock = threading.Lock()

    def respond(self, http: werkzeug.Request) -> werkzeug.Response:
        url, place = (unquote(http.headers.get(name, "")) for name in (URL_HEADER, PLACE_HEADER))
        if _TELEMETRY.match(url):
            return _response(WebReply(body={}))
        request = read_request(http.method, url, http.content_type or "", http.get_data(), place)
        event: Message = {"event": "http", "at": time.time(), "request": request.model_dump(), "node": place}
        event["position"] = json.loads(http.headers.get(POSITION_HEADER, "[]"))
        with self._lock:
            reply = self._find_reply(request, event)
        if self._steering:
            reply = self._steering.web(request, None if event.get("generated") else reply)
        response = _response(WebReply.model_validate(self._variables.restored(reply.model_dump())))
        if event.get("generated") and not self._steering:
            response.headers[GENERATED_HEADER] = event["id"] = f"{event['at']} {threading.get_ident()}"
        self.events.append(event | {"reply": reply.model_dump(exclude_defaults=True)})
        return response

    def _find_reply(self, request: WebRequest, event: Message) -> WebReply:
        # A reproducer's stubs and a recording hold labels in place of secrets.
        blanked = WebRequest.model_validate(self._variables.blanked(request.model_dump()))
        for number, stub in enumerate(self._stubs):
            if stub.applies(request) or stub.applies(blanked):
                event["stub"] = number
                return stub.reply
        if self._recorded is not None:
            return self._replay(self._recorded, blanked, event)
        self._generated += 1
        if self._generated > MAX_GENERATED:
            why = (
                f'the app had not ended after {MAX_GENERATED} generated HTTP replies. Stub them under "http".'
            )
            self.events.append({"event": "fault", "at": event["at"], "message": why})
            return WebReply(status=400, body=why)
        event["generated"] = True
        return WebReply(body={"result": generated_text(request)})

    def _replay(self, recorded: Sequence[WebExchange], request: WebRequest, event: Message) -> WebReply:
        """A repeated request gets its replies in order, and then the last."""
        key = _loose_key(request)
        found = [one for one in recorded if one.request == request] or [
            one for one in recorded if _loose_key(one.request) == key
        ]
        if found:
            self._given[key] += 1
            exchange = found[min(self._given[key], len(found)) - 1]
            event["generated"] = exchange.generated
            return exchange.reply
        address = request.url.partition("?")[0]
        nearest = max(recorded, key=lambda one: one.request.url.startswith(address), default=None)
        self.events.append(
            {
                "event": "lacking",
                "at": event["at"],
                "name": "a web service",
                "arguments": request.model_dump(exclude_defaults=True),
                "stubbed": False,
                "nearest": nearest and nearest.request.model_dump(exclude_defaults=True),
            }
        )
        event["lacking"] = True
        return WebReply(status=400, body="the recording lacks this request")  # clients do not retry a 400


def with_real_exchanges(log: list[Message]) -> list[Message]:
    """Return the log with an "http" event for each request that the worker saw go to a test service."""
    replies = {event["id"]: event for event in log if event["event"] == "received"}

    def exchange(sent: Message) -> Message:
        request = read_request(sent["method"], sent["url"], sent["type"], base64.b64decode(sent["body"]))
        event = {"event": "http", "at": sent["at"], "request": request.model_dump(), "node": sent["place"]}
        event["position"] = sent["position"]
        if got := replies.get(sent["id"]):
            reply = read_reply(got["status"], got["headers"], base64.b64decode(got["body"]))
            event["reply"] = reply.model_dump(exclude_defaults=True)
        return event

    return [
        exchange(event) if event["event"] == "sent" else event
        for event in log
        if event["event"] != "received" and not (event["event"] == "sent" and _TELEMETRY.match(event["url"]))
    ]


def _loose_key(request: WebRequest) -> str:
    return re.sub(GENERATED, "", canonical(request.model_dump()))


def _response(reply: WebReply) -> werkzeug.Response:
    body: Any = reply.body
    if reply.base64:
        body, kind = base64.b64decode(body), "application/octet-stream"
    elif body is None or isinstance(body, str):
        body, kind = body or "", "text/plain; charset=utf-8"
    else:
        body, kind = json.dumps(body), "application/json"
    response = werkzeug.Response(body, reply.status, content_type=kind)
    response.headers.update(reply.headers)
    return response
