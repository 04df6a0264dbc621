"""Replacing a file so that a reader sees the old text or the new, never a part."""

import os
from pathlib import Path

from verify_claims._errors import InputError, Place


def write_atomically(path: Path, text: str, *, precious: bool = False) -> None:
    """A `precious` file holds people's work: it keeps its permissions, and survives a power cut."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
            if precious:
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
                if path.exists():
                    draft.chmod(path.stat().st_mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}.", Place(path)) from None
