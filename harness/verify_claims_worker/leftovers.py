"""What a snippet leaves undone or unnoticed, although it ends without raising."""

import ast
import concurrent.futures
import gc
import inspect
import logging
import re
import sys
import threading
import time
import traceback
import types
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.claim_code import FILE

_THREAD_SECONDS, _POLL_SECONDS = 5, 0.05
_TEST_NAME = re.compile(r"test(_|[A-Z]|$)")


class Leftovers:
    """Make it just before `code` runs, and call `unfinished` afterwards."""

    def __init__(self, code: str) -> None:
        self._in_threads: list[BaseException] = []
        self._unread: dict[object, BaseException] = {}
        """The exceptions of futures and tasks for which nobody has asked."""
        self._unawaited: list[str] = []
        self._uncalled = dict(_tests_in(code))
        self._earlier_threads = set(threading.enumerate())
        threading.excepthook = lambda facts: self._in_threads.extend(filter(None, [facts.exc_value]))
        # Python calls this whatever the warning filters say, and a snippet may well have silenced them.
        vars(warnings)["_warn_unawaited_coroutine"] = lambda made: self._unawaited.append(made.__qualname__)
        logging.getLogger("asyncio").addFilter(self._note_task)
        self._watch_futures()
        if self._uncalled:
            threading.setprofile(self._note_call)
            sys.setprofile(self._note_call)

    def unfinished(self) -> list[str]:
        """Return a sentence for each leftover. Raise what the snippet's code raised in a thread."""
        running = self._wait_for_threads()
        sys.setprofile(None)
        gc.collect()
        for item in gc.get_objects():
            self._note_object(item)
        raised = [error for error in self._in_threads if isinstance(error, Exception)]
        for error in filter(_passed_through_snippet, raised):
            raise error
        unread = filter(_passed_through_snippet, self._unread.values())
        return [
            *(f"a thread that the snippet started raised {failures.sentence(error)}" for error in raised),
            *(f"the snippet never reads a task that raised {failures.sentence(error)}" for error in unread),
            *(f"the snippet never awaits {name}(). Await it" for name in self._unawaited),
            *(
                f"the snippet defines {name}() and never calls it. Call it"
                for name in self._uncalled.values()
            ),
            *(f"the snippet leaves the thread {thread.name} running. Join it" for thread in running),
        ]

    def _note_call(self, frame: types.FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_filename == FILE and _TEST_NAME.match(frame.f_code.co_name):
            self._uncalled.pop(frame.f_code.co_firstlineno, None)

    def _note_task(self, record: logging.LogRecord) -> bool:
        if record.exc_info and record.exc_info[1] and "never retrieved" in record.getMessage():
            self._unread[record] = record.exc_info[1]
        return True

    def _note_object(self, item: Any) -> None:
        """Note a coroutine or a failed task that is still in use, so that Python has not warned of it."""
        if type(item) is types.CoroutineType and item.cr_frame is not None:
            if item.cr_code.co_filename == FILE or inspect.getcoroutinestate(item) == inspect.CORO_CREATED:
                self._unawaited.append(item.__qualname__)
        elif type(item).__module__ == "_asyncio" and getattr(item, "_log_traceback", False):
            self._unread[item] = item.exception()

    def _watch_futures(self) -> None:
        def noting(method: Callable[..., Any]) -> Callable[..., Any]:
            def noted(future: Any, *arguments: Any, **keywords: Any) -> Any:
                if method.__name__ == "set_exception":
                    self._unread[future] = arguments[0]
                    return method(future, *arguments, **keywords)
                try:
                    return method(future, *arguments, **keywords)
                finally:
                    self._unread.pop(future, None)

            return noted

        for name in ("set_exception", "result", "exception"):
            setattr(concurrent.futures.Future, name, noting(getattr(concurrent.futures.Future, name)))

    def _wait_for_threads(self) -> list[threading.Thread]:
        """Wait for the threads that run the snippet's code, as Python would, and return the busy ones."""
        deadline, busy = time.monotonic() + _THREAD_SECONDS, self._new_threads()
        while busy and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            frames = sys._current_frames()
            busy = [
                thread
                for thread in self._new_threads()
                if isinstance(thread, threading.Timer)
                or (thread.ident in frames and _has_snippet(traceback.walk_stack(frames[thread.ident])))
            ]
        return busy

    def _new_threads(self) -> list[threading.Thread]:
        return [one for one in threading.enumerate() if one not in self._earlier_threads and not one.daemon]


def _tests_in(code: str) -> Iterator[tuple[int, str]]:
    """Yield the first line and the name of each test function and test method at the top of `code`."""
    for statement in ast.parse(code, FILE).body:
        for part in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
            if isinstance(part, (ast.FunctionDef, ast.AsyncFunctionDef)) and _TEST_NAME.match(part.name):
                yield min([part.lineno, *(decorator.lineno for decorator in part.decorator_list)]), part.name


def _passed_through_snippet(error: BaseException) -> bool:
    return _has_snippet(traceback.walk_tb(error.__traceback__))


def _has_snippet(frames: Iterable[tuple[types.FrameType, int]]) -> bool:
    return any(frame.f_code.co_filename == FILE for frame, _ in frames)
