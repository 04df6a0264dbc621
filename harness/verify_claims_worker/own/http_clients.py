"""Sends the requests of each HTTP client to the mock server.

Each client is patched where it opens a connection. So its redirects, retries and cookies work as ever, the
app sees its own URL, and a transport that opens no connection is left alone.
"""

import asyncio
import contextlib
import functools
import io
import socket
from collections.abc import Callable, Collection
from typing import Any

from verify_claims_worker.own.http_routes import LOOPBACK, Routes, is_endless, path_of
from verify_claims_worker.own.import_hooks import when_imported


def intercept(port: int, allowed: Collection[str]) -> None:
    """Send each request to the mock server on `port`, unless it is for an allowed HOST:PORT."""
    routes = Routes(port, allowed)
    patches = {
        "http.client": _patch_http_client,
        "httpx": _patch_httpx,
        "httpx2": _patch_httpx,
        "aiohttp": _patch_aiohttp,
        "curl_cffi": _patch_curl,
    }
    for name, patch in patches.items():
        when_imported(name, functools.partial(patch, routes))


def _around(owner: type, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replace a method with the decorated function, whose first argument is the real method."""

    def replace(function: Callable[..., Any]) -> None:
        real = getattr(owner, name)

        @functools.wraps(real)
        def method(*arguments: Any, **keywords: Any) -> Any:
            return function(real, *arguments, **keywords)

        setattr(owner, name, method)

    return replace


def _patch_http_client(routes: Routes, client: Any) -> None:
    """urllib, urllib3, requests, botocore and httplib2 all build on this module."""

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

    @_around(client.HTTPConnection, "__init__")
    def _(real: Any, connection: Any, *arguments: Any, **keywords: Any) -> None:
        real(connection, *arguments, **keywords)
        # On the instance, because each library's subclass has a `connect` of its own.
        connection.connect = functools.partial(connect, connection)

    @_around(client.HTTPConnection, "putrequest")
    def _(real: Any, connection: Any, method: str, url: str, *arguments: Any, **keywords: Any) -> None:
        is_for_proxy = url.startswith(("http://", "https://"))
        whole = connection._checked_url = url if is_for_proxy else origin(connection) + (url or "/")
        mocked = routes.is_mocked(whole)
        real(connection, method, path_of(url) if mocked and is_for_proxy else url, *arguments, **keywords)
        for header in routes.headers(whole).items() if mocked else ():
            connection.putheader(*header)
        connection._checked_sent = [] if routes.is_allowed(whole) else None

    _observe_http_client(routes, client)


def _observe_http_client(routes: Routes, client: Any) -> None:
    """Report each exchange with a test service."""

    @_around(client.HTTPConnection, "send")
    def _(real: Any, connection: Any, data: Any) -> None:
        if connection.sock is None and connection.auto_open:
            connection.connect()  # first, since a tunnel's own request is not the app's
        real(connection, data)
        if connection._checked_sent is not None and isinstance(data, (bytes, bytearray, memoryview)):
            connection._checked_sent.append(bytes(data))

    @_around(client.HTTPConnection, "getresponse")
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


def _patch_httpx(routes: Routes, httpx: Any) -> None:
    import ssl

    # Given a context, a transport does not load the root certificates, which is slow.
    plain = {"verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), "trust_env": False}

    def for_mock(request: Any) -> Any:
        headers = request.headers.copy()
        headers.pop("transfer-encoding", None)
        headers.update(routes.headers(str(request.url)))
        url = f"http://{LOOPBACK}:{routes.port}{request.url.raw_path.decode()}"
        timeout = {"timeout": request.extensions.get("timeout", {})}
        return httpx.Request(
            request.method, url, headers=headers, content=request.content, extensions=timeout
        )

    def report(request: Any) -> str:
        kind = request.headers.get("content-type", "")
        return routes.report_request(request.method, str(request.url), kind, request.content)

    def ends(response: Any) -> bool:
        return not is_endless(response.status_code, response.headers.get("content-type", ""))

    def put_back(identifier: str, response: Any, body: bytes) -> None:
        routes.report_reply(identifier, response.status_code, response.headers.items(), body)
        response.stream = httpx.ByteStream(body)

    @_around(httpx.HTTPTransport, "handle_request")
    def _(real: Any, transport: Any, request: Any) -> Any:
        request.read()
        if routes.is_mocked(str(request.url)):
            return real(httpx.HTTPTransport(**plain), for_mock(request))
        identifier = routes.is_allowed(str(request.url)) and report(request)
        response = real(transport, request)
        if identifier and ends(response):
            with contextlib.closing(response.stream) as stream:
                put_back(identifier, response, b"".join(stream))
        return response

    @_around(httpx.AsyncHTTPTransport, "handle_async_request")
    async def _(real: Any, transport: Any, request: Any) -> Any:
        await request.aread()
        if routes.is_mocked(str(request.url)):
            return await real(httpx.AsyncHTTPTransport(**plain), for_mock(request))
        identifier = routes.is_allowed(str(request.url)) and report(request)
        response = await real(transport, request)
        if identifier and ends(response):
            async with contextlib.aclosing(response.stream) as stream:
                put_back(identifier, response, b"".join([part async for part in stream]))
        return response


def _patch_aiohttp(routes: Routes, aiohttp: Any) -> None:
    @_around(aiohttp.TCPConnector, "connect")
    async def _(real: Any, connector: Any, request: Any, *arguments: Any, **keywords: Any) -> Any:
        url, identifier = str(request.url), None
        if routes.is_mocked(url):
            request.proxy = None
            request.headers.update(routes.headers(url))
        elif routes.is_allowed(url):
            body, kind = await body_of(request.body), request.headers.get("content-type", "")
            identifier = routes.report_request(request.method, url, kind, body)
        connection = await real(connector, request, *arguments, **keywords)
        connection.protocol._checked_request = identifier
        return connection

    async def body_of(payload: Any) -> bytes:
        if hasattr(payload, "as_bytes"):  # since aiohttp 3.12
            return bytes(await payload.as_bytes())
        value = getattr(payload, "_value", payload)
        return value if isinstance(value, bytes) else b""

    @_around(aiohttp.TCPConnector, "_create_connection")
    async def _(real: Any, connector: Any, request: Any, *arguments: Any, **keywords: Any) -> Any:
        if not routes.is_mocked(str(request.url)):
            return await real(connector, request, *arguments, **keywords)
        return (
            await asyncio.get_running_loop().create_connection(connector._factory, LOOPBACK, routes.port)
        )[1]

    @_around(aiohttp.ClientResponse, "start")
    async def _(real: Any, response: Any, connection: Any) -> Any:
        protocol = connection.protocol
        identifier = getattr(protocol, "_checked_request", None)
        started = await real(response, connection)
        if identifier and not is_endless(response.status, response.content_type):
            body = await response.content.read()
            # aiohttp has decompressed the body.
            headers = [item for item in response.headers.items() if item[0].lower() != "content-encoding"]
            routes.report_reply(identifier, response.status, headers, body)
            limit = len(body) + 2**16  # so that the reader never pauses the connection
            response.content = aiohttp.StreamReader(protocol, limit, loop=asyncio.get_running_loop())
            response.content.feed_data(body)
            response.content.feed_eof()
        return started


def _patch_curl(routes: Routes, curl_cffi: Any) -> None:
    """Its sessions set each request's URL first, and always set its headers."""
    options = curl_cffi.CurlOpt
    curl_cffi.Curl._checked_url = None

    @_around(curl_cffi.Curl, "setopt")
    def _(real: Any, curl: Any, option: Any, value: Any) -> Any:
        if option == options.URL:
            url = value.decode() if isinstance(value, bytes) else value
            curl._checked_url = url if routes.is_mocked(url) else None
            if curl._checked_url:
                value = f"http://{LOOPBACK}:{routes.port}{path_of(url)}"
                real(curl, options.NOPROXY, "*")
        elif option == options.HTTPHEADER and curl._checked_url:
            added = routes.headers(curl._checked_url)
            value = [*value, *(f"{name}: {text}".encode() for name, text in added.items())]
        return real(curl, option, value)

    @_around(curl_cffi.Curl, "getinfo")
    def _(real: Any, curl: Any, option: Any) -> Any:
        is_url = option == curl_cffi.CurlInfo.EFFECTIVE_URL and curl._checked_url
        return curl._checked_url.encode() if is_url else real(curl, option)
