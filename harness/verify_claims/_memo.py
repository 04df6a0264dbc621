"""A thread-safe cache, so that work that several checks need is done once."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """The first caller of a key does the work. The others wait for its value, or for its exception."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._futures: dict[Hashable, Future[Any]] = {}

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        with self._lock:
            first = key not in self._futures
            future: Future[T] = self._futures.setdefault(key, Future())
        if first:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)
        if (failure := future.exception()) is not None:
            raise failure.with_traceback(None)  # or the traceback grows with each caller
        return future.result()
