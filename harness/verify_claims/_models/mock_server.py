"""A mock server on loopback that speaks the chat APIs of OpenAI, Anthropic and OCI.

    with MockServer(script.answer) as server:
        run(Job(..., env=server.env, allow=(server.address,)))
    server.requests, server.faults

The server starts in about a millisecond, so each run can have its own. An `Answerer` chooses the replies:
`fake_reply`, `script.Script.answer`, `upstream.Upstream.answer` or `recording.Recording.player()`.
"""

import hashlib
import json
import socket
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import unquote

import werkzeug
from werkzeug.serving import WSGIRequestHandler, make_server

from verify_claims._models import messages_api, responses, wire
from verify_claims._models.chat import Answerer, Reply, Request, Unanswered
from verify_claims_adapters.models import fake
from verify_claims_worker.protocol import PLACE_HEADER, URL_HEADER

API_KEY = "stand-in-key"
UNSUPPORTED = "the mock server handles chat requests only"
_MAX_BODY = 64 << 20
_POLL_SECONDS = 0.01  # each run stops a server, and waits this long for it
_FORMATS = {
    "/chat/completions": wire.COMPLETIONS,
    "/responses": wire.Format(responses.read, responses.whole, responses.events),
    "/v1/messages": wire.Format(messages_api.read, messages_api.whole, messages_api.events),
    "/actions/chat": wire.OCI_CHAT,
}

Verifier = Callable[[str, Mapping[str, str], bytes], str | None]
"""Takes a signed request's path, lower-case headers and body, and returns what is wrong, or None."""

Other = Callable[[werkzeug.Request], werkzeug.Response]
"""Answers a request that an app addressed elsewhere, and that is for no model."""


def fake_reply(request: Request) -> Reply:
    return Reply(text=fake.answer(request.prompt))


class MockServer:
    """The mock server. It accepts any API key, and the OCI signatures that `verify` accepts."""

    def __init__(
        self, answer: Answerer = fake_reply, verify: Verifier | None = None, other: Other | None = None
    ) -> None:
        self.requests: list[Request] = []
        """Every chat request in order of arrival, including a client's retries."""
        self.faults: list[str] = []
        """Why each refused or failed request got no reply. The framework is not to blame for these."""
        self._answer = answer
        self._verify = verify
        self._other = other
        self._seen = Counter[str]()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        # Bound here, because werkzeug would look the address up in DNS, and exit if it cannot bind.
        with socket.create_server(("127.0.0.1", 0), backlog=128) as listener:
            self.address = f"127.0.0.1:{listener.getsockname()[1]}"
            application = werkzeug.Request.application(self._respond)
            self._server = make_server(
                "127.0.0.1", 0, application, threaded=True, request_handler=_Handler, fd=listener.fileno()
            )
        self.url = f"http://{self.address}"
        self.base_url = f"{self.url}/v1"
        threading.Thread(target=self._server.serve_forever, args=[_POLL_SECONDS], daemon=True).start()

    @property
    def env(self) -> dict[str, str]:
        """The variables that point an OpenAI client here. LangChain reads the second name first."""
        return {"OPENAI_BASE_URL": self.base_url, "OPENAI_API_BASE": self.base_url, "OPENAI_API_KEY": API_KEY}

    def __enter__(self) -> "MockServer":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._server.shutdown()

    def _respond(self, http: werkzeug.Request) -> werkzeug.Response:
        format_ = next((format_ for ending, format_ in _FORMATS.items() if http.path.endswith(ending)), None)
        if format_ is None or http.method != "POST":
            if self._other and URL_HEADER in http.headers:
                return self._other(http)
            return self._refuse(404, f"{UNSUPPORTED}, not {http.method} {http.path}")
        if http.content_length is None or http.content_length > _MAX_BODY:
            return self._refuse(400, f"a request needs a Content-Length of at most {_MAX_BODY >> 20} MB")
        url = http.environ["RAW_URI"]  # a signature covers the URL as it was sent
        headers = {name.lower(): value for name, value in http.headers}
        if problem := self._authenticate(url, headers, http.get_data()):
            return self._refuse(401, problem)
        try:
            request = format_.read(url.partition("?")[0], json.loads(http.get_data()))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            return self._refuse(400, f"the request cannot be read: {error!r}")
        request = request.model_copy(update={"place": unquote(headers.get(PLACE_HEADER, ""))})
        reply, identifier = self._reply(request)
        if reply.stall:
            self._closed.wait()
            return _error_response(504, "the model stalled")
        if reply.status != 200:
            return _error_response(reply.status, reply.text)
        if request.stream:
            events = (f"data: {event}\n\n" for event in format_.events(request, reply, identifier))
            return werkzeug.Response(events, content_type="text/event-stream")
        return werkzeug.Response(
            json.dumps(format_.whole(request, reply, identifier)), mimetype="application/json"
        )

    def _refuse(self, status: int, reason: str) -> werkzeug.Response:
        self.faults.append(reason)
        return _error_response(status, reason)

    def _authenticate(self, path: str, headers: Mapping[str, str], body: bytes) -> str | None:
        """Return what is wrong with the request's credentials, or None."""
        scheme = headers.get("authorization", "").partition(" ")[0]
        if scheme == "Signature":
            return self._verify(path, headers, body) if self._verify else "no signing key is known here"
        if path.endswith("/actions/chat") or "/openai/v1/" in path:
            return "the request is not signed"
        has_key = scheme == "Bearer" or "api-key" in headers or "x-api-key" in headers
        return None if has_key else "the request has no API key"

    def _reply(self, request: Request) -> tuple[Reply, str]:
        """Return the reply and its id, which is unique within a run: graphs merge messages by id."""
        self.requests.append(request)
        try:
            reply = self._answer(request)
        except Unanswered as error:
            return Reply(status=400, text=str(error)), ""  # clients do not retry a 400
        if reply.stall or reply.status != 200:
            self.faults.append("the model stalled" if reply.stall else f"HTTP {reply.status}: {reply.text}")
            return reply, ""
        key = request.key(loose=True)
        with self._lock:
            self._seen[key] += 1
            identifier = hashlib.sha256(f"{self._seen[key]} {key}".encode()).hexdigest()[:22]
        calls = [
            call.model_copy(update={"id": call.id or f"call_{identifier}{index:02}"})
            for index, call in enumerate(reply.tool_calls)
        ]
        return reply.model_copy(update={"tool_calls": calls}), identifier


def _error_response(status: int, message: str) -> werkzeug.Response:
    headers = {"Retry-After-Ms": "1"}  # waiting would change nothing here
    return werkzeug.Response(json.dumps(wire.error(status, message)), status, headers, "application/json")


class _Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: Any) -> None:
        """Keep the access log off the user's terminal."""
