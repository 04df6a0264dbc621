"""Reading text files in UTF-8, UTF-16 or UTF-32."""

import json
from pathlib import Path

from verify_claims._errors import InputError, Place

MAX_BYTES = 20 * 1024 * 1024


def read_text(path: Path) -> str:
    """Return the file's text, without a byte order mark and with `\\n` line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", Place(path)) from None
    if len(data) > MAX_BYTES:
        raise InputError(f"is larger than the limit of {MAX_BYTES >> 20} MB. Split it.", Place(path))
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        name = encoding.upper().removesuffix("-SIG")
        raise InputError(f"is not valid {name}. Save it as UTF-8.", Place(path, line)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
