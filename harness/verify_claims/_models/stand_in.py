"""A loopback server that model clients take for OpenAI, Anthropic or OCI.

    with StandIn(script.answer) as stand_in:
        run(Job(..., env=stand_in.env, allow=(stand_in.address,)))
    stand_in.requests, stand_in.unanswered, stand_in.faults

It starts in about a millisecond, so each run can have its own. What it answers is up to an `Answerer`:
`as_the_fake`, `script.Script.answer`, `upstream.Upstream.answer` or `recording.Recording.player()`.
"""

import contextlib
import hashlib
import json
import socket
import socketserver
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from http.server import BaseHTTPRequestHandler
from typing import Any

from verify_claims._models import messages_api, responses, wire
from verify_claims._models.chat import Answerer, Reply, Request, Unanswered
from verify_claims._models.recording import Recorded
from verify_claims_adapters.models import fake

API_KEY = "stand-in-key"
_MAX_BODY = 64 << 20
_FORMATS = {
    "/chat/completions": wire.COMPLETIONS,
    "/responses": wire.Format(responses.read, responses.whole, responses.events),
    "/v1/messages": wire.Format(messages_api.read, messages_api.whole, messages_api.events),
    "/actions/chat": wire.OCI_CHAT,
}

Verifier = Callable[[str, Mapping[str, str], bytes], str | None]
"""Given a signed request's path, headers (in lower case) and body, it says what is wrong, if anything."""


def as_the_fake(request: Request) -> Reply:
    return Reply(text=fake.answer(request.prompt))


class StandIn:
    """It takes any bearer token, and the OCI signatures that `verify` accepts."""

    def __init__(self, answer: Answerer = as_the_fake, verify: Verifier | None = None) -> None:
        self.requests: list[Request] = []
        """Every request in order of arrival, a client's retries too."""
        self.exchanges: list[Recorded] = []
        """The requests that were answered, with their replies: what a recording holds."""
        self.unanswered: list[Unanswered] = []
        """The requests that the script or the recording lacks."""
        self.faults: list[str] = []
        """Why each of the others got no reply. A run that fails after one says nothing of a framework."""
        self.connections = 0
        self._answer = answer
        self._verify = verify
        self._seen = Counter[str]()
        self._lock = threading.Lock()
        self._server = _Server(self)
        self.address = f"127.0.0.1:{self._server.server_address[1]}"
        """For the network guard."""
        self.url = f"http://{self.address}"
        self.base_url = f"{self.url}/v1"
        threading.Thread(target=self._server.serve, daemon=True).start()

    @property
    def env(self) -> dict[str, str]:
        """Points an unchanged OpenAI client here. LangChain reads the second name first."""
        return {"OPENAI_BASE_URL": self.base_url, "OPENAI_API_BASE": self.base_url, "OPENAI_API_KEY": API_KEY}

    def __enter__(self) -> "StandIn":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._server.close()

    def _refusal(self, path: str, headers: Mapping[str, str], body: bytes) -> str | None:
        scheme = headers.get("authorization", "").partition(" ")[0]
        if scheme == "Signature":
            return self._verify(path, headers, body) if self._verify else "no signing key is known here"
        if path.endswith("/actions/chat") or "/openai/v1/" in path:
            return "the request is not signed"
        has_key = scheme == "Bearer" or "api-key" in headers or "x-api-key" in headers
        return None if has_key else "the request has no API key"

    def _reply(self, request: Request) -> tuple[Reply, str]:
        """With its id. Ids repeat from run to run, but not within one: graphs merge messages by id."""
        self.requests.append(request)
        try:
            reply = self._answer(request)
        except Unanswered as miss:
            self.unanswered.append(miss)
            return Reply(status=400, text=str(miss)), ""  # clients do not retry a 400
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
        reply = reply.model_copy(update={"tool_calls": calls})
        self.exchanges.append(Recorded(request=request, reply=reply))
        return reply, identifier


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, stand_in: StandIn) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.stand_in = stand_in
        self.closed = threading.Event()
        self.open: set[socket.socket] = set()

    def serve(self) -> None:
        while not self.closed.is_set():
            self.handle_request()
        self.server_close()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        if self.closed.is_set():
            return False
        self.stand_in.connections += 1
        self.open.add(request)
        return True

    def close(self) -> None:
        if self.closed.is_set():
            return
        self.closed.set()
        with contextlib.suppress(OSError), socket.socket() as knock:  # wakes `serve`, which need not poll
            knock.connect(self.server_address)
        for connection in list(self.open):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        with contextlib.suppress(OSError):  # a client may hang up at any time
            super().handle()
        self.server.open.discard(self.connection)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        self._refuse(404, f"the stand-in serves chat requests only, not GET {self.path.partition('?')[0]}")

    def do_POST(self) -> None:
        stand_in, path = self.server.stand_in, self.path.partition("?")[0]
        length = self.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _MAX_BODY:
            self.close_connection = True
            return self._refuse(400, f"a request needs a Content-Length of at most {_MAX_BODY >> 20} MB")
        body = self.rfile.read(int(length))
        format_ = next((format_ for ending, format_ in _FORMATS.items() if path.endswith(ending)), None)
        if format_ is None:
            return self._refuse(404, f"the stand-in serves chat requests only, not POST {path}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        if refusal := stand_in._refusal(self.path, headers, body):
            return self._refuse(401, refusal)
        try:
            request = format_.read(path, json.loads(body))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            return self._refuse(400, f"the request cannot be read: {error!r}")
        reply, identifier = stand_in._reply(request)
        if reply.stall:
            self.close_connection = True
            self.rfile.read(1)  # returns when the client hangs up, or the stand-in closes
        elif reply.status != 200:
            self._send(reply.status, wire.error(reply.status, reply.text))
        elif request.stream:
            self._stream(format_.events(request, reply, identifier))
        else:
            self._send(200, format_.whole(request, reply, identifier))
        return None

    def _refuse(self, status: int, why: str) -> None:
        self.server.stand_in.faults.append(why)
        self._send(status, wire.error(status, why))

    def _send(self, status: int, content: wire.Json) -> None:
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if status != 200:
            self.send_header("Retry-After-Ms", "1")  # waiting would change nothing here
        self.end_headers()
        self.wfile.write(body)

    def _stream(self, events: Iterable[str]) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in events:
            data = f"data: {event}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")
