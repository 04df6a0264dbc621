"""Keeps an app from its own secret files."""

import builtins
import functools
import io
import os
import re
import sys
from pathlib import Path
from typing import Any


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
