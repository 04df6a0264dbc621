"""Describes an app's exception in full: its message, the app's own frames, and its causes."""

import linecache
import re
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path

from verify_claims_worker.plain import without_addresses
from verify_claims_worker.protocol import Message

_MAX_FRAMES, _MAX_LINKS = 40, 20
# pydantic shows both ends of a long input. The host cannot recognise, and so cannot blank, half a secret.
_CUT_INPUT = re.compile(r"(?<=input_value=).{1,25}\.\.\..{1,24}(?=, input_type=)")


def in_full(error: BaseException, folders: Sequence[Path]) -> Message:
    """Return the fields of a `Failure`. A frame is the app's own if its file is in one of `folders`."""
    names = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
    on_import = "<module>" in names or isinstance(error, (SyntaxError, ImportError))
    return _link(error, folders, set()) | {"on_import": on_import}


def _link(error: BaseException, folders: Sequence[Path], seen: set[int]) -> Message:
    def follow(links: Sequence[BaseException | None]) -> list[Message]:
        return [
            _link(link, folders, seen)
            for link in links
            if link is not None and id(link) not in seen and len(seen) < _MAX_LINKS
        ]

    seen.add(id(error))
    is_group = any(base.__name__ == "BaseExceptionGroup" for base in type(error).__mro__)
    members = follow(getattr(error, "exceptions", ()) if is_group else ())
    causes = follow([error.__cause__ if error.__suppress_context__ else error.__context__])
    return {
        "type": type(error).__name__,
        "message": _CUT_INPUT.sub("...", without_addresses(str(error))),
        "frames": list(_frames(error, folders))[-_MAX_FRAMES:],
        "cause": causes[0] if causes else None,
        "members": members,
    }


def _frames(error: BaseException, folders: Sequence[Path]) -> Iterator[Message]:
    places = [
        (frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno, "<module>"))
    for file, line, function in reversed(dict.fromkeys(reversed(places))):  # recursion shows once
        path = Path(file)
        inner = next((path.relative_to(top) for top in folders if path.is_relative_to(top)), None)
        if inner and line and "site-packages" not in inner.parts:
            text = linecache.getline(file, line).strip()
            yield {"file": inner.as_posix(), "line": line, "function": function, "text": text}
