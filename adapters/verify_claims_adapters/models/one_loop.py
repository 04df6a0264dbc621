"""A synchronous `ask` for an asynchronous client."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Coroutine
from typing import Any


def on_one_loop(ask: Callable[[str], Coroutine[Any, Any, str]]) -> Callable[[str], str]:
    """Wrap `ask` to run on one event loop in its own thread, since the caller may be in a running loop.

    Calling `asyncio.run` for each prompt would strand the client's keep-alive connections on a closed loop,
    and its requests would then fail or be sent twice.
    """
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return lambda prompt: asyncio.run_coroutine_threadsafe(ask(prompt), loop).result()
