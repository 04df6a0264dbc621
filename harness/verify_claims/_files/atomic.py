"""Atomic file writes: a reader sees the old text or the new text, never a part."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from verify_claims._errors import InputError, Place

Content = str | Iterable[str]
"""The whole text, or its pieces if the text may be large."""


def write_atomically(path: Path, text: str, *, precious: bool = False) -> None:
    """Replace one file. A `precious` file keeps its permissions and is synced to survive a power cut."""
    write_together([(path, text)], precious=precious)


def write_together(files: Iterable[tuple[Path, Content]], *, precious: bool = False) -> None:
    """Write every file before replacing any, so that a full disk leaves the old set whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files:
            with _report_write_errors(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path] = path.with_name(f".{path.name}.{os.getpid()}.tmp")
                _write(drafts[path], content, precious=precious)
                if precious and path.exists():
                    drafts[path].chmod(path.stat().st_mode)
        for path, draft in list(drafts.items()):
            with _report_write_errors(path):
                draft.replace(path)
            del drafts[path]
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def _write(draft: Path, content: Content, *, precious: bool) -> None:
    with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.writelines([content] if isinstance(content, str) else content)
        if precious:
            file.flush()
            os.fsync(file.fileno())


@contextlib.contextmanager
def _report_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}.", Place(path)) from None
