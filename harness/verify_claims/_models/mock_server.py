"""A mock server on loopback that speaks every wire format of `formats.registry`.

    with MockServer(script.answer) as server:
        run(Job(..., env=server.env, allow=(server.address,)))
    server.requests, server.faults

The server starts in about a millisecond, so each run can have its own. An `Answerer` chooses the replies:
`fake_reply`, `script.Script.answer`, `forwarding.Upstream.answer` or `recording.Recording.player()`.
"""

import hashlib
import json
import os
import selectors
import socket
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, urlsplit

import werkzeug
from werkzeug.serving import WSGIRequestHandler, make_server

from verify_claims._models.chat import NO_WAIT, Answerer, Reply, Request, Unanswered
from verify_claims._models.formats.base import CREATED, Format, Verifier
from verify_claims._models.formats.openai_chat import Completions
from verify_claims._models.formats.registry import FORMATS, format_of
from verify_claims._models.sent import Sent, origin_of
from verify_claims_adapters.models import fake
from verify_claims_worker.protocol import PLACE_HEADER, URL_HEADER

API_KEY = "stand-in-key"
UNSUPPORTED = "the mock server handles chat and embedding requests only"
_MAX_BODY = 64 << 20
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)

Other = Callable[[werkzeug.Request], werkzeug.Response]
"""Answers a request that an app addressed elsewhere, and that is for no model."""


def fake_reply(request: Request) -> Reply:
    return Reply(text=fake.answer(request.prompt))


