"""Intercepts `http.client`, on which urllib, urllib3, requests, botocore and httplib2 all build."""

import functools
import io
import socket
from typing import Any

from verify_claims_worker.own.http_routes import LOOPBACK, Routes, is_endless, path_of
from verify_claims_worker.own.import_hooks import around


def patch(routes: Routes, client: Any) -> None:
    def origin(connection: Any) -> str:
        host = connection._tunnel_host or connection.host
        port = connection._tunnel_port if connection._tunnel_host else connection.port
        host = f"[{host}]" if ":" in host and "[" not in host else host
        scheme = "https" if connection.default_port == 443 else "http"
        return f"{scheme}://{host}" + ("" if port in (None, connection.default_port) else f":{port}")

    def connect(connection: Any) -> None:
        if routes.is_mocked(connection._checked_url or origin(connection)):
            connection.sock = socket.create_connection((LOOPBACK, routes.port))
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.is_verified = True  # or urllib3 warns of an insecure request
        else:
            type(connection).connect(connection)

    client.HTTPConnection._checked_url = client.HTTPConnection._checked_sent = None

    @around(client.HTTPConnection, "__init__")
    def _(real: Any, connection: Any, *arguments: Any, **keywords: Any) -> None:
        real(connection, *arguments, **keywords)
        # On the instance, because each library's subclass has a `connect` of its own.
        connection.connect = functools.partial(connect, connection)

    @around(client.HTTPConnection, "putrequest")
    def _(real: Any, connection: Any, method: str, url: str, *arguments: Any, **keywords: Any) -> None:
        is_for_proxy = url.startswith(("http://", "https://"))
        whole = connection._checked_url = url if is_for_proxy else origin(connection) + (url or "/")
        mocked = routes.is_mocked(whole)
        real(connection, method, path_of(url) if mocked and is_for_proxy else url, *arguments, **keywords)
        for header in routes.headers(whole).items() if mocked else ():
            connection.putheader(*header)
        connection._checked_sent = [] if routes.is_allowed(whole) else None

    _observe(routes, client)


def _observe(routes: Routes, client: Any) -> None:
    """Report each exchange with a test service."""

    @around(client.HTTPConnection, "send")
    def _(real: Any, connection: Any, data: Any) -> None:
        if connection.sock is None and connection.auto_open:
            connection.connect()  # first, since a tunnel's own request is not the app's
        real(connection, data)
        if connection._checked_sent is not None and isinstance(data, (bytes, bytearray, memoryview)):
            connection._checked_sent.append(bytes(data))

    @around(client.HTTPConnection, "getresponse")
    def _(real: Any, connection: Any) -> Any:
        if not connection._checked_sent:
            return real(connection)
        sent = io.BytesIO(b"".join(part for part in connection._checked_sent if part[:8] != b"CONNECT "))
        method, headers = sent.readline().split()[0].decode(), client.parse_headers(sent)
        body = _unchunked(sent) if headers.get("transfer-encoding") == "chunked" else sent.read()
        request = routes.report_request(method, connection._checked_url, headers["content-type"] or "", body)
        response = real(connection)
        if not is_endless(response.status, response.getheader("content-type", "")):
            body = response.read()
            routes.report_reply(request, response.status, response.getheaders(), body)
            response.fp = io.BufferedReader(io.BytesIO(body))
            response.length, response.chunked = len(body), False
        return response


def _unchunked(stream: io.BytesIO) -> bytes:
    chunks = []
    while size := int(stream.readline().strip() or b"0", 16):
        chunks.append(stream.read(size + 2)[:-2])
    return b"".join(chunks)
