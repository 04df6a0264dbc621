"""Sends the requests of each HTTP client to the mock server.

Each client is patched where it opens a connection. So its redirects, retries and cookies work as ever, the
app sees its own URL, and a transport that opens no connection is left alone.
"""

import asyncio
import contextlib
import functools
import inspect
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from verify_claims_worker.own import generated_replies, http_connections, model_clients, native_clients
from verify_claims_worker.own.http_routes import LOOPBACK, Routes, is_endless, path_of
from verify_claims_worker.own.import_hooks import around, when_imported


def intercept(port: int, allowed: Collection[str]) -> None:
    """Send each request to the mock server on `port`, unless it is for an allowed HOST:PORT."""
    routes = Routes(port, allowed)
    generated_replies.watch(str(Path.cwd()))
    native_clients.watch()
    model_clients.prepare()
    patches = {
        "http.client": http_connections.patch,
        "httpx": _patch_httpx,
        "httpx2": _patch_httpx,
        "aiohttp": _patch_aiohttp,
        "curl_cffi": _patch_curl,
        "primp": _patch_primp,
    }
    for name, patch in patches.items():
        when_imported(name, functools.partial(patch, routes))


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

    @around(httpx.HTTPTransport, "handle_request")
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

    @around(httpx.AsyncHTTPTransport, "handle_async_request")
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
    @around(aiohttp.TCPConnector, "connect")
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

    @around(aiohttp.TCPConnector, "_create_connection")
    async def _(real: Any, connector: Any, request: Any, *arguments: Any, **keywords: Any) -> Any:
        if not routes.is_mocked(str(request.url)):
            return await real(connector, request, *arguments, **keywords)
        return (
            await asyncio.get_running_loop().create_connection(connector._factory, LOOPBACK, routes.port)
        )[1]

    @around(aiohttp.ClientResponse, "start")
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
    options, session = curl_cffi.CurlOpt, curl_cffi.requests.session.BaseSession
    curl_cffi.Curl._checked_url = None

    @around(curl_cffi.Curl, "setopt")
    def _(real: Any, curl: Any, option: Any, value: Any) -> Any:
        given = vars(curl).setdefault("_checked_options", {})
        given[option] = value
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

    @around(curl_cffi.Curl, "getinfo")
    def _(real: Any, curl: Any, option: Any) -> Any:
        is_url = option == curl_cffi.CurlInfo.EFFECTIVE_URL and curl._checked_url
        return curl._checked_url.encode() if is_url else real(curl, option)

    @around(session, "_parse_response")
    def _(real: Any, own: Any, curl: Any, *arguments: Any, **keywords: Any) -> Any:
        response, given = real(own, curl, *arguments, **keywords), vars(curl).pop("_checked_options", {})
        if routes.is_allowed(url := os.fsdecode(given.get(options.URL, ""))):
            method = given.get(options.CUSTOMREQUEST) or ("POST" if given.get(options.POST) else "GET")
            sent = routes.report_request(os.fsdecode(method), url, "", given.get(options.POSTFIELDS, b""))
            # curl has decompressed the body.
            headers = [item for item in response.headers.items() if item[0].lower() != "content-encoding"]
            routes.report_reply(sent, response.status_code, headers, response.content)
        return response


def _patch_primp(routes: Routes, primp: Any) -> None:
    """DuckDuckGo's client uses it. Only releases before 1.0 have a Python method before the Rust code."""
    if not inspect.isfunction(getattr(primp.Client, "request", None)):
        return

    @around(primp.Client, "request")
    def _(real: Any, client: Any, method: str, url: str, **keywords: Any) -> Any:
        if not routes.is_mocked(url):
            return real(client, method, url, **keywords)
        if query := urlencode(keywords.pop("params", None) or {}):
            url = f"{url}{'&' if '?' in url else '?'}{query}"
        keywords["headers"] = {**(keywords.get("headers") or {}), **routes.headers(url)}
        return real(client, method, f"http://{LOOPBACK}:{routes.port}{path_of(url)}", **keywords)
