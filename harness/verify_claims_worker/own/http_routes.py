"""Decides where each HTTP request of an app goes, and reports those that go to a real service."""

import base64
import contextlib
import itertools
import json
import os
import socket
import sys
import time
import weakref
from collections.abc import Collection, Iterable
from typing import Any
from urllib.parse import quote, urlsplit

from verify_claims_worker import event_log
from verify_claims_worker.own.places import position
from verify_claims_worker.own.watching import place
from verify_claims_worker.protocol import PLACE_HEADER, POSITION_HEADER, URL_HEADER

LOOPBACK = "127.0.0.1"
_LOCAL = (LOOPBACK, "localhost", "::1", "0.0.0.0")


class Routes:
    def __init__(self, port: int, allowed: Collection[str]) -> None:
        self.port = port
        """The mock server's port."""
        pairs = (address.rpartition(":") for address in allowed)
        self._allowed = {_normalised(host, int(port)) for host, _, port in pairs}
        self._bound: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._numbers = itertools.count()
        sys.addaudithook(self._note_bind)

    def is_allowed(self, url: str) -> bool:
        return _address(url) in self._allowed

    def is_mocked(self, url: str) -> bool:
        """Return whether the request goes to the mock server: all do, but to a test service or the app."""
        return not self.is_allowed(url) and _address(url) not in self._own_listeners()

    def headers(self, url: str) -> dict[str, str]:
        """Return the headers that a request gains on its way to the mock server."""
        own = {} if _address(url) == (LOOPBACK, self.port) else {URL_HEADER: quote(url, safe="")}
        return own | {PLACE_HEADER: quote(place(), safe=""), POSITION_HEADER: json.dumps(position())}

    def report_request(self, method: str, url: str, content_type: str, body: bytes) -> str:
        """Report a request to a test service, and return its id. The host blanks its credentials."""
        identifier = f"{os.getpid()}-{next(self._numbers)}"
        facts = {"method": method, "url": url, "type": content_type, "body": _text(body), "place": place()}
        event_log.write("sent", at=time.time(), id=identifier, position=position(), **facts)
        return identifier

    def report_reply(self, identifier: str, status: int, headers: Iterable[Any], body: bytes) -> None:
        named = {name.lower(): value for name, value in headers}
        event_log.write("received", id=identifier, status=status, headers=named, body=_text(body))

    def _note_bind(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.bind" and isinstance(arguments[1], tuple):
            with contextlib.suppress(TypeError):  # a bare `_socket.socket` has no weak references
                self._bound.add(arguments[0])

    def _own_listeners(self) -> list[tuple[str, int]]:
        return [(LOOPBACK, bound.getsockname()[1]) for bound in list(self._bound) if bound.fileno() != -1]


def is_endless(status: int, content_type: str) -> bool:
    """Return whether a reply may never end, so that it cannot be read ahead of the app."""
    return status == 101 or content_type.startswith("text/event-stream")


def path_of(url: str) -> str:
    parts = urlsplit(url)
    return (parts.path or "/") + (f"?{parts.query}" if parts.query else "")


def _address(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return _normalised(parts.hostname or "", parts.port or (443 if parts.scheme in ("https", "wss") else 80))


def _normalised(host: str, port: int) -> tuple[str, int]:
    host = host.strip("[]").lower()
    return LOOPBACK if host in _LOCAL else host, port


def _text(body: bytes) -> str:
    return base64.b64encode(body).decode()
