"""Skips the waiting and the work that libraries do for the sake of a real network."""

import asyncio
import functools
import os
import re
import ssl
import sys
import threading
import time
from types import FrameType
from typing import Any

# `module:function`. Any other wait may be a time limit, or may put parallel nodes in order.
_BACKS_OFF = re.compile(
    r".*:\w*(retry|retries|backoff|rate_limit|throttle)\w*"
    r"|locus\.multiagent\.graph:execute"
    r"|urllib3\.util\.retry:\w+"
    r"|duckduckgo_search\.\w+:_sleep"
)
_skipping = threading.Event()


def skip_backoff() -> None:
    """Make each wait between two attempts return at once."""
    _skipping.set()


def wrap_sleeps() -> None:
    """Call it before the app is imported, since a module may take `sleep` by name."""
    time.sleep = _Sleep()
    real = asyncio.sleep

    @functools.wraps(real)
    async def sleep(delay: float, result: Any = None) -> Any:
        return await real(0 if _skips(sys._getframe(1), delay) else delay, result)

    asyncio.sleep = sleep


class _Sleep:
    """Not a function, which would become a method where a class keeps it."""

    def __init__(self) -> None:
        self._real = time.sleep
        functools.update_wrapper(self, self._real)

    def __call__(self, seconds: Any, /) -> None:
        if not _skips(sys._getframe(1), seconds):
            self._real(seconds)


def _skips(caller: FrameType, seconds: float) -> bool:
    if not _skipping.is_set():
        return False
    module = str(caller.f_globals.get("__name__"))
    if module.partition(".")[0] != "tenacity":
        return _BACKS_OFF.fullmatch(f"{module}:{caller.f_code.co_name}") is not None
    for frame in filter(None, (caller, caller.f_back)):
        names = frame.f_locals
        if state := names.get("retry_state") or getattr(names.get("self"), "_retry_state", None):
            state.start_time -= seconds  # the policy may stop after a time
            return True
    return False


def skip_certificates() -> None:
    """Load no bundle of public certificates, which takes each new HTTP client tens of milliseconds.

    Call it only if the run can reach no server but the mock server.
    """
    load, system_bundle = ssl.SSLContext.load_verify_locations, os.environ.get("SSL_CERT_FILE", "")

    @functools.wraps(load)
    def loading(context: ssl.SSLContext, cafile: Any = None, capath: Any = None, cadata: Any = None) -> None:
        is_public = str(cafile).endswith("/certifi/cacert.pem") or cafile == system_bundle
        if not is_public or capath or cadata:
            load(context, None if is_public else cafile, capath, cadata)

    ssl.SSLContext.load_verify_locations = loading  # type: ignore[method-assign,assignment]
    ssl.SSLContext.set_default_verify_paths = lambda context: None  # type: ignore[method-assign,assignment]