class MockServer:
    """The mock server. It accepts any API key, and the OCI signatures that `verify` accepts."""

    def __init__(
        self,
        answer: Answerer = fake_reply,
        verify: Verifier | None = None,
        other: Other | None = None,
        mentioned: Callable[[], list[str]] = list,
        listener: socket.socket | None = None,
    ) -> None:
        """Servers that are given one `listener` in turn have one address. It stays open."""
        self.requests: list[Request] = []
        """Every request to a model in order of arrival, including a client's retries."""
        self.faults: list[str] = []
        """Why each refused or failed request got no reply. The framework is not to blame for these."""
        self._answer = answer
        self._verify = verify
        self._other = other
        self._mentioned = mentioned
        self._seen = Counter[str]()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        # Bound here, because werkzeug would look the address up in DNS, and exit if it cannot bind.
        with listener.dup() if listener else socket.create_server(("127.0.0.1", 0), backlog=128) as bound:
            self.address = f"127.0.0.1:{bound.getsockname()[1]}"
            application = werkzeug.Request.application(self._respond)
            self._server = make_server(
                "127.0.0.1", 0, application, threaded=True, request_handler=_Handler, fd=bound.fileno()
            )
        self.url = f"http://{self.address}"
        self.base_url = f"{self.url}/v1"
        self._stop, self._stopped = socket.socketpair()
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()

    @property
    def env(self) -> dict[str, str]:
        """The variables that point an OpenAI client here, and those without which others do not start."""
        # The region is in Bedrock's address, so a recording goes to the region that the user chose.
        region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION") or "us-east-1"
        return {
            "OPENAI_BASE_URL": self.base_url,
            "OPENAI_API_BASE": self.base_url,  # LangChain reads this name first
            "OPENAI_API_KEY": API_KEY,
            "AWS_ACCESS_KEY_ID": API_KEY,
            "AWS_SECRET_ACCESS_KEY": API_KEY,
            "AWS_DEFAULT_REGION": region,
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_GCE_CHECK": "true",
        }

    def __enter__(self) -> "MockServer":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._stop.close()
        self._accepting.join()

    def _accept(self) -> None:
        """Serve until stopped. `serve_forever` polls for that, and each run would wait for it."""
        self._server.timeout = 0
        with self._server, self._stopped, selectors.DefaultSelector() as selector:
            selector.register(self._server, selectors.EVENT_READ)
            selector.register(self._stopped, selectors.EVENT_READ)
            while all(key.fileobj is self._server for key, _ in selector.select()):
                self._server.handle_request()

    def _respond(self, http: werkzeug.Request) -> werkzeug.Response:
        if (http.content_length or 0) > _MAX_BODY:
            return self._refuse(Completions(), 400, f"a request may hold at most {_MAX_BODY >> 20} MB")
        url = unquote(http.headers.get(URL_HEADER, ""))
        headers = {name.lower(): value for name, value in http.headers}
        target = http.environ["RAW_URI"]
        sent = Sent(http.method, target, headers, http.get_data(), url and origin_of(url), self._mentioned)
        if format_ := format_of(sent):
            return self._serve(format_, sent)
        for format_ in FORMATS:
            try:
                if (answer := format_.aside(sent)) is not None:
                    return werkzeug.Response(json.dumps(answer), mimetype="application/json")
            except _UNREADABLE as error:
                return self._refuse(format_, 400, f"the request cannot be read: {error!r}")
        if self._other and url:
            return self._other(http)
        return self._refuse(Completions(), 404, f"{UNSUPPORTED}, not {http.method} {http.path}")

    def _serve(self, format_: Format, sent: Sent) -> werkzeug.Response:
        # What another host would accept as credentials is not known.
        if not sent.origin and (problem := format_.authenticate(sent, self._verify)):
            return self._refuse(format_, 401, problem)
        try:
            request = _read(format_, sent)
        except _UNREADABLE as error:
            why = f"the request cannot be read: {error!r}"
            return self._refuse(format_, 400, f"{UNSUPPORTED}, and {why}" if sent.origin else why)
        reply, identifier = self._reply(request)
        if reply.stall:
            self._closed.wait()
            return _error(format_, 504, "the model stalled")
        if (own := reply.response) and own.form == format_.form(request):
            is_stream = request.stream and reply.status == 200
            data = format_.stream_from_text(request, own.body) if is_stream else own.body.encode()
            return werkzeug.Response(data, reply.status, own.headers)
        if reply.status != 200:
            return _error(format_, reply.status, reply.text)
        if request.stream:
            kind, chunks = format_.frame(request, format_.events(request, reply, identifier))
            return _deliver(reply, kind, chunks)
        body = json.dumps(format_.whole(request, reply, identifier)).encode()
        return _deliver(reply, "application/json", [body[: len(body) // 2], body[len(body) // 2 :]])

    def _refuse(self, format_: Format, status: int, reason: str) -> werkzeug.Response:
        self.faults.append(reason)
        return _error(format_, status, reason)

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


def _read(format_: Format, sent: Sent) -> Request:
    request = format_.read(sent)
    # Another host is another model, even under the same name. A client that came here meant OpenAI's.
    host = {} if urlsplit(sent.origin).hostname in (None, "api.openai.com") else {"host": sent.host}
    place = unquote(sent.headers.get(PLACE_HEADER, ""))
    return request.model_copy(
        update={"parameters": request.parameters | host, "path": sent.path, "place": place, "sent": sent}
    )


def _deliver(reply: Reply, kind: str, chunks: list[bytes]) -> werkzeug.Response:
    response = werkzeug.Response(chunks[: len(chunks) // 2] if reply.breaks else chunks, content_type=kind)
    if reply.breaks == "drop":  # the client waits for the rest, and finds the connection closed
        response.content_length = sum(map(len, chunks))
    return response


def _error(format_: Format, status: int, message: str) -> werkzeug.Response:
    body, headers = format_.error(status, message)
    return werkzeug.Response(json.dumps(body), status, headers | NO_WAIT, "application/json")


class _Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: Any) -> None:
        """Keep the access log off the user's terminal."""

    def date_time_string(self, timestamp: float | None = None) -> str:
        """Give one date always, since some clients put the headers into the app's state."""
        return super().date_time_string(CREATED)
