"""Keeps an app from its own secret files, and sends its chat requests to the mock server."""

import builtins
import contextlib
import functools
import importlib
import io
import os
import re
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

_CHATS = ("/chat/completions", "/responses", "/v1/messages")


def hide_env_files(pattern: str) -> None:
    """Make each file whose name matches read as empty, whichever library opens the file."""

    def is_hidden(file: object) -> bool:
        if not isinstance(file, (str, bytes, os.PathLike)):
            return False
        return re.fullmatch(pattern, Path(os.fsdecode(file)).name) is not None

    real = io.open

    @functools.wraps(real)
    def opening(file: Any, *arguments: Any, **keywords: Any) -> Any:
        return real(os.devnull if is_hidden(file) else file, *arguments, **keywords)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        # For code that took `open` before it was replaced, as Python 3.10's pathlib does.
        if event == "open" and is_hidden(arguments[0]) and not Path(os.fsdecode(arguments[0])).is_dir():
            raise FileNotFoundError(f"{os.fsdecode(arguments[0])} is not loaded in a check")

    builtins.open = io.open = opening
    sys.addaudithook(audit)


def redirect_chats(port: int, allowed: Collection[str]) -> None:
    """Send chat requests to `port`, even where the app's code names its provider's address."""

    def redirected(send: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(send)
        def sending(client: Any, request: Any, *arguments: Any, **keywords: Any) -> Any:
            url = request.url
            address = f"{url.host}:{url.port or (443 if url.scheme == 'https' else 80)}"
            path = next((path for path in _CHATS if url.path.endswith(path)), None)
            # A messaging service may have such a path too.
            is_chat = path == "/chat/completions" or "x-stainless-lang" in request.headers
            if path and is_chat and address not in allowed:
                request.url = url.copy_with(scheme="http", host="127.0.0.1", port=port, path=path)
                request.headers["authorization"] = "Bearer dummy"
            return send(client, request, *arguments, **keywords)

        return sending

    for name in ("httpx", "httpx2"):
        with contextlib.suppress(ImportError):
            module = importlib.import_module(name)
            for client in (module.Client, module.AsyncClient):
                client.send = redirected(client.send)
