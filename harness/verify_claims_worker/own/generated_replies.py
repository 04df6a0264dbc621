"""Reports what an app does with a generated HTTP reply, from which the host tells if the reply would do."""

import functools
import json
import sys
import time
from typing import Any

from verify_claims_worker import event_log
from verify_claims_worker.own.import_hooks import when_imported
from verify_claims_worker.protocol import GENERATED_HEADER, GENERATED_TEXT

_RESPONSES = {
    "http.client": "HTTPResponse",
    "urllib3.response": "HTTPResponse",
    "requests.models": "Response",
    "httpx": "Response",
    "httpx2": "Response",
    "aiohttp": "ClientResponse",
    "curl_cffi.requests": "Response",
}
_CLIENTS = {name.partition(".")[0] for name in _RESPONSES} | {"verify_claims_worker"}
_BODY = ("json", "text", "content", "data", "raw", "read", "aread", "stream", "iter_", "aiter_")


def watch(root: str) -> None:
    """`root` is the app's folder."""
    for module, name in _RESPONSES.items():
        when_imported(module, functools.partial(_watch_reads, name))

    class Generated(dict[str, Any]):
        def __contains__(self, key: object) -> bool:
            return self._has(key)

        def __missing__(self, key: str) -> Any:
            self._has(key)
            raise KeyError(key)

        def get(self, key: str, default: Any = None) -> Any:
            return self[key] if self._has(key) else default

        def _has(self, key: Any) -> bool:
            found = super().__contains__(key)
            # A framework asks any value that passes through it for keys such as "type".
            if not found and sys._getframe(2).f_code.co_filename.startswith(root):
                event_log.write("missed", at=time.time(), key=str(key), text=super().get("result"))
            return found

        def __reduce__(self) -> Any:
            return dict, (dict(self),)

    decode = json.JSONDecoder.decode

    @functools.wraps(decode)
    def decoding(decoder: Any, text: str, *arguments: Any, **keywords: Any) -> Any:
        value = decode(decoder, text, *arguments, **keywords)
        return Generated(value) if text.startswith(f'{{"result": "{GENERATED_TEXT}') else value

    json.JSONDecoder.decode = decoding  # type: ignore[method-assign,assignment]


def _watch_reads(name: str, module: Any) -> None:
    """Clients read each body themselves, so only a read from outside the client counts."""
    kind = getattr(module, name)
    real = kind.__getattribute__

    def get(response: Any, attribute: str) -> Any:
        if attribute.startswith(_BODY):
            caller = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
            headers = caller not in _CLIENTS and getattr(response, "headers", None)
            if headers and (identifier := headers.get(GENERATED_HEADER)):
                event_log.write("read", id=identifier)
        return real(response, attribute)

    kind.__getattribute__ = get
