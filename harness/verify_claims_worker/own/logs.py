"""Reports the warnings that an app and its libraries send through `logging`."""

import contextlib
import linecache
import logging
from pathlib import Path
from typing import Any

from verify_claims_worker.own.watching import Watch


def note_warnings(watch: Watch, root: Path) -> None:
    """Watch the making of records. A handler would miss some, and turn `basicConfig` into a no-op."""
    make = logging.getLogRecordFactory()
    seen: set[tuple[str, int]] = set()

    def make_and_note(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        record = make(*arguments, **keywords)
        origin = record.pathname, record.lineno
        # What asyncio logs depends on timing and on the garbage collector.
        if (record.levelno or 0) >= logging.WARNING and record.name != "asyncio" and origin not in seen:
            seen.add(origin)
            path, text = Path(record.pathname), str(record.msg)
            with contextlib.suppress(Exception):  # `logging` does not raise for a bad format either
                text = record.getMessage()
            in_app = path.is_relative_to(root) and "site-packages" not in path.parts
            place = {"file": path.relative_to(root).as_posix(), "line": record.lineno} if in_app else {}
            source = f"{record.funcName}: {linecache.getline(*origin).strip()}"
            facts = {"logger": record.name, "message": text[:1000], "template": str(record.msg)[:1000]}
            watch.write("logged", **facts, source=source, **place)
        return record

    logging.setLogRecordFactory(make_and_note)
